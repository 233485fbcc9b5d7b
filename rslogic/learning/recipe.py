"""From a table to rules that predict well, with a bounded amount of work."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from typing import Unpack

from rslogic.cuts.methods import discretize
from rslogic.errors import OptionError, check_choice, whole_number
from rslogic.learning.folds import decision_of
from rslogic.rules import METHODS, RuleSet, find_rules
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable

Binning = str | Mapping[str, Iterable[float]] | None

EXACT_LIMIT = 50_000  # rules


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to learn a classifier.

    Attributes:
        method: "sampled", or a method of `find_rules`.
        missing: Left out: "value", which predicts best; for "credible", "tolerance".
        discretize: A method or the cuts, as for `discretize`, or None. "auto" leaves the numbers
            to "sampled" and "mlem2", and cuts them into `bins` for the exact methods.
        limit: The most rules; for "sampled", the number of draws. Left out, it is still bounded.
        seed: One seed gives one classifier, on any number of threads.
    """

    method: str = "sampled"
    missing: str | None = None
    discretize: Binning = "auto"
    bins: int = 5
    max_size: int | None = None
    min_support: float = 0
    min_confidence: float = 0
    approximation: str = "lower"
    limit: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        whole_number("max_size", self.max_size, 0)
        whole_number("limit", self.limit, 1, 10**7 if self.method == "sampled" else inf)
        if whole_number("seed", self.seed, 0) is None:
            raise OptionError("seed must be a whole number, not None")
        if self.method == "sampled" and self.approximation != "lower":
            raise OptionError("approximation is for the method 'mlem2'")

    @property
    def semantics(self) -> str:
        usual = "tolerance" if self.method == "credible" else "value"
        return usual if self.missing is None else self.missing

    def learn(self, table: DecisionTable, run: Run) -> RuleSet:
        """For use within `run.whole()`."""
        method = METHODS[self.method]
        if self.discretize is not None and not (self.discretize == "auto" and method.cuts_numbers):
            with _nested(run) as effort:
                table = discretize(
                    table, self.discretize, bins=self.bins, missing=self.semantics, **effort
                )
        run.stage = "finding rules"
        shared = ("method", "max_size", "min_support", "min_confidence", "approximation")
        options = {name: getattr(self, name) for name in (*shared, *method.options)}
        with _nested(run) as effort:
            if method.exact:
                options["limit"] = self.limit or EXACT_LIMIT
            else:
                options["limit"], effort["jobs"] = self.limit, run.jobs
            rules = find_rules(table, missing=self.semantics, **options, **effort)
        return rules.without_table(shuffling=False)


def learn(table: DecisionTable, recipe: Recipe | None = None, **effort: Unpack[Effort]) -> RuleSet:
    """Rules for `predict`, without the table. Running out of time raises `OutOfTimeError`."""
    decision_of(table)
    run = Run(**effort)
    with run.whole():
        return (recipe or Recipe()).learn(table, run)


@contextmanager
def _nested(run: Run) -> Iterator[Effort]:
    """The keywords for a call that is to stop when `run` does; one thread keeps it repeatable."""
    try:
        yield Effort(timeout=run.clock, jobs=1)
    finally:
        run.check()  # the call took the stop for its own, and may have returned a part
