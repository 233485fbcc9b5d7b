"""`read_table`: read a file's raw columns, then build those that are wanted."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rslogic.errors import InputError, check_choice
from rslogic.files.reading import File, naming
from rslogic.table.decision_table import DecisionTable, make_table
from rslogic.table.declaring import declare
from rslogic.table.readers.bulk import in_threads
from rslogic.table.readers.cells import Built, build_column, declared_order
from rslogic.table.readers.formats import FORMATS, read_raw
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.raw import RawColumn, RawTable
from rslogic.table.readers.tokens import unquote
from rslogic.table.roles import DECLARED, Decision, Names, assign_roles, check_decided
from rslogic.table.source import Source


def read_table(
    path: File,
    *,
    decision: Decision = DECLARED,
    drop: Names = (),
    format: str | None = None,
    header: bool | None = None,
    header_row: int | None = None,
    skip_lines: int | str | Iterable[int | str] | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    na: str | Iterable[str] | None = None,
    case: str | None = None,
    types: Mapping[str, str] | None = None,
    drop_undecided: bool = False,
) -> DecisionTable:
    """Read a decision table from a path, an open file, or "-" for standard input.

    Args:
        decision: A name, a position from 0, or None for no decision. Text that is no column's
            name is a column number from 1. Left out: what the file declares, else the last column.
        drop: Columns to leave out, given in the same ways.
        format: One of FORMATS. Left out, it is told from the file's content and name.
        header: Whether the first row holds names. Left out, it does (but not in a .data file),
            and a header that looks like data is an error.
        header_row: The number, from 1, of the line that holds the names. Those above are skipped.
        skip_lines: The numbers, from 1, of lines to leave out, as [2, 3] or "2-3".
        delimiter: One character, or comma, semicolon, tab, bar, space, or spaces for two or more.
        decimal: "point" or "comma", for numbers like 1,234 that the file leaves in doubt.
        encoding: Any that Python knows. Left out, it is guessed.
        sheet: A sheet's name or position, or a matrix in a .mat file. Left out, the first shown.
        na: The texts that mean missing, in place of the usual ones; "*" means do-not-care.
        case: "fold" if Yes and yes are one value, "keep" if two. Left out, having both is an error.
        types: By name, "text" or "number" for columns whose cells are not to decide that.
        drop_undecided: Leave out the rows whose decision is missing, instead of refusing them.
    """
    if format is not None:
        check_choice("--input-format", format, FORMATS)
    hints = Hints.of(
        header=header,
        header_row=header_row,
        skip=skip_lines,
        delimiter=delimiter,
        decimal=decimal,
        sheet=sheet,
        na=na,
        case=case,
        types=types,
    )
    with naming(path):
        raw, source = read_raw(path, format, encoding, hints)
        return _build(raw, source, decision, drop, hints, drop_undecided)


def _build(
    raw: RawTable,
    source: Source,
    decision: Decision,
    drop: Names,
    hints: Hints,
    drop_undecided: bool,
) -> DecisionTable:
    names = [attribute.name for attribute in raw.attributes]
    wanted, decided = assign_roles(names, decision, drop, raw.outputs, raw.ignored)
    first = raw.columns[0]
    size = len(first.index) if isinstance(first, RawColumn) else None
    if size == 0:
        raise InputError("the file has a header but no rows")
    if decided is not None:
        wanted.append(decided)

    def build(at: int) -> Built:
        built = build_column(raw, at, hints)
        if isinstance(column := raw.columns[at], RawColumn):
            column.numbers = ()  # free each as soon as it is ranked
        return built

    built = in_threads(build, wanted, (size or 0) > 100_000)
    columns, missing = [each.column for each in built], Counter[str]()
    for each in built:
        if each.missing:
            missing.update(each.missing)
    target = None if decided is None else columns.pop()
    if target is not None and not drop_undecided:
        check_decided(target)
    source = replace(
        source,
        concept_cells=source.format == "lers" and "-" in missing and "-" not in (hints.na or ()),
        missing=dict(missing.most_common()),
        dropped_columns=tuple(names[at] for at in sorted(set(range(len(names))) - set(wanted))),
        dropped_rows=() if target is None else tuple(np.flatnonzero(target.codes < 0).tolist()),
    )
    types = {each.column.name: each.type for each in built if each.type}
    reading: dict[str, Any] = {"types": types, "case": hints.case, "decimal": hints.decimal_word}
    if hints.na is not None:
        reading["na"] = sorted({unquote(mark, raw.quotes) for mark in raw.marks})
    table = make_table(
        columns,
        target,
        drop_undecided,
        decision is DECLARED and not raw.outputs,
        source=source,
        orders={a.name: declared_order(a, hints.case) for a in raw.attributes if a.values},
        reading={key: value for key, value in reading.items() if value is not None},
    )
    directions: dict[str, Any] = {}
    for name in filter(raw.directions.__contains__, map(names.__getitem__, wanted)):
        directions.setdefault(raw.directions[name], []).append(name)
    return declare(table, **directions) if directions else table
