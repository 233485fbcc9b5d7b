"""Formats that hold values and not text: MATLAB's .mat, and Parquet."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from rslogic.errors import InputError, RslogicError, unknown
from rslogic.files.limits import check_shape
from rslogic.output.phrases import listed
from rslogic.table import objects
from rslogic.table.column import Column, column_from_numbers
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.raw import Attribute, RawTable

_NOT_NUMBERS = ("char", "cell", "struct", "object", "function", "opaque", "unknown")


@contextmanager
def unreadable(what: str) -> Iterator[None]:
    """Whatever a library raises on a damaged file is the file's fault."""
    try:
        yield
    except (RslogicError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in Rust is not an Exception
        raise InputError(f"this is not a readable {what} file: {error}") from None


def read_parquet(data: bytes, hints: Hints) -> RawTable:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with unreadable("Parquet"):
        file = ParquetFile(pa.BufferReader(data))
        check_shape(file.metadata.num_rows, len(file.schema_arrow))
        series = objects.frame_series(file.read())
    return RawTable(
        [Attribute(each.name, values=objects.order_of(each)) for each in series],
        [partial(objects.column_from_series, each) for each in series],
        hints.na or frozenset(),
        ignored=[at for at, each in enumerate(series) if each.name.startswith("__index_level_")],
    )


def read_mat(data: bytes, hints: Hints) -> RawTable:
    """A matrix with a row for each object and, as its decision, a vector of as many labels."""
    from scipy.io import loadmat, whosmat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError("this is a MATLAB 7.3 file, which is HDF5; save it again with -v7")
    with unreadable("MATLAB"):
        shapes = {name: (shape, kind) for name, shape, kind in whosmat(io.BytesIO(data))}
        name = _choose_matrix(shapes, hints.sheet)
        height, width = shapes[name][0]
        labels = _labels(shapes, name, height)
        turned = not labels and bool(labels := _labels(shapes, name, width))
        check_shape(*((width, height) if turned else (height, width)))
        loaded = loadmat(io.BytesIO(data), variable_names=[name, *labels])
    matrix = _dense(loaded[name]) if turned else _dense(loaded[name]).T
    names = [f"a{at + 1}" for at in range(len(matrix))] + labels
    vectors = [*np.ascontiguousarray(matrix), *(_dense(loaded[each]).ravel() for each in labels)]
    return RawTable(
        list(map(Attribute, names)),
        [partial(_column, *each) for each in zip(names, vectors, strict=True)],
        hints.na or frozenset(),
        outputs=range(len(matrix), len(names)),
        facts={"sheet": name},
    )


Shapes = dict[str, tuple[tuple[int, ...], str]]


def _choose_matrix(shapes: Shapes, wanted: str | int | None) -> str:
    flat = [
        n for n, (shape, kind) in shapes.items() if len(shape) == 2 and kind not in _NOT_NUMBERS
    ]
    if wanted is not None:
        if wanted not in flat:
            raise unknown("matrix", wanted, flat)
        return str(wanted)
    choices = [name for name in flat if min(shapes[name][0]) > 1] or flat
    if not choices:
        raise InputError("the file holds no matrix of numbers; save a table or a struct as CSV")
    if len(choices) > 1:
        names = listed([repr(name) for name in choices])
        raise InputError(f"the file holds several matrices ({names}); pick one with --sheet")
    return choices[0]


def _labels(shapes: Shapes, matrix: str, length: int) -> list[str]:
    fitting = ((length,), (length, 1), (1, length))
    return [name for name, (shape, _) in shapes.items() if name != matrix and shape in fitting]


def _dense(array: Any) -> Any:
    return array.toarray() if hasattr(array, "toarray") else array


def _column(name: str, vector: Any) -> Column:
    if vector.dtype.kind == "f" and np.array_equal(vector, vector.clip(-1e15, 1e15).round(), True):
        gaps = np.isnan(vector)  # MATLAB keeps whole numbers as doubles
        return column_from_numbers(name, np.where(gaps, 0, vector).astype(np.int64), ~gaps)
    if vector.dtype.kind in "iuf":
        return column_from_numbers(name, vector)
    if vector.dtype.kind not in "UO" or any(np.size(cell) > 1 for cell in vector):
        raise InputError(f"{name!r} holds neither real numbers nor labels")
    cells = [np.asarray(cell).item() if np.size(cell) else None for cell in vector]
    return objects.column_from_cells(name, [c.strip() if type(c) is str else c for c in cells])
