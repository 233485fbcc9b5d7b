"""Spreadsheets: xlsx, xls and ods."""

import io
from typing import Any

from rslogic.errors import InputError, OptionError, unknown
from rslogic.files.limits import check_limit
from rslogic.table.numerals import EXACT
from rslogic.table.readers.layout import even_rows, find_layout, name_columns
from rslogic.table.readers.matrices import unreadable
from rslogic.table.readers.raw import Hints, RawTable, collect
from rslogic.table.roles import locate


def sheet_format(data: bytes) -> str | None:
    """The kind of spreadsheet that the first bytes show, if any."""
    if data.startswith(b"PK\x03\x04"):
        return "ods" if b"opendocument" in data[:200] else "xlsx"
    return "xls" if data.startswith(b"\xd0\xcf\x11\xe0") else None


def read_sheet(data: bytes, hints: Hints) -> RawTable:
    name, grid, merged = _open(data, hints.sheet)
    rows = [[_text(cell, hints.decimal or ".") for cell in row] for row in grid]
    if not any(map(any, rows)):
        raise InputError(f"sheet {name!r} is empty; choose another with --sheet")
    layout, lines = find_layout(enumerate(rows, 1), hints.header)
    # A merged cell shows its value in all its rows, but the file holds it only in the first.
    for (top, left), (bottom, right) in merged:
        if layout.sample[0][0] <= top + 1 <= len(rows) and left < len(rows[top]):
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
    hint = "name every column in the header, and move notes off the sheet"
    columns = collect(even_rows(lines, layout, hint), len(layout.names))
    return name_columns(layout, columns, hints, hints.decimal, sheet=name)


def _open(data: bytes, wanted: str | int | None) -> tuple[str, list[list[Any]], list[Any]]:
    """A sheet's name, its cells, and its merged ranges."""
    from python_calamine import CalamineWorkbook

    with unreadable("xlsx, xls or ods"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = _choose(book.sheet_names, 0 if wanted is None else wanted)
        is_ods = sheet_format(data) == "ods"
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        check_limit("cells", (sheet.total_height + 1) * (sheet.total_width + 1))
        merged = _ods_merges(data, name) if is_ods else sheet.merged_cell_ranges
        return name, sheet.to_python(skip_empty_area=False), merged or []


def _ods_merges(data: bytes, sheet: str) -> list[Any]:
    """The merged ranges of a sheet in an ods file, which calamine does not give."""
    from xml.parsers.expat import ParserCreate
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(data)) as archive:
        check_limit("bytes", archive.getinfo("content.xml").file_size)
        content = archive.read("content.xml")
    if b"-spanned" not in content:
        return []
    merged, current, row, next_row, column = [], None, 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal current, row, next_row, column

        def number(of: str) -> int:
            return int(attributes.get(f"table:number-{of}", 1))

        if tag == "table:table":
            current, next_row = attributes.get("table:name"), 0
        elif tag == "table:table-row":
            row, next_row, column = next_row, next_row + number("rows-repeated"), 0
        elif tag in ("table:table-cell", "table:covered-table-cell") and current == sheet:
            height, width = number("rows-spanned"), number("columns-spanned")
            if height * width > 1:  # a repeated row repeats its merges
                merged.append(((row, column), (next_row + height - 2, column + width - 1)))
            column += number("columns-repeated")

    parser = ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(content, True)
    return merged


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
