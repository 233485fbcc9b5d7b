"""`read_table`: choose the format's reader, then build the columns that are wanted."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from rslogic.errors import InputError, OptionError, check_choice
from rslogic.files.reading import File, blanked, load, name_of, naming, to_utf8
from rslogic.table.decision_table import DecisionTable, make_table
from rslogic.table.declaring import declare
from rslogic.table.readers.arff import read_arff
from rslogic.table.readers.bulk import in_threads
from rslogic.table.readers.cells import Built, build_column, declared_order
from rslogic.table.readers.delimited import read_csv, read_data
from rslogic.table.readers.isf import read_isf
from rslogic.table.readers.lers import read_lers
from rslogic.table.readers.matrices import read_mat, read_parquet
from rslogic.table.readers.raw import Hints, RawColumn, RawTable
from rslogic.table.readers.rses import read_rses
from rslogic.table.readers.sheets import read_sheet, sheet_format
from rslogic.table.readers.tokens import unquote
from rslogic.table.roles import DECLARED, Decision, Names, assign_roles, check_decided
from rslogic.table.source import Source

FORMATS: dict[str, Callable[[bytes, Hints], RawTable]] = {
    "csv": read_csv,
    "tsv": lambda data, hints: read_csv(data, replace(hints, delimiter=hints.delimiter or "\t")),
    "data": read_data,
    "arff": read_arff,
    "keel": read_arff,
    "lers": read_lers,
    "rses": read_rses,
    "isf": read_isf,
    "xlsx": read_sheet,
    "xls": read_sheet,
    "ods": read_sheet,
    "mat": read_mat,
    "parquet": read_parquet,
}
_MATRICES = ("mat", "parquet")
_BINARY = ("xlsx", "xls", "ods", *_MATRICES)

# How the files of other programs start.
_FOREIGN = {
    "an R data file": (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n", b"X\n\0\0\0"),
    "an SPSS file": (b"$FL2", b"$FL3"),
    "a Stata file": (
        b"<stata_dta>",
        *(bytes([v, b, 1, 0]) for v in range(110, 116) for b in (1, 2)),
    ),
    "a SAS file": (bytes(12) + b"\xc2\xea\x81\x60", b"HEADER RECORD*******LIB"),
    "an HDF5 file": (b"\x89HDF",),
    "a NumPy file": (b"\x93NUMPY",),
    "a Feather file": (b"ARROW1\0\0",),
    "an SQLite database": (b"SQLite format 3\0",),
    "a PDF": (b"%PDF-",),
    "packed with xz or bzip2, not gzip": (b"\xfd7zXZ", b"BZh91AY", b"BZh61AY"),
}

# A line that only one format has near its start.
_SIGNATURES = {
    "arff": rb"[\r\n][ \t]*+@(?:relation|attribute)\s",
    "lers": rb"[\r\n][ \t]*+<[adx\s]++>(?:\s|![^\r\n]*+)*+\["
    rb"|\A(?:\s|![^\r\n]*+)*+\[(?:\s++[^\s,;\"\]]++){2,}+\s*+\]\s",
    "isf": rb"[\r\n][ \t]*+\*\*+[ \t]*+ATTRIBUTES[ \t]*+[\r\n]",
    "rses": rb"[\r\n][ \t]*+ATTRIBUTES[ \t]++\d++[ \t]*+[\r\n%]",
}

# How files start that are easily taken for a table, and the way out.
_NOT_TABLES = {
    rb'\s*+(?:\[\s*+)?\{\s*+"[^"\r\n]*+"\s*+:': "this is JSON, not a table; for a covering system "
    "use rslogic covering, and save a table as CSV",
    rb"\s*+<(?:!doctype|html|table|\?xml)[\s>]": "this is HTML or XML; save the table as CSV",
    rb"(?:c(?: [^\n]*+)?\r?\n)*+p cnf \d": "this is a DIMACS formula; use rslogic implicants",
}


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
        raw, source = _read_raw(path, format, encoding, hints)
        return _build(raw, source, decision, drop, hints, drop_undecided)


def _read_raw(
    file: File, format: str | None, encoding: str | None, hints: Hints
) -> tuple[RawTable, Source]:
    name, data = name_of(file), load(file)
    if not data:
        raise InputError("the file is empty")
    if isinstance(data, bytes):
        format = format or _binary_format(data)
    guessed = None
    if isinstance(data, bytes) and format in _BINARY:
        encoding = None
    elif hints.sheet is not None:
        raise OptionError(f"--sheet is for spreadsheets, and {name} is not one")
    else:
        given = encoding
        data, encoding = to_utf8(data, given)
        data = blanked(data, hints.skip)
        if given is None and encoding and not encoding.startswith(("ascii", "utf")):
            guessed = _first_accented_word(data)
    format = format or _text_format(data, name)
    raw = FORMATS[format](data, hints)
    if (hints.header_row and "header" not in raw.facts) or (hints.skip and format in _MATRICES):
        option = "--header-row" if hints.header_row else "--skip-lines"
        raise OptionError(f"{option} has no meaning in the format {format}")
    skipped = tuple(sorted(hints.skip.union(range(1, hints.header_row or 1))))
    return raw, Source(name, format, encoding, guessed, skipped_lines=skipped, **raw.facts)


def _binary_format(data: bytes) -> str | None:
    for what, openings in _FOREIGN.items():
        if data.startswith(openings):
            raise InputError(f"this is {what}; save the table as CSV or Parquet")
    if data.startswith(b"PAR1") and b"\0" in data[:100]:
        return "parquet"
    return "mat" if re.match(rb"MATLAB \d\.\d MAT-file", data) else sheet_format(data)


def _first_accented_word(data: bytes) -> str | None:
    """The first word that is not ASCII, by which a person sees if a code page is the right one."""
    if not (found := re.search(rb"[\x80-\xff]", data)):
        return None
    near = data[max(0, found.start() - 20) : found.start() + 40].decode(errors="ignore")
    return next(word for word in re.split(r'[ \t\r\n,;|"]', near) if not word.isascii())


def _text_format(data: bytes, name: str) -> str:
    """By content first, since .dat, .tab and .txt are used for anything."""
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix[1:]
    start = b"\n" + data[:100_000]
    for format, signature in _SIGNATURES.items():
        if re.search(signature, start, re.I):
            return "keel" if format == "arff" and suffix == "dat" else format
    for opening, message in _NOT_TABLES.items():
        if re.match(opening, data[:100_000], re.I):
            raise InputError(message)
    return suffix if suffix in ("data", "arff", "lers", "isf") else "csv"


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
