"""A formula's prime implicants, as a family to find the cheapest of."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.engines.registry import check_engine
from rslogic.logic.listing import Lister
from rslogic.logic.problem import NO_BOUNDS, Bounds, Problem
from rslogic.logic.shortest.bounds import greedy_implicant, packing_bound
from rslogic.logic.shortest.bracket import Bracket, Tactic, by_budgets, until_stalled
from rslogic.logic.where.tree import TRUE
from rslogic.runtime.run import Run

PRELUDE = 8  # fruitless turns of plain search, which is all that most tables need
LONG = 24  # variables in an answer; for longer ones, plain search is not even tried


class Primes(Lister):
    def __init__(self, problem: Problem, run: Run) -> None:
        super().__init__(problem, run)
        self.given = problem
        self._unfiltered: Bracket | None = None
        """What the engine's own way has shown of `_relaxed()`, if it came to that."""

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
        if not _is_long(bracket.best):
            yield from until_stalled(searching, bracket, PRELUDE)
        if (optimise := check_engine(self.run).optimise) is None or bracket.closed:
            yield from searching
        elif not self._filtered:
            self._unfiltered = bracket
            yield from optimise(self.given.clauses, bracket, self.run)
        else:
            # Without the filters, the least cost is a bound, and often an answer too.
            relaxed = self._unfiltered = Bracket(bracket.costs)
            size = self.run.max_size if bracket.costs.by_size else None
            with closing(optimise(self._relaxed(), relaxed, self.run)) as turns:
                for _ in searching:
                    upper = relaxed.upper
                    next(turns, None)
                    if relaxed.upper < upper:
                        bracket.offer(self._wanted(relaxed.best))
                    too_long = size is not None and relaxed.lower > size
                    bracket.prove(bracket.beyond if too_long else relaxed.lower)
                    yield

    def ties(self, bracket: Bracket) -> Iterator[Words]:
        own = check_engine(self.run).ties
        if own and not self._filtered and (self._unfiltered or _is_long(bracket.best)):
            return own(self.given.clauses, bracket, self.run)
        if own and self._unfiltered and self._unfiltered.lower == bracket.upper:
            return map(self._wanted, own(self._relaxed(), bracket, self.run))
        return self.batches(bracket.within(bracket.upper))

    @property
    def _filtered(self) -> bool:
        return self.given.where is not None or self.run.max_size is not None

    @cached_property
    def _settled(self) -> tuple[Words, Words]:
        """A clause for each variable that the constraint requires; and the variables it allows."""
        variables = self.given.variables
        required, possible = (self.given.where or TRUE).settled(variables)
        units = np.flatnonzero(sets.to_flags(required[None], variables))[:, None]
        return sets.pack(units, variables), possible

    def _relaxed(self) -> Words:
        """A formula whose hitting sets include all that pass the filters."""
        units, possible = self._settled
        return np.concatenate([units, self.given.clauses]) & possible

    def _wanted(self, found: Words) -> Words:
        """The prime implicants of `_relaxed()` that are the formula's and pass the filters."""
        found = found[self.given.allows(found, Bounds(self.run.max_size))]
        clauses = self.given.clauses
        for required in self._settled[0]:
            own = clauses[(clauses & required).any(axis=1)] & ~required
            found = found[[not (own & each).any(axis=1).all() for each in found]]
        return found


def _is_long(best: Words) -> bool:
    return bool((sets.sizes(best) > LONG).any())
