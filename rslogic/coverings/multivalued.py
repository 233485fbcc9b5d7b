"""A table whose cells hold several values, as a covering system: each value is a block."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from rslogic.coverings.system import CoveringSystem
from rslogic.errors import InputError, OptionError
from rslogic.output.phrases import listed
from rslogic.table import Column, DecisionTable
from rslogic.table.column import identity
from rslogic.table.readers.cells import build_column
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.raw import Attribute, RawColumn, RawTable
from rslogic.table.roles import repeated, tidy


def system_from_table(
    table: DecisionTable,
    separator: str = "|",
    objects: str | Sequence[Hashable] | None = None,
    *,
    na: str | Iterable[str] | None = None,
    case: str | None = None,
    decimal: str | None = None,
) -> CoveringSystem:
    """A covering for each attribute, with a block for each value: the rows whose cell holds it.

    `objects` names the rows: by a column, or by a list. Left out, they are positions from 0. The
    keywords are those of `read_table`, for the values inside the cells.
    """
    if not isinstance(separator, str) or not separator:
        raise OptionError(f"the separator must be some text, such as '|', not {separator!r}")
    columns, labels = list(table.conditions), range(len(table)) if objects is None else objects
    if isinstance(objects, str):
        labels = _names(columns.pop(*table.positions(objects)))
    if len(labels) != len(table) or len(set(labels)) != len(table):
        raise OptionError(f"objects must be {len(table):,} different names, one for each row")
    if not columns:
        raise InputError("the table has no attribute to make a covering of")
    hints = Hints.of(na=na, case=case, decimal=decimal)
    coverings = {
        column.name: _blocks(column, _values(column, separator, hints), labels)
        for column in columns
    }
    if table.target is None:
        return CoveringSystem(coverings)
    table.check_decision()
    if several := [v for v in table.target.values if isinstance(v, str) and separator in v]:
        raise InputError(
            f"the decision {table.decision!r} holds several values in {several[0]!r:.60}; give "
            "each row one class, name another with --decision, or use --no-decision"
        )
    return CoveringSystem(coverings, dict(zip(labels, table.target.cells(), strict=True)))


def _names(column: Column) -> list[Any]:
    names = column.cells()
    if column.missing or len(column.values) < len(names):
        fault = "has a missing cell" if column.missing else f"repeats {repeated(names)[0]!r}"
        raise InputError(f"column {column.name!r} {fault}, so it cannot name the objects")
    return names


def _values(column: Column, separator: str, hints: Hints) -> list[list[Any]]:
    """What each distinct cell holds, None for a gap. A part means what it would as a whole cell."""
    if not any(isinstance(cell, str) and separator in cell for cell in column.values):
        return [[cell] for cell in column.values]
    parts = [list(filter(None, map(tidy, str(cell).split(separator)))) for cell in column.values]
    texts = list(dict.fromkeys(text for cell in parts for text in cell))
    raw = RawColumn(texts, np.arange(len(texts)))
    table = RawTable([Attribute(column.name)], [raw], hints.marks(), "", hints.decimal)
    read = build_column(table, 0, hints).column
    value = dict(zip(texts, read.cells(), strict=True))
    return [[value[text] for text in cell] or [None] for cell in parts]


def _blocks(
    column: Column, values: list[list[Any]], labels: Sequence[Hashable]
) -> list[list[Hashable]]:
    blocks: dict[Hashable, list[Hashable]] = {}
    gaps = []
    for row, code in enumerate(column.codes.tolist()):
        if code < 0 or None in values[code]:
            gaps.append(row + 1)
            continue
        for value in values[code]:
            blocks.setdefault(identity(value), []).append(labels[row])
    if gaps:
        raise InputError(
            f"column {column.name!r} has a missing value in row{'s' * (len(gaps) > 1)} "
            f"{listed(gaps)} (counting from 1), and the blocks must cover every object; "
            "list the values that are possible there, or --drop the column"
        )
    return list(blocks.values())
