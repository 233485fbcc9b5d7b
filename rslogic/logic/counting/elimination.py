"""How readily a formula falls apart, and which variables to decide first so that it does.

Take out the variable with the fewest neighbours, join those to each other, and repeat. The most
neighbours met is the width: deciding that many variables, the last to go, cuts the formula in two.
"""

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest, plain, popcount


def eliminate(clauses: Words, variables: int) -> tuple[int, Ints]:
    """The width, and each variable's turn to go."""
    turns, degrees = np.full((2, variables), -1, np.int64)
    neighbours = np.zeros((variables, clauses.shape[1]), np.uint64)
    return _eliminate(plain(clauses), neighbours, degrees, turns), turns


@kernel
def _eliminate(clauses: Words, neighbours: Words, degrees: Ints, turns: Ints) -> int:
    for clause in range(len(clauses)):
        _join(clauses, clause, -1, neighbours, degrees)
    width = 0
    for turn in range(len(turns)):
        best = -1
        for each in range(len(turns)):
            if turns[each] < 0 and (best < 0 or degrees[each] <= degrees[best]):
                best = each
        turns[best], width = turn, max(width, degrees[best])
        neighbours[best, best >> 6] &= ~bit_of(best)
        _join(neighbours, best, best, neighbours, degrees)
    return width


@inline
def _join(sets: Words, row: int, gone: int, neighbours: Words, degrees: Ints) -> None:
    """Make the members of a set each other's neighbours, and no longer those of `gone`."""
    for at in range(sets.shape[1]):
        members = sets[row, at]
        while members != NONE:
            each = 64 * at + lowest(members)
            if gone >= 0:
                neighbours[each, gone >> 6] &= ~bit_of(gone)
            degrees[each] = 0
            for w in range(sets.shape[1]):
                neighbours[each, w] |= sets[row, w]
                degrees[each] += popcount(neighbours[each, w])
            members &= members - ONE
