"""Splitting a large, regular body of delimited text, a block at a time.

This is only a short cut. On anything irregular it gives up, and the format's own strict reader
either copes or names the line. Calls that make pyarrow import pandas (`array`, `to_numpy`) are
avoided, since that import outlasts most reads.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rslogic.files.limits import check_shape
from rslogic.table.readers import measurements, short_cells
from rslogic.table.readers.raw import RawColumn, index_type

LARGE = 100_000  # bytes; below this, importing pyarrow costs more than it saves
BLOCK = 1 << 22  # bytes that one thread splits at a time
BLOCK_PER_COLUMN = 4096  # more for a wide table, where each column of a block has its overhead
THREADS = min(os.cpu_count() or 1, 8)

Parts = list[list[RawColumn]]  # the columns of each block
T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    width: int
    quoted: bool = True  # whether double quotes hold a cell together
    marks: frozenset[str] = frozenset()
    decimal: str | None = "."
    measured: frozenset[int] = frozenset()  # columns that seem to be mostly distinct numbers


class IrregularError(Exception):
    """The text is not for this short cut."""


class NotNumbersError(Exception):
    """A column that began as measurements holds something else; the argument is its position."""


def in_threads(work: Callable[[T], R], items: Sequence[T], worthwhile: bool) -> list[R]:
    if not worthwhile:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))


def split(data: bytes, start: int, dialect: Dialect) -> list[RawColumn] | None:
    """The raw columns of data[start:], or None unless every row has the dialect's width."""
    if dialect.quoted and data.find(b'"', start) < 0:
        dialect = replace(dialect, quoted=False)
    parts = _split_short(data, start, dialect) or _split_with_arrow(data, start, dialect)
    if not parts:
        return None
    check_shape(sum(len(part[0].index) for part in parts), dialect.width)
    return in_threads(_join, list(zip(*parts, strict=True)), len(parts) > 1)


def _split_short(data: bytes, start: int, dialect: Dialect) -> Parts | None:
    if dialect.quoted:
        return None
    spans = list(_blocks(data, start, max(BLOCK, len(data) // (2 * THREADS)), False))
    work = partial(short_cells.split, data, delimiter=dialect.delimiter, width=dialect.width)
    parts = [part for part in in_threads(work, spans, len(spans) > 1) if part]
    return parts if len(parts) == len(spans) else None


def _split_with_arrow(data: bytes, start: int, dialect: Dialect) -> Parts | None:
    import pyarrow as pa

    spans = _blocks(data, start, max(BLOCK, BLOCK_PER_COLUMN * dialect.width), dialect.quoted)
    blocks = [memoryview(data)[a:b] for a, b in spans]
    while True:
        try:
            return in_threads(partial(_split_block, dialect=dialect), blocks, len(blocks) > 1)
        except NotNumbersError as error:
            dialect = replace(dialect, measured=dialect.measured - set(error.args))
        except (IrregularError, pa.ArrowInvalid):
            return None


def _blocks(data: bytes, start: int, size: int, quoted: bool) -> Iterator[tuple[int, int]]:
    """Ranges that end at the end of a line, outside quotes."""
    end = len(data)
    while start < end:
        stop = data.find(b"\n", start + size, end) + 1 or end
        inside = quoted and data.count(b'"', start, stop) % 2
        while inside and stop < end:
            before, stop = stop, data.find(b"\n", stop, end) + 1 or end
            inside = (inside + data.count(b'"', before, stop)) % 2
        yield start, stop
        start = stop


def _check_quotes(block: memoryview, delimiter: str) -> None:
    """Arrow accepts stray quotes, so see that each pair encloses a whole cell."""
    chars = np.frombuffer(b"\n" + block + b"\n", np.uint8)
    quotes = np.flatnonzero(chars == ord('"'))
    edge = np.zeros(256, bool)
    edge[list(f'"\r\n{delimiter}'.encode())] = True
    if len(quotes) % 2 or not edge[chars[quotes[::2] - 1]].all():
        raise IrregularError
    if not edge[chars[quotes[1::2] + 1]].all():
        raise IrregularError


def _split_block(block: memoryview, dialect: Dialect) -> list[RawColumn]:
    import pyarrow as pa
    from pyarrow import csv

    if dialect.quoted:
        _check_quotes(block, dialect.delimiter)
    coded = pa.dictionary(pa.int32(), pa.string())
    types = {
        str(at): pa.string() if at in dialect.measured else coded for at in range(dialect.width)
    }
    table = csv.read_csv(
        pa.BufferReader(block),
        csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(block) + 1),
        csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char='"' if dialect.quoted else False,
            newlines_in_values=dialect.quoted,
        ),
        csv.ConvertOptions(check_utf8=False, column_types=types),
    )
    columns, failed = [], []
    for at, chunks in enumerate(table.columns):
        cells = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        if at not in dialect.measured:
            texts = cells.dictionary.to_pylist()
            if dialect.quoted:  # a line may end inside a cell
                texts = [text.replace("\r\n", "\n").replace("\r", "\n") for text in texts]
            index = measurements.view(cells.indices, np.int32)
            columns.append(RawColumn(texts, index.astype(index_type(texts))))
        elif column := measurements.parse(cells, dialect.marks, dialect.decimal):
            columns.append(column)
        else:
            failed.append(at)
    if failed:
        raise NotNumbersError(*failed)
    return columns


def _join(pieces: Sequence[RawColumn]) -> RawColumn:
    if len(pieces) == 1:
        return pieces[0]
    seen: dict[str, int] = {}
    slots = [[seen.setdefault(text, len(seen)) for text in piece.texts] for piece in pieces]
    texts = list(seen)
    index: NDArray[Any] = np.concatenate(
        [
            np.array([*new, -1], index_type(texts)).take(piece.index)
            for new, piece in zip(slots, pieces, strict=True)
        ]
    )
    return RawColumn(texts, index, [part for piece in pieces for part in piece.numbers])
