"""The cheapest prime implicants, without listing the rest.

Two searches take turns. One raises the lower bound by showing that nothing is as cheap as its
budget; the other, with a quarter of the turns, looks for anything cheaper than the best so far. So
a run that is cut short has both a proven bound and a good answer.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Protocol

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.answers import Implicants
from rslogic.logic.listing import Lister
from rslogic.logic.problem import NO_BOUNDS, Bounds, Problem
from rslogic.logic.shortest.bounds import greedy_implicant, packing_bound
from rslogic.logic.shortest.costs import Costs
from rslogic.output.outcome import Subject, check_room
from rslogic.runtime.run import Run


class Family(Protocol):
    """A family of minimal sets that can be searched within bounds."""

    def first_bounds(self, weights: Sequence[int]) -> tuple[int, Words]:
        """A cost that no member is below, and a good member or none."""

    def batches(self, bounds: Bounds = NO_BOUNDS) -> Iterator[Words]:
        """Each member within the bounds, once. The caller checks the budget again."""


class Primes(Lister):
    """The family of a formula's prime implicants."""

    def __init__(self, problem: Problem, run: Run) -> None:
        super().__init__(problem, run)
        self.given = problem

    def batches(self, bounds: Bounds = NO_BOUNDS) -> Iterator[Words]:
        # Under a constraint, smaller sets may hit every clause and only be unwanted.
        return super().batches(replace(bounds, none_smaller=False) if self.given.where else bounds)

    def first_bounds(self, weights: Sequence[int]) -> tuple[int, Words]:
        clauses = self.given.clauses
        if not clauses.any(axis=1).all():
            return 0, clauses[:0]
        guess = greedy_implicant(clauses, weights, self.run)
        return packing_bound(clauses, weights, self.run), guess[self.given.allows(guess)]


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


class Optimiser:
    """Closes in on the least cost. `lower` and `upper` are in the units of `costs`."""

    def __init__(self, names: Sequence[str], costs: Costs, subject: Subject, run: Run) -> None:
        self.names, self.costs, self.run = names, costs, run
        adjective = "shortest" if costs.by_size else "cheapest"
        self.subject = replace(subject, noun=f"{adjective} {subject.noun}")
        self._beyond = sum(costs.weights) + 1
        self.lower, self.upper = 0, self._beyond
        self.best = sets.no_sets(len(names))
        self._family: Family | None = None

    def start(self, family: Family) -> None:
        self._family = family
        self.lower, guess = family.first_bounds(self.costs.weights)
        if self.run.max_size is not None:
            guess = guess[sets.sizes(guess) <= self.run.max_size]
        self._offer(guess)

    def narrow(self, enough: Callable[[], bool] = lambda: False) -> None:
        """Search until the bounds meet, or they are close `enough`."""
        searches: dict[int, Iterator[Words]] = {}
        step = min(filter(None, self.costs.weights), default=1)
        for turn in count():
            if self.lower >= self.upper or enough():
                return
            gap = self.upper - self.lower
            proving = self.lower - 1 + min(gap, step if self.costs.by_size else max(step, gap // 8))
            searches = {b: each for b, each in searches.items() if b in (proving, self.upper - 1)}
            budget = self.upper - 1 if turn % 4 == 3 or not len(self.best) else proving
            if budget not in searches:
                searches[budget] = self._search(budget)
            batch = next(searches[budget], None)
            self.run.stage = self._stage()
            if batch is None:
                self.lower = budget + 1
            else:
                self._offer(batch)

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
            for batch in self._search(self.upper):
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
            None if each >= self._beyond else self.costs.shown(each)
            for each in (self.upper, self.lower)
        )
        facts |= {"size" if self.costs.by_size else "cost": cost, "lower_bound": bound}
        facts["optimal"] = cost is not None and cost == bound
        return Shortest(self.best, self.names, self.subject, self.run.status, facts)

    def _search(self, budget: int) -> Iterator[Words]:
        assert self._family is not None
        tight = self.costs.by_size and budget <= self.lower
        return self._family.batches(replace(self.costs.bounds(budget), none_smaller=tight))

    def _offer(self, batch: Words) -> None:
        prices = self.costs.of(batch)
        if len(batch) and prices.min() < self.upper:
            self.upper, self.best = int(prices.min()), batch[[prices.argmin()]]

    def _stage(self) -> str:
        lower, upper = (float(self.costs.shown(each)) for each in (self.lower, self.upper))
        return f"searching: at least {lower:g}" + f", at most {upper:g}" * len(self.best)
