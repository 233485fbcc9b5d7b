"""Splitting unquoted text whose cells repeat, as a coded table's do.

Most of Arrow's time goes into numbering such cells. With it alone, a tall table takes up to 60%
longer to read, which the ratios to pandas and HPIValid cannot spare (tests/benchmarks/tall.py);
nor can those to Rseslib spare its fixed cost (tests/benchmarks/reducts.py).
"""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest
from rslogic.table.readers.raw import RawColumn

SLOTS = 1 << 11, 1 << 14, 1 << 16, 1 << 18  # of the hash table; half full, it starts afresh

_FULL, _RAGGED = -1, -2
_NEWLINE = ord("\n")
_EACH_BYTE = np.uint64(0x0101010101010101)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing

Chars = NDArray[np.uint8]


class _Cells(NamedTuple):
    numbers: Codes
    """By column and row, the number of the cell's text."""
    starts: Codes
    """By column and number, where that text first stands."""
    counts: Codes
    """How many texts each column has."""


def split(block: memoryview, delimiter: str, width: int) -> list[RawColumn] | None:
    """The raw columns of whole lines; None if one has another width, or too many texts differ."""
    text = b"".join([block, b"\n" * 8]).replace(b"\r", b"\n")  # empty lines do not count
    chars, gap = np.frombuffer(text, np.uint8), ord(delimiter)
    words = np.ndarray(len(text) - 7, "<u8", text, strides=1)  # one at every byte
    most = min(int(np.count_nonzero(chars == _NEWLINE)), len(text) // width)
    numbers, starts = np.empty((2, width, most), np.int32)
    cells = _Cells(numbers, starts, np.empty(width, np.int32))
    for size in SLOTS:
        rows = _number(words, gap, np.zeros((size, 2), np.uint64), cells)
        if rows != _FULL:
            break
    if rows < 0:
        return None
    spelt = np.empty_like(chars)
    texts = str(spelt[: _spell(chars, gap, cells, spelt)].data, "utf-8").split("\n")
    spans = pairwise(accumulate(cells.counts.tolist(), initial=0))
    return [
        RawColumn(texts[start:end], index)
        for (start, end), index in zip(spans, numbers[:, :rows], strict=True)
    ]


@kernel
def _number(words: Words, gap: int, table: Words, cells: _Cells) -> int:
    """Number each column's texts as they come, and return how many rows there are.

    A cell is looked up eight bytes at a time, each under the slot of those before it, and the
    first under its column. Text holds no zero byte, so the padding of the last is unambiguous.
    A slot holds the bytes, and then what they are under and the text's number, in half a word each.
    """
    width, room, at, row = len(cells.counts), len(table) // 2, 0, 0
    for column in range(width):
        cells.counts[column] = 0
    while at < len(words):
        if words[at] & np.uint64(255) == _NEWLINE:
            at += 1
            continue
        if row == cells.numbers.shape[1]:  # no text this short has more rows of this width
            return _RAGGED
        for column in range(width):
            start, under, ends = at, len(table) + column, NONE
            while ends == NONE:
                word = words[np.uint64(at)]
                newlines = _first_of(word, _NEWLINE)
                ends = newlines | _first_of(word, gap)
                end = ends & ~(ends - ONE)
                word &= (end >> np.uint64(7)) - ONE
                at += 8 if ends == NONE else lowest(ends) >> 3
                slot = _slot_of(table, word, under + 1)
                if table[slot, 1] == NONE:
                    if (room := room - 1) < 0:
                        return _FULL
                    table[slot, 0], table[slot, 1] = word, (under + 1) << 32 | cells.counts[column]
                    cells.starts[column, cells.counts[column]] = start
                    cells.counts[column] += ends != NONE
                under = int(np.int64(slot))
            if (newlines & end != NONE) != (column == width - 1):
                return _RAGGED
            cells.numbers[column, row] = np.int32(table[slot, 1])
            at += 1
        row += 1
    return row


@inline
def _first_of(word: np.uint64, char: int) -> np.uint64:
    """A word whose lowest bit is the top one of the first byte that is `char`; zero if none is."""
    others = word ^ _EACH_BYTE * np.uint64(char)
    return (others - _EACH_BYTE) & ~others & _EACH_BYTE << np.uint64(7)


@inline
def _slot_of(table: Words, word: np.uint64, under: int) -> np.uint64:
    """Where the pair is, or else the free slot for it."""
    last, owner = np.uint64(len(table) - 1), np.uint64(under)
    mixed = (word + owner * _SCATTER) * _SCATTER
    slot = (mixed >> np.uint64(32)) * np.uint64(len(table)) >> np.uint64(32)
    while (table[slot, 0] != word or table[slot, 1] >> np.uint64(32) != owner) and table[slot, 1]:
        slot = slot + ONE & last
    return slot


@kernel
def _spell(chars: Chars, gap: int, cells: _Cells, spelt: Chars) -> int:
    """Write the texts of one column after another, a line each; return the length of that."""
    length = 0
    for column in range(len(cells.counts)):
        for at in cells.starts[column, : cells.counts[column]]:
            while chars[at] != gap and chars[at] != _NEWLINE:
                spelt[length] = chars[at]
                length, at = length + 1, at + 1
            spelt[length] = _NEWLINE
            length += 1
    return length
