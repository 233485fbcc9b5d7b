"""A formula's independent parts, and the search that suits each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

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
MOST_ENTRIES = 1 << 15  # a node of the priced search reads every entry of every clause
PRICED_SHARE = 0.62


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

    def suits_prices(self, cost: int, run: Run) -> bool:
        """Whether bounds by prices come near this cost: one turn must rule out most of it."""
        if sets.sizes(self.clauses).sum() > MOST_ENTRIES + 32 * len(self.members):
            return False
        budget = int(PRICED_SHARE * (cost >> self.costs.shift))
        turns = affordable_sets(self.clauses, self.costs.rounded, budget, run)
        return len(list(islice(turns, 2))) == 1

    def search(self, priced: bool, run: Run, bounds: Bounds) -> Iterator[Words]:
        """Each prime implicant within a budget, or a size if there are no costs."""
        size, variables = bounds.max_size or 0, len(self.members)
        if priced:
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
