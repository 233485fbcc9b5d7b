"""The nodes of the search for minimal hitting sets, and the steps from one to the next.

A node has chosen some variables. It keeps the clauses that are still unhit and, for each chosen
variable, the private clauses that only this variable hits. The choice is minimal exactly while no
private list is empty.

Four things make it quick:

- Lists are copied downward, filtered, so nothing is ever undone.
- A variable in every private clause of a chosen one would make that one redundant: one
  intersection bars all such variables before any is tried.
- The intersection of the unhit clauses gives every answer one level down, as a single leaf.
- A chosen variable with a private clause that no candidate touches is safe: its list is dropped.
"""

import threading
from math import prod
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, popcount
from rslogic.compiled.lanes import LANES
from rslogic.logic.clause_lists import copy_some, shared_by_both, shared_by_rest
from rslogic.logic.problem import UNBOUNDED, Bounds

MOST_LEVELS = 64
ARENA_WORDS = 1 << 21
ARENA_LISTS = 6  # however large the formula, the arena holds this many copies of it

_buffers = threading.local()

# A level's lists lie side by side in the arena: the unhit clauses, the sets to spare, and then
# the private lists.
UNHIT, _SPARED, _PRIVATE = 0, 1, 2
NODE_WORK = 100  # a node costs about as much as reading this many clause words


class FormulaArrays(NamedTuple):
    clauses: Words
    starts: Ints
    spare: Ints


class Cubes(NamedTuple):
    """Parts of the search space: the sets with all of `forced` and otherwise only `allowed`."""

    formula: Ints
    forced: Words
    allowed: Words


class Limits(NamedTuple):
    max_size: int
    costs: Ints
    budget: int
    least_spared: int
    none_smaller: bool


class Stack(NamedTuple):
    """A row a level. List i of a level is `arena[:, edges[level, i]:edges[level, i + 1]]`."""

    arena: Words
    edges: Ints
    lists: Ints
    chosen: Words
    candidates: Words
    branches: Words
    size: Ints
    cost: Ints
    scratch: Words


def limits_of(bounds: Bounds, variables: int) -> Limits:
    return Limits(
        variables if bounds.max_size is None else min(bounds.max_size, variables),
        np.array([] if bounds.costs is None else bounds.costs, np.int64),
        UNBOUNDED if bounds.costs is None else int(bounds.budget),
        int(bounds.least_spared),
        bounds.none_smaller,
    )


def new_stack(variables: int, words: int, clauses: int, growth: int = 1) -> Stack:
    levels = min(growth * MOST_LEVELS, variables) + 4
    chosen, candidates, branches, scratch = np.zeros((4, levels, words), np.uint64)
    lists, size, cost = np.zeros((3, levels), np.int64)
    room = clauses + 2 * LANES
    columns = max(growth * ARENA_LISTS * room, min(levels * room, growth * ARENA_WORDS // words))
    arena = scratch_room("arena", words, columns)
    edges = np.empty((levels, min(variables, clauses) + 4), np.int64)
    return Stack(arena, edges, lists, chosen, candidates, branches, size, cost, scratch)


def scratch_room(name: str, *shape: int) -> Words:
    """Room that this thread's next slice will use again.

    Dask's workers hand freed memory straight back, and would fault it in anew for every slice.
    """
    size = prod(shape)
    buffer: Words | None = getattr(_buffers, name, None)
    if buffer is None or len(buffer) < size:
        buffer = np.empty(size, np.uint64)
        if size <= ARENA_WORDS:
            setattr(_buffers, name, buffer)
    return buffer[:size].reshape(shape)


@inline
def is_full(stack: Stack, level: int, clauses: int) -> bool:
    """Whether a child of this level might not fit."""
    top = stack.edges[level, stack.lists[level]]
    return bool(level + 2 >= len(stack.edges) or top + clauses + 2 * LANES > stack.arena.shape[1])


@inline
def next_branch(stack: Stack, level: int, words: int) -> tuple[int, int, Word]:
    """Take the next variable to try, from the deepest level that has one."""
    while level >= 0:
        for at in range(words):
            branches = stack.branches[level, at]
            if branches != NONE:
                bit = branches & ~(branches - ONE)
                stack.branches[level, at] = branches ^ bit
                stack.candidates[level, at] &= ~bit
                return level, at, bit
        level -= 1
    return -1, 0, NONE


@inline
def look_ahead(
    stack: Stack, level: int, words: int, at: int, bit: Word, leaves: Words, found: int
) -> int:
    """Set the child's choice and candidates, and draft its leaf. Returns the leaf's closers."""
    arena, edges, closing = stack.arena, stack.edges, 0
    for w in range(words):
        free, closers = stack.candidates[level, w], NONE
        if words == 1 or free != NONE:
            start, end = edges[level, UNHIT], edges[level, UNHIT + 1]
            closers, barred = shared_by_both(arena, w, start, end, at, bit)
            barred = barred if bit != NONE else NONE
            for i in range(_PRIVATE, stack.lists[level]):
                barred |= shared_by_rest(arena, w, edges[level, i], edges[level, i + 1], at, bit)
            free &= ~barred
        chosen = stack.chosen[level, w] | (bit if w == at else NONE)
        stack.chosen[level + 1, w], stack.candidates[level + 1, w] = chosen, free & ~closers
        leaves[found, 0, w], leaves[found, 1, w] = chosen, free & closers
        closing += popcount(free & closers)
    return closing


@inline
def descend(
    stack: Stack, level: int, words: int, at: int, bit: Word, keep_private: bool, bounds: Limits
) -> bool:
    """Copy the lists to the child. False if a variable is redundant or too few are spared."""
    arena, edges, candidates, child = stack.arena, stack.edges, stack.candidates, level + 1
    start, end, lists = edges[level, UNHIT], edges[level, UNHIT + 1], stack.lists[level]
    to = edges[child, UNHIT] = edges[level, lists] + LANES
    to, _ = copy_some(arena, words, start, end, at, bit, False, to, candidates, child)
    edges[child, _SPARED] = to
    if bounds.least_spared:
        last = edges[level, _SPARED + 1]
        to, _ = copy_some(arena, words, end, last, at, bit, False, to, candidates, child)
    edges[child, _PRIVATE] = to
    alive, kept = to - edges[child, _SPARED] >= bounds.least_spared, _PRIVATE
    if keep_private:
        for i in range(_PRIVATE, lists + (bit != NONE)):
            own = i == lists  # the new variable's private clauses are the unhit ones that hold it
            first, last = (start, end) if own else (edges[level, i], edges[level, i + 1])
            copied, safe = copy_some(arena, words, first, last, at, bit, own, to, candidates, child)
            alive &= copied > to
            to = to if safe else copied
            kept += not safe
            edges[child, kept] = to
    stack.lists[child] = kept
    return bool(alive)


@inline
def enter(
    formulas: FormulaArrays, cubes: Cubes, cube: int, words: int, bounds: Limits, stack: Stack
) -> bool:
    """Fill level 0 with the node that has chosen the cube's forced variables, if it is alive."""
    arena, edges, formula = stack.arena, stack.edges, cubes.formula[cube]
    first = formulas.starts[formula]
    total = formulas.starts[formula + 1] - first
    edges[0, UNHIT], edges[0, _SPARED] = 0, total - formulas.spare[formula]
    edges[0, _PRIVATE], stack.lists[0], stack.size[0], stack.cost[0] = total, _PRIVATE, 0, 0
    for w in range(words):
        for i in range(total):
            arena[w, i] = formulas.clauses[first + i, w]
        stack.chosen[0, w], stack.branches[0, w] = cubes.forced[cube, w], NONE
        stack.candidates[0, w] = cubes.allowed[cube, w]
        stack.candidates[1, w] = cubes.allowed[cube, w] | cubes.forced[cube, w]
    for variable in range(64 * words):
        at, bit = variable >> 6, bit_of(variable)
        if cubes.forced[cube, at] & bit:
            stack.candidates[1, at] &= ~bit
            stack.size[0] += 1
            stack.cost[0] += bounds.costs[variable] if len(bounds.costs) else 0
            if not descend(stack, 0, words, at, bit, True, bounds):
                return False
            # Move the child's lists down to level 0, so that any cube fits in the arena.
            stack.lists[0], shift = stack.lists[1], edges[1, 0]
            for i in range(stack.lists[0] + 1):
                edges[0, i] = edges[1, i] - shift
            for w in range(words):
                for i in range(edges[0, stack.lists[0]]):
                    arena[w, i] = arena[w, i + shift]
    return bool(stack.size[0] <= bounds.max_size and stack.cost[0] <= bounds.budget)
