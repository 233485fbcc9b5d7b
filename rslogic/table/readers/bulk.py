"""Splitting a regular body of delimited text in blocks: by our kernel if coded, else by Arrow.

This is only a short cut. On anything irregular it gives up, and the format's own strict reader
either copes or names the line. Calls that make pyarrow import pandas (`array`, `to_numpy`) are
avoided, since that import outlasts most reads.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, TypeVar

import numpy as np

from rslogic.files.limits import check_shape
from rslogic.table.readers import measurements
from rslogic.table.readers.raw import RawColumn, index_type

LARGE = 500_000  # bytes; below this, loading either costs more than it saves on one file
SMALL = 2_000  # below this, so does calling it
BLOCK = 1 << 22  # bytes that one thread splits at a time
BLOCK_PER_COLUMN = 4096  # more for a wide table, where each column of a block has its overhead
THREADS = min(os.cpu_count() or 1, 8)

T = TypeVar("T")
R = TypeVar("R")

_LINE_END = re.compile(rb"[\r\n]+")
_NOT_NUMBERS = RawColumn([], np.empty(0, np.int8))  # for one that only began as measurements
_files_read = count()


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    width: int
    quoted: bool = True  # whether double quotes hold a cell together
    marks: frozenset[str] = frozenset()
    decimal: str | None = "."
    measured: frozenset[int] = frozenset()  # columns that seem to be mostly distinct numbers


class _IrregularError(Exception):
    """The text is not for this short cut."""


def is_worthwhile(data: bytes) -> bool:
    """A command reads one file. A program that reads a second will probably read many."""
    return len(data) >= (SMALL if next(_files_read) else LARGE)


def in_threads(work: Callable[[T], R], items: Sequence[T], worthwhile: bool) -> list[R]:
    if not worthwhile:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))


def split(data: bytes, start: int, dialect: Dialect) -> list[RawColumn] | None:
    """The raw columns of data[start:], or None unless every row has the dialect's width.

    Arrow could take it whole, but then needs up to twice the memory, and for measurements a third
    more time (tests/benchmarks/tall.py).
    """
    dialect = replace(dialect, quoted=dialect.quoted and data.find(b'"', start) >= 0)
    blocks = list(_blocks(data, start, dialect))
    work = partial(_split_block, dialect=dialect, alone=len(blocks) == 1)
    try:
        parts = in_threads(work, blocks, len(blocks) > 1)
    except _IrregularError:
        return None
    if worded := {at for at in dialect.measured for part in parts if part[at] is _NOT_NUMBERS}:
        del parts
        return split(data, start, replace(dialect, measured=dialect.measured - worded))
    if not (rows := sum(len(part[0].index) for part in parts)):
        return None
    check_shape(rows, dialect.width)
    return in_threads(_join, list(zip(*parts, strict=True)), True) if parts[1:] else parts[0]


def _blocks(data: bytes, start: int, dialect: Dialect) -> Iterator[memoryview]:
    """Pieces that end at the end of a line, outside quotes."""

    def line_end(at: int) -> int:
        return found.end() if (found := _LINE_END.search(data, at)) else len(data)

    while start < len(data):
        stop = line_end(start + max(BLOCK, BLOCK_PER_COLUMN * dialect.width))
        quotes = data.count(b'"', start, stop) if dialect.quoted else 0
        while quotes % 2 and stop < len(data):
            before, stop = stop, line_end(data.find(b'"', stop) + 1 or len(data))
            quotes += data.count(b'"', before, stop)
        yield memoryview(data)[start:stop]
        start = stop


def _split_block(block: memoryview, dialect: Dialect, alone: bool) -> list[RawColumn]:
    columns = None
    if not (dialect.quoted or dialect.measured):
        from rslogic.table.readers import coded  # only now is numba worth waiting for

        columns = coded.split(block, dialect.delimiter, dialect.width)
    columns = columns or _split_with_arrow(block, dialect)
    for each in () if alone else columns:  # all blocks are held at once
        each.index = each.index.astype(index_type(each.texts), copy=False)
    return columns


def _split_with_arrow(block: memoryview, dialect: Dialect) -> list[RawColumn]:
    import pyarrow as pa
    from pyarrow import csv

    quoted, coded = dialect.quoted, pa.dictionary(pa.int32(), pa.string())
    if quoted and not _quotes_hold_cells(block, dialect.delimiter):
        raise _IrregularError
    types = {
        str(at): pa.string() if at in dialect.measured else coded for at in range(dialect.width)
    }
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(
                delimiter=dialect.delimiter, quote_char=quoted and '"', newlines_in_values=quoted
            ),
            csv.ConvertOptions(check_utf8=False, column_types=types),
        )
    except pa.ArrowInvalid:
        raise _IrregularError from None

    def column(at: int, chunks: Any) -> RawColumn:
        cells = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        if at in dialect.measured:
            return measurements.parse(cells, dialect.marks, dialect.decimal) or _NOT_NUMBERS
        texts = cells.dictionary.to_pylist()
        if quoted:  # a line may end inside a cell
            texts = [text.replace("\r\n", "\n").replace("\r", "\n") for text in texts]
        return RawColumn(texts, measurements.view(cells.indices, np.int32))

    if not table.num_rows:
        raise _IrregularError
    return [column(*each) for each in enumerate(table.columns)]


def _join(pieces: Sequence[RawColumn]) -> RawColumn:
    seen: dict[str, int] = {}
    slots = [[seen.setdefault(text, len(seen)) for text in piece.texts] for piece in pieces]
    texts = list(seen)
    indexes = [
        np.array([*new, -1], index_type(texts)).take(piece.index)
        for new, piece in zip(slots, pieces, strict=True)
    ]
    numbers = [part for piece in pieces for part in piece.numbers]
    return RawColumn(texts, np.concatenate(indexes), numbers)


def _quotes_hold_cells(body: memoryview, delimiter: str) -> bool:
    """Arrow accepts stray quotes, so see that each pair encloses a whole cell."""
    chars = np.frombuffer(body, np.uint8)
    quotes = np.flatnonzero(chars == ord('"'))
    edge = np.zeros(256, bool)
    edge[list(f'"\r\n{delimiter}'.encode())] = True
    beside = (chars.take(quotes[at::2] + step, mode="clip") for at, step in ((0, -1), (1, 1)))
    return len(quotes) % 2 == 0 and all(edge[each].all() for each in beside)
