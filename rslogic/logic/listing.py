"""Listing one formula's prime implicants, in packed batches."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rslogic.logic import sets
from rslogic.logic.engines import solve
from rslogic.logic.problem import Found, Problem
from rslogic.logic.sets import Ints, Words
from rslogic.logic.structure import frequent_first
from rslogic.run import Run


def batches(problem: Problem, run: Run) -> Iterator[Words]:
    """Each prime implicant within the problem's bounds and the run's `max_size`, once."""
    run.stage = "searching"
    bounds = [bound for bound in (problem.max_size, run.max_size) if bound is not None]
    reordered, old = frequent_first(replace(problem, max_size=min(bounds, default=None)))
    return solve(reordered, partial(_restored, old, problem.variables), run)


def _restored(old: Ints, variables: int, _: Problem, found: Found) -> Words:
    # There are fewer leaves than implicants, so rename before expanding.
    leaves = sets.rename(found.leaves.reshape(-1, found.leaves.shape[2]), old, variables)
    return found._replace(leaves=leaves.reshape(-1, 2, leaves.shape[1])).implicants()
