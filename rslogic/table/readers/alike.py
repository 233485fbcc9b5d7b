"""Reading new rows as an earlier table was read, each cell by itself.

A reading is a dict of JSON data: the keywords of `read_table` that say what a cell's text means.
"""

import os
from collections.abc import Mapping
from typing import Any

from rslogic.table.decision_table import DecisionTable
from rslogic.table.readers.cells import reread
from rslogic.table.readers.hints import MISSING_MARKS, TYPES, Hints
from rslogic.table.readers.read import read_table
from rslogic.table.roles import tidy


def reading_of(table: DecisionTable) -> dict[str, Any]:
    """The reading under which the cells of other rows mean what this table's do."""
    texts = {
        column.name: {value for value in column.values if isinstance(value, str)}
        for column in table.columns
        if not column.numeric and column.name not in table.cuts
    }
    found = set(table.source.missing) - {"."} if table.source else set()
    marks = set(table.reading.get("na", MISSING_MARKS)).difference(*texts.values()) | found
    reading = {key: table.reading[key] for key in ("case", "decimal") if key in table.reading}
    if marks != set(MISSING_MARKS):
        reading["na"] = sorted(marks)
    if any(len({text.casefold() for text in each}) < len(each) for each in texts.values()):
        reading["case"] = "keep"
    read_as = table.reading.get("types", {})
    types = {
        column.name: "text" if column.name in texts else read_as.get(column.name, "number")
        for column in table.columns
        if all(tidy(text) == text for text in texts.get(column.name, ()))  # else no file has them
    }
    return reading | {"types": types}


def is_reading(data: object) -> bool:
    """Whether JSON data is a reading."""
    if not isinstance(data, dict) or data.keys() - {"na", "case", "decimal", "types"}:
        return False
    marks, types = data.get("na", []), data.get("types", {})
    return (
        isinstance(marks, list)
        and all(isinstance(mark, str) for mark in marks)
        and data.get("case") in (None, "fold", "keep")
        and data.get("decimal") in (None, "point", "comma")
        and isinstance(types, dict)
        and all(each in TYPES for each in types.values())
    )


def read_like(reading: Mapping[str, Any], rows: Any, **options: Any) -> DecisionTable:
    """The table of a file, a frame, one row as a dict, or a list of those; with no decision.

    `options` are keywords of `read_table`. Those that are not None override the reading.
    """
    if isinstance(rows, DecisionTable):
        return rows
    given = {key: value for key, value in options.items() if value is not None}
    keywords = {"decision": None, **reading, **given}
    if "decimal" in given and "types" in reading:
        mark = {".": "point", ",": "comma"}.get(given["decimal"], given["decimal"])
        keywords["types"] = {n: t if t == "text" else mark for n, t in reading["types"].items()}
    if isinstance(rows, str | os.PathLike) or hasattr(rows, "readline"):
        return read_table(rows, **keywords)
    rows = [rows] if isinstance(rows, Mapping) else rows
    if isinstance(rows, list) and rows and all(isinstance(row, Mapping) for row in rows):
        table = DecisionTable.from_rows(rows, rows[0], decision=None)
    else:
        table = DecisionTable.from_frame(rows, decision=None)
    hints = Hints.of(**{key: keywords.get(key) for key in ("na", "case", "types")})
    return DecisionTable(tuple(reread(each, hints.marks(), hints)[0] for each in table.columns))
