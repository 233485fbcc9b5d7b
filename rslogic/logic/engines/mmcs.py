"""The compiled search for minimal hitting sets: Murakami and Uno's MMCS, on machine words.

A node has chosen some variables. It keeps the clauses that are still unhit and, for each chosen
variable, the private clauses that only this variable hits. The choice is minimal exactly while no
private list is empty. A node branches on the unhit clause with the fewest candidates, and each
branch forbids the variables of the branches before it.

Four things make it quick:

- Lists are copied downward, filtered, so nothing is ever undone.
- A variable in every private clause of a chosen one would make that one redundant: one
  intersection bars all such variables before any is tried.
- The intersection of the unhit clauses gives every answer one level down, as a single leaf.
- A chosen variable with a private clause that no candidate touches is safe: its list is dropped.
"""

from typing import NamedTuple

from rslogic.arrays import Ints, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest, popcount
from rslogic.compiled.lanes import LANES
from rslogic.logic.clause_lists import (
    copy_some,
    may_share,
    narrowest,
    shared_by_both,
    shared_by_rest,
)

# A level's lists lie side by side in the arena: the unhit clauses, the sets to spare, and then
# the private lists.
_UNHIT, _SPARED, _PRIVATE = 0, 1, 2
_NODE_WORK = 100  # a node costs about as much as reading this many clause words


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


@kernel
def explore(
    formulas: FormulaArrays,
    cubes: Cubes,
    wide: int | None,
    bounds: Limits,
    bounded: bool | None,
    stack: Stack,
    leaves: Words,
    ends: Ints,
    work: int,
    answer_work: int,
) -> tuple[int, int]:
    """Search the cubes in order, until the work, the stack or the room for leaves runs out.

    Returns how many cubes were started and the deepest open level of the last; `ends` counts the
    leaves after each. `wide` (the words in a set) and `bounded` are None in the common case, which
    numba then compiles without their loops and tests.
    """
    words = 1 if wide is None else wide
    arena, edges, candidates = stack.arena, stack.edges, stack.candidates
    found = 0
    for cube in range(len(cubes.formula)):
        formula = cubes.formula[cube]
        total = formulas.starts[formula + 1] - formulas.starts[formula]
        work -= (total + _NODE_WORK) * words
        level = 0 if _enter(formulas, cubes, cube, words, bounds, stack) else -1
        if level == 0 and edges[0, _UNHIT + 1] == 0:
            for w in range(words):
                leaves[found, 0, w], leaves[found, 1, w] = stack.chosen[0, w], NONE
            found, level = found + 1, -1
        at, bit = 0, NONE  # the first step chooses nothing: it only looks at the cube itself
        while level >= 0:
            child, start, end = level + 1, edges[level, _UNHIT], edges[level, _UNHIT + 1]
            top = edges[level, stack.lists[level]]
            work -= (top - start + _NODE_WORK) * words
            room = 2  # how many more variables the child may take, as far as it matters
            if bounded is not None:
                room = _take_cost(stack, level, at, bit, bounds)
                if room == 1 and not may_share(
                    arena, words, start, end, at, bit, candidates, level
                ):
                    room = 0
            if room > 0:
                closers = _look_ahead(stack, level, words, at, bit, leaves, found)
                if bounded is not None:
                    closers = _bar_costly(stack, child, words, bounds, leaves, found)
                found, work = found + (closers > 0), work - closers * answer_work
            if room > 1:
                width, place = narrowest(arena, words, start, end, at, bit, candidates, child)
                keep_private = True
                if bounded is not None:
                    if width and _cannot_finish(stack, level, words, at, bit, room, bounds):
                        width = 0
                    # Deep in a search for the shortest, these lists cost more than they save.
                    keep_private = room > 4 or not bounds.none_smaller
                if width and _descend(stack, level, words, at, bit, keep_private, bounds):
                    for w in range(words):
                        stack.branches[child, w] = arena[w, place] & candidates[child, w]
                    level, top = child, edges[child, stack.lists[child]]
            full = level + 2 >= len(edges) or top + total + 2 * LANES > arena.shape[1]
            if found + 1 >= len(leaves) or (bit != NONE and (work < 0 or full)):
                ends[cube] = found
                return cube + 1, level
            level, at, bit = _next_branch(stack, level, words)
        ends[cube] = found
        if work < 0 or found + 2 >= len(leaves):
            return cube + 1, -1
    return len(cubes.formula), -1


@inline
def _next_branch(stack: Stack, level: int, words: int) -> tuple[int, int, Word]:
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
def _look_ahead(
    stack: Stack, level: int, words: int, at: int, bit: Word, leaves: Words, found: int
) -> int:
    """Set the child's choice and candidates, and draft its leaf. Returns the leaf's closers."""
    arena, edges, closing = stack.arena, stack.edges, 0
    for w in range(words):
        free, closers = stack.candidates[level, w], NONE
        if words == 1 or free != NONE:
            start, end = edges[level, _UNHIT], edges[level, _UNHIT + 1]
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
def _descend(
    stack: Stack, level: int, words: int, at: int, bit: Word, keep_private: bool, bounds: Limits
) -> bool:
    """Copy the lists to the child. False if a variable is redundant or too few are spared."""
    arena, edges, candidates, child = stack.arena, stack.edges, stack.candidates, level + 1
    start, end, lists = edges[level, _UNHIT], edges[level, _UNHIT + 1], stack.lists[level]
    to = edges[child, _UNHIT] = edges[level, lists] + LANES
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
def _enter(
    formulas: FormulaArrays, cubes: Cubes, cube: int, words: int, bounds: Limits, stack: Stack
) -> bool:
    """Fill level 0 with the node that has chosen the cube's forced variables, if it is alive."""
    arena, edges, formula = stack.arena, stack.edges, cubes.formula[cube]
    first = formulas.starts[formula]
    total = formulas.starts[formula + 1] - first
    edges[0, _UNHIT], edges[0, _SPARED] = 0, total - formulas.spare[formula]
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
            if not _descend(stack, 0, words, at, bit, True, bounds):
                return False
            # Move the child's lists down to level 0, so that any cube fits in the arena.
            stack.lists[0], shift = stack.lists[1], edges[1, 0]
            for i in range(stack.lists[0] + 1):
                edges[0, i] = edges[1, i] - shift
            for w in range(words):
                for i in range(edges[0, stack.lists[0]]):
                    arena[w, i] = arena[w, i + shift]
    return bool(stack.size[0] <= bounds.max_size and stack.cost[0] <= bounds.budget)


@inline
def _take_cost(stack: Stack, level: int, at: int, bit: Word, bounds: Limits) -> int:
    """Record the child's size and cost; return how many more variables it may take."""
    stack.size[level + 1] = stack.size[level] + (bit != NONE)
    stack.cost[level + 1] = stack.cost[level]
    if len(bounds.costs) and bit != NONE:
        stack.cost[level + 1] += bounds.costs[64 * at + lowest(bit)]
    return int(bounds.max_size - stack.size[level + 1])


@inline
def _bar_costly(
    stack: Stack, level: int, words: int, bounds: Limits, leaves: Words, found: int
) -> int:
    """Drop the candidates and closers that the budget cannot pay for. Returns the closers left."""
    closing = 0
    for variable in range(len(bounds.costs)):
        if stack.cost[level] + bounds.costs[variable] > bounds.budget:
            stack.candidates[level, variable >> 6] &= ~bit_of(variable)
            leaves[found, 1, variable >> 6] &= ~bit_of(variable)
    for w in range(words):
        closing += popcount(leaves[found, 1, w])
    return closing


@inline
def _cannot_finish(
    stack: Stack, level: int, words: int, at: int, bit: Word, room: int, bounds: Limits
) -> bool:
    """Do the child's unhit clauses include more disjoint ones than it has room or money for?

    Clauses come smallest first, so only the first few are worth a look.
    """
    if room < 3 and not len(bounds.costs):
        return False
    arena, used, child = stack.arena, stack.scratch, level + 1
    start, money = stack.edges[level, _UNHIT], bounds.budget - stack.cost[child]
    for w in range(words):
        used[0, w] = NONE
    for i in range(start, min(stack.edges[level, _UNHIT + 1], start + 16 * room)):
        overlap = arena[at, i] & bit
        for w in range(words):
            overlap |= arena[w, i] & used[0, w]
        if overlap == NONE:
            cheapest = money + 1 if len(bounds.costs) else 0
            for w in range(words):
                clause = arena[w, i] & stack.candidates[child, w]
                used[0, w] |= clause
                while len(bounds.costs) and clause != NONE:
                    cheapest = min(cheapest, bounds.costs[64 * w + lowest(clause)])
                    clause &= clause - ONE
            room, money = room - 1, money - cheapest
            if room < 0 or money < 0:
                return True
    return False
