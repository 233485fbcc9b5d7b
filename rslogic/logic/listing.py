"""Listing one formula's prime implicants, in packed batches."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from rslogic.arrays import Ints, Words
from rslogic.logic import sets
from rslogic.logic.engines.registry import solve
from rslogic.logic.problem import Found, Problem
from rslogic.logic.structure import frequent_first
from rslogic.runtime.run import Run


def batches(problem: Problem, run: Run) -> Iterator[Words]:
    """Each prime implicant within the problem's bounds and the run's `max_size`, once."""
    return Lister(problem, run).batches(problem.max_size)


class Lister:
    """A formula made ready once, to be searched under one bound after another."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.problem, old = frequent_first(problem)
        self.restore, self.run = partial(_restored, old, problem.variables), run

    def batches(self, max_size: int | None = None, **bounds: Any) -> Iterator[Words]:
        """Some batches are empty, so that the caller gets a turn every few milliseconds."""
        self.run.stage = "searching"
        sizes = [bound for bound in (max_size, self.run.max_size) if bound is not None]
        bounded = replace(self.problem, max_size=min(sizes, default=None), **bounds)
        return solve(bounded, self.restore, self.run)


def _restored(old: Ints, variables: int, _: Problem, found: Found) -> Words:
    # There are fewer leaves than implicants, so rename before expanding.
    leaves = sets.rename(found.leaves.reshape(-1, found.leaves.shape[2]), old, variables)
    return found._replace(leaves=leaves.reshape(-1, 2, leaves.shape[1])).implicants()
