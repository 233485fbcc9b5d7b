"""Reading the small files that go with a table: sets of attributes, and costs."""

import io
import re
from collections.abc import Sequence
from typing import Any

from rslogic.cli.options import split_names
from rslogic.errors import InputError, OptionError, unknown
from rslogic.files.reading import naming, parse_json, read_text
from rslogic.output.escaping import csv_cell, visible
from rslogic.table import read_table, value_key
from rslogic.table.column import is_number
from rslogic.table.roles import by_name, tidy


def read_sets(path: str, names: Sequence[str]) -> list[list[str]]:
    """Sets typed one a line, or as `rslogic reducts` writes them in any format but LaTeX."""
    with naming(path):
        text = read_text(path)
        if re.match(r'\s*(\{\s*"\w+"\s*:|\[\s*["\[\]])', text):
            return _from_json(text)
        return _from_lines(text, names)


def _from_lines(text: str, names: Sequence[str]) -> list[list[str]]:
    spellings = {spell(name): name for spell in (csv_cell, visible, str) for name in names}
    rows = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.strip(",;\t ") and line[0] != "#":
            try:
                rows[number] = _cells(line, spellings)
            except OptionError as error:
                raise InputError(f"line {number}: {error}") from None
    if not rows:
        raise InputError("there is no set in it; write one a line, as: age, cough")
    (_, header), *body = rows.items()
    if body and all(len(row) == len(header) and {*row} <= {"0", "1"} for _, row in body):
        rows = {at: [n for n, x in zip(header, row, strict=True) if x == "1"] for at, row in body}
    for number, row in rows.items():
        if stray := [name for name in row if name not in spellings]:
            raise InputError(str(unknown(f"attribute on line {number}:", stray[0], names)))
    return [[spellings[name] for name in row] for row in rows.values()]


def _cells(line: str, known: dict[str, str]) -> list[str]:
    if line not in known and line[0] == "{" and line[-1] == "}":
        line = line[1:-1]
    cells = split_names([line])
    if len(cells) == 1 and tidy(cells[0]) not in known:
        cells = re.split("[;\t]" if re.search("[;\t]", line) else " ", line)
    return [tidy(cell) for cell in cells if cell.strip()]


def _from_json(text: str) -> list[list[str]]:
    if re.match(r'\s*\[\s*["\]]', text):  # JSON lines, whose last may be the status
        lines = map(parse_json, filter(str.strip, text.split("\n")))
        family: Any = [each for each in lines if not isinstance(each, dict)]
    elif isinstance(family := parse_json(text), dict):
        family = family.get("reducts")
    if not isinstance(family, list) or not family or not all(isinstance(s, list) for s in family):
        raise InputError('expected lists of names, as {"reducts": [["age", "cough"]]}')
    return family


def read_costs(path: str) -> dict[str, Any]:
    """Costs from JSON, as {"age": 0.5}, or from a table with or without a header."""
    with naming(path):
        text = read_text(path)
        if text.lstrip().startswith("{"):
            costs = parse_json(text, object_pairs_hook=by_name)
        else:
            costs = by_name(_cost_rows(text))
        return {name: value_key(c) if isinstance(c, str) else c for name, c in costs.items()}


def _cost_rows(text: str) -> list[tuple[str, Any]]:
    def rows(header: bool) -> list[tuple[Any, ...]]:
        options: dict[str, Any] = {"decision": None, "case": "keep", "na": [], "format": "csv"}
        return read_table(io.StringIO(text), header=header, **options).rows()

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
