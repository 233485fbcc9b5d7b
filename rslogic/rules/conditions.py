"""A condition is a range of a column's codes. Here it gets its codes and its value."""

from collections.abc import Sequence
from itertools import groupby
from math import inf
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Ints
from rslogic.rules.meeting import Spans
from rslogic.table import Column, Cuts, DecisionTable, Interval
from rslogic.table.cuts import Scale, midpoint

OPEN = -1

Condition = tuple[int, Any]
"""An attribute's position and its value: None for missing, an Interval where it has cuts."""


class Range(NamedTuple):
    """An attribute's codes from `first` to `last`. An end that is OPEN sets no bound.

    The code after the last value's stands for a gap.
    """

    attribute: int
    first: int
    last: int


Ranges = Sequence[Range] | Ints
"""Many of them may come as the lines of an array."""


def as_array(ranges: Ranges) -> Ints:
    return np.asarray(ranges, np.int64).reshape(-1, 3)


def spans_of(table: DecisionTable, ranges: Ranges) -> Spans:
    """The codes that meet each range."""
    attributes, first, last = as_array(ranges).T
    values = np.array([len(column.values) for column in table.conditions], np.int64)
    last = np.where(last == OPEN, values[attributes] - 1, last)
    return Spans.single(attributes, np.maximum(first, 0), last)


def conditions_of(
    table: DecisionTable, ranges: Ints, cutting: bool
) -> tuple[tuple[Condition, ...], Cuts]:
    """The ranges as values, and the cuts that those need. `cutting` makes intervals of numbers."""
    conditions, cuts = list[Condition](), dict(table.cuts)
    for attribute, own in groupby(ranges.tolist(), lambda each: each[0]):
        column = table.conditions[attribute]
        points = points_of(column) if cutting else []
        values = [_value(column, points, first, last) for _, first, last in own]
        if points:
            ends = {end for each in values if each for end in (each.low, each.high)}
            cuts[column.name] = tuple(sorted(ends.union(cuts.get(column.name, ())) - {-inf, inf}))
        conditions += [(attribute, value) for value in values]
    return tuple(conditions), cuts


def points_of(column: Column) -> list[float]:
    """The values of a column that can be cut into intervals; none for any other."""
    points: list[float] = Scale(column).points.tolist() if column.numeric else []
    return points if len(points) == len(column.values) else []


def _value(column: Column, points: list[float], first: int, last: int) -> Any:
    values = column.values
    if first >= len(values):
        return None
    if points:
        return Interval(
            midpoint(*points[first - 1 : first + 1]) if first > 0 else -inf,
            midpoint(*points[last : last + 2]) if OPEN < last < len(points) - 1 else inf,
        )
    if first == last != OPEN:
        return values[first]
    return Interval(
        -inf if first == OPEN else values[first].low, inf if last == OPEN else values[last].high
    )
