"""Which rows of any table meet each condition."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rslogic.arrays import Codes, Ints, Words
from rslogic.errors import InputError, unknown
from rslogic.relations.relation import SEMANTICS
from rslogic.rules.meeting import Sliced, Spans
from rslogic.rules.packed import Packed, compacted
from rslogic.rules.vocabulary import Vocabulary
from rslogic.table import Column, DecisionTable, Interval, apply_cuts, match_codes
from rslogic.table.column import identity, recode


class Matcher:
    """A table in the terms of some rules: each condition is a range of one column's codes.

    `conditions` are the rules' own, numbered anew so as to leave out those that no rule has.
    """

    def __init__(self, words: Vocabulary, rules: Packed, table: DecisionTable) -> None:
        self.conditions, used = compacted(rules.conditions, len(words.conditions))
        wanted: dict[int, dict[int, Any]] = {}
        for place, each in enumerate(used.tolist()):
            attribute, value = words.conditions[each]
            wanted.setdefault(attribute, {})[place] = value
        self.columns: dict[str, Column] = {}
        self.codes = np.empty((len(wanted), len(table)), np.int32)
        spans = np.empty((len(used), 3), np.int64)
        for line, (attribute, values) in enumerate(wanted.items()):
            name = words.attributes[attribute]
            column = column_for(name, words, table)
            if column is None:
                hint = str(unknown("column", name, (each.name for each in table.columns)))
                raise InputError(
                    f"the rules need the column {name!r}, which the table lacks; add it, or "
                    f"rename the one that stands for it ({hint.partition('; ')[2]})"
                )
            self.columns[name], own = column, list(values.values())
            if name in words.cuts:
                codes, gap, ranges = _in_bins(column, own, words.cuts[name])
            else:
                codes, gap, ranges = _by_value(column, own, words.reading.get("case"))
            self.codes[line] = SEMANTICS[words.missing](codes, gap)[1]
            spans[list(values)] = [(line, *each) for each in ranges]
        self.spans = Spans.single(*spans.T)
        self.count = len(used)

    def bitsets(self, rows: Ints) -> Words:
        """A line for each condition, over these rows in whole vectors; then one of them all."""
        return Sliced.of(self.codes.take(rows, axis=1)).meeting(self.spans)


def column_for(name: str, words: Vocabulary, table: DecisionTable) -> Column | None:
    """The column of that name; else the only one that differs from it just by case."""
    alike = [each for each in table.columns if each.name.casefold() == name.casefold()]
    if len(alike) == 1 and alike[0].name not in (*words.attributes, words.decision):
        return alike[0]
    return next((each for each in alike if each.name == name), None)


def in_intervals(column: Column, cuts: Sequence[float]) -> Column:
    """The column as intervals, unless it holds them already."""
    if all(isinstance(value, Interval) for value in column.values):
        return column
    return apply_cuts(DecisionTable((column,)), {column.name: cuts}).conditions[0]


_Coded = tuple[Codes, int, list[tuple[int, int]]]
"""A column's codes, a code for the missing value, and the codes that meet each condition."""


def _by_value(column: Column, values: list[Any], case: str | None) -> _Coded:
    known = [value for value in values if value is not None]
    codes, gap = match_codes(respelled(column, known, case), known), len(known) + 1
    place = {identity(value): at for at, value in enumerate(known)} | {None: gap}
    return codes, gap, [(place[identity(value)],) * 2 for value in values]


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


def _in_bins(column: Column, values: list[Any], cuts: Sequence[float]) -> _Coded:
    def bins(interval: Interval) -> tuple[int, int]:
        return bisect_right(cuts, interval.low), bisect_left(cuts, interval.high)

    column, gap = in_intervals(column, cuts), len(cuts) + 1
    spans = list(map(bins, column.values))
    if any(first != last for first, last in spans):
        raise InputError(
            f"column {column.name!r} was discretised with other cuts than the rules have; "
            "give its numbers as they are"
        )
    codes = recode(column.codes, [first for first, _ in spans])
    return codes, gap, [(gap, gap) if value is None else bins(value) for value in values]
