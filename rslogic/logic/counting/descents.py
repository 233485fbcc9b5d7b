"""Random descents through the search tree, which estimate how many answers it holds.

A descent enters a node with some chance, and what it finds below counts for the inverse of that
chance, so the tally is unbiased (Knuth's estimator). One path at a time would hardly ever meet the
few nodes that hold most answers. So nodes are put in strata by their depth, unhit clauses and
candidates, as Chen proposed, and a descent forks so as to enter a quota of each stratum.

Within a stratum the choice is systematic: the chances are added up from a random start, and a
node is entered whenever the sum passes a whole number.
"""

import math
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Floats, Word, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest, plain, popcount
from rslogic.compiled.lanes import LANES
from rslogic.errors import TooLargeError
from rslogic.logic import sets
from rslogic.logic.clause_lists import count_rest, narrowest
from rslogic.logic.engines.nodes import (
    NODE_WORK,
    UNHIT,
    Cubes,
    FormulaArrays,
    Limits,
    Stack,
    descend,
    enter,
    is_full,
    limits_of,
    look_ahead,
    new_stack,
    next_branch,
)
from rslogic.logic.problem import NO_BOUNDS
from rslogic.logic.structure import Part
from rslogic.runtime.clock import Clock
from rslogic.runtime.run import Run

SMALL_WORK = 1 << 25  # clause words read
DESCENT_WORK = 1 << 22  # less than that, or no quota would reach it
SLICE_WORK = 1 << 22
_GRADES = 8  # of the number of candidates
_PILOTS = 4
_FULL = -2

SIZES, VARIABLES = 0, 1
"""The rows of a descent's tally."""


class _Strata(NamedTuple):
    nodes: Floats
    """An estimate of each stratum's nodes, summed over this descent and the pilots."""
    phases: Floats
    quota: float
    """About how many to enter of all those."""


class _Path(NamedTuple):
    """For each level: how many nodes it stands for, and in how many ways twins fill its choice."""

    weight: Floats
    ways: Floats


class Sampler:
    """Descents into one formula."""

    def __init__(self, part: Part, clock: Clock) -> None:
        self.part, self.clock, self.variables = part, clock, len(part.twins)
        self.twins = np.array([len(each) for each in part.twins], np.float64)
        depth, halvings = min(self.variables, len(part.clauses)), len(part.clauses).bit_length()
        self.nodes = np.zeros((depth + 2, _GRADES * (2 * halvings + 1)))
        self.growth, self.pilots, self.quota = 1, 0, 1

    def is_small(self) -> bool:
        """Whether the whole tree takes only a moment."""
        tally, _, work = self._descend(np.random.default_rng(0), math.inf, SMALL_WORK)
        return tally is not None and work <= SMALL_WORK

    def calibrate(self, rng: np.random.Generator, run: Run) -> int:
        """Learn the strata's sizes, and the quota that a descent can afford; return its work."""
        work = 0
        while self.pilots < _PILOTS or work < DESCENT_WORK:
            run.check()
            self.quota *= 2 if 0 < work < DESCENT_WORK else 1
            _, self.nodes, work = self._descend(rng, self.quota)
            self.pilots += 1
        return work

    def tally(self, rng: np.random.Generator, breadth: int) -> Floats | None:
        """The estimate of a descent that is `breadth` times a pilot; None if time ran out."""
        return self._descend(rng, breadth * self.quota)[0]

    def _descend(
        self, rng: np.random.Generator, quota: float, most_work: float = math.inf
    ) -> tuple[Floats | None, Floats, int]:
        """The tally if the descent ended, the strata's sums and the work done."""
        clauses, phases = plain(self.part.clauses), rng.random(self.nodes.shape)
        words, everything = clauses.shape[1], sets.pack([range(self.variables)], self.variables)
        formula = FormulaArrays(clauses, np.array([0, len(clauses)]), np.zeros(1, np.int64))
        cube = Cubes(np.zeros(1, np.int64), np.zeros_like(everything), everything)
        root, level = (formula, cube, limits_of(NO_BOUNDS, self.variables)), _FULL
        while level == _FULL:  # the same descent again, on a larger stack
            growth, level, spent = self.growth, -1, 0
            stack = new_stack(self.variables, words, len(clauses), growth)
            strata = _Strata(self.nodes.copy(), phases.copy(), float(quota * (self.pilots + 1)))
            path, leaf = _Path(*np.ones((2, len(stack.size)))), np.zeros((1, 2, words), np.uint64)
            tally = np.zeros((2, self.variables + 1))
            while not spent or level >= 0:
                if spent > most_work or not self.clock.left or self.clock.interrupted:
                    return None, strata.nodes, spent
                level, work = _sample(
                    root, stack, level, strata, path, self.twins, leaf, tally, SLICE_WORK
                )
                spent += work
                check_magnitude(path.weight)
            if level == _FULL:
                self.growth = 2 * growth
        return tally, strata.nodes, spent


def check_magnitude(numbers: Floats) -> None:
    if not numbers.max() < 1e290:
        raise TooLargeError("there are over 1e290 answers, the most that an estimate can hold")


@kernel
def _sample(
    root: tuple[FormulaArrays, Cubes, Limits],
    stack: Stack,
    level: int,
    strata: _Strata,
    path: _Path,
    twins: Floats,
    leaf: Words,
    tally: Floats,
    most_work: int,
) -> tuple[int, int]:
    """Start a descent (at level -1) or go on with it. Returns the open level and the work done."""
    formula, cube, limits = root
    words = formula.clauses.shape[1]
    arena, edges, candidates = stack.arena, stack.edges, stack.candidates
    work, at, bit = NODE_WORK, 0, NONE
    if level < 0:
        enter(formula, cube, 0, words, limits, stack)
        level = 0
    else:
        level, at, bit = next_branch(stack, level, words)
    while level >= 0:
        child, start, end = level + 1, edges[level, UNHIT], edges[level, UNHIT + 1]
        work += end - start + LANES
        stratum = _stratum(stack, level, words, at, bit, len(twins))
        weight = _weight_if_entered(strata, level, stratum, path.weight[level])
        if weight:
            work += (edges[level, stack.lists[level]] - start + NODE_WORK) * words
            path.weight[child] = weight
            path.ways[child] = path.ways[level] * (twins[64 * at + lowest(bit)] if bit else 1)
            if look_ahead(stack, level, words, at, bit, leaf, 0):
                _add_leaf(leaf, words, child, weight * path.ways[child], twins, tally)
            width, place = narrowest(arena, words, start, end, at, bit, candidates, child)
            if width and descend(stack, level, words, at, bit, True, limits):
                for w in range(words):
                    stack.branches[child, w] = arena[w, place] & candidates[child, w]
                level = child
                if is_full(stack, level, len(formula.clauses)):
                    return _FULL, work
            if work > most_work:
                return level, work
        level, at, bit = next_branch(stack, level, words)
    return -1, work


@inline
def _stratum(stack: Stack, level: int, words: int, at: int, bit: Word, variables: int) -> int:
    """Of the child, within its level."""
    unhit = count_rest(
        stack.arena, stack.edges[level, UNHIT], stack.edges[level, UNHIT + 1], at, bit
    )
    free = 0
    for w in range(words):
        free += popcount(stack.candidates[level, w])
    return _GRADES * int(2 * math.log2(unhit + 1)) + _GRADES * free // (variables + 1)


@inline
def _weight_if_entered(strata: _Strata, level: int, stratum: int, weight: float) -> float:
    """Draw whether to enter a node whose parent has this weight; 0 if not."""
    strata.nodes[level, stratum] += weight
    # Nodes near the root cost the most to enter, and those further down differ the most.
    quota = strata.quota * min(level + 1, 12) / 8
    chance = quota * weight / strata.nodes[level, stratum]
    if level == 0 or not chance < 1:  # the root is alone on its level
        return weight
    strata.phases[level, stratum] += chance
    if strata.phases[level, stratum] < 1:
        return 0.0
    strata.phases[level, stratum] -= 1
    return float(weight / chance)


@inline
def _add_leaf(
    leaf: Words, words: int, size: int, weight: float, twins: Floats, tally: Floats
) -> None:
    answers = 0.0
    for w in range(words):
        closers = leaf[0, 1, w]
        while closers != NONE:
            variable = 64 * w + lowest(closers)
            tally[VARIABLES, variable] += weight * twins[variable]
            answers += weight * twins[variable]
            closers &= closers - ONE
    tally[SIZES, size] += answers
    for w in range(words):
        chosen = leaf[0, 0, w]
        while chosen != NONE:
            tally[VARIABLES, 64 * w + lowest(chosen)] += answers
            chosen &= chosen - ONE
