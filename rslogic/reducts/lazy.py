"""Searching for some reducts of a table whose formula is too large to build in full.

Search on the clauses known so far, and test each answer on the table. One that passes is a reduct.
One that fails gives the clauses that it misses, and then the search **starts again**: a search that
carried on would have pruned reducts which need those clauses to look minimal. Only a whole pass in
which nothing fails shows that the list is complete.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rslogic.arrays import Words
from rslogic.criteria.criterion import Criterion
from rslogic.logic import sets
from rslogic.logic.dropping import spare
from rslogic.logic.problem import NO_BOUNDS, Bounds, Problem
from rslogic.logic.shortest.bounds import greedy_implicant, packing_bound
from rslogic.logic.shortest.bracket import Bracket, Tactic, by_budgets
from rslogic.logic.shortest.primes import Primes

SAMPLE = 50_000  # clauses; a formula with fewer is simply built
MOST_PAIR_WORDS = 20_000_000  # a formula of more pairs is never built
PAIRS_A_TEST = 20_000  # a test on the table takes as long as absorbing this many pairs
FAILURES_A_PASS = 8


class LazyReducts:
    """The family of a monotone criterion's reducts."""

    def __init__(self, criterion: Criterion) -> None:
        self.run, self.variables = criterion.run, len(criterion.names)
        self.discerner = criterion.discerner()
        pairs = len(self.discerner.rows) ** 2 // 2
        self.discerner.collect_all(most=SAMPLE if pairs > 10 * SAMPLE else np.inf)
        affordable = pairs * sets.words_for(self.variables) <= MOST_PAIR_WORDS
        self._tests_left = pairs // PAIRS_A_TEST if affordable else np.inf
        self._given = criterion.given
        self._primes: Primes | None = None

    def first_bounds(self, weights: Sequence[int]) -> tuple[int, Words]:
        discerner = self.discerner
        guess = greedy_implicant(discerner.clauses(), weights, self.run)
        if not discerner.exact:
            while not discerner.is_sufficient(guess):
                unhit = sets.missed_by(discerner.clauses(), guess)
                guess |= greedy_implicant(unhit, weights, self.run)
            order = [
                at
                for at in next(sets.unpack(guess, range(self.variables)))
                if at not in self._given
            ]
            needed = guess & ~sets.pack([order], self.variables)

            def enough(others: Sequence[int]) -> bool:
                return discerner.is_sufficient(needed | sets.pack([others], self.variables))

            guess &= ~sets.pack([spare(order, enough, self.run)], self.variables)
        return packing_bound(discerner.clauses(), weights, self.run), guess

    def batches(self, bounds: Bounds = NO_BOUNDS) -> Iterator[Words]:
        given: list[Words] = [sets.no_sets(self.variables)]
        while not self.discerner.exact:
            if (yield from self._one_pass(replace(bounds, none_smaller=False), given)):
                return
            if self._tests_left < 0:
                self.discerner.collect_all()
        earlier = np.concatenate(given)
        yield from (sets.without(each, earlier) for each in self._known_primes().batches(bounds))

    def narrowing(self, bracket: Bracket) -> Tactic:
        """Search lazily for as long as building the formula would take; then use all of it."""
        searching = by_budgets(bracket, self.batches)
        while not self.discerner.exact:
            if self._tests_left < 0:
                self.discerner.collect_all()
            else:
                self._tests_left -= 1
                yield next(searching, None)
        yield from self._known_primes().narrowing(bracket)

    def ties(self, bracket: Bracket) -> Iterator[Words]:
        if self.discerner.exact:
            return self._known_primes().ties(bracket)
        return self.batches(bracket.within(bracket.upper))

    def _one_pass(self, bounds: Bounds, given: list[Words]) -> Generator[Words, None, bool]:
        """Yield the reducts not yet `given`, and add them there. True if that was all of them."""
        earlier, failures = np.concatenate(given), 0
        for batch in self._known_primes().batches(bounds):
            yield batch[:0]
            for candidate in sets.without(batch, earlier)[:, None]:
                self._tests_left -= 1
                if self.discerner.is_sufficient(candidate):
                    given.append(candidate)
                    yield candidate
                else:
                    failures += 1
                if failures >= FAILURES_A_PASS or self._tests_left < 0:
                    return False
        return not failures

    def _known_primes(self) -> Primes:
        clauses = self.discerner.clauses()
        if self._primes is None or self._primes.given.clauses is not clauses:
            self._primes = Primes(Problem.single(self.variables, clauses), self.run)
        return self._primes
