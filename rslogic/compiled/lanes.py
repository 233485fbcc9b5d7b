"""Instructions on eight 64-bit words at once, for use inside kernels.

They are LLVM's portable vector operations: one instruction each with AVX-512, a few elsewhere.
`Lanes` holds eight words and `Flags` eight truth values; both take `&`, `|`, `^` and `~`.
Loads and stores check no bounds, so an array needs LANES words of slack at its end.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from rslogic.compiled.words import returning

LANES = 8

_WORD = ir.IntType(64)
_WORDS = ir.VectorType(_WORD, LANES)
_BITS = ir.VectorType(ir.IntType(1), LANES)


class _Vector(types.Type):  # type: ignore[misc]
    pass


Lanes, Flags = _Vector("Lanes"), _Vector("Flags")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _WORDS if kind == Lanes else _BITS)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any, column: Any) -> Any:
    view = context.make_array(kind)(context, builder, array)
    pointer = cgutils.get_item_pointer(context, builder, kind, view, [row, column])
    return builder.bitcast(pointer, _WORDS.as_pointer())


def _splat(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_WORDS(None), word, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _count(builder: Any, flags: Any) -> Any:
    return builder.ctpop(builder.zext(builder.bitcast(flags, ir.IntType(LANES)), _WORD))


@returning(Lanes)
def load(context: Any, builder: Any, kinds: Any, array: Any, row: Any, column: Any) -> Any:
    """`array[row, column:column + LANES]`."""
    return builder.load(_address(context, builder, kinds[0], array, row, column), align=8)


@returning(types.int64)
def pack(
    context: Any, builder: Any, kinds: Any, array: Any, row: Any, column: Any, lanes: Any, keep: Any
) -> Any:
    """Store the kept lanes side by side from `array[row, column]`; return how many they are."""
    name = "llvm.experimental.vector.compress.v8i64"
    packed = _call(builder, name, _WORDS, lanes, keep, _WORDS(ir.Undefined))
    builder.store(packed, _address(context, builder, kinds[0], array, row, column), align=8)
    return _count(builder, keep)


@returning(Lanes)
def splat(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    """The same word in every lane."""
    return _splat(builder, word)


@returning(Lanes)
def numbered(context: Any, builder: Any, kinds: Any, start: Any) -> Any:
    """start, start + 1, ..."""
    return builder.add(_splat(builder, start), _WORDS(list(range(LANES))))


@returning(Flags)
def first(context: Any, builder: Any, kinds: Any, count: Any) -> Any:
    """True in the first `count` lanes."""
    return builder.icmp_signed("<", _WORDS(list(range(LANES))), _splat(builder, count))


@returning(Flags)
def is_zero(context: Any, builder: Any, kinds: Any, lanes: Any) -> Any:
    return builder.icmp_unsigned("==", lanes, _WORDS(None))


@returning(types.int64)
def count(context: Any, builder: Any, kinds: Any, flags: Any) -> Any:
    """How many flags are true."""
    return _count(builder, flags)


@returning(types.uint64)
def as_word(context: Any, builder: Any, kinds: Any, flags: Any) -> Any:
    """The flags as the low bits of a word."""
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), _WORD)


@returning(Lanes)
def where(context: Any, builder: Any, kinds: Any, flags: Any, yes: Any, no: Any) -> Any:
    return builder.select(flags, yes, no)


@returning(Lanes)
def add(context: Any, builder: Any, kinds: Any, left: Any, right: Any) -> Any:
    return builder.add(left, right)


@returning(Lanes)
def shift_left(context: Any, builder: Any, kinds: Any, lanes: Any, places: Any) -> Any:
    return builder.shl(lanes, _splat(builder, places))


@returning(Lanes)
def popcounts(context: Any, builder: Any, kinds: Any, lanes: Any) -> Any:
    return _call(builder, "llvm.ctpop.v8i64", _WORDS, lanes)


@returning(Lanes)
def minimum(context: Any, builder: Any, kinds: Any, left: Any, right: Any) -> Any:
    return _call(builder, "llvm.smin.v8i64", _WORDS, left, right)


@returning(types.uint64)
def and_of(context: Any, builder: Any, kinds: Any, lanes: Any) -> Any:
    """The bits that all lanes share."""
    return _call(builder, "llvm.vector.reduce.and.v8i64", _WORD, lanes)


@returning(types.int64)
def sum_of(context: Any, builder: Any, kinds: Any, lanes: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.add.v8i64", _WORD, lanes)


@returning(types.int64)
def least_of(context: Any, builder: Any, kinds: Any, lanes: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.smin.v8i64", _WORD, lanes)


def _add_operator(symbol: Any, method: str, arity: int) -> None:
    def binary(left: Any, right: Any) -> Any:
        return left if isinstance(left, _Vector) and left == right else None

    def unary(operand: Any) -> Any:
        return binary(operand, operand)

    def lower(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return getattr(builder, method)(*operands)

    type_callable(symbol)(lambda context: binary if arity == 2 else unary)
    lower_builtin(symbol, *[_Vector] * arity)(lower)


_add_operator(operator.and_, "and_", 2)
_add_operator(operator.or_, "or_", 2)
_add_operator(operator.xor, "xor", 2)
_add_operator(operator.invert, "not_", 1)
