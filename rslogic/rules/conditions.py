"""A condition is a range of a column's codes. Here it gets its codes and its value."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import partial
from itertools import compress
from math import inf
from sys import float_info
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Codes, Ints, grouped, places_in_runs
from rslogic.rules.meeting import Spans
from rslogic.rules.values import Between, Like
from rslogic.table import Column, Cuts, DecisionTable, Interval
from rslogic.table.comparisons import Alike, Order, Within, as_printed
from rslogic.table.cuts import Scale, midpoint, wholeness

OPEN = -1

Condition = tuple[int, Any]
"""An attribute's position and its value, as in `Rule.conditions`."""


class Range(NamedTuple):
    """An attribute's codes from `first` to `last`. An end that is OPEN sets no bound.

    The code after the last value's stands for a gap. Under `within` and `alike`, a range is one
    code, and is met by the values that are alike to that one.
    """

    attribute: int
    first: int
    last: int


Ranges = Sequence[Range] | Ints
"""Many of them may come as the lines of an array."""


def as_array(ranges: Ranges) -> Ints:
    return np.asarray(ranges, np.int64).reshape(-1, 3)


def joined(ranges: Iterable[Sequence[int]]) -> tuple[Range, ...]:
    """One range for each attribute, of the codes that all of its ranges have."""
    ends: dict[int, tuple[int, int]] = {}
    for attribute, first, last in ranges:
        low, high = ends.get(attribute, (OPEN, OPEN))
        ends[attribute] = max(low, first), (max if OPEN in (high, last) else min)(high, last)
    return tuple(Range(attribute, *each) for attribute, each in sorted(ends.items()))


def own_ranges(table: DecisionTable, counts: NDArray[np.integer], upward: bool = True) -> Ints:
    """The conditions that each attribute's first so many codes give. An order opens one end."""
    attributes = np.repeat(np.arange(len(counts)), counts)
    codes = places_in_runs(counts)
    ranges = np.stack([attributes, codes, codes], axis=1, dtype=np.int64)
    for column, places in _by_column(table, attributes) if table.comparisons else ():
        if isinstance(order := table.comparisons.get(column.name), Order):
            known = places[codes[places] < len(column.values)]
            ranges[known, 2 if order.increasing == upward else 1] = OPEN
    return ranges


def offered_ranges(table: DecisionTable, codes: Codes, downward: Bools) -> tuple[Ints, Codes]:
    """The conditions that rows give, each once; and each cell's place among its attribute's.

    `codes` has a line for each attribute. A `downward` row gives "at most as good as this".
    """
    counts = codes.max(axis=1, initial=-1).clip(-1).astype(np.int64) + 1
    values = np.array([len(column.values) for column in table.conditions], np.int64)
    is_ordered = [isinstance(table.comparisons.get(name), Order) for name in table.attributes]
    turned = np.minimum(counts, values) * np.array(is_ordered, np.bool_) * downward.any()
    ranges = np.concatenate([own_ranges(table, counts), own_ranges(table, turned, upward=False)])
    if turned.any():
        is_turned = downward & (codes >= 0) & (codes < turned[:, None])
        codes = (codes + is_turned * counts[:, None]).astype(np.int32)
    return ranges[np.argsort(ranges[:, 0], kind="stable")], codes


def _by_column(table: DecisionTable, attributes: Ints) -> Iterator[tuple[Column, Ints]]:
    """Each column that is among the attributes, and where."""
    return ((table.conditions[attributes[at[0]]], at) for at in grouped(attributes))


def spans_of(table: DecisionTable, ranges: Ranges) -> Spans:
    """The codes that meet each range."""
    attributes, first, last = as_array(ranges).T
    values = np.array([len(column.values) for column in table.conditions], np.int64)
    first, last = np.maximum(first, 0), np.where(last == OPEN, values[attributes] - 1, last)
    scattered: dict[int, Ints] = {}
    for column, places in _by_column(table, attributes) if table.comparisons else ():
        comparison = table.comparisons.get(column.name)
        places = places[first[places] < len(column.values)]
        if isinstance(comparison, Within):
            first[places], last[places] = np.array(comparison.spans(column.values))[
                :, first[places]
            ]
        elif isinstance(comparison, Alike):
            alike = comparison.matrix(column.name, column.values)
            scattered |= {at: np.flatnonzero(alike[first[at]]) for at in places.tolist()}
    return Spans.of(attributes, first, last, scattered)


def conditions_of(
    table: DecisionTable, ranges: Ints, cutting: bool
) -> tuple[tuple[Condition, ...], Cuts]:
    """Ascending ranges as values, and the cuts that those need. `cutting` cuts raw numbers."""
    values, cuts = list[Any](), dict(table.cuts)
    for column, places in _by_column(table, ranges[:, 0]):
        points = points_of(column) if cutting and column.name not in table.comparisons else []
        value = partial(_cut, points, wholeness(column)) if points else value_maker(table, column)
        own = [
            value(*ends) if ends[0] < len(column.values) else None
            for ends in ranges[places, 1:].tolist()
        ]
        if points:
            bounds = {end for each in own if each for end in (each.low, each.high)}
            cuts[column.name] = tuple(sorted(bounds - {-inf, inf}))
        values += own
    return tuple(zip(ranges[:, 0].tolist(), values, strict=True)), cuts


def points_of(column: Column) -> list[float]:
    """The values of a column that can be cut into intervals; none for any other."""
    points: list[float] = Scale(column).points.tolist() if column.numeric else []
    return points if len(points) == len(column.values) else []


def _cut(points: list[float], whole: str | None, first: int, last: int) -> Interval:
    low = midpoint(*points[first - 1 : first + 1]) if first > 0 else -inf
    high = midpoint(*points[last : last + 2]) if OPEN < last < len(points) - 1 else inf
    return Interval(low, high, whole)


def value_maker(table: DecisionTable, column: Column) -> Callable[[int, int], Any]:
    """What the column's known codes from one to another stand for."""
    values, comparison = column.values, table.comparisons.get(column.name)
    if isinstance(comparison, Within):
        whole = wholeness(column)
        return lambda code, _: _round(values[code], comparison.distance, whole)
    if isinstance(comparison, Alike):
        alike = comparison.matrix(column.name, values)
        others = alike & ~np.eye(len(values), dtype=np.bool_)
        return lambda at, _: Like(values[at], (values[at], *compress(values, others[at])))
    return partial(stretch, values, table.orders.get(column.name, ()), column.name in table.cuts)


def stretch(values: Sequence[Any], order: Sequence[Any], cut: bool, first: int, last: int) -> Any:
    """The ascending values from one position to another, as one value."""
    low, high = (None if end == OPEN else values[end] for end in (first, last))
    if first == last != OPEN:
        return low
    if cut:
        return Interval(low.low if low else -inf, high.high if high else inf, values[0].whole)
    return Between(low, high, order)


def _round(value: Any, distance: Fraction, whole: str | None) -> Between:
    """The closed interval round a number."""
    centre = as_printed(value)
    if isinstance(centre, float):  # an infinity
        return Between(value, value)
    return Between(_plain_number(centre - distance), _plain_number(centre + distance), whole=whole)


def _plain_number(number: Fraction) -> Any:
    """The simplest kind of number that prints as exactly this one."""
    if number.denominator == 1:
        return int(number)
    if abs(number) < float_info.max and as_printed(float(number)) == number:
        return float(number)
    if 10 ** number.denominator.bit_length() % number.denominator:
        return number
    return Context(prec=MAX_PREC).divide(Decimal(number.numerator), number.denominator)
