"""`read_table`: choose the format's reader, then build the columns that are wanted."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from rslogic.errors import InputError, OptionError, check_choice
from rslogic.files.reading import File, load, name_of, naming, to_utf8
from rslogic.table.column import Column
from rslogic.table.decision_table import DecisionTable, make_table
from rslogic.table.readers.arff import read_arff
from rslogic.table.readers.bulk import in_threads
from rslogic.table.readers.cells import build_column
from rslogic.table.readers.delimited import read_csv, read_data
from rslogic.table.readers.lers import read_lers
from rslogic.table.readers.raw import Hints, RawTable
from rslogic.table.readers.rses import read_rses
from rslogic.table.readers.sheets import read_sheet, sheet_format
from rslogic.table.roles import DECLARED, Decision, Names, assign_roles, check_decided, tidy
from rslogic.table.source import DELIMITERS, Source

FORMATS: dict[str, Callable[[bytes, Hints], RawTable]] = {
    "csv": read_csv,
    "tsv": lambda data, hints: read_csv(data, replace(hints, delimiter=hints.delimiter or "\t")),
    "data": read_data,
    "arff": read_arff,
    "keel": read_arff,
    "lers": read_lers,
    "rses": read_rses,
    "xlsx": read_sheet,
    "xls": read_sheet,
    "ods": read_sheet,
}

_DECIMALS = {"point": ".", "comma": ","}

# A line that only one format has near its start.
_SIGNATURES = {
    "arff": rb"[\r\n][ \t]*+@(?:relation|attribute)\s",
    "lers": rb"[\r\n][ \t]*+<[adx\s]++>(?:\s|![^\r\n]*+)*+\[",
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
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    na: str | Iterable[str] | None = None,
    case: str | None = None,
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
        delimiter: One character, or comma, semicolon, tab, bar or space.
        decimal: "point" or "comma", for numbers like 1,234 that the file leaves in doubt.
        encoding: Any that Python knows. Left out, it is guessed.
        sheet: A sheet's name or position. Left out, the first.
        na: The texts that mean missing, in place of the usual ones; "*" means do-not-care.
        case: "fold" if Yes and yes are one value, "keep" if two. Left out, having both is an error.
        drop_undecided: Leave out the rows whose decision is missing, instead of refusing them.
    """
    if format is not None:
        check_choice("--input-format", format, FORMATS)
    if case is not None:
        check_choice("--case", case, ("fold", "keep"))
    if decimal not in (None, ".", ","):
        check_choice("--decimal", decimal, _DECIMALS)
        decimal = _DECIMALS[str(decimal)]
    if na is not None and (isinstance(na, str) or not isinstance(na, Iterable)):
        na = [na]
    marks = None if na is None else frozenset(tidy(str(mark)) for mark in na)
    hints = Hints(header, _check_delimiter(delimiter), decimal, sheet, marks)
    with naming(path):
        raw, source = _read_raw(path, format, encoding, hints)
        words = {sign: word for word, sign in _DECIMALS.items()}
        given = {
            "na": None if marks is None else sorted(marks),
            "case": case,
            "decimal": words.get(decimal or ""),
        }
        source = replace(source, cell_options={k: v for k, v in given.items() if v is not None})
        return _build(raw, source, decision, drop, case, drop_undecided)


def _check_delimiter(delimiter: str | None) -> str | None:
    if delimiter is None:
        return None
    mark = (DELIMITERS | {r"\t": "\t"}).get(delimiter, str(delimiter))
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise OptionError(
            f"--delimiter takes one ASCII character or {', '.join(DELIMITERS)}, not {delimiter!r}"
        )
    return mark


def _read_raw(
    file: File, format: str | None, encoding: str | None, hints: Hints
) -> tuple[RawTable, Source]:
    name, data = name_of(file), load(file)
    if not data:
        raise InputError("the file is empty")
    if isinstance(data, bytes):
        if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
            raise InputError("Parquet is not read; load it as a frame, for from_frame")
        format = format or sheet_format(data)
    guessed = None
    if isinstance(data, bytes) and FORMATS.get(format or "") is read_sheet:
        encoding = None
    elif hints.sheet is not None:
        raise OptionError(f"--sheet is for spreadsheets, and {name} is not one")
    else:
        given = encoding
        data, encoding = to_utf8(data, given)
        if given is None and encoding and not encoding.startswith(("ascii", "utf")):
            guessed = _first_accented_word(data)
    format = format or _text_format(data, name)
    raw = FORMATS[format](data, hints)
    return raw, Source(name, format, encoding, guessed, **raw.facts)


def _first_accented_word(data: bytes) -> str | None:
    """The first word that is not ASCII, by which a person sees if a code page is the right one."""
    if not (found := re.search(rb"[\x80-\xff]", data)):
        return None
    near = data[max(0, found.start() - 20) : found.start() + 40].decode(errors="ignore")
    return next(word for word in re.split(r'[ \t\r\n,;|"]', near) if not word.isascii())


def _text_format(data: bytes, name: str) -> str:
    """By content first, since .dat, .tab and .txt are used for anything."""
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix[1:]
    for format, signature in _SIGNATURES.items():
        if re.search(signature, b"\n" + data[:100_000], re.I):
            return "keel" if format == "arff" and suffix == "dat" else format
    for opening, message in _NOT_TABLES.items():
        if re.match(opening, data[:100_000], re.I):
            raise InputError(message)
    return suffix if suffix in ("data", "arff", "lers") else "csv"


def _build(
    raw: RawTable,
    source: Source,
    decision: Decision,
    drop: Names,
    case: str | None,
    drop_undecided: bool,
) -> DecisionTable:
    names = [attribute.name for attribute in raw.attributes]
    wanted, decided = assign_roles(names, decision, drop, raw.outputs, raw.ignored)
    if not (size := len(raw.columns[0].index)):
        raise InputError("the file has a header but no rows")
    if decided is not None:
        wanted.append(decided)

    def build(at: int) -> tuple[Column, Counter[str]]:
        built = build_column(raw, at, case)
        raw.columns[at].numbers = ()  # free each as soon as it is ranked
        return built

    columns, missing = [], Counter[str]()
    for column, marks in in_threads(build, wanted, size > 100_000):
        columns.append(column)
        missing += marks
    target = None if decided is None else columns.pop()
    if target is not None and not drop_undecided:
        check_decided(target)
    source = replace(
        source,
        missing=dict(missing.most_common()),
        dropped_columns=tuple(names[at] for at in sorted(set(range(len(names))) - set(wanted))),
        dropped_rows=() if target is None else tuple(np.flatnonzero(target.codes < 0).tolist()),
    )
    return replace(make_table(columns, target, drop_undecided), source=source)
