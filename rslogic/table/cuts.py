"""Cuts: where they may lie, reading them from a file, and applying them."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from math import inf, isfinite
from sys import float_info
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes
from rslogic.errors import InputError, OptionError, unknown
from rslogic.files.reading import File, naming, parse_json, read_text
from rslogic.table.column import Column, Numbers, compact, is_number, recode
from rslogic.table.comparisons import Order
from rslogic.table.decision_table import DecisionTable
from rslogic.table.interval import WHOLE, Cuts, Cutting, Interval
from rslogic.table.roles import by_name, one_or_many
from rslogic.table.values import value_key


class Scale:
    """A numeric column as floats: `points` ascend, and `ranks` gives each row's, or is negative.

    Gap i lies between points i and i + 1. The methods choose gaps; `cuts` gives their numbers.
    """

    def __init__(self, column: Column) -> None:
        if column.values and not column.numeric:
            raise OptionError(f"column {column.name!r} is not numeric, so it cannot be discretised")
        values = column.values
        try:
            floats = np.array(values.array if isinstance(values, Numbers) else values, float)
        except OverflowError:
            raise InputError(
                f"column {column.name!r} has a number too large to discretise"
            ) from None
        self.name = column.name
        self.points, ranks = np.unique(floats, return_inverse=True)
        if not isinstance(values, Numbers) or values.array.dtype.kind != "f":
            _check_room(column, floats)
        self.ranks: Codes = recode(column.codes, ranks)

    def cuts(self, gaps: Iterable[int]) -> tuple[float, ...]:
        return tuple(midpoint(*self.points[gap : gap + 2].tolist()) for gap in sorted(set(gaps)))


def _check_room(column: Column, floats: NDArray[np.float64]) -> None:
    """Cuts are floats, so one must fit between each two values that floats do not hold exactly."""
    for at in np.flatnonzero(np.nextafter(floats[:-1], inf) >= floats[1:]).tolist():
        low, high = column.values[at], column.values[at + 1]
        if not low < float(high) <= high:
            raise InputError(
                f"column {column.name!r} holds {low} and {high}, which have too many digits for "
                "a cut to part them; subtract a constant from the column, or --drop it"
            )


def scales(table: DecisionTable, names: Iterable[str]) -> list[Scale]:
    """The named attributes' scales, in column order."""
    return [Scale(table.conditions[at]) for at in sorted(set(table.positions(names)))]


def midpoint(low: float, high: float) -> float:
    """A cut between two values; `high` itself if no float lies between, which still parts them."""
    if low == -inf:
        return 0.0 if high == inf else max(high - max(1.0, abs(high)), -float_info.max)
    if high == inf:
        return min(low + max(1.0, abs(low)), float_info.max)
    middle = low / 2 + high / 2
    return next((cut for cut in (float(f"{middle:.14g}"), middle) if low < cut < high), high)


def candidate_cuts(table: DecisionTable, name: str) -> tuple[float, ...]:
    """The midpoints between each two neighbouring values of a numeric attribute."""
    [scale] = scales(table, [name])
    return scale.cuts(range(len(scale.points) - 1))


def apply_cuts(
    table: DecisionTable, cuts: Mapping[str, Iterable[float]], method: str | None = None
) -> DecisionTable:
    """The table with each number in the named columns replaced by the Interval that holds it.

    `method` is the one of `discretize` that chose the cuts, if any did.
    """
    checked = check_cuts(cuts)
    names = [column.name for column in table.columns]
    for name in checked.keys() - names:
        raise unknown("column", name, names)

    def binned(column: Column) -> Column:
        name = column.name
        if name not in checked or table.cuts.get(name) == checked[name]:
            return column
        if not isinstance(table.comparisons.get(name), Order | None):
            raise OptionError(
                f"column {name!r} is declared as {table.comparisons[name]}, so it cannot be cut "
                "into intervals too; do one or the other"
            )
        whole = wholeness(column)
        intervals = tuple(Interval(*ends, whole) for ends in pairwise([-inf, *checked[name], inf]))
        return compact(name, recode(column.codes, _bins(column, checked[name])), intervals, False)

    cuttings = {
        each.name: Cutting(method, max(0, len(each.values) - 1))
        for each in table.columns
        if each.name in checked
    }
    return replace(
        table,
        conditions=tuple(map(binned, table.conditions)),
        target=None if table.target is None else binned(table.target),
        cuts={**table.cuts, **checked},
        cuttings={**cuttings, **table.cuttings},
    )


def wholeness(column: Column) -> str | None:
    """The narrowest kind of whole number that all of a column's values are."""
    values = column.values
    if not (column.numeric and values and all(abs(v) < 1 << 52 and v == int(v) for v in values)):
        return None
    least, greatest = values[0], values[-1]
    return next(name for name, (low, high) in WHOLE.items() if low <= least and greatest <= high)


def _bins(column: Column, cuts: tuple[float, ...]) -> list[int] | NDArray[np.intp]:
    if isinstance(column.values, Numbers) and column.values.array.dtype.kind == "f":
        return np.searchsorted(cuts, column.values.array, side="right")
    if column.numeric:
        return [bisect_right(cuts, value) for value in column.values]
    bins = []
    for value in column.values:
        number: Any = value_key(value) if isinstance(value, str) else value
        if not is_number(number):
            raise InputError(
                f"column {column.name!r} holds {str(value)[:60]!r}, which is not a number and so "
                "falls in no interval; if it marks a missing cell, list it with --na"
            )
        bins.append(bisect_right(cuts, number))
    return bins


def check_cuts(cuts: object) -> Cuts:
    """The cuts as sorted tuples of distinct floats."""
    if not isinstance(cuts, Mapping):
        raise InputError('cuts map each column name to a list of numbers, as {"age": [18, 65]}')
    checked = {}
    for name, given in cuts.items():
        points = one_or_many(given)
        for point in points:
            if not (is_number(point) and abs(point) <= float_info.max and isfinite(point)):
                raise InputError(f"the cut {point!r:.60} of {name!r} is not a finite number")
        checked[name] = tuple(sorted(set(map(float, points))))
    return checked


def read_cuts(path: File) -> Cuts:
    """Cuts given by hand, in a JSON file such as {"age": [18, 65]}."""
    advice = 'cuts are written as {"age": [18, 65]}'
    with naming(path):
        return check_cuts(parse_json(read_text(path), advice, object_pairs_hook=by_name))
