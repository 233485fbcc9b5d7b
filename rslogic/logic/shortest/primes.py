"""A formula's prime implicants, as a family to find the cheapest of."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.absorption import merge
from rslogic.logic.dropping import shrink
from rslogic.logic.engines.registry import check_engine
from rslogic.logic.listing import Lister
from rslogic.logic.problem import NO_BOUNDS, Bounds, Problem
from rslogic.logic.shortest.bounds import greedy_implicant, packing_bound
from rslogic.logic.shortest.bracket import Bracket, Tactic, by_budgets
from rslogic.runtime.run import Run

PRELUDE = 8  # turns of plain search, in which most tables are done


class Primes(Lister):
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

    def narrowing(self, bracket: Bracket) -> Tactic:
        searching = by_budgets(bracket, self.batches)
        yield from islice(searching, PRELUDE)
        if (optimise := check_engine(self.run).optimise) is None or bracket.closed:
            yield from searching
        elif self.given.where is None and self.run.max_size is None:
            yield from optimise(self.given.clauses, bracket, self.run)
        else:
            # Without the filters, the least cost is a bound, and often an answer too.
            relaxed = Bracket(bracket.costs)
            with closing(optimise(self._relaxed(), relaxed, self.run)) as turns:
                for _ in searching:
                    upper = relaxed.upper
                    next(turns, None)
                    if relaxed.upper < upper:
                        bracket.offer(self._wanted(relaxed.best))
                    size = self.run.max_size if bracket.costs.by_size else None
                    too_long = size is not None and relaxed.lower > size
                    bracket.prove(bracket.beyond if too_long else relaxed.lower)
                    yield

    def ties(self, bracket: Bracket) -> Iterator[Words]:
        return self.batches(bracket.within(bracket.upper))

    def _relaxed(self) -> Words:
        """The clauses, and what the constraint plainly requires and forbids."""
        clauses, where, variables = self.given.clauses, self.given.where, self.given.variables
        if where is None:
            return clauses
        required, possible = where.settled(variables)
        units = np.flatnonzero(sets.to_flags(required[None], variables))[:, None]
        clauses = np.concatenate([clauses, sets.pack(units, variables)]) & possible
        return merge(clauses[:0], clauses, variables, self.run)

    def _wanted(self, hitting: Words) -> Words:
        """A prime implicant within the set, if it passes the filters."""
        variables = self.given.variables
        members = next(sets.unpack(hitting, range(variables)))
        prime = sets.pack([shrink(members, self.given.clauses)], variables)
        return prime[self.given.allows(prime, Bounds(self.run.max_size))]
