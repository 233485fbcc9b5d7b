"""From a table to rules that predict well, with a bounded amount of work."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Unpack

from numpy.typing import ArrayLike

from rslogic.arrays import Floats
from rslogic.cuts.methods import cuttable, discretize
from rslogic.errors import check_choice, whole_number, whole_or_none
from rslogic.learning.folds import decision_of
from rslogic.rules import METHODS, RuleSet, find_rules
from rslogic.rules.methods import method_for, own_options
from rslogic.rules.weighting import ClassWeight, row_weights
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable, apply_cuts

Binning = str | Mapping[str, Iterable[float]] | None

EXACT_LIMIT = 50_000  # rules


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to learn a classifier. What is not named here is as for `find_rules`.

    Attributes:
        method: Left out: "probable" if `min_confidence` allows exceptions; else "sampled", or
            "short" for a declared table.
        discretize: A method or the cuts, as for `discretize`, or None. "auto" leaves the numbers
            to the methods that cut them themselves, and makes `bins` for the others.
        limit: The most rules; for "sampled", the number of draws. Left out, it is still bounded.
        cover: Whether to keep only `RuleSet.cover()`.
        seed: One seed gives one classifier, on any number of threads.
    """

    method: str | None = None
    missing: str | None = None
    discretize: Binning = "auto"
    bins: int = 5
    max_size: int | None = None
    min_support: float = 0
    min_confidence: float = 0
    approximation: str = "lower"
    limit: int | None = None
    max_rules: int | None = None
    cover: bool = False
    class_weight: ClassWeight = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method is not None:
            check_choice("method", self.method, METHODS)
        whole_or_none("max_size", self.max_size, 0)
        whole_or_none("limit", self.limit, 1)
        whole_number("seed", self.seed, 0)

    def settled(self, table: DecisionTable) -> "Recipe":
        """With the defaults that it has for a table, and no `discretize` that would do nothing."""
        usual = "short" if table.comparisons else "sampled"
        method = method_for(self.method, self.min_confidence, usual)
        missing = METHODS[method].missing if self.missing is None else self.missing
        is_idle = METHODS[method].leaves_uncut(self.discretize)
        is_idle |= self.discretize == "auto" and not cuttable(table)
        binning = None if is_idle else self.discretize
        return replace(self, method=method, missing=missing, discretize=binning)

    def weighted(
        self, table: DecisionTable, sample_weight: ArrayLike | None
    ) -> tuple[DecisionTable, Floats | None]:
        """The table with the cuts that are given, which may bin its decision; and its weights."""
        decision_of(table)
        if isinstance(self.discretize, Mapping):
            table = apply_cuts(table, self.discretize)
        return table, row_weights(decision_of(table), sample_weight, self.class_weight)

    def learn(self, table: DecisionTable, run: Run, weights: Floats | None = None) -> RuleSet:
        """For use within `run.whole()`, on what `weighted` gives."""
        recipe: Any = self.settled(table)
        method, own = METHODS[recipe.method], ("approximation", "max_rules")
        options = own_options(recipe.method, {name: getattr(self, name) for name in own})
        shared = ("method", "missing", "max_size", "min_support", "min_confidence", "limit")
        options |= {name: getattr(recipe, name) for name in (*shared, *method.options)}
        if weights is not None and weights.any():
            table, weights = table.take(weights > 0), weights[weights > 0]
        if recipe.discretize is not None:
            with _nested(run) as effort:
                table = discretize(
                    table, recipe.discretize, bins=self.bins, missing=recipe.missing, **effort
                )
        run.stage = "finding rules"
        with _nested(run) as effort:
            if method.exact:
                options["limit"] = self.limit or EXACT_LIMIT
            else:
                effort["jobs"] = run.jobs
            rules = find_rules(table, sample_weight=weights, **options, **effort)
        return rules.cover() if self.cover else rules


def learn(
    table: DecisionTable,
    recipe: Recipe | None = None,
    *,
    sample_weight: ArrayLike | None = None,
    **effort: Unpack[Effort],
) -> RuleSet:
    """Rules for `predict`, without the table. Running out of time raises `OutOfTimeError`."""
    recipe, run = recipe or Recipe(), Run(**effort)
    table, weights = recipe.weighted(table, sample_weight)
    with run.whole():
        return recipe.learn(table, run, weights).without_table(shuffling=False)


@contextmanager
def _nested(run: Run) -> Iterator[Effort]:
    """The keywords for a call that is to stop when `run` does; one thread keeps it repeatable."""
    run.check()
    try:
        yield Effort(timeout=run.clock, jobs=1)
    finally:
        run.check()  # the call took the stop for its own, and may have returned a part
