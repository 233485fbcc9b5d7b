"""What calamine does not tell of a workbook: how far cells reach, ods merges, and bare formulas.

calamine sets aside a sheet's whole rectangle, so one stray cell must be found before it is asked.
"""

import io
import posixpath
import re
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

from rslogic.errors import InputError, TooLargeError
from rslogic.files.limits import LIMITS, check_limit, check_shape

_CELL = rb'<(?:\w++:)?c\s[^>]*?\br="([A-Z]++)(\d++)"[^>]*+(?<!/)>'
_FILLED = re.compile(_CELL + rb"\s*+<(?!/)")
# A formula that gives the empty text has t="str" and an empty value.
_BARE_FORMULA = re.compile(
    _CELL + rb"\s*+<(?:\w++:)?f\b(?:[^>]*?/>|[^<]*+<[^>]*+>)\s*+(<(?:\w++:)?v\s*+/?>)?\s*+</"
)


def check_extent(name: str, height: int, width: int, filled: int) -> None:
    check_shape(height, width)
    if height * width > 10 * filled + LIMITS["empty cells in a sheet"]:
        raise TooLargeError(
            f"sheet {name!r} reaches to row {height:,} and column {width:,}, but only "
            f"{filled:,} of those cells are filled; delete the stray cells far from the table"
        )


def check_xlsx(data: bytes, name: str) -> None:
    with ZipFile(io.BytesIO(data)) as archive:
        path = _sheet_path(archive, name)
        content = _unpacked(archive, path) if path else b""
    columns, height, filled = set(), 0, 0
    for letters, row in map(re.Match.groups, _FILLED.finditer(content)):
        columns.add(letters)
        height, filled = max(height, int(row)), filled + 1
    check_extent(name, height, max(map(_column_number, columns), default=0), filled)
    for cell in _BARE_FORMULA.finditer(content) if re.search(rb"f[ >]", content) else ():
        if not (cell[3] and b't="str"' in cell[0]):
            raise InputError(
                f"cell {(cell[1] + cell[2]).decode()} holds a formula with no stored value; open "
                "the workbook in a spreadsheet program and save it, so that it is calculated"
            )


def _sheet_path(archive: ZipFile, name: str) -> str | None:
    if "xl/workbook.xml" not in archive.namelist():  # xlsb
        return None
    book, links = (
        ElementTree.fromstring(_unpacked(archive, f"xl/{each}"))
        for each in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    sheet = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    path = posixpath.normpath(posixpath.join("/xl", target))[1:].lower()
    return next((each for each in archive.namelist() if each.lower() == path), None)


def _unpacked(archive: ZipFile, path: str) -> bytes:
    check_limit("bytes", archive.getinfo(path).file_size)
    return archive.read(path)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))


class OdsSheet:
    """A sheet's extent and merged ranges, gathered as its XML goes by."""

    def __init__(self) -> None:
        self.merged: list[Any] = []
        self.height = self.width = self.filled = self.row = self.next_row = self.column = 0

    def add(self, tag: str, attributes: dict[str, str]) -> None:
        def number(of: str) -> int:
            return int(attributes.get(f"table:number-{of}", 1))

        if tag == "table:table-row":
            self.row, self.column = self.next_row, 0
            self.next_row += number("rows-repeated")
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            height, width = number("rows-spanned"), number("columns-spanned")
            if height * width > 1:  # a repeated row repeats its merges
                end = self.next_row + height - 2, self.column + width - 1
                self.merged.append(((self.row, self.column), end))
            self.column += (times := number("columns-repeated"))
            if "office:value-type" in attributes:
                self.height, self.width = self.next_row, max(self.width, self.column)
                self.filled += times * (self.next_row - self.row)


def survey_ods(data: bytes) -> dict[str, OdsSheet]:
    """Every sheet is checked, since calamine loads them all."""
    with ZipFile(io.BytesIO(data)) as archive:
        content = _unpacked(archive, "content.xml")
    sheets: dict[str, OdsSheet] = {}
    current = OdsSheet()

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal current
        if tag == "table:table":
            current = sheets[attributes.get("table:name", "")] = OdsSheet()
        current.add(tag, attributes)

    parser = ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(content, True)
    for name, sheet in sheets.items():
        check_extent(name, sheet.height, sheet.width, sheet.filled)
    return sheets
