"""Columns from Python objects: lists of rows, and data frames."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rslogic.errors import InputError
from rslogic.output.phrases import counted
from rslogic.table.column import (
    DONT_CARE,
    LOST,
    Column,
    column_from_numbers,
    compact,
    identity,
    is_number,
    recode,
    sort_values,
)


def transpose(rows: Iterable[Any], names: Sequence[Any]) -> list[Sequence[Any]]:
    """The cells of each column. A row is a sequence of cells or a mapping from names."""
    if hasattr(rows, "columns") or isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        raise InputError("from_rows takes a list of rows; use from_frame for a data frame")
    checked = []
    for at, row in enumerate(rows.tolist() if isinstance(rows, np.ndarray) else rows):
        if isinstance(row, Mapping):
            if absent := [name for name in names if name not in row]:
                raise InputError(f"rows[{at}] has no {absent[0]!r}; give None for a missing cell")
            row = [row[name] for name in names]
        if not isinstance(row, Iterable):
            raise InputError(f"rows[{at}] is {row!r}, not a sequence of cells")
        checked.append(tuple(row))
        if len(checked[-1]) != len(names):
            raise InputError(
                f"rows[{at}] has {counted(len(checked[-1]), 'cell')}, "
                f"but the table has {counted(len(names), 'column')}"
            )
    return list(zip(*checked, strict=True)) or [() for _ in names]


def column_from_cells(name: str, cells: Sequence[Any]) -> Column:
    """A column of Python values as they are. None, NaN, NaT and pandas' NA are missing."""
    seen: dict[tuple[type, Any], int] = {}
    try:
        index = [seen.setdefault((type(cell), cell), len(seen)) for cell in cells]
    except TypeError as error:
        raise InputError(
            f"column {name!r} holds a value that cannot be compared: {error}"
        ) from None
    plain = [None if _is_missing(cell) else _plain(cell) for _, cell in seen]
    # Of equal numbers the int stands for all, whichever row comes first.
    by_type = sorted(plain, key=lambda value: (type(value) is int, type(value).__name__))
    distinct = {identity(value): value for value in by_type if value is not None}
    values = tuple(sort_values(distinct.values()))
    code = {identity(value): at for at, value in enumerate(values)}
    codes = recode(np.array(index, np.int32), [code.get(identity(each), LOST) for each in plain])
    return Column(name, codes, values, bool(values) and all(map(is_number, values)))


def _is_missing(cell: Any) -> bool:
    return cell is None or type(cell).__name__ == "NAType" or bool(cell != cell)


def _plain(cell: Any) -> Any:
    if isinstance(cell, np.datetime64 | np.timedelta64):  # item() gives nanoseconds as an int
        coarse = cell.astype(f"{cell.dtype.kind}8[us]")
        return coarse.item() if coarse == cell else cell
    if isinstance(cell, bytes):  # as SciPy gives the symbols of an ARFF file
        try:
            return None if cell == b"?" else cell.decode()
        except UnicodeDecodeError:
            raise InputError(f"the cell {cell!r:.60} is not UTF-8; decode its column") from None
    if isinstance(cell, np.generic):
        return cell.item()
    return cell + 0.0 if type(cell) is float else cell  # -0.0 is 0.0


def frame_series(frame: Any) -> list[Any]:
    """The columns of a pandas, Polars or Arrow frame, as narwhals series."""
    import narwhals as nw

    try:
        return list(nw.from_native(frame, eager_only=True).iter_columns())
    except nw.exceptions.DuplicateError as error:
        raise InputError(f"the frame repeats a column name: {error}") from None
    except TypeError:
        raise InputError(
            f"from_frame takes a pandas, Polars or Arrow table in memory, not a "
            f"{type(frame).__name__}; collect a lazy frame first, or use from_rows"
        ) from None


def column_from_series(series: Any) -> Column:
    """A column of a frame. Categories are symbols, even where they are numbers."""
    import narwhals as nw

    name = str(series.name)
    if (series.dtype.is_integer() or series.dtype.is_float()) and series.dtype != nw.Int128:
        known = ~series.is_null().to_numpy()
        return column_from_numbers(name, series.fill_null(0).to_numpy(), known)
    column = column_from_cells(name, series.to_list())
    if series.dtype in (nw.Categorical, nw.Enum):
        return Column(name, column.codes, column.values)
    return column


def order_of(series: Any) -> tuple[Any, ...]:
    """The categories of an ordered categorical, from low to high; none for any other column."""
    import narwhals as nw

    if series.dtype == nw.Enum:
        return tuple(map(_plain, series.dtype.categories))
    if series.implementation.is_pyarrow() and nw.is_ordered_categorical(series):
        return tuple(series.to_native().combine_chunks().dictionary.to_pylist())
    return ()


def mark_missing(column: Column, na: Iterable[Any]) -> Column:
    """The column with the values in `na` missing; "*" among them means do-not-care."""
    marks = {identity(mark): DONT_CARE if mark == "*" else LOST for mark in na}
    if not marks:
        return column
    new = [marks.get(identity(value), code) for code, value in enumerate(column.values)]
    kept = compact(column.name, recode(column.codes, new), column.values, False)
    could_be = column.numeric or not all(map(is_number, column.values))  # categories could not
    numeric = could_be and len(kept.values) > 0 and all(map(is_number, kept.values))
    return Column(kept.name, kept.codes, kept.values, numeric)
