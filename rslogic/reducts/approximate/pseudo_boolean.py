"""The `sat` engine for the loss `pairs`: a second opinion that shares nothing with the walk.

Each clause gets a variable that excuses it, and the weights of the excused ones may add up to no
more than is allowed. The minimal models, as far as the attributes go, are the reducts.
"""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.criteria.criterion import Criterion
from rslogic.errors import TooLargeError
from rslogic.logic import sets
from rslogic.logic.dropping import indispensable, spare
from rslogic.logic.engines import sat
from rslogic.logic.problem import NO_BOUNDS, Bounds, Problem
from rslogic.logic.where.tree import Formula
from rslogic.reducts.approximate.clauses import clauses_of_pairs

MOST_COUNTERS = 1_000_000


def encoding(
    clauses: Words, weights: Ints, allowed: int, variables: int, fresh: Iterator[int]
) -> Iterator[sat.Clause]:
    """An excuse is counted once for each unit of its weight. Too heavy a clause gets none."""
    unit = max(1, int(np.gcd.reduce(weights)))
    weights, allowed = weights // unit, allowed // unit
    if (counters := int(weights[weights <= allowed].sum()) * allowed) > MOST_COUNTERS:
        raise TooLargeError(
            f"the engine 'sat' would count the lost pairs with {counters:,} variables, more than "
            f"{MOST_COUNTERS:,}; it is for small tables, so use the engine 'search'"
        )
    counted: list[int] = []
    for clause, weight in zip(sat.literals(clauses, variables), weights.tolist(), strict=True):
        if weight <= allowed:
            clause.append(next(fresh))
            counted += clause[-1:] * weight
        yield clause
    if len(counted) > allowed:
        yield from sat.at_most(allowed, counted, fresh)


class MinimalModels:
    """The same family as `ApproximateReducts`."""

    def __init__(self, criterion: Criterion, where: Formula | None = None) -> None:
        self.run, self.variables = criterion.run, len(criterion.names)
        self.clauses, self.weights = clauses_of_pairs(criterion)
        self.allowed = criterion.allowed
        self.filter = Problem.single(self.variables, self.clauses, where=where)
        self.core = indispensable(range(self.variables), self._enough, self.run)

    def first_bounds(self, weights: Sequence[int]) -> tuple[int, Words]:
        return sum(weights[each] for each in self.core), sets.no_sets(self.variables)

    def batches(self, bounds: Bounds = NO_BOUNDS) -> Iterator[Words]:
        from pysat.solvers import Glucose4

        run, variables, fresh = self.run, self.variables, count(self.variables + 1)
        largest = bounds.no_larger(run.max_size).max_size
        with Glucose4() as solver:
            formula = encoding(self.clauses, self.weights, self.allowed, variables, fresh)
            sat.add_clauses(solver, formula, run)
            if largest is not None and largest < variables:
                sat.add_clauses(solver, sat.at_most(largest, range(1, variables + 1), fresh), run)
            while sat.satisfiable(solver, run):
                model = sat.model(solver, variables)
                reduct = set(model).difference(spare(model, self._enough, run))
                packed, run.stage = sets.pack([reduct], variables), "searching"
                yield packed[self.filter.allows(packed)]
                solver.add_clause([-each - 1 for each in reduct])

    def _enough(self, chosen: Sequence[int]) -> bool:
        unhit = ~(self.clauses & sets.pack([chosen], self.variables)).any(axis=1)
        return int(self.weights[unhit].sum()) <= self.allowed
