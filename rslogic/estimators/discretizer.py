"""`Discretizer`."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from rslogic.cuts.methods import discretize
from rslogic.errors import check_choice
from rslogic.estimators.base import TableEstimator, columns_of, subset, with_columns
from rslogic.table import Column, DecisionTable, apply_cuts
from rslogic.table.interval import Cutting
from rslogic.table.roles import locate


class Discretizer(OneToOneFeatureMixin, TransformerMixin, TableEstimator):  # type: ignore[misc]
    """Replaces numbers by their bins. Other columns and gaps stay, and a frame stays a frame.

    The parameters are those of `rslogic.discretize`. `encode` is "ordinal" for a bin's number from
    0, or "interval" for a text such as "[18, 65)".

    Attributes:
        cuts_: The ascending cuts of each column that is binned, by name.
    """

    def __init__(
        self,
        method: str | Mapping[str, Iterable[float]] = "mdl",
        *,
        attributes: Iterable[str] | None = None,
        bins: int = 5,
        missing: str = "tolerance",
        encode: str = "ordinal",
        timeout: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.attributes = attributes
        self.bins = bins
        self.missing = missing
        self.encode = encode
        self.timeout = timeout
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.method == "mdl"
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        check_choice("encoding", self.encode, ("ordinal", "interval"))
        # The methods that ignore y must take any, such as a regression's.
        is_blind = isinstance(self.method, Mapping) or Cutting(str(self.method), 0).is_blind
        table = discretize(
            self._training_table(X, None if is_blind else y),
            self.method,
            attributes=self.attributes,
            bins=self.bins,
            missing=self.missing,
            **self._effort(),
        )
        self.cuts_ = dict(table.cuts)
        return self

    def transform(self, X: Any) -> Any:
        X, names = self._new_rows(X)
        X = subset(X, locate(self._names(), names, by_number=False))
        if isinstance(X, DecisionTable):
            return apply_cuts(X, self.cuts_)
        table = apply_cuts(DecisionTable(columns_of(X, self._names())), self.cuts_)
        columns = enumerate(table.conditions)
        return with_columns(X, {at: self._cells(c) for at, c in columns if c.name in self.cuts_})

    def _cells(self, column: Column) -> Any:
        """The two codes of a gap are negative, and so pick from the end."""
        if self.encode == "interval":
            return np.array([*map(str, column.values), None, None], object)[column.codes]
        bins = [bisect_right(self.cuts_[column.name], each.low) for each in column.values]
        return np.array([*bins, np.nan, np.nan])[column.codes]
