"""CSV, TSV and other delimited text."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice

import numpy as np

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.files.reading import after_line, blanked, lines_of
from rslogic.table.numerals import parse_numbers, without_unit
from rslogic.table.readers import bulk, measurements
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.layout import (
    SAMPLE,
    Layout,
    even_rows,
    find_layout,
    is_blank,
    name_columns,
)
from rslogic.table.readers.raw import Line, RawColumn, RawTable, collect, unclosed_quote
from rslogic.table.roles import tidy
from rslogic.table.source import ALIGNED

_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
_EXCEL_HINT = re.compile(rb'"?sep=([^\w"\r\n\x80-\xff])"?[\r\n]')


def read_csv(data: bytes, hints: Hints) -> RawTable:
    delimiter, above = hints.delimiter, ""
    if hint := _EXCEL_HINT.match(data):
        delimiter, data = delimiter or hint[1].decode(), blanked(data, [1])
    if hints.header_row and hints.header_row > 1:
        above = next(islice(lines_of(data), hints.header_row - 2, None), "")[:100_000]
        data = blanked(data, range(1, hints.header_row))
    if hints.types and tidy("".join(_first_lines(data)[:1])).strip('"') in hints.types:
        delimiter = delimiter or "\t"  # one known column, whose commas are decimal marks
    delimiter = shown = delimiter or find_delimiter(data)
    if delimiter == ALIGNED or (delimiter == " " and not hints.delimiter and _is_aligned(data)):
        data, above, delimiter, shown = _tabbed(data), "", "\t", ALIGNED
    band = next(csv.reader([above], delimiter=delimiter), []) if delimiter != " " else []
    quoted = bool(re.match(rb'\s*+"[^\r\n]*+\s*+"', data))
    layout, lines = find_layout(_split_lines(data, delimiter), hints, band, quoted)
    decimal = hints.decimal or _find_decimal(layout.sample, delimiter)
    advice = (
        "quote a cell that holds the delimiter, name the right one with --delimiter, "
        "or leave the line out with --skip-lines"
    )
    columns = None
    if bulk.is_worthwhile(data):
        columns = _split_regular(data, layout, delimiter, hints, decimal)
    columns = columns or collect(even_rows(lines, layout, advice), len(layout.names))
    return name_columns(layout, columns, hints, decimal, delimiter=shown)


def read_data(data: bytes, hints: Hints) -> RawTable:
    """A UCI .data file, which has no header unless the user says so."""
    return read_csv(data, replace(hints, usually_headed=False))


def _first_lines(data: bytes) -> list[str]:
    start = lines_of(data[: 1 << 20].decode(errors="ignore").encode())
    return list(islice(filter(str.strip, start), SAMPLE))


def _tabbed(data: bytes) -> bytes:
    stripped = b"\n".join(map(bytes.strip, data.splitlines()))
    return re.sub(rb"(?:  | ?\t)[ \t]*+", b"\t", stripped)


def _is_aligned(data: bytes) -> bool:
    """Whether wide gaps part the lines evenly where single spaces, which are in words, do not."""
    text = "".join(_first_lines(data))
    rows = [line.split("\t") for line in _tabbed(text.encode()).decode().split("\n")]
    rows = list(dropwhile(lambda row: len(row) == 1, rows))  # titles
    uneven = len({len(" ".join(row).split()) for row in rows}) > 1
    in_words = not any(
        re.search(r"\d [-+.]?\d|[\"?]", cell) and " " in cell for row in rows for cell in row
    )
    return uneven and in_words and len(set(map(len, rows))) == 1


def find_delimiter(data: bytes) -> str:
    lines = _first_lines(data)
    # The delimiter is in every line of the table, the header too; a mark inside cells is not.
    found = {mark: sum(mark in line for line in lines) for mark in ",;\t| "}
    least = max(len(lines) // 2 + 1, *map(found.__getitem__, ",;\t|"))
    marks = [mark for mark in found if found[mark] >= least]
    if marks == ["\t", " "] and all(re.search(r"\S  +\S", line) for line in lines):
        return " "  # lined up with both
    if len(marks) < 2:  # nothing to choose, and loading the sniffer adds a third to a small run
        return marks[0] if marks else ","
    from clevercsv import Sniffer

    dialect = Sniffer().sniff("".join(lines)[:10_000], delimiters=marks)
    if dialect is None or dialect.delimiter not in marks:
        choices = " or ".join(map(repr, marks))
        raise InputError(f"cells may be separated by {choices}; say which with --delimiter")
    return str(dialect.delimiter)


def _find_decimal(sample: list[Line], delimiter: str) -> str | None:
    """The mark that decides what 1,234 and 1.234 mean, where their column does not."""
    cells = set(chain.from_iterable(row[:200] for _, row in sample))
    usual = {",": ".", ";": ","}.get(delimiter)
    if "," not in "".join(cells):
        return "." if usual == "." else None
    cells = {without_unit(cell.strip()) for cell in cells}
    readings = [[mark for mark in ".," if parse_numbers([cell], mark)] for cell in cells]
    shown = {marks[0] for marks in readings if len(marks) == 1}
    if not shown and any(re.fullmatch(r"-?\d+,\d+", cell) for cell in cells):
        return usual
    return shown.pop() if len(shown) == 1 else None


def _split_lines(data: bytes, delimiter: str) -> Iterator[Line]:
    """Each record with the line on which it starts."""
    lines: Iterable[str] = lines_of(data)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    elif b'"' in data:  # the csv module allows spaces before a quoted cell, but not after it
        padded = re.compile(rf"((?:^|{re.escape(delimiter)}) *+{_QUOTED}) *+")
        lines = (padded.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error) and reader.line_num == number:
            check_limit("characters in a cell", csv.field_size_limit())
        raise unclosed_quote(number) from None


def _split_regular(
    data: bytes, layout: Layout, delimiter: str, hints: Hints, decimal: str | None
) -> list[RawColumn] | None:
    width, sample = len(layout.names), [cells for _, cells in layout.sample]
    if len(sample[0]) < width:
        return None
    marks, measured = hints.marks(), frozenset[int]()
    if len(data) > bulk.BLOCK and not hints.types:
        measured = measurements.find(sample, marks)
    dialect = bulk.Dialect(delimiter, len(sample[0]), True, marks, decimal, measured)
    columns = bulk.split(data, after_line(data, layout.sample[0][0] - 1), dialect)
    if columns is None or not all(map(is_blank, columns[width:])):
        return None
    if delimiter == " " and any(
        not text or "\t" in text for column in columns for text in column.texts
    ):
        return None
    return _without_blank_rows(columns[:width])


def _without_blank_rows(columns: list[RawColumn]) -> list[RawColumn]:
    blank = np.ones(len(columns[0].index), bool)
    for column in columns:
        blank &= np.array([not text.strip() for text in column.texts] + [False]).take(column.index)
        if not blank.any():
            return columns
    for column in columns:
        kept = column.index[~blank]
        used = np.bincount(kept[kept >= 0], minlength=len(column.texts)) > 0
        column.texts = [text for text, use in zip(column.texts, used, strict=True) if use]
        column.index = np.append(np.cumsum(used) - 1, -1).astype(kept.dtype).take(kept)
    return columns
