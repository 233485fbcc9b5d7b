"""The losses of many single attributes at once, from large groups of rows.

Each value of an attribute with few has a bit, its lane. A row's word shows the values that it has,
and is counted bit by bit. That beats a pass for each attribute when the runs are long.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Int32s, Ints, Words
from rslogic.compiled import NONE, bit_of, counters, inline, kernel
from rslogic.compiled import lanes as v
from rslogic.logic import sets
from rslogic.reducts.approximate.groups import ERRORS, GROUP, PAIRS, ROW, RUN, WEIGHT

FEW = 16
RUN_COST = 12  # in members

# For each value, the rows that have it in this run, in this group and in its largest run; and the
# loss among them.
_RUN, _GROUP, _LARGEST, _LOST = range(4)


class Values(NamedTuple):
    few: Words
    """The set of the attributes that have lanes."""
    starts: Ints
    """Attribute a has the lanes from `starts[a]` to `starts[a + 1]`."""
    words: Words
    """Word h of a row is `words[h, row]`."""


def values_of(columns: Int32s) -> Values:
    counts = columns.max(axis=1, initial=0).astype(np.int64) + 1
    starts = np.cumsum(np.append(0, counts * (counts <= FEW)))
    words = np.zeros((sets.words_for(starts[-1]), columns.shape[1]), np.uint64)
    _mark(columns, starts, words)
    return Values(sets.from_flags(counts[None] <= FEW)[0], starts, words)


@kernel
def _mark(columns: Int32s, starts: Ints, words: Words) -> None:
    for at in range(len(columns)):
        for row in range(columns.shape[1] if starts[at + 1] > starts[at] else 0):
            lane = starts[at] + columns[at, row]
            words[np.uint32(lane >> 6), row] |= bit_of(lane)


@kernel
def losses_by_value(
    members: Int32s, values: Values, first: int, end: int, loss: int, tallies: Ints, totals: Ints
) -> None:
    """Write to `totals` the loss with each attribute from `first` to `end`, all of one word.

    `tallies` is all zeros before and after.
    """
    starts, lost = values.starts, tallies[_LOST]
    for at in range(first, end):
        totals[at & 63] = 0
    for h in range(starts[first] >> 6, starts[end] + 63 >> 6):
        start = 0
        while start < len(members):
            stop = _count_run(members, start, values.words[h], tallies[_RUN])
            _end_run(loss, tallies[_RUN], tallies[_GROUP], tallies[_LARGEST], lost)
            if stop == len(members) or members[stop, GROUP] != members[start, GROUP]:
                _end_group(loss, tallies[_GROUP], tallies[_LARGEST], lost)
            start = stop
        for at in range(first, end):
            for lane in range(max(starts[at], 64 * h), min(starts[at + 1], 64 * h + 64)):
                totals[at & 63] += lost[lane & 63]
        for lane in range(64):
            lost[lane] = 0


@inline
def _count_run(members: Int32s, start: int, words: Words, run: Ints) -> int:
    counts, room, mark, i = v.splat(NONE), counters.MOST, members[start, RUN], start
    while i < len(members) and members[np.uint32(i), RUN] == mark:
        having, weight = words[np.uint32(members[np.uint32(i), ROW])], members[np.uint32(i), WEIGHT]
        if weight > room:
            counters.spill(counts, run)
            counts, room = v.splat(NONE), counters.MOST
        if weight > room:
            counters.count_many(run, having, weight)
        else:
            counts, room = counters.count(counts, having, weight), room - weight
        i += 1
    counters.spill(counts, run)
    return i


@inline
def _end_run(loss: int, run: Ints, group: Ints, largest: Ints, totals: Ints) -> None:
    for lane in range(64 if loss == PAIRS else 0):
        totals[lane] += run[lane] * group[lane]
    for lane in range(64):
        group[lane] += run[lane]
        largest[lane], run[lane] = max(largest[lane], run[lane]), 0


@inline
def _end_group(loss: int, group: Ints, largest: Ints, totals: Ints) -> None:
    for lane in range(0 if loss == PAIRS else 64):
        others = group[lane] - largest[lane]
        totals[lane] += others if loss == ERRORS else group[lane] * (others > 0)
    for lane in range(64):
        group[lane] = largest[lane] = 0
