"""Lower bounds from the linear relaxation, and then from the integer program.

A large formula goes to the solver lazily: solve for some clauses, add some that the solution
misses, and solve again. A bound for some of the clauses holds for all.
"""

from contextlib import closing
from functools import cached_property
from math import ceil

import numpy as np

from rslogic.arrays import Floats, Words
from rslogic.logic import sets
from rslogic.logic.shortest.bounds import prime_within
from rslogic.logic.shortest.bracket import Bracket, Tactic
from rslogic.logic.shortest.highs import News, Program
from rslogic.runtime.run import Run

ALL_AT_ONCE = 16  # clauses this short are cheaper to hand over than to find
CLAUSES_A_ROUND = 50
MOST_PRICE = 10**6  # whole numbers up to here are safely apart within the solver's tolerances
MOST_TURNS = 300  # the integer program solves the linear one again, deaf to Ctrl-C meanwhile
_SLACK = 0.01


class Relaxation:
    """Two tactics, to be played in this order, for a bracket that has an answer."""

    def __init__(self, clauses: Words, bracket: Bracket, run: Run) -> None:
        self.clauses, self.bracket, self.run = clauses, bracket, run
        # Rounding prices down keeps the bounds true; what it lets through is priced exactly.
        self.scale = bracket.upper // MOST_PRICE + 1
        clipped = [min(each, bracket.upper) for each in bracket.costs.weights]
        self.prices = np.array([each // self.scale for each in clipped])
        self._turns = 0
        self.bound = 0
        """What the linear relaxation has proved."""
        self.binding = clauses[:0]
        """The clauses that this bound rests on."""

    def at_most(self) -> int:
        """What it can prove at best, at a glance: take 1 / its shortest clause of each variable."""
        shortest = next(sets.in_chunks(self.clauses))
        flags, sizes = sets.to_flags(shortest, len(self.prices)), sets.sizes(shortest)
        shares = 1 / sizes[np.where(flags.any(axis=0), flags.argmax(axis=0), -1)]
        return ceil(float(shares @ self.prices)) * self.scale

    def linear(self) -> Tactic:
        rows = self.clauses[:0]
        unmet = self.clauses[sets.sizes(self.clauses) <= ALL_AT_ONCE][: 16 * len(self.prices)]
        while True:
            self._program.require(unmet)
            rows = np.concatenate([rows, unmet])
            with closing(self._program.solve()) as reports:
                for report in reports:
                    self.bound, self._turns = max(self.bound, self._prove(report)), self._turns + 1
                    yield
            if report.solution is None:
                return
            if not len(unmet := _least_met(self.clauses, report.solution)):
                self.binding = rows[self._program.duals() > 0]
                self._offer(report.solution)
                return

    def whole(self) -> Tactic:
        """It may end with the bracket open, if the program is too much for the solver."""
        if self._turns > MOST_TURNS:
            return
        bracket, clauses, program = self.bracket, self.clauses, self._program
        program.make_whole()
        while not bracket.closed:
            upper, unmet, priced = bracket.upper, clauses[:0], clauses[:0]
            with closing(program.solve((upper - 1) // self.scale + 0.5)) as reports:
                for report in reports:
                    self._prove(report)
                    if report.solution is not None:
                        chosen, missed = self._offer(report.solution)
                        unmet = np.concatenate([unmet, missed[:CLAUSES_A_ROUND]])
                        if not len(missed):
                            upper, priced = bracket.upper, chosen
                        elif bracket.costs.of(chosen)[0] <= bracket.lower:
                            break  # these clauses can prove no more
                    yield
                    if bracket.upper < upper:
                        break  # start again, under the lower ceiling
            if not len(unmet) and not len(priced) and bracket.upper == upper:
                return
            program.require(np.unique(unmet, axis=0))
            program.forbid(priced)

    @cached_property
    def _program(self) -> Program:
        return Program(self.prices, self.run)

    def _offer(self, solution: Floats) -> tuple[Words, Words]:
        """Round it, and offer the prime implicant within, if any. Gives that and what it misses."""
        chosen = sets.from_flags(solution[None] > 0.49)
        if not len(missed := sets.missed_by(self.clauses, chosen)):
            chosen = prime_within(chosen, self.clauses, self.bracket.costs.weights)
            self.bracket.offer(chosen)
        return chosen, missed

    def _prove(self, report: News) -> int:
        self.bracket.prove(bound := ceil(report.bound - _SLACK) * self.scale)
        return bound


def _least_met(clauses: Words, solution: Floats) -> Words:
    """The clauses that a fractional solution is farthest from meeting."""
    met = np.zeros(len(clauses))
    for variable in np.flatnonzero(solution > 1e-9):
        met += solution[variable] * sets.holding(clauses, int(variable))
    unmet = np.flatnonzero(met < 1 - 1e-3)
    return clauses[unmet[np.argsort(met[unmet], kind="stable")[:CLAUSES_A_ROUND]]]
