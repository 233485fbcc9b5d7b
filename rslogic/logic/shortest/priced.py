"""Branch and bound with Lagrangian bounds, for short clauses and long answers.

Give each unhit clause a value, and charge each variable its price less the values of its clauses.
Any hitting set then costs at least all the values, plus the charges that are negative. Good values
bring that close to the linear relaxation, and the charges show which variables must go or stay.
Unlike a solver, this lists every set within a budget.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Floats, Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest, plain, popcount
from rslogic.logic import sets
from rslogic.logic.shortest.slices import in_slices, with_room
from rslogic.runtime.run import Run

WORK = 1 << 21  # a slice; a few milliseconds
MOST_ANSWERS = 1 << 10
MOST_DEPTH = 256  # in one slice
_SWEEPS = 4
_SLACK = 1e-9  # of the budget: far more than the error of adding floats
_DEAD, _FORCED = -1, -2


class _Node(NamedTuple):
    """The unhit clauses: row r is clause `rows[r]`, with `members[starts[r]:starts[r + 1]]`."""

    rows: Ints
    starts: Ints
    members: Ints
    values: Floats
    """For every clause, its value when it was last unhit."""
    charges: Floats
    urgency: Floats
    marks: Words


def affordable_sets(clauses: Words, costs: Ints, budget: int, run: Run) -> Iterator[Words]:
    """Each prime implicant within the budget, and perhaps some that are over it by a hair."""
    variables, (count, words) = len(costs), clauses.shape
    prices = np.minimum(costs / (budget or 0.5), 2)  # as shares of the budget
    entries = int(sets.sizes(clauses).sum())
    clauses, latest = plain(clauses), np.zeros(count)

    def step(cubes: Words) -> tuple[Words, Words]:
        nonlocal latest
        (rows, starts), members = np.zeros((2, count + 1), np.int64), np.empty(entries, np.int64)
        charges, urgency = np.zeros((2, variables))
        marks = np.zeros((2, words), np.uint64)
        node = _Node(rows, starts, members, latest.copy(), charges, urgency, marks)
        stack, answers = with_room(cubes, MOST_DEPTH), np.empty((MOST_ANSWERS, words), np.uint64)
        left, found = _explore(clauses, prices, node, stack, len(cubes), answers, WORK)
        latest = node.values  # any values are sound, so threads may overwrite each other's
        return answers[:found], stack[:left]

    return in_slices(step, variables, run)


@kernel
def _explore(
    clauses: Words, prices: Floats, node: _Node, cubes: Words, left: int, answers: Words, work: int
) -> tuple[int, int]:
    """Search the stack of `left` cubes. Returns how many it then holds, and the answers found."""
    words, found = clauses.shape[1], 0
    while 0 < left < len(cubes) and found < len(answers) and work >= 0:
        chosen, free = cubes[left - 1, 0], cubes[left - 1, 1]
        rows = _gather(clauses, node, chosen, free)
        work -= len(clauses) * words + len(prices)
        if rows == _FORCED:
            continue
        spare = -1.0
        if rows != _DEAD:
            spare = 1 + _SLACK - _bound(node, rows, prices, chosen)
            work -= 2 * (_SWEEPS + 1) * node.starts[rows]
        if spare < 0 or rows == 0:
            for w in range(words):
                answers[found, w] = chosen[w]
            left, found = left - 1, found + (spare >= 0)
        elif not _settle(node, spare, chosen, free):
            variable = np.argmax(node.urgency)
            free[variable >> 6] ^= bit_of(variable)
            for w in range(words):
                cubes[left, 0, w], cubes[left, 1, w] = chosen[w], free[w]
            cubes[left, 0, variable >> 6] |= bit_of(variable)
            left += 1
    return left, found


@inline
def _gather(clauses: Words, node: _Node, chosen: Words, free: Words) -> int:
    """Lay out the unhit clauses and count them; or take the variables that are alone in one."""
    words, needed, alone = len(chosen), node.marks[0], node.marks[1]
    rows = 0
    for w in range(words):
        needed[w] = alone[w] = NONE
    for i in range(len(clauses)):
        hits = size = 0
        for w in range(words):
            hits += popcount(clauses[i, w] & chosen[w])
            size += popcount(clauses[i, w] & free[w])
        if hits == 0 and size == 0:
            return _DEAD
        if hits == 1 or (hits == 0 and size == 1):
            for w in range(words):
                needed[w] |= clauses[i, w] & chosen[w]
                alone[w] |= NONE if hits else clauses[i, w] & free[w]
        elif hits == 0:
            at = node.starts[rows]
            for w in range(words):
                members = clauses[i, w] & free[w]
                while members != NONE:
                    node.members[at] = 64 * w + lowest(members)
                    members &= members - ONE
                    at += 1
            node.rows[rows], node.starts[rows + 1] = i, at
            rows += 1
    for w in range(words):
        if chosen[w] != needed[w]:
            return _DEAD
        chosen[w] |= alone[w]
        free[w] ^= alone[w]
        rows = _FORCED if alone[w] != NONE else rows
    return rows


@inline
def _bound(node: _Node, rows: int, prices: Floats, chosen: Words) -> float:
    """Improve the values, one clause at a time, and give the least that an answer costs."""
    charges, members, starts, bound = node.charges, node.members, node.starts, 0.0
    for variable in range(len(prices)):
        charges[variable], node.urgency[variable] = prices[variable], 0.0
        bound += prices[variable] if chosen[variable >> 6] & bit_of(variable) else 0.0
    for row in range(rows):
        share = 1 / (starts[row + 1] - starts[row] - 1)
        for at in range(starts[row], starts[row + 1]):
            charges[members[at]] -= node.values[node.rows[row]]
            node.urgency[members[at]] += share
    for _ in range(_SWEEPS):
        for row in range(rows):
            least = second = np.inf
            for at in range(starts[row], starts[row + 1]):
                charge = charges[members[at]]
                least, second = min(least, charge), min(second, max(least, charge))
            # Any value that leaves just one charge negative is best. The ends would stall.
            value = node.values[node.rows[row]]
            better = max(0.0, value + (least + second) / 2)
            node.values[node.rows[row]] = better
            for at in range(starts[row], starts[row + 1]):
                charges[members[at]] -= better - value
    for row in range(rows):
        bound += node.values[node.rows[row]]
    for variable in range(len(prices)):
        bound += min(0.0, charges[variable])
    return bound


@inline
def _settle(node: _Node, spare: float, chosen: Words, free: Words) -> bool:
    """Take or drop each variable whose charge leaves no choice. True if one that matters was."""
    settled = False
    for variable in range(len(node.charges)):
        at, bit = variable >> 6, bit_of(variable)
        if free[at] & bit and abs(node.charges[variable]) > spare:
            free[at] ^= bit
            chosen[at] |= bit if node.charges[variable] < 0 else NONE
            settled |= node.urgency[variable] > 0
    return settled
