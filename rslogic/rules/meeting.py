"""The rows that meet a condition, as a bitset.

A column is held as one bitset for each bit of its codes. That takes little room however many values
there are, and a range of codes is tested on 512 rows with a few instructions for each bit.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes, Ints, Words, starts_of
from rslogic.compiled import NONE, inline, kernel, lowest, plain
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets
from rslogic.logic.lists import Lists

SPAN = 64 * LANES  # rows in one vector


class Spans(NamedTuple):
    """Condition c is met by the codes of column `columns[c]` that lie in one of its spans.

    Those are the lines of `ends` from `starts[c]` to `starts[c + 1]`: a first code and a last.
    """

    columns: Ints
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, columns: Ints, first: Ints, last: Ints, scattered: Mapping[int, Ints]) -> "Spans":
        """One span for each condition, but for the `scattered` ones, whose codes are listed."""
        runs = {at: _runs(codes) for at, codes in scattered.items()}
        sizes = np.ones(len(columns), np.int64)
        sizes[list(runs)] = list(map(len, runs.values()))
        starts = starts_of(sizes)
        ends = np.repeat(np.stack([first, last], axis=1, dtype=np.int64), sizes, axis=0)
        for at, each in runs.items():
            ends[starts[at] : starts[at + 1]] = each
        return cls(columns.astype(np.int64), starts, ends)


def _runs(codes: Ints) -> Ints:
    """The first and the last of each run of neighbours among ascending codes."""
    breaks = np.diff(codes) > 1
    return np.stack([codes[np.append(True, breaks)], codes[np.append(breaks, True)]], axis=1)


class Sliced(NamedTuple):
    """Column a has the lines from `starts[a]`: one of its negative codes, which meet every
    condition, and then one for each bit. The last line marks the rows."""

    lines: Words
    starts: Ints

    @classmethod
    def of(cls, codes: Codes) -> "Sliced":
        """`codes` has a line for each column."""
        rows, depths = codes.shape[1], np.frexp(codes.max(axis=1, initial=0))[1]
        starts = starts_of(depths + 1)
        everyone = line_of(np.ones(rows, np.bool_))
        lines = np.zeros((starts[-1] + 1, everyone.shape[1]), np.uint64)
        used = lines[:, : sets.words_for(rows)]
        used[starts[:-1]] = sets.from_flags(codes < 0)
        for bit in range(depths.max(initial=0)):
            deep = depths > bit
            flags = (codes if deep.all() else codes[deep]) & 1 << bit != 0
            used[starts[:-1][deep] + 1 + bit] = sets.from_flags(flags)
        lines[-1:] = everyone
        return cls(lines, starts)

    def meeting(self, spans: Spans, which: Ints | None = None) -> Words:
        """A line for each condition, or for some, in whole vectors; then a line of all rows."""
        which = np.arange(len(spans.columns), dtype=np.int64) if which is None else which
        lines = np.empty((len(which) + 1, self.lines.shape[1]), np.uint64)
        _fill(self, spans, plain(which), lines)
        lines[-1] = self.lines[-1]
        return lines


def line_of(flags: Bools) -> Words:
    """The rows that are flagged, as one line of whole vectors."""
    line = np.zeros((1, LANES * max(1, -(-len(flags) // SPAN))), np.uint64)
    line[:, : sets.words_for(len(flags))] = sets.from_flags(flags[None])
    return line


@inline
def first_row(rows: Any, w: int, scratch: Words) -> int:
    """The first row in the vector at word w; -1 if it is empty."""
    if not v.pack(scratch, 0, 0, rows, ~v.is_zero(rows)):
        return -1
    return int(64 * (w + lowest(v.as_word(~v.is_zero(rows)))) + lowest(scratch[0, 0]))


def rows_matching(lines: Words, conditions: Lists, rule: int) -> Ints:
    """The places, among the rows of `lines`, of those that meet all conditions of one rule."""
    own = conditions.members[conditions.starts[rule] : conditions.starts[rule + 1]]
    common = np.bitwise_and.reduce(lines[[*own, -1]])
    return np.flatnonzero(np.unpackbits(common.view(np.uint8), bitorder="little"))


@kernel
def _fill(sliced: Sliced, spans: Spans, which: Ints, lines: Words) -> None:
    for at, condition in enumerate(which):
        for w in range(0, lines.shape[1], LANES):
            v.pack(lines, at, w, meeting(sliced, spans, condition, w), v.first(LANES))


@inline
def meeting(sliced: Sliced, spans: Spans, condition: int, w: int) -> Any:
    """The vector at word w of the rows that meet a condition."""
    column = spans.columns[condition]
    rows = v.load(sliced.lines, sliced.starts[column], w)
    for at in range(spans.starts[condition], spans.starts[condition + 1]):
        rows = rows | between(sliced, column, spans.ends[at, 0], spans.ends[at, 1], w)
    return rows


@inline
def between(sliced: Sliced, column: int, first: int, last: int, w: int) -> Any:
    """The vector at word w of the rows with a code from `first` to `last`; negative ones may be.

    From the lowest bit up, each bit that differs from an end's overrules those before it.
    """
    start, end = sliced.starts[column] + 1, sliced.starts[column + 1]
    top = (1 << end - start) - 1
    if first > min(last, top):
        return v.splat(NONE)
    above = below = v.load(sliced.lines, len(sliced.lines) - 1, w)
    rows, last = above, min(last, top)
    for bit in range(end - start):
        ones = v.load(sliced.lines, start + bit, w)
        above = above & ones if first >> bit & 1 else above | ones
        below = below | ~ones if last >> bit & 1 else below & ~ones
    return rows & above & below
