"""The compiled search for minimal hitting sets: Murakami and Uno's MMCS, on machine words.

A node branches on the unhit clause with the fewest candidates, and each branch forbids the
variables of the branches before it. `nodes` says what a node holds.
"""

from rslogic.arrays import Ints, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest, popcount
from rslogic.logic.clause_lists import (
    may_share,
    narrowest,
)
from rslogic.logic.engines.nodes import (
    NODE_WORK,
    POSTPONED,
    UNHIT,
    Cubes,
    FormulaArrays,
    Limits,
    Stack,
    descend,
    enter,
    is_full,
    look_ahead,
    next_branch,
    take_units,
)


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
    leaves after each. The first node that the stack has no room for is left in its scratch.

    `wide` (the words in a set) and `bounded` are None in the common case, which numba
    then compiles without their loops and tests.
    """
    words = 1 if wide is None else wide
    arena, edges, candidates = stack.arena, stack.edges, stack.candidates
    found, postponed = 0, False
    for cube in range(len(cubes.formula)):
        formula = cubes.formula[cube]
        total = formulas.starts[formula + 1] - formulas.starts[formula]
        work -= (total + NODE_WORK) * words
        level = 0 if enter(formulas, cubes, cube, words, bounds, stack) else -1
        if level == 0 and edges[0, UNHIT + 1] == 0:
            for w in range(words):
                leaves[found, 0, w], leaves[found, 1, w] = stack.chosen[0, w], NONE
            found, level = found + 1, -1
        at, bit = 0, NONE  # the first step chooses nothing: it only looks at the cube itself
        while level >= 0:
            child, start, end = level + 1, edges[level, UNHIT], edges[level, UNHIT + 1]
            work -= (edges[level, stack.lists[level]] - start + NODE_WORK) * words
            room = 2  # how many more variables the child may take, as far as it matters
            if bounded is not None:
                room = _take_cost(stack, level, at, bit, bounds)
                if room == 1 and not may_share(
                    arena, words, start, end, at, bit, candidates, level
                ):
                    room = 0
            if room > 0:
                closers = look_ahead(stack, level, words, at, bit, leaves, found)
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
                if width and descend(stack, level, words, at, bit, keep_private, bounds):
                    for w in range(words):
                        stack.branches[child, w] = arena[w, place] & candidates[child, w]
                    if wide is None or width > 1 or take_units(stack, child, bounds):
                        level = child
            full = is_full(stack, level, total)
            if full and level == child and bit != NONE and not postponed:
                # Its siblings are cheaper to search now than to enter later, each as a cube.
                for w in range(words):
                    stack.scratch[POSTPONED, w] = stack.chosen[child, w]
                    stack.scratch[POSTPONED + 1, w] = candidates[child, w]
                level, postponed, full = level - 1, True, False
            if found + 1 >= len(leaves) or (bit != NONE and (work < 0 or full)):
                ends[cube] = found
                return cube + 1, level
            level, at, bit = next_branch(stack, level, words)
        ends[cube] = found
        if work < 0 or postponed or found + 2 >= len(leaves):
            return cube + 1, -1
    return len(cubes.formula), -1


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
    start, money = stack.edges[level, UNHIT], bounds.budget - stack.cost[child]
    for w in range(words):
        used[0, w] = NONE
    for i in range(start, min(stack.edges[level, UNHIT + 1], start + 16 * room)):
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
