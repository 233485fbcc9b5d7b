"""From a raw column to its values: the one place that says what a cell's text means.

All of it works on a column's distinct texts, never on its rows.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rslogic.errors import InputError
from rslogic.files.limits import LIMITS, check_limit
from rslogic.table.column import DONT_CARE, LOST, Column, is_number, pack, rank_numbers, recode
from rslogic.table.numerals import (
    EXACT,
    Number,
    parse_all,
    parse_alone,
    parse_column,
    parse_number,
    parse_plain,
)
from rslogic.table.objects import column_from_cells
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.raw import Attribute, RawColumn, RawTable
from rslogic.table.readers.tokens import unquote
from rslogic.table.roles import tidy

MANY = 100  # numbers; from here numpy ranks them faster than Python


class Built(NamedTuple):
    column: Column
    missing: dict[str, int]  # cells by mark
    type: str | None = None  # one of TYPES, if the text showed which


def build_column(table: RawTable, at: int, hints: Hints) -> Built:
    attribute, raw = table.attributes[at], table.columns[at]
    if not isinstance(raw, RawColumn):
        return reread(raw(), table.marks, hints)
    joined, marks = "".join(raw.texts), table.marks
    if len(joined) > LIMITS["characters in a cell"]:
        check_limit("characters in a cell", max(map(len, raw.texts)))
    texts = list(map(str.strip if joined.isascii() else tidy, raw.texts))
    if attribute.type is None and "." in texts and _dot_is_missing(attribute, texts, marks, hints):
        marks |= {"."}
    lookup = np.zeros(len(texts) + 1, np.int32)  # the last is for rows that are in raw.numbers
    missing: dict[str, int] = {}
    known: Any = slice(-1)
    cells = texts
    if not marks.isdisjoint(texts):
        known = [slot for slot, text in enumerate(texts) if text not in marks]
        cells = [texts[slot] for slot in known]
        for slot in sorted(set(range(len(texts))).difference(known)):
            mark = unquote(texts[slot], table.quotes)
            lookup[slot] = DONT_CARE if mark == "*" else LOST
            missing[mark] = missing.get(mark, 0) + int(np.count_nonzero(raw.index == slot))
    if any(map(joined.__contains__, table.quotes)):
        cells = [unquote(cell, table.quotes) for cell in cells]

    numbers, read_as = _as_numbers(attribute, cells, table, hints)
    if numbers is None:
        _check_declared(attribute, cells, known, raw)
        values, lookup[known] = _rank_symbols(attribute, cells, hints.case)
    elif hints.types and None in numbers:  # a word among numbers, in a column whose type was given
        each = column_from_cells(
            "", [c if n is None else n for c, n in zip(cells, numbers, strict=True)]
        )
        values, lookup[known], numbers = each.values, each.codes, None
    elif raw.numbers or (len(numbers) > MANY and -EXACT < min(numbers) <= max(numbers) < EXACT):
        values, ranks = _rank_measurements(numbers, raw)
        lookup[known] = ranks[: len(cells)]
    else:
        values, lookup[known] = _rank(_one_type(numbers), sorted)
    codes = lookup.take(raw.index) if texts or not raw.numbers else ranks
    if raw.numbers and texts:
        codes[raw.index < 0] = ranks[len(cells) :]
    numeric = numbers is not None and (len(values) > 0 or attribute.type == "numeric")
    return Built(Column(attribute.name, codes, values, numeric), missing, read_as)


def reread(column: Column, marks: frozenset[str], hints: Hints) -> Built:
    """A column of Python values with its marks missing, and its texts read as their type says."""
    kind = hints.types.get(column.name)
    by_number = {n: mark for mark in marks if (n := parse_number(mark)) is not None}
    cells, missing = list(column.values), Counter({"": column.missing})
    gaps = {}
    for code, value in enumerate(() if column.numeric and not by_number else cells):
        if isinstance(value, str):
            text = tidy(value) if kind else value
            mark = text if text in marks or (text == "." and kind not in (None, "text")) else None
            number = None if kind in (None, "text") else _alone(column.name, text, str(kind))
            cells[code] = number if number is not None else _folded(text, hints.case)
        else:
            mark = by_number.get(value) if is_number(value) else None
        if mark is not None:
            cells[code], gaps[code] = None, DONT_CARE if mark == "*" else LOST
            missing[mark] += int(np.count_nonzero(column.codes == code))
    if cells != list(column.values):
        each = column_from_cells(column.name, cells)
        new = [gaps.get(code, rank) for code, rank in enumerate(each.codes.tolist())]
        column = Column(column.name, recode(column.codes, new), each.values, each.numeric)
    return Built(column, +missing)


def _dot_is_missing(
    attribute: Attribute, texts: list[str], marks: frozenset[str], hints: Hints
) -> bool:
    """SAS and Stata write a lone point for a missing number."""
    if attribute.name in hints.types:
        return hints.types[attribute.name] != "text"
    others = [text for text in texts if text != "." and text not in marks]
    return hints.na is None and bool(others) and bool(parse_column(others))


def _as_numbers(
    attribute: Attribute, cells: list[str], table: RawTable, hints: Hints
) -> tuple[list[Any] | None, str | None]:
    """The numbers of the cells, if that is what they are, and the type that they were read as."""
    name, decimal = attribute.name, table.decimal
    if attribute.type == "numeric":
        return parse_plain(cells) or parse_all(cells, partial(parse_number, padded=True)), None
    if attribute.type is not None or (kind := hints.types.get(name)) == "text":
        return None, None
    in_sheet = "sheet" in table.facts  # whose numbers have no decimal mark of their own
    if kind is not None:
        kind = ("comma" if decimal == "," else "number") if in_sheet else kind
        return [_alone(name, cell, kind) for cell in cells], kind
    plain = None if decimal == "," else parse_plain(cells) or parse_all(cells, parse_number)
    if plain is not None:
        return plain, "point" if decimal or ("." in "".join(cells) and not in_sheet) else "number"
    readings = parse_column(cells)
    order = ("comma", "either", "point") if decimal == "," else ("point", "either", "comma")
    kind = next(filter(readings.__contains__, order), None)
    if kind is None:
        return None, None
    for other in readings.values() if decimal is None else ():
        for text, a, b in zip(cells, readings[kind], other, strict=True):
            if a != b:
                raise _two_readings(name, text, a, b)
    return readings[kind], kind


def _alone(name: str, text: str, kind: str) -> Number | None:
    numbers = parse_alone(text, kind)
    if len(numbers) > 1:
        raise _two_readings(name, text, *numbers)
    return numbers[0] if numbers else None


def _two_readings(name: str, text: str, a: Number, b: Number) -> InputError:
    return InputError(
        f"{text!r} in column {name!r} may be {a} or {b}; "
        "say which with --decimal point or --decimal comma"
    )


def _rank(
    cells: Sequence[Any], order: Callable[[set[Any]], Iterable[Any]]
) -> tuple[Sequence[Any], list[int]]:
    values = tuple(order(set(cells)))
    code = dict(zip(values, range(len(values)), strict=True))
    return values, list(map(code.__getitem__, cells))


def _rank_measurements(numbers: list[Number], raw: RawColumn) -> tuple[Sequence[Any], Any]:
    floats = np.concatenate([np.array(numbers, float), *raw.numbers])
    distinct, ranks = rank_numbers(floats)
    whole = all((part == np.rint(part)).all() for part in (distinct[:100], distinct))
    return pack(distinct.astype(np.int64) if whole else distinct), ranks


def _one_type(numbers: list[Number]) -> list[Number]:
    """Ints if all are whole, else floats; but a number past what floats hold stays as it is."""
    if -EXACT < min(numbers, default=0) <= max(numbers, default=0) < EXACT:
        whole = list(map(int, numbers))
        return list(whole) if whole == numbers else [number + 0.0 for number in numbers]
    if all(isinstance(number, int) for number in numbers):
        return numbers
    return [float(number) if abs(number) < EXACT else number for number in numbers]


def _check_declared(attribute: Attribute, cells: list[str], known: Any, raw: RawColumn) -> None:
    if attribute.type == "numeric":
        wrong, declared = [c for c in cells if parse_number(c, padded=True) is None], "a number"
    elif attribute.type == "nominal":
        allowed = set(attribute.values)
        wrong, declared = [c for c in cells if c not in allowed], "among its declared values"
    else:
        return
    if wrong:
        slot = np.arange(len(raw.texts) + 1)[known][cells.index(wrong[0])]
        raise InputError(
            f"{wrong[0]!r:.60} in row {np.argmax(raw.index == slot) + 1} of column "
            f"{attribute.name!r} is not {declared}; if it marks a missing cell, list it with --na"
        )


def _folded(text: str, case: str | None) -> str:
    return text.casefold() if case == "fold" else text


def declared_order(attribute: Attribute, case: str | None) -> tuple[Any, ...]:
    """The values that a header lists, each once, as its column spells them."""
    if case != "fold":
        return tuple(dict.fromkeys(attribute.values))
    return tuple(dict.fromkeys(v.casefold() if type(v) is str else v for v in attribute.values))


def _rank_symbols(
    attribute: Attribute, cells: list[str], case: str | None
) -> tuple[Sequence[Any], list[int]]:
    if case == "fold":
        cells = [cell.casefold() for cell in cells]
    elif case is None and attribute.type in (None, "symbolic"):
        spelling: dict[str, str] = {}
        for cell in cells:
            if (other := spelling.setdefault(cell.casefold(), cell)) != cell:
                raise InputError(
                    f"column {attribute.name!r} holds both {other!r:.60} and {cell!r:.60}; use "
                    "--case fold if they are one value, or --case keep if they are two"
                )
    if attribute.type == "nominal":
        return _rank(cells, lambda used: filter(used.__contains__, declared_order(attribute, case)))
    return _rank(cells, sorted)
