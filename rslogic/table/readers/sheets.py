"""Spreadsheets: xlsx, xls and ods."""

import io
from typing import Any

from rslogic.errors import InputError, OptionError, unknown
from rslogic.output.phrases import listed
from rslogic.table.numerals import EXACT
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.layout import even_rows, find_layout, name_columns
from rslogic.table.readers.matrices import unreadable
from rslogic.table.readers.raw import RawTable, collect
from rslogic.table.roles import locate


def sheet_format(data: bytes) -> str | None:
    """The kind of spreadsheet that the first bytes show, if any."""
    if data.startswith(b"PK\x03\x04"):
        return "ods" if b"opendocument" in data[:200] else "xlsx"
    return "xls" if data.startswith(b"\xd0\xcf\x11\xe0") else None


def read_sheet(data: bytes, hints: Hints) -> RawTable:
    name, grid, merged, visible = _open(data, hints.sheet)
    rows = [[_text(cell, hints.decimal or ".") for cell in row] for row in grid]
    if not any(map(any, rows)):
        raise InputError(f"sheet {name!r} is empty; choose another with --sheet")
    choices = len(visible) if hints.sheet is None else 1
    if choices > 1 and all(sum(map(bool, row)) < 2 for row in rows):
        raise InputError(
            f"the first sheet, {name!r}, has one column, as a cover does; choose from "
            f"{listed([repr(each) for each in visible])} with --sheet"
        )
    first = hints.header_row or 1
    shown = (line for line in enumerate(rows, 1) if line[0] >= first and line[0] not in hints.skip)
    layout, lines = find_layout(shown, hints, rows[first - 2] if 1 < first <= len(rows) else [])
    # A merged cell shows its value in all its rows, but the file holds it only in the first.
    for (top, left), (bottom, right) in merged:
        if layout.sample[0][0] <= top + 1 <= len(rows) and left < len(rows[top]):
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
    hint = "name every column in the header, and move notes off the sheet"
    columns = collect(even_rows(lines, layout, hint), len(layout.names))
    return name_columns(layout, columns, hints, hints.decimal, sheet=name, sheets=choices)


def _open(
    data: bytes, wanted: str | int | None
) -> tuple[str, list[list[Any]], list[Any], list[str]]:
    """A sheet's name, its cells and its merged ranges; and the names of the visible sheets."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    from rslogic.table.readers import extents

    with unreadable("xlsx, xls or ods"):
        format = sheet_format(data)
        surveyed = extents.survey_ods(data) if format == "ods" else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        plain = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
        shown = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == plain]
        name = shown[0] if shown and wanted is None else _choose(book.sheet_names, wanted or 0)
        if format == "xlsx":
            extents.check_xlsx(data, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=not surveyed)
        merged = surveyed[name].merged if surveyed else sheet.merged_cell_ranges
        return name, sheet.to_python(skip_empty_area=False), merged or [], shown


def _choose(names: list[str], wanted: str | int) -> str:
    """As for columns: a name, else a number from 1 if given as text or a position if an int."""
    try:
        return names[locate([wanted], names)[0]]
    except OptionError:
        raise unknown("sheet", wanted, names) from None


def _text(cell: Any, decimal: str) -> str:
    """A cell as a CSV of the sheet would have it, so that both give one table."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # Sheets show 15 digits: a formula's 0.30000000000000004 is the 0.3 typed beside it.
        whole = cell.is_integer() and abs(cell) <= EXACT
        return str(int(cell)) if whole else f"{cell:.15g}".replace(".", decimal)
    return str(cell)
