"""The cheapest prime implicants, without listing the rest."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from typing import Protocol, runtime_checkable

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.answers import Implicants
from rslogic.logic.problem import NO_BOUNDS, Bounds
from rslogic.logic.shortest.bracket import Bracket, Tactic, by_budgets
from rslogic.logic.shortest.costs import Costs
from rslogic.output.outcome import Subject, check_room
from rslogic.runtime.run import Run


class Family(Protocol):
    """A family of minimal sets that can be searched within bounds."""

    def first_bounds(self, weights: Sequence[int]) -> tuple[int, Words]:
        """A cost that no member is below, and a good member or none."""

    def batches(self, bounds: Bounds = NO_BOUNDS) -> Iterator[Words]:
        """Each member within the bounds, once. The caller checks the budget again."""


@runtime_checkable
class Optimising(Family, Protocol):
    """A family with better ways to its cheapest members than searching within budgets."""

    def narrowing(self, bracket: Bracket) -> Tactic:
        """Close the bracket on the least cost of a member."""

    def ties(self, bracket: Bracket) -> Iterator[Words]:
        """Each member of least cost, once, when that cost is known. Dearer ones may come too."""


class Shortest(Implicants):
    """The sets of least size or cost; if the search was cut short, the best that it found.

    `cost` is theirs and `lower_bound` is proven; both are None if there is no set at all.
    """

    @property
    def cost(self) -> int | Fraction | None:
        return self.facts.get("cost" if "cost" in self.facts else "size")

    @property
    def lower_bound(self) -> int | Fraction | None:
        return self.facts.get("lower_bound")

    @property
    def optimal(self) -> bool:
        """Whether these are proven to be of least cost, even if there may be more."""
        return bool(self.facts["optimal"])

    def __repr__(self) -> str:
        best = "none" if self.cost is None else self.cost
        doubt = f" (best found: {best}, proven lower bound: {self.lower_bound})"
        return super().__repr__() + doubt * (not self.optimal and not self.complete)


class Optimiser(Bracket):
    """Closes in on a family's least cost. A run that is cut short has a bound and a good answer."""

    def __init__(self, names: Sequence[str], costs: Costs, subject: Subject, run: Run) -> None:
        super().__init__(costs)
        self.names, self.run = names, run
        adjective = "shortest" if costs.by_size else "cheapest"
        self.subject = replace(subject, noun=f"{adjective} {subject.noun}")
        self._family: Family

    def start(self, family: Family) -> None:
        self._family = family
        self.lower, guess = family.first_bounds(self.costs.weights)
        if self.run.max_size is not None:
            guess = guess[sets.sizes(guess) <= self.run.max_size]
        self.offer(guess)

    def narrow(self, enough: Callable[[], bool] = lambda: False) -> None:
        """Search until the bounds meet, or they are close `enough`."""
        family = self._family
        if isinstance(family, Optimising):
            turns = family.narrowing(self)
        else:
            turns = by_budgets(self, family.batches)
        with closing(turns):
            while not self.closed and not enough():
                self.run.stage = self._stage()
                self.run.check()
                next(turns, None)

    def finish(self) -> None:
        """Find the least cost, then every set that has it, up to the run's limit."""
        self.narrow()
        run, found, size = self.run, list[Words](), 0
        if not len(self.best):
            return
        if run.limit is not None and run.limit <= 1:  # whether there is another may take long
            self.best = self.best[: run.limit]
            run.stop("limit")
        try:
            for batch in self._ties():
                ties = batch[self.costs.of(batch) == self.upper]
                found.append(ties[: run.admit(len(ties))])
                check_room(run.found, size := size + ties.nbytes, self.subject, "set a limit")
                if run.status == "limit":
                    break
        finally:
            if run.found:
                self.best = np.concatenate(found)

    def result(self, **facts: object) -> Shortest:
        cost, bound = (
            None if each >= self.beyond else self.costs.shown(each)
            for each in (self.upper, self.lower)
        )
        facts |= {"size" if self.costs.by_size else "cost": cost, "lower_bound": bound}
        facts["optimal"] = cost is not None and cost == bound
        return Shortest(self.best, self.names, self.subject, self.run.status, facts)

    def _ties(self) -> Iterator[Words]:
        if isinstance(self._family, Optimising):
            return self._family.ties(self)
        return self._family.batches(self.within(self.upper))

    def _stage(self) -> str:
        lower, upper = (float(self.costs.shown(each)) for each in (self.lower, self.upper))
        return f"searching: at least {lower:g}" + f", at most {upper:g}" * len(self.best)
