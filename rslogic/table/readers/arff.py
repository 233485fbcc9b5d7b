"""Weka's ARFF, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.files.reading import after_line, lines_of
from rslogic.table.numerals import parse_number
from rslogic.table.readers import bulk, measurements
from rslogic.table.readers.raw import (
    Attribute,
    Hints,
    RawColumn,
    RawTable,
    collect,
    ragged,
    unclosed_quote,
)
from rslogic.table.readers.tokens import QUOTED, unquote
from rslogic.table.roles import tidy

# A quote opens only at the start of a word, so that 5' and o'clock are plain text.
_PIECE = re.compile(rf"""{QUOTED}|%.*|[,{{}}]|\s+|[^\s,{{}}%'"][^\s,{{}}%]*|['"]""", re.S)
_SPECIAL = re.compile(r"""['"%{}]""")
_WHOLE_CELL = re.compile(rf"""\s*+(?:{QUOTED}\s*|[^'"%{{}}]*)""")
_PLAIN_ROW = re.compile(r"""(?:(?:^|,)\s*+(?:'[^',\\]*+'\s*+|[^'"%{},]*+))++""")
_DECLARATION = re.compile(rf"({QUOTED}|[^\s{{]+)\s*(.*)", re.S)
_NUMERIC = re.compile(r"(?:numeric|real|integer)\s*(?:[\[(].*[\])])?", re.I)

Lines = Iterator[tuple[int, str]]


def read_arff(data: bytes, hints: Hints) -> RawTable:
    lines = ((n, text) for n, line in enumerate(lines_of(data), 1) if (text := line.strip()))
    lines = (line for line in lines if line[1][0] != "%")
    attributes, roles, last = _read_header(lines)
    marks = hints.marks(["?", "<null>", ""])
    columns = _split_regular(data, last, attributes, marks) if bulk.is_worthwhile(data) else None
    if columns is None:
        rows = (_read_row(number, line, attributes) for number, line in lines)
        columns = collect(rows, len(attributes))
    attributes = list(map(_with_values, attributes, columns))
    everything = range(len(attributes))
    others = sorted(set(everything).difference(roles.get("input", everything)))
    outputs = roles.get("output", others)  # KEEL lets either list imply the other
    ignored = sorted(set(others) - set(outputs))
    return RawTable(attributes, columns, marks, "'\"", outputs=outputs, ignored=ignored)


def _read_header(lines: Lines) -> tuple[list[Attribute], dict[str, list[int]], int]:
    """The attributes, the positions of KEEL's inputs and outputs, and the line of @data."""
    attributes: list[Attribute] = []
    roles: dict[str, list[int]] = {}
    for number, line in lines:
        word = line.split(maxsplit=1)[0].partition("%")[0]
        keyword = word.lower()
        if keyword == "@relation":
            continue
        rest = "".join(_pieces(number, line[len(word) :])).strip()
        if keyword == "@attribute":
            while rest.endswith((",", "{")):  # a list of values may go on over lines
                rest += "".join(_pieces(*next(lines, (number, "}")))).strip()
            attributes.append(_read_attribute(number, rest))
            check_limit("columns", len(attributes))
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            position = {attribute.name: at for at, attribute in enumerate(attributes)}
            names = [unquote(tidy(cell)) for cell in _cells(_pieces(number, rest)) if cell]
            if absent := [name for name in names if name not in position]:
                raise InputError(f"line {number} names {absent[0]!r}, which is not declared above")
            roles[keyword.strip("@s")] = [position[name] for name in names]
        elif keyword == "@data" and attributes and not rest:
            return attributes, roles, number
        else:
            expected = "@attribute or @data" if attributes else "@attribute"
            raise InputError(f"line {number} should be {expected}, not {line[:40]!r}")
    raise InputError("the file has no @data line" if attributes else "the file has no @attribute")


def _read_attribute(number: int, text: str) -> Attribute:
    declaration = _DECLARATION.fullmatch(text)
    if declaration is None:
        raise InputError(f"line {number} declares an attribute with no name")
    name, kind = unquote(tidy(declaration[1])), declaration[2]
    if re.search(r".\{\s*[\d.]+\s*\}$", kind):
        raise InputError(f"line {number}: attribute weights are not supported; remove the weight")
    if _NUMERIC.fullmatch(kind):
        return Attribute(name, "numeric")
    if kind.startswith("{") and kind.endswith("}"):
        cells = _cells(_pieces(number, kind[1:-1]))
        values = tuple(filter(None, cells))
        return Attribute(name, "nominal", values)
    if re.match(r"(string|date)\b", kind, re.I):
        return Attribute(name, "string")
    raise InputError(
        f"line {number}: the type {kind[:40]!r} of attribute {name!r} is not supported; "
        "use numeric, string, date or a list in braces, and quote a name that has spaces"
    )


def _with_values(attribute: Attribute, column: RawColumn) -> Attribute:
    """Weka separates values by spaces too. KEEL does not, so `a b` is one if a cell has it."""
    values = []
    for entry in attribute.values:
        if entry[0] in "'\"" or len(entry.split()) > 1:
            words = _words(_pieces(0, entry))
            if len(words) == 1 or tidy(entry) not in {unquote(tidy(t)) for t in column.texts}:
                values += [unquote(tidy(word)) for word in words]
                continue
        values.append(tidy(entry))
    return Attribute(attribute.name, attribute.type, tuple(values))


def _pieces(number: int, text: str) -> list[str]:
    """Quoted strings, words, spaces and punctuation, up to any comment."""
    pieces = []
    for match in _PIECE.finditer(text):
        if match[0] in ("'", '"'):
            raise unclosed_quote(number)
        if match[0][0] != "%":
            pieces.append(match[0])
    return pieces


def _cells(pieces: list[str]) -> list[str]:
    cells: list[list[str]] = [[]]
    for piece in pieces:
        if piece == ",":
            cells.append([])
        else:
            cells[-1].append(piece)
    return ["".join(cell).strip() for cell in cells]


def _words(pieces: list[str]) -> list[str]:
    return [piece for piece in pieces if piece != "," and not piece.isspace()]


def _read_row(number: int, line: str, attributes: list[Attribute]) -> list[str]:
    width = len(attributes)
    cells = line.split(",")
    if len(cells) == width and (not _SPECIAL.search(line) or _PLAIN_ROW.fullmatch(line)):
        return cells
    pieces = _pieces(number, line)
    if "{" in pieces[1:]:
        at = pieces.index("{", 1)
        weight = "".join(pieces[at + 1 :]).strip().removesuffix("}").strip()
        if parse_number(weight) != 1:
            raise InputError(
                f"line {number} gives its row the weight {weight[:20]}, and row weights are not "
                "supported; remove the weight, or repeat the row"
            )
        pieces = pieces[:at]
    if pieces[0] == "{":
        return _read_sparse_row(number, pieces, attributes)
    cells = _cells(pieces)
    if len(cells) == width + 1 and not cells[-1]:
        cells.pop()
    whole = all(_WHOLE_CELL.fullmatch(cell) for cell in cells if cell.startswith(("'", '"')))
    if len(cells) == width and whole:
        return cells
    if len(words := _words(pieces)) == width:  # to Weka, any run of commas and spaces is one gap
        return words
    raise unclosed_quote(number) if len(cells) == width else ragged(number, len(cells), width)


def _read_sparse_row(number: int, pieces: list[str], attributes: list[Attribute]) -> list[str]:
    """A row of `{position value, ...}`. What is omitted is 0, or a nominal's first value."""
    if _words(pieces)[-1] != "}" or pieces.count("}") > 1:
        raise InputError(f"line {number} opens a sparse row with '{{' but does not end with '}}'")
    given: dict[int, str] = {}
    for cell in filter(None, _cells(pieces[1 : pieces.index("}")])):
        entry = re.fullmatch(r"([0-9]{1,9})\s+(.+)", cell, re.S)
        if entry is None or int(entry[1]) >= len(attributes) or int(entry[1]) in given:
            raise InputError(
                f"line {number}: {cell[:40]!r} is not a new position, from 0 to "
                f"{len(attributes) - 1}, and a value"
            )
        given[int(entry[1])] = entry[2]

    def omitted(attribute: Attribute) -> str:
        if attribute.type == "numeric":
            return "0"
        if not attribute.values:
            raise InputError(f"line {number} omits {attribute.name!r}, which has no first value")
        return _words(_pieces(number, attribute.values[0]))[0]

    return [given.get(at) or omitted(attribute) for at, attribute in enumerate(attributes)]


def _split_regular(
    data: bytes, header_lines: int, attributes: list[Attribute], marks: frozenset[str]
) -> list[RawColumn] | None:
    """Split at every comma, and accept that if each distinct text turns out to be a whole cell."""
    body = data[after_line(data, header_lines) :]
    if b"%" in body:
        body = re.sub(rb"\n%[^\r\n]*", b"", b"\n" + body)
    body = body.strip()
    dialect = bulk.Dialect(",", len(attributes), False, marks)
    if len(body) > bulk.BLOCK:
        sample = [line.split(",") for line in islice(lines_of(body), 200) if line.strip()]
        measured = measurements.find(sample, marks)
        numeric = {at for at, attribute in enumerate(attributes) if attribute.type == "numeric"}
        dialect = replace(dialect, measured=measured & numeric)
    columns = bulk.split(body, 0, dialect) if len(attributes) > 1 else None
    if columns and all(_WHOLE_CELL.fullmatch(text) for each in columns for text in each.texts):
        return columns
    return None
