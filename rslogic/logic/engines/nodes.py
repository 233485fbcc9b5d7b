"""The nodes of the search for minimal hitting sets, and the steps from one to the next.

A node has chosen some variables. It keeps the clauses that are still unhit and, for each chosen
variable, the private clauses that only this variable hits. The choice is minimal exactly while no
private list is empty.

Five things make it quick:

- Lists are copied downward, filtered, so nothing is ever undone.
- A variable in every private clause of a chosen one would make that one redundant: one
  intersection bars all such variables before any is tried.
- The intersection of the unhit clauses gives every answer one level down, as a single leaf.
- A chosen variable with a private clause that no candidate touches is safe: its list is dropped.
- Variables that are forced, by a cube or as the last candidate of a clause, are taken all at once.
"""

import threading
from math import prod
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Word, Words
from rslogic.compiled import NONE, ONE, inline, lowest, popcount
from rslogic.compiled.lanes import LANES
from rslogic.logic.clause_lists import (
    copy_meeting,
    copy_some,
    shared_by_both,
    shared_by_rest,
    unite_meeting,
)
from rslogic.logic.problem import UNBOUNDED, Bounds

MOST_LEVELS = 64
ARENA_WORDS = 1 << 21
ARENA_LISTS = 6  # however large the formula, the arena holds this many copies of it

_buffers = threading.local()

# A level's lists lie side by side in the arena: the unhit clauses, the sets to spare, and then
# the private lists.
UNHIT, _SPARED, _PRIVATE = 0, 1, 2
_TAKEN, POSTPONED = 1, 2  # rows of the scratch; a postponed node takes two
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
            closers, barred, useless = shared_by_both(arena, w, start, end, at, bit)
            barred = (barred if bit != NONE else NONE) | useless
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
def take_units(stack: Stack, level: int, bounds: Limits) -> bool:
    """Choose the variables that are a clause's last candidate. False if the node then dies.

    One at a time, each would copy every list. Two are left, so that the node still has a branch
    and that branch cannot finish an answer: the search goes on as from any other node.
    """
    arena, edges, units = stack.arena, stack.edges[level], stack.scratch[_TAKEN]
    unite_meeting(arena, edges[UNHIT], edges[UNHIT + 1], stack.candidates[level], 1, units)
    left = taken = 0
    for w in range(len(units)):
        units[w] &= stack.candidates[level, w]
        while left < 2 and units[w] != NONE:
            if not left:
                stack.branches[level, :] = NONE
                stack.branches[level, w] = units[w] & ~(units[w] - ONE)
            units[w], left = units[w] & (units[w] - ONE), left + 1
        taken += popcount(units[w])
    return not taken or _take(stack, level, units, bounds)


@inline
def _take(stack: Stack, level: int, variables: Words, bounds: Limits) -> bool:
    """Choose them in place, giving them no private lists. False if the node then dies."""
    for w in range(len(variables)):
        stack.chosen[level, w] |= variables[w]
        stack.candidates[level, w] &= ~variables[w]
        stack.size[level] += popcount(variables[w])
        priced = variables[w] if len(bounds.costs) else NONE
        while priced != NONE:
            stack.cost[level] += bounds.costs[64 * w + lowest(priced)]
            priced &= priced - ONE
    edges, alive = stack.edges[level], True
    to = edges[UNHIT] - LANES  # into the gap before the level, so that nothing unread is spoiled
    for i in range(stack.lists[level]):
        start, edges[i] = edges[i], to
        to = copy_meeting(stack.arena, start, edges[i + 1], variables, 0, to)
        alive &= to - edges[i] >= (0 if i == UNHIT else bounds.least_spared if i == _SPARED else 1)
    edges[stack.lists[level]] = to
    return bool(alive)


@inline
def enter(
    formulas: FormulaArrays, cubes: Cubes, cube: int, words: int, bounds: Limits, stack: Stack
) -> bool:
    """Fill level 0 with the node that has chosen the cube's forced variables, if it is alive."""
    arena, edges, formula = stack.arena, stack.edges[0], cubes.formula[cube]
    first, forced, any_forced = formulas.starts[formula], cubes.forced[cube], NONE
    total = formulas.starts[formula + 1] - first
    for w in range(words):
        stack.chosen[0, w], stack.branches[0, w] = NONE, NONE
        stack.candidates[0, w], any_forced = cubes.allowed[cube, w], any_forced | forced[w]
    start = LANES if any_forced else 0
    edges[UNHIT], edges[_SPARED] = start, start + total - formulas.spare[formula]
    edges[_PRIVATE], stack.lists[0], stack.size[0], stack.cost[0] = start + total, _PRIVATE, 0, 0
    for i in range(total):
        for w in range(words):
            arena[w, start + i] = formulas.clauses[first + i, w]
    if not any_forced:
        return bool(bounds.max_size >= 0 and bounds.budget >= 0)
    # Set the private clauses aside, and then those of them whose variable is not yet safe.
    aside, safe = total + 2 * LANES, stack.scratch[_TAKEN]
    end = copy_meeting(arena, start, edges[_SPARED], forced, 1, aside)
    alive = _take(stack, 0, forced, bounds)
    if not alive or stack.size[0] > bounds.max_size or stack.cost[0] > bounds.budget:
        return False
    unite_meeting(arena, aside, end, stack.candidates[0], 0, safe)
    for w in range(words):
        safe[w] &= forced[w]
    aside, end = aside - LANES, copy_meeting(arena, aside, end, safe, 0, aside - LANES)
    for at in range(words):
        unsafe = forced[at] & ~safe[at]
        while unsafe != NONE:
            bit, to = unsafe & ~(unsafe - ONE), edges[stack.lists[0]]
            copied, _ = copy_some(arena, words, aside, end, at, bit, True, to, stack.candidates, 0)
            if copied == to:
                return False
            stack.lists[0] += 1
            edges[stack.lists[0]], unsafe = copied, unsafe ^ bit
    return True
