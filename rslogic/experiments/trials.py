"""One method on one table, and each method over all tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean
from typing import NamedTuple

from rslogic.experiments.optima import Optimum
from rslogic.logic.answers import Names
from rslogic.measures import Measures

RANKED = ("size", "seconds", "accuracy")
AVERAGED = (*RANKED, "shortest", "excess", "sufficient", "is_reduct", "is_shortest")


@dataclass
class Trial:
    """How one method did on one table, judged by `kind`. What was not found in time is None."""

    method: str
    kind: str
    table: str | None = None
    attributes: Names | None = None
    seconds: float | None = None
    sufficient: bool | None = None
    is_reduct: bool | None = None
    is_shortest: bool | None = None
    shortest: int | None = None
    """The size of a shortest reduct."""
    lower_bound: int = 0
    """A proven bound on that size."""
    measures: Measures | None = None
    accuracy: float | None = None
    """On held-out rows, with the selection redone in each fold."""
    error: str | None = None
    """Why the method gave no set for this table, or for one of its folds."""

    @property
    def size(self) -> int | None:
        return None if self.attributes is None else len(self.attributes)

    @property
    def excess(self) -> int | None:
        """How many more attributes than a shortest reduct it has, if it is sufficient."""
        if self.size is None or self.shortest is None or not self.sufficient:
            return None
        return self.size - self.shortest

    def hold_to(self, optimum: Optimum) -> None:
        self.shortest, self.lower_bound = optimum.size, optimum.lower_bound
        if self.is_reduct is False:
            self.is_shortest = False
        elif self.sufficient and self.size is not None and optimum.best is not None:
            if self.size > len(optimum.best):
                self.is_shortest = False
            elif optimum.size is not None:
                self.is_reduct = self.is_shortest = True


class Standing(NamedTuple):
    """By column. A verdict's mean is the share of the tables on which it holds."""

    means: dict[str, float | None]
    ranks: dict[str, float | None]


def standings(trials: Sequence[Trial]) -> dict[str, Standing]:
    """Each column is taken over the tables on which some method has a figure for it.

    A method that lacks one of those has no mean, as it would be over other tables than the rest.
    """
    tables: dict[str | None, dict[str, Trial]] = {}
    for trial in trials:
        tables.setdefault(trial.table, {})[trial.method] = trial
    found = {each.method: Standing({}, {}) for each in trials}
    for column in AVERAGED:
        lines = [[table.get(method) for method in found] for table in tables.values()]
        lines = [line for line in lines if any(_figure(t, column) is not None for t in line)]
        for at, standing in enumerate(found.values()):
            figures = [f for line in lines if (f := _figure(line[at], column)) is not None]
            standing.means[column] = fmean(figures) if 0 < len(figures) == len(lines) else None
            if column in RANKED:
                ranks = [_rank([_cost(each, column) for each in line], at) for line in lines]
                standing.ranks[column] = fmean(ranks) if ranks else None
    return found


def _figure(trial: Trial | None, column: str) -> float | None:
    return getattr(trial, column, None)


def _cost(trial: Trial | None, column: str) -> float:
    """Less is better. A set that is not sufficient must not win by being short."""
    figure = _figure(trial, column)
    if figure is None or (column == "size" and not _figure(trial, "sufficient")):
        return inf
    return -figure if column == "accuracy" else figure


def _rank(costs: list[float], at: int) -> float:
    """From 1. Equals share the mean of their places, as in Friedman's test."""
    return sum(each < costs[at] for each in costs) + (costs.count(costs[at]) + 1) / 2
