"""`ReductSelector`."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from rslogic.arrays import Bools
from rslogic.cuts.methods import discretize
from rslogic.errors import OptionError, OutOfTimeError, check_choice
from rslogic.estimators.base import TableEstimator, subset
from rslogic.heuristics import METHODS, greedy_reduct
from rslogic.learning.recipe import Binning
from rslogic.reducts.shortest import shortest_reducts
from rslogic.selection.subsets import best_subsets
from rslogic.table import DecisionTable
from rslogic.table.roles import locate


class ReductSelector(SelectorMixin, TableEstimator):  # type: ignore[misc]
    """Keeps the columns of one reduct, with their cells as they are. A frame stays a frame.

    Args:
        method: A heuristic of `rslogic.greedy_reduct`, or "shortest" for a proven optimum.
            "subsets" keeps what `rslogic.best_subsets` suggests, but one column at least.
            "auto" is "relation" for generalized reducts, and "johnson" for the other kinds.
        max_size: With `random_state`, for "subsets", where a gap is a value unless it is dropped.
        costs: With `where`, for "shortest", as in `rslogic.shortest_reducts`.
        discretize: How numbers are binned for the search. "auto" gives `bins` of equal frequency
            (5, or 4 for "subsets"), and None compares the numbers themselves.
        declare: The keywords of `rslogic.declare`.

    Attributes:
        reduct_: The names of the kept columns.
        subsets_: For "subsets", the whole result.
    """

    def __init__(
        self,
        method: str = "auto",
        *,
        kind: str | None = None,
        missing: str = "tolerance",
        costs: Mapping[str, Any] | None = None,
        where: Any = None,
        discretize: Binning = "auto",
        bins: int | None = None,
        max_size: int | None = None,
        random_state: int = 0,
        declare: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.kind = kind
        self.missing = missing
        self.costs = costs
        self.where = where
        self.discretize = discretize
        self.bins = bins
        self.max_size = max_size
        self.random_state = random_state
        self.declare = declare
        self.timeout = timeout
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        check_choice("method", self.method, ("auto", "shortest", "subsets", *METHODS))
        if self.method != "shortest" and not (self.costs is None and self.where is None):
            raise OptionError("costs and where need the method 'shortest'")
        if self.method != "subsets" and self.max_size is not None:
            raise OptionError("max_size needs the method 'subsets'")
        table = self._training_table(X, y)
        options = self._effort()
        if self.bins is not None:
            options["bins"] = self.bins
        if self.method == "subsets":
            self.reduct_ = self._suggested(table, options)
            return self
        if self.discretize is not None:
            table = discretize(table, self.discretize, missing=self.missing, **options)
        self.reduct_ = self._reduct(table)
        return self

    def _suggested(self, table: DecisionTable, options: dict[str, Any]) -> tuple[str, ...]:
        self.subsets_ = found = best_subsets(
            table,
            self.max_size,
            seed=self.random_state,
            missing="drop" if self.missing == "drop" else "value",
            discretize=self.discretize,
            **options,
        )
        if found.status == "interrupted":
            raise KeyboardInterrupt
        if not found.complete:
            raise OutOfTimeError("the best subsets were not proven in time; lower max_size")
        # The next step of a pipeline needs a column, even where none is worth having.
        return found[found.suggested.size or min(1, len(found) - 1)].attributes

    def _reduct(self, table: DecisionTable) -> tuple[str, ...]:
        options = {"kind": self.kind, "missing": self.missing, **self._effort()}
        if self.method == "auto":  # johnson needs every clause, and a wide table has millions
            by_rows = table.target is not None and self.kind in (None, "generalized")
            return greedy_reduct(table, "relation" if by_rows else "johnson", **options).attributes
        if self.method != "shortest":
            return greedy_reduct(table, self.method, **options).attributes
        found = shortest_reducts(table, costs=self.costs, where=self.where, limit=1, **options)
        if found.status == "interrupted":
            raise KeyboardInterrupt
        if found.optimal:
            return tuple(found[0])
        if found.status == "timeout":
            raise OutOfTimeError("no reduct was proven shortest in time; allow more, or use 'auto'")
        raise OptionError(f"no reduct satisfies {self.where!r}")

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        kept = set(self.reduct_)
        return np.array([name in kept for name in self._names()])

    def transform(self, X: Any) -> Any:
        X, names = self._new_rows(X)
        return subset(X, locate(self.reduct_, names, by_number=False))
