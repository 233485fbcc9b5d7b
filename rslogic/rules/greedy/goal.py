"""The rows that MLEM2 has yet to cover, and how many of them have each value."""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic.lists import Lists
from rslogic.rules.greedy.choosing import Index
from rslogic.rules.meeting import line_of

FEW_VALUES = 32  # for each attribute; their bitsets then take no more room than the cells


class Goal(NamedTuple):
    """The rows to cover, which it numbers anew from 0."""

    rows: Ints
    slots: Codes
    left: Words
    counts: Ints
    """How many of those left each slot has."""
    lines: Words
    """The rows of each slot, if slots are few. If not, they are `listed`."""
    listed: Lists

    @classmethod
    def of(cls, index: Index, rows: Ints) -> "Goal":
        slots, size = index.slots[rows], len(index.starts) - 1
        left = line_of(np.ones(len(rows), np.bool_))
        counts = np.bincount(slots.ravel(), minlength=size)
        few = size <= FEW_VALUES * len(index.values)
        lines = np.zeros((size * few, left.shape[1]), np.uint64)
        listed = Lists.of(np.empty(slots.size * (not few), np.int32), counts)
        _sort_cells(slots, lines, listed.members, listed.starts.copy())
        return cls(rows, slots, left, counts, lines, listed)


@kernel
def _sort_cells(slots: Codes, lines: Words, listed: Codes, places: Ints) -> None:
    for row in range(len(slots)):
        for slot in slots[row]:
            if len(lines):
                lines[slot, row >> 6] |= bit_of(row)
            else:
                listed[places[slot]] = row
                places[slot] += 1


@inline
def shut_out(goal: Goal, slot: int, alive: Words, counts: Ints, counting: bool) -> None:
    """Remove a slot's rows from those `alive`, and if `counting`, from their counts."""
    if not len(goal.lines):
        for row in goal.listed.members[goal.listed.starts[slot] : goal.listed.starts[slot + 1]]:
            _take_off(goal, row, alive, counts)
        return
    for w in range(0, alive.shape[1], LANES):
        gone = v.load(alive, 0, w) & v.load(goal.lines, slot, w)
        if not counting:
            v.pack(alive, 0, w, v.load(alive, 0, w) ^ gone, v.first(LANES))
            continue
        lanes = v.as_word(~v.is_zero(gone))
        while lanes != NONE:
            at, lanes = w + lowest(lanes), lanes & (lanes - ONE)
            while alive[0, at] & goal.lines[slot, at] != NONE:
                _take_off(
                    goal, 64 * at + lowest(alive[0, at] & goal.lines[slot, at]), alive, counts
                )


@inline
def _take_off(goal: Goal, row: int, rows: Words, counts: Ints) -> bool:
    """Remove a row of the goal from a set and from its counts, if it is there."""
    if rows[0, row >> 6] & bit_of(row) == NONE:
        return False
    rows[0, row >> 6] ^= bit_of(row)
    for slot in goal.slots[row]:
        counts[np.uint32(slot)] -= 1
    return True


@inline
def count_anew(lines: Words, alive: Words, counts: Ints) -> None:
    for slot in range(len(lines)):
        if counts[slot]:
            total = v.splat(NONE)
            for w in range(0, alive.shape[1], LANES):
                total = v.add(total, v.popcounts(v.load(lines, slot, w) & v.load(alive, 0, w)))
            counts[slot] = v.sum_of(total)


@inline
def leave(goal: Goal, row: int) -> bool:
    """Take a row of the table from the goal, if it is there."""
    low, high = 0, len(goal.rows) - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if goal.rows[middle] < row else (low, middle)
    return bool(goal.rows[low] == row) and _take_off(goal, low, goal.left, goal.counts)
