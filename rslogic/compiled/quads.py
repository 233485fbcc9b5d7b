"""Instructions on four 32-bit numbers at once, for use inside kernels.

Besides doing four things in one step, they never branch. The compiler turns the maximum of two
plain numbers into a jump, which costs several times more where it cannot be foreseen.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from rslogic.compiled.jit import inline
from rslogic.compiled.words import returning

_NUMBER = ir.IntType(32)
_NUMBERS = ir.VectorType(_NUMBER, 4)


class _Quad(types.Type):  # type: ignore[misc]
    pass


Quad = _Quad("Quad")


@register_model(_Quad)
class _QuadModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _NUMBERS)


def _address(context: Any, builder: Any, kinds: Any, array: Any, row: Any) -> Any:
    data = context.make_array(kinds[0])(context, builder, array).data
    row = context.cast(builder, row, kinds[1], types.int64)
    return builder.gep(builder.bitcast(data, _NUMBERS.as_pointer()), [row])


@returning(Quad)
def load(context: Any, builder: Any, kinds: Any, array: Any, row: Any) -> Any:
    """A row of a contiguous array with four columns, unchecked."""
    return builder.load(_address(context, builder, kinds, array, row), align=4)


@returning(types.void)
def store(context: Any, builder: Any, kinds: Any, array: Any, row: Any, quad: Any) -> Any:
    builder.store(quad, _address(context, builder, kinds, array, row), align=4)
    return context.get_dummy_value()


@returning(Quad)
def of(context: Any, builder: Any, kinds: Any, *numbers: Any) -> Any:
    quad = _NUMBERS(None)
    for lane, (number, kind) in enumerate(zip(numbers, kinds, strict=True)):
        number = context.cast(builder, number, kind, types.int32)
        quad = builder.insert_element(quad, number, _NUMBER(lane))
    return quad


@returning(types.int32)
def at(context: Any, builder: Any, kinds: Any, quad: Any, lane: Any) -> Any:
    return builder.extract_element(quad, lane)


@returning(Quad)
def add(context: Any, builder: Any, kinds: Any, one: Any, other: Any) -> Any:
    return builder.add(one, other)


@returning(Quad)
def subtract(context: Any, builder: Any, kinds: Any, one: Any, other: Any) -> Any:
    return builder.sub(one, other)


@returning(Quad)
def larger(context: Any, builder: Any, kinds: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.icmp_signed(">", one, other), one, other)


@returning(Quad)
def if_positive(context: Any, builder: Any, kinds: Any, test: Any, quad: Any) -> Any:
    """The quad, with 0 in each lane where the test is not above 0."""
    zeros = _NUMBERS(None)
    return builder.select(builder.icmp_signed(">", test, zeros), quad, zeros)


@inline
def splat(number: Any) -> Any:
    return of(number, number, number, number)
