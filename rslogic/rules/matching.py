"""Which rows of any table meet each condition of some rules."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rslogic.arrays import Codes, Ints, Words
from rslogic.errors import InputError, unknown
from rslogic.relations.relation import SEMANTICS, relation_of
from rslogic.rules.meeting import Sliced, Spans, rows_matching
from rslogic.rules.packed import Packed, compacted
from rslogic.rules.values import Between, Like
from rslogic.rules.vocabulary import Vocabulary
from rslogic.table import Column, DecisionTable, Interval, apply_cuts, match_codes, value_key
from rslogic.table.column import identity, is_number, recode
from rslogic.table.comparisons import as_printed


class Matcher:
    """A table in the terms of some rules: its columns as codes, and their conditions as spans.

    `conditions` are the rules' own, numbered anew so as to leave out those that no rule has.
    """

    def __init__(self, words: Vocabulary, rules: Packed, table: DecisionTable) -> None:
        self.conditions, used = compacted(rules.conditions, len(words.conditions))
        wanted: dict[int, dict[int, Any]] = {}
        for place, each in enumerate(used.tolist()):
            attribute, value = words.conditions[each]
            wanted.setdefault(attribute, {})[place] = value
        self.count, self.named = len(used), columns_for(words, table)
        self.columns: dict[str, Column] = {}
        self.codes = np.empty((len(wanted), len(table)), np.int32)
        spans, scattered = np.zeros((len(used), 3), np.int64), dict[int, Ints]()
        for line, (attribute, values) in enumerate(wanted.items()):
            name = words.attributes[attribute]
            if name not in self.named:
                hint = str(unknown("column", name, (each.name for each in table.columns)))
                raise InputError(
                    f"the rules need the column {name!r}, which the table lacks; add it, or "
                    f"rename the one that stands for it ({hint.partition('; ')[2]})"
                )
            column = self.columns[name] = self.named[name]
            known = {place: value for place, value in values.items() if value is not None}
            codes, gap, met = _coded(words, name, column, list(known.values()))
            self.codes[line] = SEMANTICS[words.missing](codes, gap)[1]
            spans[list(values)] = line, gap, gap
            for place, own in zip(known, met, strict=True):
                if isinstance(own, tuple):
                    spans[place, 1:] = own
                else:
                    scattered[place] = own
        self.spans = Spans.of(spans[:, 0], spans[:, 1], spans[:, 2], scattered)

    def bitsets(self, rows: Ints) -> Words:
        """A line for each condition, over these rows in whole vectors; then one of them all."""
        return Sliced.of(self.codes.take(rows, axis=1)).meeting(self.spans)


def rows_taking_part(words: Vocabulary, table: DecisionTable) -> Ints:
    return relation_of(table, "drop").rows if words.missing == "drop" else np.arange(len(table))


def rows_of_rule(
    words: Vocabulary, rules: Packed, at: int, table: DecisionTable
) -> tuple[int, ...]:
    rows = rows_taking_part(words, table)
    matcher = Matcher(words, rules.take(np.array([at])), table)
    return tuple(rows[rows_matching(matcher.bitsets(rows), matcher.conditions, 0)].tolist())


def columns_for(words: Vocabulary, table: DecisionTable) -> dict[str, Column]:
    """For each name of the rules', its column; else the only one that differs just by case."""
    names, exact = {*words.attributes, words.decision}, {each.name: each for each in table.columns}
    alike: dict[str, list[Column]] = {}
    for column in table.columns:
        alike.setdefault(column.name.casefold(), []).append(column)
    for name in names - exact.keys():
        if len(near := alike.get(name.casefold(), [])) == 1 and near[0].name not in names:
            exact[name] = near[0]
    return exact


def in_intervals(column: Column, cuts: Sequence[float]) -> Column:
    """The column as intervals, unless it holds them already."""
    if all(isinstance(value, Interval) for value in column.values):
        return column
    return apply_cuts(DecisionTable((column,)), {column.name: cuts}).conditions[0]


def respelled(column: Column, known: Sequence[Any], case: str | None) -> Column:
    """The column with "Yes" as the rules' "yes", if those are one value."""
    if case == "keep" or column.numeric:
        return column
    texts = {value for value in known if isinstance(value, str)}
    spellings, values = {text.casefold(): text for text in sorted(texts)}, list(column.values)
    for at, value in enumerate(values):
        if isinstance(value, str) and value not in texts and value.casefold() in spellings:
            values[at] = spellings[value.casefold()]
            if case is None:
                raise InputError(
                    f"column {column.name!r} holds {value!r:.60} where the rules have "
                    f"{values[at]!r:.60}; use --case fold if they are one value, or --case keep "
                    "if they are two (case= in Python)"
                )
    return replace(column, values=values)


_Met = tuple[int, int] | Ints
_Coded = tuple[Codes, int, list[_Met]]
"""A column's codes, a code for a gap, and for each value its first and last code, or its codes."""


def _coded(words: Vocabulary, name: str, column: Column, values: list[Any]) -> _Coded:
    if name in words.cuts:
        return _in_bins(column, values, words.cuts[name])
    if name not in words.orders and any(isinstance(each, Between) for each in values):
        return _by_size(column, values)
    known = words.orders.get(name) or list({identity(v): v for v in _named(values)}.values())
    place = {identity(value): at for at, value in enumerate(known)}

    def met(value: Any) -> _Met:
        if isinstance(value, Like):
            return np.sort([place[identity(each)] for each in value.values])
        low, high = _ends(value)
        return place.get(identity(low), 0), place.get(identity(high), len(known) - 1)

    codes = match_codes(respelled(column, known, words.reading.get("case")), known)
    return codes, len(known) + 1, list(map(met, values))


def _named(values: list[Any]) -> Iterator[Any]:
    for each in values:
        yield from each.values if isinstance(each, Like) else [each]


def _ends(value: Any) -> tuple[Any, Any]:
    return (value.low, value.high) if isinstance(value, Between) else (value, value)


def _by_size(column: Column, values: list[Any]) -> _Coded:
    """For values with an order of their own, in which a new one has its place too."""
    ends = [tuple(map(value_key, _ends(value))) for value in values]
    keys: list[Any] = list(map(value_key, column.values))
    example = next(end for pair in ends for end in pair if end is not None)
    for value, key in zip(column.values, keys, strict=True):
        if not (is_number(key) if is_number(example) else type(key) is type(example)):
            raise InputError(
                f"column {column.name!r} holds {str(value)[:60]!r}, which cannot be compared with "
                f"the rules' {example!s:.60}; if it marks a missing cell, list it with --na"
            )
    order = sorted(range(len(keys)), key=keys.__getitem__)
    ascending = list(map(keys.__getitem__, order))

    def place(end: Any, side: Any, unbounded: int) -> int:
        if end is None:
            return unbounded
        if is_number(end) and not isinstance(end, int | float):  # no float is just this number
            return int(side(ascending, as_printed(end), key=as_printed))
        return int(side(ascending, value_key(end)))

    met: list[_Met] = [
        (place(low, bisect_left, 0), place(high, bisect_right, len(keys)) - 1)
        for low, high in map(_ends, values)
    ]
    return recode(column.codes, np.argsort(order)), len(keys), met


def _in_bins(column: Column, values: list[Any], cuts: Sequence[float]) -> _Coded:
    def bins(interval: Interval) -> tuple[int, int]:
        return bisect_right(cuts, interval.low), bisect_left(cuts, interval.high)

    column = in_intervals(column, cuts)
    spans = list(map(bins, column.values))
    if any(first != last for first, last in spans):
        raise InputError(
            f"column {column.name!r} was discretised with other cuts than the rules have; "
            "give its numbers as they are"
        )
    codes = recode(column.codes, [first for first, _ in spans])
    return codes, len(cuts) + 1, [bins(each) for each in values]
