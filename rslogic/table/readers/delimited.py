"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice

import numpy as np

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.files.reading import after_line, lines_of
from rslogic.table.numerals import parse_numbers, without_unit
from rslogic.table.readers import bulk, measurements
from rslogic.table.readers.layout import (
    SAMPLE,
    Layout,
    even_rows,
    find_layout,
    is_blank,
    name_columns,
)
from rslogic.table.readers.raw import Hints, Line, RawColumn, RawTable, collect, unclosed_quote

_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
_EXCEL_HINT = re.compile(rb'"?sep=([^\w"\r\n\x80-\xff])"?[\r\n]')


def read_csv(data: bytes, hints: Hints) -> RawTable:
    hint = _EXCEL_HINT.match(data)
    delimiter = hints.delimiter or (hint[1].decode() if hint else find_delimiter(data))
    layout, lines = find_layout(_split_lines(data, delimiter, bool(hint)), hints.header)
    decimal = hints.decimal or _find_decimal(layout.sample, delimiter)
    advice = "quote a cell that holds the delimiter, or name the right one with --delimiter"
    rows = even_rows(lines, layout, advice)
    if len(data) < bulk.LARGE:
        columns = collect(rows, len(layout.names))
    else:
        marks = hints.marks()
        dialect = bulk.Dialect(delimiter, len(layout.sample[0][1]), True, marks, decimal)
        if len(data) > bulk.BLOCK:
            sample = [cells for _, cells in layout.sample]
            dialect = replace(dialect, measured=measurements.find(sample, marks))
        columns = _split_regular(data, layout, dialect) or _split_mended(rows, layout, dialect)
    return name_columns(layout, columns, hints, decimal, delimiter=delimiter)


def read_data(data: bytes, hints: Hints) -> RawTable:
    """A UCI .data file, which has no header unless the user says so."""
    return read_csv(data, replace(hints, header=bool(hints.header)))


def find_delimiter(data: bytes) -> str:
    """The delimiter is in every line of the table, the header too; a mark inside cells is not."""
    sample = "".join(islice(lines_of(data[: 1 << 20].decode(errors="ignore").encode()), SAMPLE))
    bare = re.sub(rf"(?<![^\s,;|]){_QUOTED}", "x", sample)
    lines = [line for line in bare.split("\n") if line.strip()]

    def longest_run(mark: str) -> int:
        runs = groupby(mark in line for line in lines)
        return max((len(list(run)) for found, run in runs if found), default=0)

    runs = {mark: longest_run(mark) for mark in ",;\t|"}
    longest = max(runs.values())
    words = [len(line.split()) for line in lines]
    aligned = longest == runs["\t"] > runs[","] and all(re.search(r"\S  +\S", s) for s in lines)
    even = bool(lines) and words[-1] > 1 and 2 * words.count(words[-1]) > len(lines)
    if even and (2 * longest < len(lines) or (aligned and len(set(words)) == 1)):
        return " "
    tied = [mark for mark, run in runs.items() if run == longest]
    if len(tied) == 1 or not longest:
        return tied[0]
    # Among equals, prefer those that give every line the same number of cells.
    tied = [mark for mark in tied if len({line.count(mark) for line in lines} - {0}) == 1] or tied
    if tied[1:] in ([], ["|"]):  # beside another delimiter, bars part the members of a set
        return tied[0]
    from clevercsv import Sniffer  # slow to import, so asked only when there is a choice

    dialect = Sniffer().sniff(sample[:10_000], delimiters=tied)
    if dialect is None or dialect.delimiter not in tied:
        choices = " or ".join(map(repr, tied))
        raise InputError(f"cells may be separated by {choices}; say which with --delimiter")
    return str(dialect.delimiter)


def _find_decimal(sample: list[Line], delimiter: str) -> str | None:
    """The mark that decides what 1,234 and 1.234 mean, where their column does not."""
    cells = {cell.strip() for _, row in sample for cell in row[:200]}
    cells = {without_unit(cell) for cell in cells}
    usual = {",": ".", ";": ","}.get(delimiter)
    if not any("," in cell for cell in cells):
        return "." if usual == "." else None
    readings = [[mark for mark in ".," if parse_numbers([cell], mark)] for cell in cells]
    shown = {marks[0] for marks in readings if len(marks) == 1}
    if not shown and any(re.fullmatch(r"-?\d+,\d+", cell) for cell in cells):
        return usual
    return shown.pop() if len(shown) == 1 else None


def _split_lines(data: bytes, delimiter: str, skip_first: bool) -> Iterator[Line]:
    """Each record with the line on which it starts."""
    lines: Iterable[str] = islice(lines_of(data), skip_first, None)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    elif b'"' in data:  # the csv module allows spaces before a quoted cell, but not after it
        padded = re.compile(rf"((?:^|{re.escape(delimiter)}) *+{_QUOTED}) *+")
        lines = (padded.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1 + skip_first
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1 + skip_first
    except csv.Error as error:
        if "field limit" in str(error) and reader.line_num + skip_first == number:
            check_limit("characters in a cell", csv.field_size_limit())
        raise unclosed_quote(number) from None


def _split_regular(data: bytes, layout: Layout, dialect: bulk.Dialect) -> list[RawColumn] | None:
    width = len(layout.names)
    if dialect.width < width:
        return None
    columns = bulk.split(data, after_line(data, layout.sample[0][0] - 1), dialect)
    if columns is None or not all(map(is_blank, columns[width:])):
        return None
    if dialect.delimiter == " " and any(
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


def _split_mended(
    rows: Iterator[list[str]], layout: Layout, dialect: bulk.Dialect
) -> list[RawColumn]:
    """Write the strict reader's rows out again as regular text, which is smaller than the rows."""
    text = io.TextIOWrapper(buffer := io.BytesIO(), encoding="utf-8", newline="")
    csv.writer(text).writerows(rows)
    text.flush()
    data = buffer.getvalue()
    columns = bulk.split(data, 0, replace(dialect, delimiter=",", width=len(layout.names)))
    assert columns is not None
    return columns
