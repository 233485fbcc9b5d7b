"""Lower bounds from the linear relaxation, and then from the integer program.

A large formula goes to the solver lazily: solve for some clauses, add the shortest ones that the
solution misses, and solve again. A bound for some of the clauses holds for all.
"""

from contextlib import closing
from math import ceil

import numpy as np

from rslogic.arrays import Floats, Words
from rslogic.logic import sets
from rslogic.logic.dropping import shrink
from rslogic.logic.shortest.bracket import Bracket, Tactic
from rslogic.logic.shortest.highs import Program
from rslogic.runtime.run import Run

ALL_AT_ONCE = 16  # clauses this short are cheaper to hand over than to find
CLAUSES_A_ROUND = 50
MOST_PRICE = 10**6  # whole numbers up to here are safely apart within the solver's tolerances
WEAK = 0.8  # a relaxation below this share of what is already proven is given up
_SLACK = 0.01


def by_relaxation(clauses: Words, bracket: Bracket, run: Run) -> Tactic:
    """Close a bracket that has an answer, or end early if the relaxation is too weak for that."""
    # Rounding prices down keeps the bounds true; what it lets through is priced exactly.
    scale = bracket.upper // MOST_PRICE + 1
    prices = np.array([min(each, bracket.upper) // scale for each in bracket.costs.weights])
    if _even_spread(clauses, len(prices)) @ prices < WEAK * (bracket.lower // scale):
        return
    program = Program(prices, run)
    program.require(clauses[sets.sizes(clauses) <= ALL_AT_ONCE][: 16 * len(prices)])
    while True:
        with closing(program.solve()) as reports:
            for report in reports:  # noqa: B007 (the last is the outcome)
                yield
        bracket.prove(ceil(report.bound - _SLACK) * scale)
        if report.solution is None:
            return
        if not len(unmet := _least_met(clauses, report.solution)):
            break
        program.require(unmet)
    if report.bound < WEAK * (bracket.lower // scale):
        return
    program.make_whole()
    while not bracket.closed:
        upper, unmet, answers = bracket.upper, clauses[:0], clauses[:0]
        with closing(program.solve((upper - 1) // scale + 0.5)) as reports:
            for report in reports:
                bracket.prove(ceil(report.bound - _SLACK) * scale)
                if bracket.upper < upper:
                    break  # start again, under the lower ceiling
                if report.solution is not None:
                    chosen = np.flatnonzero(report.solution > 0.5)
                    missed = clauses[~(clauses & sets.pack([chosen], len(prices))).any(axis=1)]
                    unmet = np.concatenate([unmet, missed[:CLAUSES_A_ROUND]])
                    if not len(missed):
                        answers = sets.pack([shrink(chosen.tolist(), clauses)], len(prices))
                        bracket.offer(answers)
                        upper = bracket.upper
                    elif int(prices[chosen].sum()) * scale <= bracket.lower:
                        break  # these clauses can prove no more
                yield
        if not len(unmet) and not len(answers) and bracket.upper == upper:
            return
        program.require(np.unique(unmet, axis=0))
        program.forbid(answers)


def _even_spread(clauses: Words, variables: int) -> Floats:
    """A solution of the relaxation, at a glance: of each variable, 1 / its shortest clause."""
    shortest = next(sets.in_chunks(clauses))
    flags, sizes = sets.to_flags(shortest, variables), sets.sizes(shortest)
    return 1 / sizes[np.where(flags.any(axis=0), flags.argmax(axis=0), -1)]


def _least_met(clauses: Words, solution: Floats) -> Words:
    """The clauses that a fractional solution is farthest from meeting."""
    met = np.zeros(len(clauses))
    for variable in np.flatnonzero(solution > 1e-9):
        met += solution[variable] * sets.holding(clauses, int(variable))
    unmet = np.flatnonzero(met < 1 - 1e-3)
    return clauses[unmet[np.argsort(met[unmet], kind="stable")[:CLAUSES_A_ROUND]]]
