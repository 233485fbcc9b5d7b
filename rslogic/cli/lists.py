"""Reading the small files that go with a table: sets of attributes, and costs."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rslogic.cli.options import split_names
from rslogic.errors import InputError, RslogicError, unknown
from rslogic.files.reading import lines_of, load, name_of, to_utf8
from rslogic.output.escaping import csv_cell, visible
from rslogic.table import read_table, value_key
from rslogic.table.column import is_number
from rslogic.table.roles import repeated, tidy


def read_sets(path: str, names: Sequence[str]) -> list[list[str]]:
    """Sets typed one a line, or as `rslogic reducts` writes them in any format but LaTeX."""
    with _naming(path):
        text = lines_of(to_utf8(load(path), None)[0]).read()
        numbered = [(at, line.strip()) for at, line in enumerate(text.split("\n"), 1)]
        lines = [(at, line) for at, line in numbered if line.strip(",;\t ") and line[0] != "#"]
        if not lines:
            raise InputError("there is no set in it; write one a line, as: age, cough")
        if re.match(r'\{\s*"\w+"\s*:|\[\s*["\[\]]', text.lstrip()):
            return _from_json(text)
        spellings = {spell(name): name for spell in (csv_cell, visible, str) for name in names}
        rows = []
        for at, line in lines:
            with _naming(f"line {at}"):
                rows.append(_cells(line, spellings))
        if rows[1:] and all(len(row) == len(rows[0]) and {*row} <= {"0", "1"} for row in rows[1:]):
            rows = [
                [n for n, held in zip(rows[0], row, strict=True) if held == "1"] for row in rows[1:]
            ]
            lines = lines[1:]
        for (at, _), row in zip(lines, rows, strict=True):
            if stray := [name for name in row if name not in spellings]:
                raise unknown(f"attribute on line {at}:", stray[0], names)
        return [[spellings[name] for name in row] for row in rows]


def _cells(line: str, known: dict[str, str]) -> list[str]:
    if line not in known and line[0] == "{" and line[-1] == "}":
        line = line[1:-1]
    cells = split_names([line])
    if len(cells) == 1 and tidy(cells[0]) not in known:
        cells = re.split("[;\t]" if re.search("[;\t]", line) else " ", line)
    return [tidy(cell) for cell in cells if cell.strip()]


def _from_json(text: str) -> list[list[str]]:
    try:
        decoder, at, documents = json.JSONDecoder(), 0, []
        while start := re.compile(r"\S").search(text, at):
            document, at = decoder.raw_decode(text, start.start())
            documents.append(document)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON: {error}") from None
    first = documents[0]
    if isinstance(first, dict):
        family = first.get("reducts")
    elif first and isinstance(first[0], list):
        family = first
    else:  # JSON lines, whose last may be the status
        family = [each for each in documents if not isinstance(each, dict)]
    if not isinstance(family, list) or not family or not all(isinstance(s, list) for s in family):
        raise InputError('expected lists of names, as {"reducts": [["age", "cough"]]}')
    return family


def read_costs(path: str) -> dict[str, Any]:
    """Costs from JSON, as {"age": 0.5}, or from a table with or without a header."""
    with _naming(path):
        content = to_utf8(load(path), None)[0]
        if content.lstrip()[:1] == b"{":
            try:
                pairs = json.loads(content, object_pairs_hook=list)
            except (ValueError, RecursionError) as error:
                raise InputError(f"this is not valid JSON: {error}") from None
        else:
            pairs = _cost_rows(content)
        if twice := repeated(tidy(name) for name, _ in pairs):
            raise InputError(f"{twice[0]!r} is given more than one cost")
        return {tidy(name): value_key(c) if isinstance(c, str) else c for name, c in pairs}


def _cost_rows(content: bytes) -> list[tuple[str, Any]]:
    def rows(header: bool) -> list[tuple[Any, ...]]:
        options: dict[str, Any] = {"decision": None, "case": "keep", "na": [], "format": "csv"}
        return read_table(io.StringIO(content.decode()), header=header, **options).rows()

    def has_number(cells: Sequence[Any]) -> bool:
        return any(is_number(value_key(cell)) for cell in cells)

    found = rows(header=False)
    columns = list(zip(*(found if has_number(found[0]) else rows(header=True)), strict=True))
    numeric = [column for column in columns if has_number(column)]
    if len(columns) == len(numeric) == 2:  # the attributes are named by numbers
        numeric = numeric[1:]
    if len(numeric) != 1 or len(columns) < 2:
        raise InputError("costs are a column of names and one column of numbers")
    names = next(column for column in columns if column is not numeric[0])
    return list(zip(map(str, names), numeric[0], strict=True))


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except RslogicError as error:
        raise InputError(f"{name_of(place)}: {str(error).removeprefix('input: ')}") from None
