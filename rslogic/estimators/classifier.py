"""`RuleClassifier`."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state

from rslogic.arrays import Floats
from rslogic.errors import OptionError
from rslogic.estimators.base import TableEstimator, columns_of
from rslogic.learning.folds import decision_of
from rslogic.learning.recipe import Binning, Recipe, learn
from rslogic.rules import Predictions, predict
from rslogic.rules.weighting import ClassWeight
from rslogic.table import DecisionTable, match_codes
from rslogic.table.column import sort_values
from rslogic.table.objects import column_from_cells


class RuleClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """Classifies by decision rules: by their weighted vote, or by the first match of "short" ones.

    The parameters are those of `rslogic.Recipe`, with `random_state` for its seed, `case` as for
    `rslogic.predict`, and `declare` for the keywords of `rslogic.declare`.

    Attributes:
        rules_: The RuleSet. It holds no training row.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        missing: str | None = None,
        discretize: Binning = "auto",
        bins: int = 5,
        max_size: int | None = None,
        min_support: float = 0,
        min_confidence: float = 0,
        approximation: str = "lower",
        limit: int | None = None,
        max_rules: int | None = None,
        cover: bool = False,
        class_weight: ClassWeight = None,
        declare: Mapping[str, Any] | None = None,
        case: str | None = None,
        random_state: Any = 0,
        timeout: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.missing = missing
        self.discretize = discretize
        self.bins = bins
        self.max_size = max_size
        self.min_support = min_support
        self.min_confidence = min_confidence
        self.approximation = approximation
        self.limit = limit
        self.max_rules = max_rules
        self.cover = cover
        self.class_weight = class_weight
        self.declare = declare
        self.case = case
        self.random_state = random_state
        self.timeout = timeout
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(1 << 31)
        names = Recipe.__dataclass_fields__.keys() - {"seed"}
        recipe = Recipe(seed=int(seed), **{name: getattr(self, name) for name in names})
        table = self._training_table(X, y)
        self.rules_ = learn(table, recipe, sample_weight=sample_weight, **self._effort())
        target = decision_of(table)
        # Sorted, as scikit-learn expects, whatever order has been declared.
        classes = sort_values(target.values)
        firsts = np.unique(match_codes(target, classes), return_index=True)[1]
        self.classes_ = np.asarray(classes) if y is None else np.asarray(y).ravel()[firsts]
        # A sample of the rows may lack a class.
        known = column_from_cells(target.name, self.rules_.classes)
        self._places = match_codes(known, classes)
        if self._places.max() == len(self.classes_):
            raise OptionError(f"the cuts may not name the decision {target.name!r}; bin y first")
        return self

    def explain(self, X: Any) -> Predictions:
        """The predictions, with each row's votes, kind of match and voting rules."""
        X, names = self._new_rows(X)
        table, jobs = DecisionTable(columns_of(X, names)), self._effort()["jobs"]
        return predict(self.rules_, table, case=self.case, jobs=jobs)

    def predict(self, X: Any) -> Any:
        codes = self.explain(X).codes
        return self.classes_[self._places[codes]]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of a row's votes."""
        made = self.explain(X)
        shares = np.zeros((len(made), len(self.classes_)))
        shares[:, self._places] = made.probabilities
        return shares
