"""From a raw column to its values: the one place that says what a cell's text means.

All of it works on a column's distinct texts, never on its rows.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.table.column import DONT_CARE, LOST, Column, pack
from rslogic.table.numerals import (
    EXACT,
    Number,
    parse_all,
    parse_either_mark,
    parse_number,
    parse_numbers,
    plain_amounts,
)
from rslogic.table.readers.raw import Attribute, RawColumn, RawTable
from rslogic.table.readers.tokens import unquote
from rslogic.table.roles import tidy


def build_column(table: RawTable, at: int, case: str | None) -> tuple[Column, Counter[str]]:
    """The column at a position, and how many of its cells each missing mark stands in."""
    attribute, raw = table.attributes[at], table.columns[at]
    check_limit("characters in a cell", max(map(len, raw.texts), default=0))
    texts = list(map(tidy, raw.texts))
    known = [slot for slot, text in enumerate(texts) if text not in table.marks]
    cells = [texts[slot] for slot in known]
    if table.quotes:
        cells = [unquote(cell, table.quotes) for cell in cells]

    lookup = np.zeros(len(texts) + 1, np.int32)  # the last is for rows that are in raw.numbers
    missing: Counter[str] = Counter()
    for slot, text in enumerate(texts if len(known) < len(texts) else ()):
        if text in table.marks:
            mark = unquote(text, table.quotes)
            lookup[slot] = DONT_CARE if mark == "*" else LOST
            missing[mark] += int(np.count_nonzero(raw.index == slot))

    numbers = _as_numbers(attribute, cells, table.decimal)
    if numbers is None:
        _check_declared(attribute, cells, known, raw)
        values, lookup[known] = _rank_symbols(attribute, cells, case)
        codes = lookup.take(raw.index)
    elif raw.numbers:
        values, ranks = _rank_measurements(numbers, raw)
        lookup[known], codes = ranks[: len(known)], ranks[len(known) :]
        if texts:
            codes = lookup.take(raw.index)
            codes[raw.index < 0] = ranks[len(known) :]
    else:
        values, lookup[known] = _rank(_one_type(numbers), sorted)
        codes = lookup.take(raw.index)
    numeric = numbers is not None and (len(values) > 0 or attribute.type == "numeric")
    return Column(attribute.name, codes, values, numeric), missing


def _rank(
    cells: Sequence[Any], order: Callable[[set[Any]], Iterable[Any]]
) -> tuple[Sequence[Any], list[int]]:
    values = tuple(order(set(cells)))
    code = {value: at for at, value in enumerate(values)}
    return values, [code[cell] for cell in cells]


def _rank_measurements(numbers: list[Number], raw: RawColumn) -> tuple[Sequence[Any], Any]:
    floats = np.concatenate([np.array(numbers, float), *raw.numbers])
    distinct, ranks = np.unique(floats, return_inverse=True)
    distinct += 0  # turns -0.0 into 0.0
    whole = all(np.array_equal(part, part.round()) for part in (distinct[:100], distinct))
    return pack(distinct.astype(np.int64) if whole else distinct), ranks


def _one_type(numbers: list[Number]) -> list[Number]:
    """Floats throughout if any is a fraction, but for integers that a float cannot hold."""
    if all(isinstance(number, int) for number in numbers):
        return numbers
    return [float(number) if abs(number) < EXACT else number for number in numbers]


def _as_numbers(attribute: Attribute, cells: list[str], decimal: str | None) -> list[Number] | None:
    if attribute.type == "numeric":
        return parse_all(cells, partial(parse_number, padded=True))
    if attribute.type is not None:
        return None
    if decimal != "," and (plain := parse_all(cells, parse_number)) is not None:
        return plain
    cells = plain_amounts(cells) or cells
    point, comma = parse_numbers(cells, "."), parse_numbers(cells, ",")
    either = parse_all(cells, parse_either_mark)
    order = [comma, either, point] if decimal == "," else [point, either, comma]
    readings = [reading for reading in order if reading is not None]
    for other in readings[1:] if decimal is None else ():
        for text, a, b in zip(cells, readings[0], other, strict=True):
            if a != b:
                raise InputError(
                    f"{text!r} in column {attribute.name!r} may be {a} or {b}; "
                    "say which with --decimal point or --decimal comma"
                )
    return readings[0] if readings else None


def _check_declared(
    attribute: Attribute, cells: list[str], known: list[int], raw: RawColumn
) -> None:
    if attribute.type == "numeric":
        wrong, declared = [parse_number(cell, padded=True) is None for cell in cells], "a number"
    elif attribute.type == "nominal":
        allowed = set(attribute.values)
        wrong, declared = [cell not in allowed for cell in cells], "among its declared values"
    else:
        return
    if any(wrong):
        at = wrong.index(True)
        raise InputError(
            f"{cells[at]!r:.60} in row {np.argmax(raw.index == known[at]) + 1} of column "
            f"{attribute.name!r} is not {declared}; if it marks a missing cell, list it with --na"
        )


def _rank_symbols(
    attribute: Attribute, cells: list[str], case: str | None
) -> tuple[Sequence[Any], list[int]]:
    declared: Sequence[str] = attribute.values
    if case == "fold":
        cells, declared = [cell.casefold() for cell in cells], [v.casefold() for v in declared]
    elif case is None and attribute.type in (None, "symbolic"):
        spelling: dict[str, str] = {}
        for cell in cells:
            if (other := spelling.setdefault(cell.casefold(), cell)) != cell:
                raise InputError(
                    f"column {attribute.name!r} holds both {other!r:.60} and {cell!r:.60}; use "
                    "--case fold if they are one value, or --case keep if they are two"
                )
    if attribute.type == "nominal":
        return _rank(cells, lambda used: filter(used.__contains__, dict.fromkeys(declared)))
    return _rank(cells, sorted)
