"""What the estimators share: scikit-learn's X and y as a DecisionTable."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import signature
from numbers import Integral
from typing import Any

import narwhals as nw
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from rslogic.errors import InputError, OptionError
from rslogic.runtime.run import cores
from rslogic.table import Column, DecisionTable, match_codes
from rslogic.table.column import column_from_numbers, compact
from rslogic.table.decision_table import make_table
from rslogic.table.declaring import declare
from rslogic.table.objects import column_from_cells, frame_series, order_of

_DECLARABLE = signature(declare).parameters.keys() - {"table"}


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """Takes text and gaps. Named columns match by name, and others by position.

    X may also be a DecisionTable, with its declarations and, unless y is given, its decision.
    """

    n_jobs: int | None
    timeout: float | None
    declare: Mapping[str, Any] | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _effort(self) -> dict[str, Any]:
        """scikit-learn's None is one thread, its -1 all of them, and its -2 all but one."""
        jobs = 1 if self.n_jobs is None else self.n_jobs
        if isinstance(jobs, Integral) and jobs < 0:
            jobs = max(1, cores() + 1 + jobs)
        return {"jobs": jobs, "timeout": self.timeout}

    def _names(self) -> list[str]:
        unnamed = (f"x{at}" for at in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", unnamed))

    def _training_table(self, X: Any, y: Any) -> DecisionTable:
        table, keywords = self._as_table(X, y), self.declare
        if keywords is None:
            return table
        if not isinstance(keywords, Mapping) or not keywords.keys() <= _DECLARABLE:
            raise OptionError(
                "declare takes the keywords of rslogic.declare, such as {'increasing': 'all'}; "
                f"not {keywords!r:.60}"
            )
        return declare(replace(table, orders={**table.orders, **_orders(X, y, table)}), **keywords)

    def _as_table(self, X: Any, y: Any) -> DecisionTable:
        if isinstance(X, DecisionTable):
            self.feature_names_in_ = np.array(X.attributes, object)
            self.n_features_in_ = len(X.attributes)
            return X if y is None else replace(X, target=_own_target(X, y))
        X = _checked(X)
        validate_data(self, X, y, skip_check_array=True)
        target = None if y is None else _target(y, self._names())
        return make_table(columns_of(X, self._names()), target, False)

    def _new_rows(self, X: Any) -> tuple[Any, list[str]]:
        """X as a frame or an array, and the names of its columns."""
        check_is_fitted(self)
        if isinstance(X, DecisionTable):
            return X, list(X.attributes)
        X = _checked(X)
        names = [each.name for each in frame_series(X)] if _is_frame(X) else [None]
        is_named = all(isinstance(name, str) for name in names)
        if is_named and hasattr(self, "feature_names_in_"):
            return X, list(map(str, names))
        validate_data(self, X, reset=False, skip_check_array=True)
        if is_named:
            renamed = dict(zip(map(str, names), self._names(), strict=True))
            X = nw.from_native(X).rename(renamed).to_native()
        return X, self._names()


def _is_frame(X: Any) -> bool:
    return bool(nw.dependencies.is_into_dataframe(X))


def _checked(X: Any) -> Any:
    if _is_frame(X):
        if 0 in X.shape:
            raise InputError(f"X needs a row and a column at least, and has the shape {X.shape}")
        return X
    return check_array(_as_typed(X), dtype=None, ensure_all_finite=False)


def _as_typed(cells: Any) -> Any:
    """Left to itself, numpy turns the numbers and gaps of a list into text if one cell is text."""
    has_text = isinstance(cells, list | tuple) and np.asarray(cells).dtype.kind in "SU"
    return np.array(cells, object) if has_text else cells


def columns_of(X: Any, names: list[str]) -> tuple[Column, ...]:
    """The columns of a frame or an array, under these names."""
    if isinstance(X, DecisionTable):
        return X.conditions
    if _is_frame(X):
        columns = DecisionTable.from_frame(X, decision=None).conditions
        return tuple(replace(each, name=name) for each, name in zip(columns, names, strict=True))
    return tuple(map(_column, names, X.T))


def _column(name: str, cells: Any) -> Column:
    if cells.dtype.kind not in "iuf":
        return column_from_cells(name, list(cells))
    return column_from_numbers(name, cells)


def _target(y: Any, taken: list[str]) -> Column:
    name = getattr(y, "name", None)
    name = name if isinstance(name, str) and name else "class"
    while name in taken:
        name += "_"
    labels = column_or_1d(_as_typed(y), warn=True)
    column = _column(name, labels)
    if column.missing:
        row = int(np.argmax(column.codes < 0))
        raise InputError(f"y is missing (NaN) at position {row}; leave such rows out")
    check_classification_targets(labels)
    return column


def _own_target(table: DecisionTable, y: Any) -> Column:
    """y under the name of the table's decision, and in its declared order."""
    column = _target(y, list(table.attributes))
    if table.target is None:
        return column
    codes, values = match_codes(column, table.target.values), table.target.values
    if codes.max() < len(values):
        return compact(table.target.name, codes, values, column.numeric)
    if table.decision in table.comparisons:
        raise InputError(f"y has classes that the ordered decision {table.decision!r} lacks")
    return column


def _orders(X: Any, y: Any, table: DecisionTable) -> dict[str, tuple[Any, ...]]:
    """The levels of the ordered categoricals."""
    series = dict(zip(table.attributes, frame_series(X), strict=True)) if _is_frame(X) else {}
    if nw.dependencies.is_into_series(y):
        series[str(table.decision)] = nw.from_native(y, series_only=True)
    return {name: levels for name, each in series.items() if (levels := order_of(each))}


def subset(X: Any, positions: list[int]) -> Any:
    """Those columns of a frame or an array, as the same kind of thing."""
    if isinstance(X, DecisionTable):
        return replace(X, conditions=tuple(X.conditions[at] for at in positions))
    return nw.from_native(X)[:, positions].to_native() if _is_frame(X) else X[:, positions]


def with_columns(X: Any, new: dict[int, Any]) -> Any:
    """A copy of a frame or an array, with other arrays of cells at some positions."""
    if _is_frame(X):
        frame = nw.from_native(X)
        return frame.with_columns(
            nw.new_series(frame.columns[at], _for_frame(cells), backend=frame.implementation)
            for at, cells in new.items()
        ).to_native()
    only_numbers = all(each.dtype.kind in "iuf" for each in (X, *new.values()))
    result = X.astype(np.result_type(X.dtype, np.float32) if only_numbers else object)
    for at, cells in new.items():
        result[:, at] = cells
    return result


def _for_frame(cells: Any) -> Any:
    return cells.tolist() if cells.dtype == object else cells
