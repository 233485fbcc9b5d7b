"""Growing one MLEM2 rule: add the best condition until no forbidden row matches, then prune.

A rule is a range of codes for each attribute. Rows are sorted by each attribute, so narrowing a
range touches only the rows that it shuts out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes, Ints
from rslogic.compiled import inline, kernel
from rslogic.logic.lists import Lists
from rslogic.rules.induction import Induction


class Index(NamedTuple):
    """Code c of attribute a is slot `zeros[a] + c`, and its wildcards are the slot before code 0.

    Slot s has the rows `rows[starts[s]:starts[s + 1]]`.
    """

    slots: Codes
    """A line a row."""
    rows: Codes
    starts: Ints
    zeros: Ints
    values: Ints
    """How many codes each attribute has."""
    ordered: Ints
    """How many of them are numbers, which make intervals."""
    nameable: Ints
    """How many a condition may name: all but that of a lost cell."""

    @classmethod
    def of(cls, induction: Induction, ordered: Sequence[int]) -> "Index":
        values = induction.codes.max(axis=1, initial=0).astype(np.int64) + 1
        nameable = induction.offered.max(axis=1, initial=-1).astype(np.int64) + 1
        zeros = np.cumsum(values + 1) - values
        slots = (zeros[:, None] + np.maximum(induction.codes, -1)).astype(np.int32)
        sizes = np.bincount(slots.ravel(), minlength=(values + 1).sum())
        rows, starts = Lists.of(np.argsort(slots).ravel(), sizes)
        numbers = np.minimum(np.array(ordered, np.int64), nameable)
        return cls(slots.T.copy(), rows, starts, zeros, values, numbers, nameable)


class Draft(NamedTuple):
    """The codes from `low[a]` up to `high[a]` meet the rule."""

    low: Ints
    high: Ints
    misses: Codes
    """How many of its conditions each row misses."""
    goals: Ints
    """How many of the goal's matching rows each slot has."""
    chosen: Ints
    """The attributes in the order of their choice."""


def grow(index: Index, goal: Bools, forbidden: Bools) -> Draft:
    """A rule that matches a row of the goal and, if any such rule can, no forbidden row."""
    attributes = len(index.values)
    draft = Draft(
        np.zeros(attributes, np.int64),
        index.values.copy(),
        np.zeros(len(goal), np.int32),
        np.zeros(len(index.starts), np.int64),
        np.empty(attributes, np.int64),
    )
    _grow(index, goal, forbidden, draft)
    return draft


@kernel
def _grow(index: Index, goal: Bools, forbidden: Bools, draft: Draft) -> None:
    wanted = intruders = size = 0
    for row in range(len(goal)):
        intruders += forbidden[row]
        if goal[row]:
            wanted += 1
            for slot in index.slots[row]:
                draft.goals[slot] += 1
    while intruders:
        a, low, high = _best_condition(index, draft, wanted)
        if a < 0:
            break
        if draft.high[a] - draft.low[a] == index.values[a]:
            draft.chosen[size] = a
            size += 1
        for start, end in ((draft.low[a], low), (high, draft.high[a])):
            for at in _places(index, a, start, end):
                row = index.rows[at]
                draft.misses[row] += 1
                if draft.misses[row] == 1:
                    intruders -= forbidden[row]
                    if goal[row]:
                        wanted -= 1
                        for slot in index.slots[row]:
                            draft.goals[slot] -= 1
        draft.low[a], draft.high[a] = low, high
    for a in draft.chosen[:size]:
        # Try the rule without the condition, and then without either end of an interval.
        numbers, is_interval = index.ordered[a], draft.low[a] < index.ordered[a]
        if not _widen(index, forbidden, draft, a, 0, index.values[a]) and is_interval:
            _widen(index, forbidden, draft, a, 0, draft.high[a])
            _widen(index, forbidden, draft, a, draft.low[a], numbers)


@inline
def _places(index: Index, a: int, low: int, high: int) -> range:
    """Where the rows with these codes stand in `index.rows`."""
    return range(index.starts[index.zeros[a] + low], index.starts[index.zeros[a] + high])


@inline
def _best_condition(index: Index, draft: Draft, wanted: int) -> tuple[int, int, int]:
    """That which keeps most of the goal; then that which the fewest rows meet; then the first.

    Of the cuts of a number, only the two that lose the least of the goal can win.
    """
    best = (-1, 0, -1, 0, 0)
    for a in range(len(index.values)):
        low, high, numbers = draft.low[a], draft.high[a], index.ordered[a]
        if high - low == 1:
            continue
        goals, wild = draft.goals[index.zeros[a] :], draft.goals[index.zeros[a] - 1]
        wildcards, top, kept = len(_places(index, a, -1, 0)), min(high, numbers), wanted
        for code in range(max(low, numbers), high):
            kept -= goals[code]
            if goals[code] and code < index.nameable[a]:
                meeting = wildcards + len(_places(index, a, code, code + 1))
                best = _better(best, (goals[code] + wild, meeting, a, code, code + 1))
        if kept == wild:
            continue
        first, last = _next_goal(goals, low, 1), _next_goal(goals, top - 1, -1)
        start, lost = first, 0
        if first == low and high == top and first < last:
            start, lost = _next_goal(goals, first + 1, 1), goals[first]
        if start > low or high > top:
            meeting = wildcards + len(_places(index, a, start, numbers))
            best = _better(best, (kept - lost, meeting, a, start, top))
        end, lost = last + 1, 0
        if end == top and first < last:
            end, lost = _next_goal(goals, last - 1, -1) + 1, goals[last]
        if end < top:
            best = _better(
                best, (kept - lost, wildcards + len(_places(index, a, 0, end)), a, low, end)
            )
    return best[2], best[3], best[4]


_Candidate = tuple[int, int, int, int, int]


@inline
def _better(best: _Candidate, rival: _Candidate) -> _Candidate:
    return rival if rival[0] > best[0] or (rival[0] == best[0] and rival[1] < best[1]) else best


@inline
def _next_goal(goals: Ints, code: int, step: int) -> int:
    while not goals[code]:
        code += step
    return code


@inline
def _widen(index: Index, forbidden: Bools, draft: Draft, a: int, low: int, high: int) -> bool:
    """Widen an attribute's range, unless that lets in a forbidden row."""
    gained = ((low, draft.low[a]), (draft.high[a], high))
    for start, end in gained:
        for at in _places(index, a, start, end):
            if forbidden[index.rows[at]] and draft.misses[index.rows[at]] == 1:
                return False
    for start, end in gained:
        for at in _places(index, a, start, end):
            draft.misses[index.rows[at]] -= 1
    draft.low[a], draft.high[a] = low, high
    return True
