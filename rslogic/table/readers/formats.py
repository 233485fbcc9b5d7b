"""Which format a file is in, and the reader of each."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from rslogic.errors import InputError, OptionError
from rslogic.files.reading import File, blanked, load, name_of, to_utf8
from rslogic.table.readers.arff import read_arff
from rslogic.table.readers.delimited import read_csv, read_data
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.isf import read_isf
from rslogic.table.readers.lers import read_lers
from rslogic.table.readers.matrices import read_mat, read_parquet
from rslogic.table.readers.raw import RawTable
from rslogic.table.readers.rses import read_rses
from rslogic.table.readers.sheets import read_sheet, sheet_format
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

# A line that only one format has near its start, after a part of it that is quicker to look for.
_SIGNATURES = {
    "arff": (b"@", rb"[\r\n][ \t]*+@(?:relation|attribute)\s"),
    "lers": (
        b"[",
        rb"[\r\n][ \t]*+<[adx\s]++>(?:\s|![^\r\n]*+)*+\["
        rb"|\A(?:\s|![^\r\n]*+)*+\[(?:\s++[^\s,;\"\]]++){2,}+\s*+\]\s",
    ),
    "isf": (b"**", rb"[\r\n][ \t]*+\*\*+[ \t]*+attributes[ \t]*+[\r\n]"),
    "rses": (b"attributes", rb"[\r\n][ \t]*+attributes[ \t]++\d++[ \t]*+[\r\n%]"),
}

# How files start that are easily taken for a table, and the way out.
_NOT_TABLES = {
    rb'\s*+(?:\[\s*+)?\{\s*+"[^"\r\n]*+"\s*+:': "this is JSON, not a table; for a covering system "
    "use rslogic covering, and save a table as CSV",
    rb"\s*+<(?:!doctype|html|table|\?xml)[\s>]": "this is HTML or XML; save the table as CSV",
    rb"(?:c(?: [^\n]*+)?\r?\n)*+p cnf \d": "this is a DIMACS formula; use rslogic implicants",
}


def read_raw(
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
    start = b"\n" + data[:100_000].lower()
    for format, (sign, signature) in _SIGNATURES.items():
        if sign in start and re.search(signature, start):
            return "keel" if format == "arff" and suffix == "dat" else format
    for opening, message in _NOT_TABLES.items():
        if re.match(opening, data[:100_000], re.I):
            raise InputError(message)
    return suffix if suffix in ("data", "arff", "lers", "isf") else "csv"
