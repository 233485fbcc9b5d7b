"""Listing one formula's prime implicants, in packed batches."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rslogic.arrays import Ints, Words
from rslogic.logic import sets
from rslogic.logic.engines.registry import solve
from rslogic.logic.problem import NO_BOUNDS, Bounds, Found, Problem
from rslogic.logic.structure import frequent_first
from rslogic.runtime.run import Run


class Lister:
    """A formula made ready once, to be searched under one bound after another."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.problem, self.old = frequent_first(problem)
        self.restore, self.run = partial(_restored, self.old, problem.variables), run

    def batches(self, bounds: Bounds = NO_BOUNDS) -> Iterator[Words]:
        """Each prime implicant within the bounds and the run's `max_size`, once.

        Some batches are empty, so that the caller gets a turn every few milliseconds.
        """
        self.run.stage = "searching"
        if bounds.costs is not None:
            bounds = replace(bounds, costs=bounds.costs[self.old])
        return solve(self.problem, bounds.no_larger(self.run.max_size), self.restore, self.run)


def _restored(old: Ints, variables: int, _: Problem, found: Found) -> Words:
    # There are fewer leaves than implicants, so rename before expanding.
    leaves = sets.rename(found.leaves.reshape(-1, found.leaves.shape[2]), old, variables)
    return found._replace(leaves=leaves.reshape(-1, 2, leaves.shape[1])).implicants()
