"""Growing one MLEM2 rule: add the best condition until no forbidden row matches, then prune.

Noisy tables need a rule for every few rows, so a rule must not cost a pass over the table's cells.
The goal's counts last from rule to rule, and the other rows are tested 512 at a time.
"""

from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.rules.greedy.choosing import Index, best_condition
from rslogic.rules.greedy.goal import Goal, count_anew, leave, shut_out
from rslogic.rules.meeting import Sliced, between, first_row


class Draft(NamedTuple):
    """The codes from `low[a]` up to `high[a]` meet the rule. One draft serves rule after rule."""

    low: Ints
    high: Ints
    chosen: Ints
    """The attributes in the order of their choice."""
    lines: Words
    """The rows that meet each of their conditions."""
    counts: Ints
    """How many of the goal's matching rows each slot has."""
    matching: Ints

    @classmethod
    def of(cls, index: Index, table: Sliced) -> "Draft":
        low, high, chosen = np.empty((3, len(index.values)), np.int64)
        lines = np.empty((len(low) + 1, table.lines.shape[1]), np.uint64)
        counts, matching = (np.empty(n, np.int64) for n in (len(index.starts), len(index.slots)))
        return cls(low, high, chosen, lines, counts, matching)


@kernel
def grow(
    index: Index, table: Sliced, goal: Goal, forbidden: Words, draft: Draft, alive: Words
) -> tuple[int, int]:
    """Make a rule that matches a row of the goal and, if any such rule can, no forbidden row.

    Its rows leave the goal. Return how many they are, and how many of the goal's are left.
    """
    wanted = _start(index, goal, draft, alive)
    left, size, foe = wanted, 0, _next_foe(table, forbidden, draft, 0, 0)
    while foe >= 0:
        kept, _, a, low, high = best_condition(index, draft.low, draft.high, draft.counts, wanted)
        if a < 0:
            break
        if draft.high[a] - draft.low[a] == index.values[a]:
            draft.chosen[size] = a
            size += 1
        # Count anew on the bitsets, or take off the rows that go: whichever is less work.
        anew = 0 < goal.lines.size < LANES * (wanted - kept) * len(index.values)
        for start, end in ((draft.low[a], low), (high, draft.high[a])):
            for slot in range(index.zeros[a] + start, index.zeros[a] + end):
                if draft.counts[slot]:
                    shut_out(goal, slot, alive, draft.counts, not anew)
        if anew:
            count_anew(goal.lines, alive, draft.counts)
        draft.low[a], draft.high[a], wanted = low, high, kept
        code = index.slots[foe, a] - index.zeros[a]
        if code >= 0 and not low <= code < high:
            foe = _next_foe(table, forbidden, draft, size, foe)
    _prune(index, table, forbidden, draft, size)
    matched = _list_matching(table, draft, size)
    for row in draft.matching[:matched]:
        left -= leave(goal, row)
    return matched, left


@inline
def _start(index: Index, goal: Goal, draft: Draft, alive: Words) -> int:
    """Begin with no condition, and return how many rows the goal has."""
    for a in range(len(index.values)):
        draft.low[a], draft.high[a] = 0, index.values[a]
    for slot in range(len(goal.counts)):
        draft.counts[slot] = goal.counts[slot]
    total = 0
    for w in range(0, alive.shape[1], LANES):
        rows = v.load(goal.left, 0, w)
        v.pack(alive, 0, w, rows, v.first(LANES))
        total += v.sum_of(v.popcounts(rows))
    return total


@inline
def _meeting(table: Sliced, draft: Draft, a: int, w: int) -> Any:
    wild = v.load(table.lines, table.starts[a], w)
    return wild | between(table, a, draft.low[a], draft.high[a] - 1, w)


@inline
def _next_foe(table: Sliced, forbidden: Words, draft: Draft, size: int, last: int) -> int:
    """The first forbidden row that matches, or -1. None does before the `last` one."""
    for w in range(last // (64 * LANES) * LANES, forbidden.shape[1], LANES):
        foes = v.load(forbidden, 0, w)
        for a in draft.chosen[:size]:
            if v.as_word(~v.is_zero(foes)) == NONE:
                break
            foes = foes & _meeting(table, draft, a, w)
        row = first_row(foes, w, draft.lines[-1:])
        if row >= 0:
            return row
    return -1


@inline
def _prune(index: Index, table: Sliced, forbidden: Words, draft: Draft, size: int) -> None:
    """Try the rule without each condition, and then without either end of an interval."""
    for at in range(size):
        for w in range(0, forbidden.shape[1], LANES):
            v.pack(draft.lines, at, w, _meeting(table, draft, draft.chosen[at], w), v.first(LANES))
    for at in range(size):
        a = draft.chosen[at]
        numbers, is_interval = index.ordered[a], draft.low[a] < index.ordered[a]
        for attempt in range(3 if is_interval else 1):
            low, high = draft.low[a], draft.high[a]
            draft.low[a] = low if attempt == 2 else 0
            draft.high[a] = index.values[a] if attempt == 0 else high if attempt == 1 else numbers
            if draft.low[a] == low and draft.high[a] == high:
                continue
            if not _widen(table, forbidden, draft, size, at):
                draft.low[a], draft.high[a] = low, high
            elif attempt == 0:
                break


@inline
def _widen(table: Sliced, forbidden: Words, draft: Draft, size: int, at: int) -> bool:
    """Give a condition's line the rows of its wider range, unless that lets in a forbidden one."""
    a = draft.chosen[at]
    for w in range(0, forbidden.shape[1], LANES):
        foes = v.load(forbidden, 0, w) & ~v.load(draft.lines, at, w)
        for other in range(size):
            if other != at:
                foes = foes & v.load(draft.lines, other, w)
        if v.as_word(~v.is_zero(foes)) == NONE:
            continue
        if v.as_word(~v.is_zero(foes & _meeting(table, draft, a, w))) != NONE:
            return False
    for w in range(0, forbidden.shape[1], LANES):
        v.pack(draft.lines, at, w, _meeting(table, draft, a, w), v.first(LANES))
    return True


@inline
def _list_matching(table: Sliced, draft: Draft, size: int) -> int:
    matched, found = 0, draft.lines[-1:]
    for w in range(0, table.lines.shape[1], LANES):
        rows = v.load(table.lines, len(table.lines) - 1, w)
        for at in range(size):
            rows = rows & v.load(draft.lines, at, w)
        if v.as_word(~v.is_zero(rows)) != NONE:
            v.pack(found, 0, 0, rows, v.first(LANES))
            for lane in range(LANES):
                word = found[0, lane]
                while word != NONE:
                    draft.matching[matched] = 64 * (w + lane) + lowest(word)
                    matched, word = matched + 1, word & (word - ONE)
    return matched
