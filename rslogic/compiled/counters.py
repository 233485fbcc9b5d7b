"""Sixty-four counters, one for each bit of a word, for use inside kernels.

They count in the 64 bytes of a `Lanes`, which stay in registers. Before a byte can overflow, the
caller spills them into an array of 64 totals.
"""

from typing import Any

from llvmlite import ir
from numba import types

from rslogic.arrays import Ints, Word
from rslogic.compiled.jit import inline
from rslogic.compiled.lanes import Lanes
from rslogic.compiled.words import NONE, bit_of, returning

MOST = 255

_WORD = ir.IntType(64)
_BITS, _BYTES, _TOTALS = (ir.VectorType(ir.IntType(width), 64) for width in (1, 8, 64))


def _everywhere(builder: Any, kind: Any, value: Any) -> Any:
    first = builder.insert_element(kind(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))


def _address(context: Any, builder: Any, kind: Any, totals: Any) -> Any:
    data = context.make_array(kind)(context, builder, totals).data
    return builder.bitcast(data, _TOTALS.as_pointer())


@returning(Lanes)
def count(context: Any, builder: Any, kinds: Any, counters: Any, word: Any, amount: Any) -> Any:
    """Add the amount to the counter of each bit that is set in the word."""
    amounts = _everywhere(builder, _BYTES, builder.trunc(amount, _BYTES.element))
    added = builder.select(builder.bitcast(word, _BITS), amounts, _BYTES(None))
    return builder.bitcast(builder.add(builder.bitcast(counters, _BYTES), added), counters.type)


@returning(types.void)
def spill(context: Any, builder: Any, kinds: Any, counters: Any, totals: Any) -> Any:
    """Add the counters to the totals."""
    address = _address(context, builder, kinds[1], totals)
    widened = builder.zext(builder.bitcast(counters, _BYTES), _TOTALS)
    builder.store(builder.add(builder.load(address, align=8), widened), address, align=8)
    return context.get_dummy_value()


@returning(types.uint64)
def at_most(context: Any, builder: Any, kinds: Any, totals: Any, bound: Any) -> Any:
    """The word with a bit for each total that is within the bound."""
    loaded = builder.load(_address(context, builder, kinds[0], totals), align=8)
    within = builder.icmp_signed("<=", loaded, _everywhere(builder, _TOTALS, bound))
    return builder.bitcast(within, _WORD)


@inline
def count_many(totals: Ints, word: Word, amount: int) -> None:
    """`count` for an amount that no byte holds."""
    for bit in range(64):
        totals[bit] += amount if word & bit_of(bit) != NONE else 0
