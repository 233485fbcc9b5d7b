"""`declare`: saying how a table's values compare."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import Any

import numpy as np

from rslogic.errors import OptionError
from rslogic.output.phrases import listed
from rslogic.table.column import Column, identity, recode
from rslogic.table.comparisons import Alike, Declaration, Order, Within, as_printed
from rslogic.table.decision_table import DecisionTable
from rslogic.table.interval import Interval
from rslogic.table.roles import locate
from rslogic.table.values import match_codes

Distance = float | Fraction | Decimal | str
_ORDERED_TYPES = (Interval, bool, date, time, timedelta)


def declare(
    table: DecisionTable,
    *,
    within: Distance | Mapping[str, Distance] | None = None,
    increasing: str | Iterable[str] = (),
    decreasing: str | Iterable[str] = (),
    order: Mapping[str, Sequence[Any]] | None = None,
    alike: Mapping[str, Callable[[Any, Any], Any]] | None = None,
) -> DecisionTable:
    """A table whose values compare as declared, in every question that it is given to.

    Args:
        within: By name, how far apart two numbers may be and still count as alike: a number, or a
            share of the column's range such as "10%". One distance serves every numeric attribute.
        increasing: The columns in which more is better, the decision among them; or "all" for
            every column that is not otherwise declared. `decreasing` is the same for less.
        order: By name, a text column's values from low to high.
        alike: By name, a function that says whether two values count as alike.

    A column that is named loses any declaration that it had.
    """
    if not isinstance(table, DecisionTable):
        raise OptionError(f"declare takes a DecisionTable, not a {type(table).__name__}")
    columns = [column.name for column in table.columns]
    given_orders = {c.name: _levels(c, each) for c, each in _by_column(table, "order", order)}
    orders, fresh = {**table.orders, **given_orders}, dict[str, Declaration]()

    def add(column: Column, comparison: Declaration) -> None:
        if fresh.setdefault(column.name, comparison) != comparison:
            raise OptionError(
                f"column {column.name!r} is declared as both {fresh[column.name]} and "
                f"{comparison}; choose one"
            )
        if column is table.target and not isinstance(comparison, Order):
            raise OptionError(f"the decision {column.name!r} can be ordered, but not {comparison}")

    def undeclared(among: Iterable[Column]) -> list[Column]:
        return [c for c in among if c.name not in fresh and c.name not in table.comparisons]

    for column, test in _by_column(table, "alike", alike):
        if not callable(test):
            raise OptionError(f"alike needs a function of two values for {column.name!r}")
        add(column, Alike(test))
        Alike(test).matrix(column.name, column.values)  # so that a wrong one fails here
    for column, distance in _by_column(table, "within", within if _is_map(within) else None):
        add(column, _within(column, distance))
    directions = {Order(True): increasing, Order(False): decreasing}
    for_all = [each for each, names in directions.items() if _means_all(names)]
    if len(for_all) > 1:
        raise OptionError("increasing and decreasing cannot both be 'all'")
    for direction, names in directions.items():
        for at in [] if direction in for_all else locate(names, columns, by_number=False):
            add(table.columns[at], direction)
    if within is not None and not _is_map(within):
        if not any(column.numeric for column in table.conditions):
            raise OptionError("within is for numbers, and the table has no numeric attribute")
        for column in undeclared(each for each in table.conditions if each.numeric):
            add(column, _within(column, within))
    for direction in for_all:
        fresh |= dict.fromkeys((column.name for column in undeclared(table.columns)), direction)

    comparisons = {**table.comparisons, **fresh}
    ordered = {name for name, each in comparisons.items() if isinstance(each, Order)}
    if idle := [name for name in given_orders if name not in ordered]:
        raise OptionError(
            f"the order of {idle[0]!r} does not say which end is better; name the column in "
            "--increasing or --decreasing too"
        )
    *conditions, last = (
        _ascending(each, orders.get(each.name)) if each.name in ordered else each
        for each in table.columns
    )
    roles: dict[str, Any] = {"conditions": conditions, "target": last}
    if table.target is None:
        roles = {"conditions": [*conditions, last]}
    return replace(table, comparisons=comparisons, orders=orders, **roles)


def worst_first(table: DecisionTable) -> dict[str, str]:
    """How each ordered text column ranks its values, for the user to check: a header may well
    list them best first."""
    ranked = {}
    for column in table.columns:
        if (
            isinstance(how := table.comparisons.get(column.name), Order)
            and column.name in table.orders
            and not column.numeric
        ):
            values = column.values if how.increasing else column.values[::-1]
            ranked[column.name] = f"worst to best: {listed(values)}"
    return ranked


def _is_map(given: object) -> bool:
    return hasattr(given, "items")


def _means_all(names: object) -> bool:
    return isinstance(names, str) and names == "all"


def _by_column(table: DecisionTable, keyword: str, given: Any) -> Iterator[tuple[Column, Any]]:
    if given is None:
        return iter(())
    if not _is_map(given):
        raise OptionError(f"{keyword} maps names of columns to their declarations, not {given!r}")
    given = dict(given.items())
    places = locate(given, [column.name for column in table.columns], by_number=False)
    return zip(map(table.columns.__getitem__, places), given.values(), strict=True)


def _within(column: Column, given: Any) -> Within:
    if column.values and not column.numeric:
        raise OptionError(f"within is for numbers, and column {column.name!r} is not numeric")
    text, distance = str(given).strip(), None
    with suppress(ValueError, ArithmeticError):
        number = given if isinstance(given, Fraction) else Decimal(text.removesuffix("%"))
        if number == 0 or 1e-320 < number < 1e308:
            distance = Fraction(number)
    if distance is None:
        raise OptionError(
            f"the distance for {column.name!r} must be a finite number, 0 or more, or a share of "
            f"the range such as '10%', not {given!r}"
        )
    if text.endswith("%"):
        ends = [*column.values[:2], *column.values[-2:]]
        finite = [Fraction(as_printed(each)) for each in ends if abs(each) != inf] or [Fraction(0)]
        distance *= (max(finite) - min(finite)) / 100
    return Within(distance)


def _levels(column: Column, given: Any) -> tuple[Any, ...]:
    """The order as given, with each value that occurs spelt as the column has it."""
    if isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
        raise OptionError(
            f"the order of {column.name!r} is a list from low to high, such as ['low', 'high']"
        )
    levels = list(given)
    for value, rank in zip(column.values, _ranks(column, levels), strict=True):
        levels[rank] = value
    if len(set(map(identity, levels))) < len(levels):
        raise OptionError(f"the order of {column.name!r} lists a value twice")
    return tuple(levels)


def _ranks(column: Column, levels: Sequence[Any]) -> list[int]:
    each_once = Column(column.name, np.arange(len(column.values), dtype=np.int32), column.values)
    ranks: list[int] = match_codes(each_once, levels).tolist()
    if left_out := [repr(v) for v, r in zip(column.values, ranks, strict=True) if r == len(levels)]:
        raise OptionError(f"the order of {column.name!r} leaves out {listed(left_out)}")
    if len(set(ranks)) < len(ranks):
        raise OptionError(f"the order of {column.name!r} gives two of its values one place")
    return ranks


def _ascending(column: Column, levels: Sequence[Any] | None) -> Column:
    """The column with its values from low to high, so that codes compare as values do."""
    if levels is None:
        types = set(map(type, column.values))
        if column.numeric or (len(types) < 2 and all(issubclass(t, _ORDERED_TYPES) for t in types)):
            return column
        example = "<".join(map(str, column.values[:3])) + "<..." * (len(column.values) > 3)
        raise OptionError(
            f"column {column.name!r} has no order; list its values from low to high, as in "
            f'--order "{column.name}={example}"'
        )
    places = np.argsort(_ranks(column, levels))
    if (places == np.arange(len(places))).all():
        return column
    values = tuple(column.values[at] for at in places.tolist())
    return Column(column.name, recode(column.codes, np.argsort(places)), values)
