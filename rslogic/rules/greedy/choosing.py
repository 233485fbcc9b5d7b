"""MLEM2's choice of the next condition, from how many of the goal's rows have each value."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Ints, starts_of
from rslogic.compiled import inline
from rslogic.rules.induction import Induction

Offer = tuple[int, int, int, int, int]
"""The goal's rows that it keeps, the rows that meet it, its attribute, and its codes' range."""


class Index(NamedTuple):
    """Code c of attribute a is slot `zeros[a] + c`, and its wildcards are the slot before code 0.

    The slots before s hold `starts[s]` cells.
    """

    slots: Codes
    """A line a row."""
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
        starts = starts_of(sizes)
        numbers = np.minimum(np.array(ordered, np.int64), nameable)
        return cls(slots.T.copy(), starts, zeros, values, numbers, nameable)


@inline
def best_condition(index: Index, lows: Ints, highs: Ints, counts: Ints, wanted: int) -> Offer:
    """That which keeps most of the goal; then that which the fewest rows meet; then the first.

    Of the cuts of a number, only the two that lose the least of the goal can win.
    """
    best = (-1, 0, -1, 0, 0)
    for a in range(len(index.values)):
        low, high, numbers = lows[a], highs[a], index.ordered[a]
        if high - low == 1:
            continue
        goals, wild = counts[index.zeros[a] :], counts[index.zeros[a] - 1]
        wildcards, top, kept = _cells(index, a, -1, 0), min(high, numbers), wanted
        for code in range(max(low, numbers), high):
            kept -= goals[code]
            if goals[code] and code < index.nameable[a]:
                meeting = wildcards + _cells(index, a, code, code + 1)
                best = _better(best, (goals[code] + wild, meeting, a, code, code + 1))
        if kept == wild:
            continue
        first, last = _next_goal(goals, low, 1), _next_goal(goals, top - 1, -1)
        start, lost = first, 0
        if first == low and high == top and first < last:
            start, lost = _next_goal(goals, first + 1, 1), goals[first]
        if start > low or high > top:
            meeting = wildcards + _cells(index, a, start, numbers)
            best = _better(best, (kept - lost, meeting, a, start, top))
        end, lost = last + 1, 0
        if end == top and first < last:
            end, lost = _next_goal(goals, last - 1, -1) + 1, goals[last]
        if end < top:
            best = _better(best, (kept - lost, wildcards + _cells(index, a, 0, end), a, low, end))
    return best


@inline
def _better(best: Offer, rival: Offer) -> Offer:
    return rival if rival[0] > best[0] or (rival[0] == best[0] and rival[1] < best[1]) else best


@inline
def _next_goal(goals: Ints, code: int, step: int) -> int:
    while not goals[code]:
        code += step
    return code


@inline
def _cells(index: Index, a: int, low: int, high: int) -> int:
    """How many rows have the codes from `low` up to `high`."""
    return int(index.starts[index.zeros[a] + high] - index.starts[index.zeros[a] + low])
