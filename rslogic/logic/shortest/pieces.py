"""A formula's independent parts, and the search that suits each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.logic import sets
from rslogic.logic.engines import search
from rslogic.logic.problem import Bounds, Found, Problem
from rslogic.logic.shortest.costs import Costs, budget_of
from rslogic.logic.shortest.dense import shortest_sets
from rslogic.logic.shortest.priced import affordable_sets
from rslogic.logic.structure import parts
from rslogic.runtime.run import Run

MOST_DENSE_SIZE = 32


@dataclass(frozen=True, eq=False)
class Piece:
    """A part over its own variables: its variable i is `members[i]` of the whole's `variables`."""

    clauses: Words
    costs: Costs
    members: Ints
    variables: int

    def restored(self, family: Words) -> Words:
        return sets.rename(family, self.members, self.variables)

    def share_of(self, family: Words) -> Words:
        return sets.from_flags(sets.to_flags(family, self.variables)[:, self.members])

    def is_sparse(self, answer: Words) -> bool:
        """Whether an answer is longer than the clauses are, which is when bounds by prices pay."""
        return bool(sets.sizes(answer)[0] > sets.sizes(self.clauses).mean())

    def search(self, sparse: bool, run: Run, bounds: Bounds) -> Iterator[Words]:
        """Each prime implicant within a budget, or a size if there are no costs."""
        size, variables = bounds.max_size or 0, len(self.members)
        if sparse:
            return affordable_sets(self.clauses, self.costs.rounded, budget_of(bounds), run)
        if bounds.none_smaller and 2 <= size <= MOST_DENSE_SIZE and run.executor is None:
            return shortest_sets(self.clauses, variables, size, run)
        problem = Problem.single(variables, self.clauses)
        return search.solve([problem.itself], bounds, _implicants, run)


def pieces_of(clauses: Words, costs: Costs, split: bool = True) -> Iterator[Piece]:
    """Smaller ones first."""
    variables = len(costs.weights)
    for part in parts(clauses, variables, split=split, merge=False):
        members = np.array([first for first, *_ in part.twins], np.int64)
        yield Piece(part.clauses, costs.among(members), members, variables)


def _implicants(_: Problem, found: Found) -> Words:
    return found.implicants()
