"""The losses of 64 single attributes at once, from large groups of rows.

One value at a time, a word says which attributes have it in a row, and is counted bit by bit. That
beats a pass for each attribute when the values are few and the runs are long.
"""

import numpy as np

from rslogic.arrays import Int32s, Ints, Words
from rslogic.compiled import NONE, counters, inline, kernel
from rslogic.compiled import lanes as v
from rslogic.reducts.approximate.groups import ERRORS, GROUP, PAIRS, ROW, RUN, WEIGHT

FEW = 8
_DEPTH = 3  # planes, which hold so many values
RUN_COST = 16  # in members

# For each attribute, the rows with the value: in this run, in this group, and in its largest run.
_RUN, _GROUP, _LARGEST = range(3)


@kernel
def losses_by_value(
    members: Int32s, planes: Words, w: int, values: int, loss: int, tallies: Ints, totals: Ints
) -> None:
    """Write to `totals` the loss with each attribute of word w that has no more `values`.

    `tallies` is all zeros before and after.
    """
    for lane in range(64):
        totals[lane] = 0
    for value in range(values):
        start = 0
        while start < len(members):
            end = _count_run(members, start, planes, w, value, tallies[_RUN])
            _end_run(loss, tallies[_RUN], tallies[_GROUP], tallies[_LARGEST], totals)
            if end == len(members) or members[end, GROUP] != members[start, GROUP]:
                _end_group(loss, tallies[_GROUP], tallies[_LARGEST], totals)
            start = end


@inline
def _count_run(members: Int32s, start: int, planes: Words, w: int, value: int, run: Ints) -> int:
    counts, room, i = v.splat(NONE), counters.MOST, start
    while i < len(members) and members[np.uint32(i), RUN] == members[np.uint32(start), RUN]:
        row, weight, having = (
            np.uint32(members[np.uint32(i), ROW]),
            members[np.uint32(i), WEIGHT],
            ~NONE,
        )
        for p in range(_DEPTH):
            if p < planes.shape[2]:
                having &= planes[row, np.uint32(w), p] ^ np.uint64((value >> p & 1) - 1)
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
