"""Splitting a regular body of delimited text: by our kernel if it is coded, else by Arrow.

This is only a short cut. On anything irregular it gives up, and the format's own strict reader
either copes or names the line. Calls that make pyarrow import pandas (`array`, `to_numpy`) are
avoided, since that import outlasts most reads.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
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
SLOTS = 1 << 11, 1 << 14, 1 << 16, 1 << 18  # for a block's texts; the last only if it is alone
THREADS = min(os.cpu_count() or 1, 8)

T = TypeVar("T")
R = TypeVar("R")

_LINE_END = re.compile(rb"[\r\n]")
_files_read = count()


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    width: int
    quoted: bool = True  # whether double quotes hold a cell together
    marks: frozenset[str] = frozenset()
    decimal: str | None = "."
    measured: frozenset[int] = frozenset()  # columns that seem to be mostly distinct numbers

    @property
    def block(self) -> int:
        return max(BLOCK, BLOCK_PER_COLUMN * self.width)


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
    """The raw columns of data[start:], or None unless every row has the dialect's width."""
    quoted = dialect.quoted and data.find(b'"', start) >= 0
    columns = None if quoted or dialect.measured else _split_coded(data, start, dialect)
    return columns or _split_with_arrow(memoryview(data)[start:], dialect, quoted)


def _split_coded(data: bytes, start: int, dialect: Dialect) -> list[RawColumn] | None:
    from rslogic.table.readers import coded  # reading alone need not wait for numba

    def split_block(block: memoryview) -> list[RawColumn] | None:
        columns = coded.split(block, dialect.delimiter, dialect.width, slots)
        if columns is None or len(blocks) == 1:
            return columns
        return [
            RawColumn(each.texts, each.index.astype(index_type(each.texts))) for each in columns
        ]

    blocks = list(_blocks(data, start, dialect.block))
    slots = SLOTS[:-1] if len(blocks) > 1 else SLOTS  # Arrow joins many texts faster
    parts = list(filter(None, in_threads(split_block, blocks, len(blocks) > 1)))
    rows = sum(len(part[0].index) for part in parts)
    if len(parts) < len(blocks) or not rows:
        return None
    check_shape(rows, dialect.width)
    return in_threads(_join, list(zip(*parts, strict=True)), True) if parts[1:] else parts[0]


def _blocks(data: bytes, start: int, size: int) -> Iterator[memoryview]:
    while start < len(data):
        found = _LINE_END.search(data, start + size)
        stop = found.end() if found else len(data)
        yield memoryview(data)[start:stop]
        start = stop


def _join(pieces: Sequence[RawColumn]) -> RawColumn:
    seen: dict[str, int] = {}
    slots = [[seen.setdefault(text, len(seen)) for text in piece.texts] for piece in pieces]
    texts = list(seen)
    renumbered = (
        np.array(new, index_type(texts)).take(piece.index)
        for new, piece in zip(slots, pieces, strict=True)
    )
    return RawColumn(texts, np.concatenate(list(renumbered)))


def _split_with_arrow(body: memoryview, dialect: Dialect, quoted: bool) -> list[RawColumn] | None:
    if quoted and not _quotes_hold_cells(body, dialect.delimiter):
        return None
    chunked = _read(body, dialect, quoted)
    if chunked is None:
        return None
    check_shape(len(chunked[0]), dialect.width)

    def column(at: int) -> RawColumn:
        chunks, chunked[at] = chunked[at], None  # free each as soon as it is converted
        cells = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        if at in dialect.measured:
            if parsed := measurements.parse(cells, dialect.marks, dialect.decimal):
                return parsed
            cells = cells.dictionary_encode()
        texts, index = cells.dictionary.to_pylist(), measurements.view(cells.indices, np.int32)
        if quoted:  # a line may end inside a cell
            texts = [text.replace("\r\n", "\n").replace("\r", "\n") for text in texts]
        return RawColumn(texts, index.astype(index_type(texts)) if len(body) > BLOCK else index)

    return in_threads(column, range(dialect.width), len(body) > BLOCK)


def _read(body: memoryview, dialect: Dialect, quoted: bool) -> list[Any] | None:
    import pyarrow as pa
    from pyarrow import csv

    coded, size = pa.dictionary(pa.int32(), pa.string()), dialect.block
    types = {
        str(at): pa.string() if at in dialect.measured else coded for at in range(dialect.width)
    }
    try:
        table = csv.read_csv(
            pa.BufferReader(body),
            csv.ReadOptions(
                column_names=list(types), use_threads=len(body) > size, block_size=size
            ),
            csv.ParseOptions(
                delimiter=dialect.delimiter, quote_char=quoted and '"', newlines_in_values=quoted
            ),
            csv.ConvertOptions(check_utf8=False, column_types=types),
        )
    except pa.ArrowInvalid:
        return None
    return table.columns if table.num_rows else None


def _quotes_hold_cells(body: memoryview, delimiter: str) -> bool:
    """Arrow accepts stray quotes, so see that each pair encloses a whole cell."""
    chars = np.frombuffer(body, np.uint8)
    quotes = np.flatnonzero(chars == ord('"'))
    edge = np.zeros(256, bool)
    edge[list(f'"\r\n{delimiter}'.encode())] = True
    beside = (chars.take(quotes[at::2] + step, mode="clip") for at, step in ((0, -1), (1, 1)))
    return len(quotes) % 2 == 0 and all(edge[each].all() for each in beside)
