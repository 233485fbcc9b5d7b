"""The .tab files of RSES and Rseslib."""

from collections.abc import Iterator

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.output.phrases import counted
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.raw import Attribute, Line, RawTable, collect
from rslogic.table.readers.tokens import even_lines, split_words, unquote
from rslogic.table.roles import tidy


def read_rses(data: bytes, hints: Hints) -> RawTable:
    lines = split_words(data, "%|^\\s*+#", ",", "\"'")
    _expect(lines, "TABLE")
    width = _count(lines, "ATTRIBUTES")
    check_limit("columns", width)
    attributes = [_read_attribute(lines) for _ in range(width)]
    if not attributes:
        raise InputError("the table has no columns")
    declared = _count(lines, "OBJECTS")
    columns = collect(even_lines(lines, width), width)
    if len(columns[0].index) != declared:
        found = counted(len(columns[0].index), "row")
        raise InputError(f"the file declares OBJECTS {declared}, but has {found}")
    spelt = {t for column in columns for t in column.texts if t.upper() in ("MISSING", "NULL")}
    return RawTable(attributes, columns, hints.marks(["?", *spelt]), "\"'")


def _next(lines: Iterator[Line], expected: str) -> Line:
    line = next(lines, None)
    if line is None:
        raise InputError(f"the file ends where {expected} should be")
    return line


def _expect(lines: Iterator[Line], keyword: str) -> Line:
    number, words = _next(lines, keyword)
    if words[0].upper() != keyword:
        raise InputError(f"line {number} should start with {keyword}, not {words[0][:40]!r}")
    return number, words


def _count(lines: Iterator[Line], keyword: str) -> int:
    number, words = _expect(lines, keyword)
    if len(words) != 2 or not words[1].isdecimal() or len(words[1]) > 18:
        raise InputError(f"line {number} should be {keyword} and a count")
    return int(words[1])


def _read_attribute(lines: Iterator[Line]) -> Attribute:
    number, words = _next(lines, "an attribute")
    kind = "".join(words[1:2]).lower()
    if kind not in ("numeric", "symbolic"):
        raise InputError(f"line {number} should be a name and then numeric or symbolic")
    return Attribute(unquote(tidy(words[0])), "numeric" if kind == "numeric" else "symbolic")
