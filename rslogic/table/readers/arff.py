"""Weka's ARFF, and KEEL's dialect of it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from rslogic.errors import InputError
from rslogic.files.limits import LIMITS, check_limit, check_shape
from rslogic.files.reading import after_line, lines_of
from rslogic.table.numerals import parse_number
from rslogic.table.readers import bulk, measurements
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.raw import (
    Attribute,
    RawColumn,
    RawTable,
    collect,
    index_type,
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
_WORD = re.compile(rf"{QUOTED}|\S+")
_BARE = re.compile(r"[!#-&(-~]*+")  # ASCII, with no space or quote
_DECLARATION = re.compile(rf"({QUOTED}|[^\s{{]+)\s*(.*)", re.S)
_NUMERIC = re.compile(r"(?:numeric|real|integer)\s*(?:[\[(].*[\])])?", re.I)
_ENTRY = re.compile(r"([0-9]{1,9})\s+(.+)", re.S)
_ROW = re.compile(rb"[\r\n][ \t]*+[^\s%]")
_SPARSE_ROW = re.compile(rb"[\r\n][ \t]*+\{")

Lines = Iterator[tuple[int, str]]


def read_arff(data: bytes, hints: Hints) -> RawTable:
    lines = (
        (n, t) for n, line in enumerate(lines_of(data), 1) if (t := line.strip()) and t[0] != "%"
    )
    attributes, roles, last = _read_header(lines)
    marks, start = hints.marks(["?", "<null>", ""]), after_line(data, last)
    columns = None
    if data.find(b"{", start) >= 0 and _SPARSE_ROW.search(data, start - 1):
        check_shape(sum(1 for _ in _ROW.finditer(data, start - 1)), len(attributes))
        columns = _collect_sparse(lines, attributes)
    elif bulk.is_worthwhile(data):
        columns = _split_regular(data[start:], attributes, marks)
    if columns is None:
        width = len(attributes)
        columns = collect((_read_row(number, line, width) for number, line in lines), width)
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
        rest = _uncommented(number, line[len(word) :])
        if keyword == "@attribute":
            while rest.endswith((",", "{")):  # a list of values may go on over lines
                rest += _uncommented(*next(lines, (number, "}")))
            attributes.append(_read_attribute(number, rest))
            check_limit("columns", len(attributes))
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            position = {attribute.name: at for at, attribute in enumerate(attributes)}
            names = [unquote(tidy(cell)) for cell in _cells_of(number, rest) if cell]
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
    if "{" in kind[1:] and re.search(r".\{\s*[\d.]+\s*\}$", kind):
        raise InputError(f"line {number}: attribute weights are not supported; remove the weight")
    if _NUMERIC.fullmatch(kind):
        return Attribute(name, "numeric")
    if kind.startswith("{") and kind.endswith("}"):
        return Attribute(name, "nominal", tuple(filter(None, _cells_of(number, kind[1:-1]))))
    if re.match(r"(string|date)\b", kind, re.I):
        return Attribute(name, "string")
    raise InputError(
        f"line {number}: the type {kind[:40]!r} of attribute {name!r} is not supported; "
        "use numeric, string, date or a list in braces, and quote a name that has spaces"
    )


def _with_values(attribute: Attribute, column: RawColumn) -> Attribute:
    """Weka separates values by spaces too. KEEL does not, so `a b` is one if a cell has it."""
    if _BARE.fullmatch("".join(attribute.values)):
        return attribute
    values = []
    for entry in attribute.values:
        words = [entry] if _WORD.fullmatch(entry) else _words(_pieces(0, entry))
        if len(words) > 1 and tidy(entry) in {unquote(tidy(text)) for text in column.texts}:
            words = [entry]
        values += [unquote(tidy(word)) for word in words]
    return Attribute(attribute.name, attribute.type, tuple(values))


def _uncommented(number: int, text: str) -> str:
    return ("".join(_pieces(number, text)) if "%" in text else text).strip()


def _cells_of(number: int, text: str) -> list[str]:
    return (
        list(map(str.strip, text.split(","))) if _is_plain(text) else _cells(_pieces(number, text))
    )


def _is_plain(text: str) -> bool:
    """Whether every comma parts two cells."""
    return not _SPECIAL.search(text) or bool(_PLAIN_ROW.fullmatch(text))


def _pieces(number: int, text: str) -> list[str]:
    """Quoted strings, words, spaces and punctuation, up to any comment."""
    pieces = [match[0] for match in islice(_PIECE.finditer(text), 8 * LIMITS["columns"] + 8)]
    check_limit("columns", len(pieces) // 8)  # no row within the limit has more pieces
    if "'" in pieces or '"' in pieces:
        raise unclosed_quote(number)
    return pieces[:-1] if pieces and pieces[-1][0] == "%" else pieces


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


def _read_row(number: int, line: str, width: int) -> list[str]:
    cells = line.split(",")
    if len(cells) == width and _is_plain(line):
        return cells
    pieces = _unweighted(number, line)
    cells = _cells(pieces)
    if len(cells) == width + 1 and not cells[-1]:
        cells.pop()
    whole = all(_WHOLE_CELL.fullmatch(cell) for cell in cells if cell.startswith(("'", '"')))
    if len(cells) == width and whole:
        return cells
    if len(words := _words(pieces)) == width:  # to Weka, any run of commas and spaces is one gap
        return words
    raise unclosed_quote(number) if len(cells) == width else ragged(number, len(cells), width)


def _unweighted(number: int, line: str) -> list[str]:
    """The pieces of a row, less its weight of 1."""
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
    return pieces


def _collect_sparse(lines: Lines, attributes: list[Attribute]) -> list[RawColumn]:
    """What a row of `{position value, ...}` omits is 0, or a nominal's first value."""
    given: list[dict[int, str]] = [{} for _ in attributes]  # by row
    numbers: list[int] = []
    for row, (number, line) in enumerate(lines):
        numbers.append(number)
        for at, text in _entries(number, line, len(attributes)):
            given[at][row] = text
    columns = []
    for attribute, cells in zip(attributes, given, strict=True):
        omitted = (
            ["0"]
            if attribute.type == "numeric"
            else _words(_pieces(0, "".join(attribute.values[:1])))
        )
        if len(cells) < len(numbers) and not omitted:
            number = next(number for row, number in enumerate(numbers) if row not in cells)
            raise InputError(f"line {number} omits {attribute.name!r}, which has no first value")
        texts = list(dict.fromkeys([*omitted[: len(cells) < len(numbers)], *cells.values()]))
        slot, index = dict(zip(texts, count())), np.zeros(len(numbers), index_type(texts))
        index[list(cells)] = list(map(slot.__getitem__, cells.values()))
        columns.append(RawColumn(texts, index))
    return columns


def _entries(number: int, line: str, width: int) -> Iterable[tuple[int, str]]:
    if line[0] != "{":
        return enumerate(_read_row(number, line, width))
    if line[-1] == "}" and not _SPECIAL.search(line[1:-1]):
        cells = _cells_of(number, line[1:-1])
    elif _words(pieces := _unweighted(number, line))[-1] == "}" and pieces.count("}") == 1:
        cells = _cells(pieces[1 : pieces.index("}")])
    else:
        raise InputError(f"line {number} opens a sparse row with '{{' but does not end with '}}'")
    given: dict[int, str] = {}
    for cell in filter(None, cells):
        entry = _ENTRY.fullmatch(cell)
        if entry is None or (at := int(entry[1])) >= width or at in given:
            raise InputError(
                f"line {number}: {cell[:40]!r} is not a new position, from 0 to {width - 1}, "
                "and a value"
            )
        given[at] = entry[2]
    return given.items()


def _split_regular(
    body: bytes, attributes: list[Attribute], marks: frozenset[str]
) -> list[RawColumn] | None:
    """Split at every comma, and accept that if each distinct text turns out to be a whole cell."""
    if (comment := body.find(b"%")) >= 0:
        top = max(comment - 1, 0)
        body = body[:top] + re.sub(rb"\n%[^\r\n]*", b"", b"\n"[comment:] + body[top:])
    body = body.strip()
    dialect = bulk.Dialect(",", len(attributes), False, marks)
    if len(body) > bulk.BLOCK:
        sample = [line.split(",") for line in islice(lines_of(body), 200) if line.strip()]
        measured = measurements.find(sample, marks)
        numeric = {at for at, attribute in enumerate(attributes) if attribute.type == "numeric"}
        dialect = replace(dialect, measured=measured & numeric)
    columns = bulk.split(body, 0, dialect) if len(attributes) > 1 else None
    for each in columns or ():
        is_special = any(map("".join(each.texts).__contains__, "'\"%{}"))
        if is_special and not all(map(_WHOLE_CELL.fullmatch, each.texts)):
            return None
    return columns
