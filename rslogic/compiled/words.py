"""Instructions on one 64-bit word, for use inside kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

# numba turns a uint64 that meets a plain int into an int64 or a float: use these instead.
NONE = np.uint64(0)
ONE = np.uint64(1)


def returning(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(context, builder, argument types, *arguments)` an instruction of type `result`."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def lower(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            kinds = signature.args[0]
            values = [builder.extract_value(packed[0], i) for i in range(len(kinds))]
            return emit(context, builder, kinds, *values)

        def declare(typing_context: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), lower

        declare.__name__, declare.__module__ = emit.__name__, emit.__module__
        instruction: Callable[..., Any] = intrinsic(declare)
        return instruction

    return define


@returning(types.int64)
def popcount(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    """How many bits of a uint64 are set."""
    return builder.ctpop(word)


@returning(types.int64)
def lowest(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    """The position of the lowest set bit of a uint64; 64 if there is none."""
    return builder.cttz(word, context.get_constant(types.boolean, False))


@returning(types.uint64)
def bit_of(context: Any, builder: Any, kinds: Any, position: Any) -> Any:
    """The bit that stands for `position` within its word, which is word `position >> 6`."""
    position = context.cast(builder, position, kinds[0], types.int64)
    return builder.shl(position.type(1), builder.and_(position, position.type(63)))


@returning(types.void)
def copy_16_bytes(
    context: Any, builder: Any, kinds: Any, target: Any, to: Any, source: Any, start: Any
) -> Any:
    """`target[to:to + 16] = source[start:start + 16]` for two byte arrays, unchecked."""
    into = builder.gep(context.make_array(kinds[0])(context, builder, target).data, [to])
    out_of = builder.gep(context.make_array(kinds[2])(context, builder, source).data, [start])
    cgutils.raw_memcpy(builder, into, out_of, to.type(16), 1)
    return context.get_dummy_value()


@returning(types.uint64)
def swap(context: Any, builder: Any, kinds: Any, array: Any, at: Any, word: Any) -> Any:
    """Put a word at `array[at]` and return the one that was there, as one step to every thread."""
    address = builder.gep(context.make_array(kinds[0])(context, builder, array).data, [at])
    return builder.atomic_rmw("xchg", address, word, "acq_rel")
