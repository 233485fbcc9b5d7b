"""The `search` engine: cuts the compiled search into tasks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

import numpy as np

from rslogic.compiled import plain
from rslogic.logic import sets
from rslogic.logic.engines import edges
from rslogic.logic.engines.mmcs import explore
from rslogic.logic.engines.nodes import (
    POSTPONED,
    Cubes,
    FormulaArrays,
    Stack,
    limits_of,
    new_stack,
    scratch_room,
)
from rslogic.logic.problem import Bounds, Digest, Found, Maker, Problem, Value
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import Task, spread

FIRST_WORK = 1 << 20  # clause words read; about a third of a millisecond
MOST_WORK = 1 << 24
MOST_LEAF_WORDS = 1 << 16
NARROW_WORDS = 1  # sets of one word have a kernel of their own
_ANSWER_WORK = 64  # a listed answer counts as work too, which keeps batches small


def solve(
    problems: Iterable[Maker],
    bounds: Bounds,
    digest: Digest[Value],
    run: Run,
    counted: bool = False,
) -> Iterator[Value]:
    # A short first slice gives threads their share, and a limit its answers, the sooner.
    work = MOST_WORK if run.jobs == 1 and run.limit is None else FIRST_WORK
    starts = (partial(_start, make, bounds, digest, counted, work) for make in problems)
    return spread(starts, run, remote=True)


def _start(
    make: Maker, bounds: Bounds, digest: Digest[Value], counted: bool, work: int
) -> tuple[Value, list[Task[Value]]]:
    problem = make()
    unbounded = bounds.max_size is None and bounds.costs is None
    if unbounded and problem.clauses.shape[1] > NARROW_WORDS and edges.is_graph(problem):
        return edges.start(problem, digest)
    if problem.where is None:
        everything = sets.from_flags(np.ones((1, problem.variables), np.bool_))
        forced, allowed = np.zeros_like(everything), everything
    else:
        forced, allowed = problem.where.cubes(problem.variables)
    cubes = Cubes(
        np.repeat(np.arange(problem.formulas, dtype=np.int64), len(forced)),
        np.tile(forced, (problem.formulas, 1)),
        np.tile(allowed, (problem.formulas, 1)),
    )
    work = work if problem.formulas == 1 else MOST_WORK
    return _Slice(problem, bounds, digest, counted, cubes, work)()


@dataclass
class _Slice(Generic[Value]):
    """A task: search some cubes for a while, and hand back what is left as more cubes."""

    problem: Problem
    bounds: Bounds
    digest: Digest[Value]
    counted: bool
    cubes: Cubes
    work: int

    def __call__(self) -> tuple[Value, list[Task[Value]]]:
        problem, bounds, cubes = self.problem, self.bounds, self.cubes
        words, largest = problem.clauses.shape[1], int(np.diff(problem.starts).max(initial=0))
        spare = np.zeros(problem.formulas, np.int64) if problem.spare is None else problem.spare
        stack = new_stack(problem.variables, words, largest)
        leaves = scratch_room("leaves", max(4, MOST_LEAF_WORDS // words), 2, words)
        ends = np.zeros(len(cubes.formula), np.int64)
        started, level = explore(
            FormulaArrays(plain(problem.clauses), plain(problem.starts), plain(spare)),
            Cubes(plain(cubes.formula), plain(cubes.forced), plain(cubes.allowed)),
            words if words > NARROW_WORDS else None,
            limits_of(bounds, problem.variables),
            True if bounds.max_size is not None or bounds.costs is not None else None,
            stack,
            leaves,
            ends,
            # Entering a cube reads the whole formula: a slice must do much more than that.
            self.work + min(self.work, 64) * largest * words,
            0 if self.counted else _ANSWER_WORK * words,
        )
        found = Found(leaves[: ends.max(initial=0)], cubes.formula[:started], ends[:started])
        return self.digest(problem, found), self._remainder(stack, started, level)

    def _remainder(self, stack: Stack, started: int, level: int) -> list[Task[Value]]:
        """An open level is a cube: its choice, and the candidates that it has not yet tried."""
        cubes = self.cubes
        levels = np.flatnonzero(stack.branches[: level + 1].any(axis=1))[::-1]
        chosen, candidates = stack.scratch[POSTPONED : POSTPONED + 2, None]
        postponed = int(candidates.any())
        if not (postponed or len(levels) or started < len(cubes.formula)):
            return []
        formulas = cubes.formula[[started - 1] * (postponed + len(levels))]
        left = Cubes(
            np.concatenate([formulas, cubes.formula[started:]]),
            np.concatenate([chosen[:postponed], stack.chosen[levels], cubes.forced[started:]]),
            np.concatenate(
                [candidates[:postponed], stack.candidates[levels], cubes.allowed[started:]]
            ),
        )
        # Two halves, so that an idle worker finds something to take.
        halves = (Cubes._make(part[i::2] for part in left) for i in (1, 0))
        work = min(2 * self.work, MOST_WORK)
        return [replace(self, cubes=half, work=work) for half in halves if len(half[0])]
