"""A smaller formula with the same least cost."""

from collections.abc import Sequence

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import NONE, bit_of, kernel, lowest, plain
from rslogic.logic import sets
from rslogic.logic.absorption import absorb
from rslogic.runtime.run import Run

WORK = 1 << 24  # clause words read between two looks at the clock
_MOST_ABSORBED = 1 << 14  # beyond that, absorbing again costs more than it saves
_LEAST_GAIN = 0.01  # the share of the variables that a round must drop to be worth another


def simplified(clauses: Words, weights: Sequence[int], run: Run) -> tuple[Words, Words]:
    """A set to take, and the clauses that it leaves, less the variables that others dominate.

    Their prime implicants, with that set, are prime implicants of the formula and include a
    cheapest one. Other cheapest ones may be lost.
    """
    variables = len(weights)
    ranks = np.unique(np.array(weights, object), return_inverse=True)[1].astype(np.int64)
    taken, worthwhile = sets.pack([[]], variables), True
    while True:
        taken |= np.bitwise_or.reduce(clauses[sets.sizes(clauses) == 1])
        clauses = sets.missed_by(clauses, taken)
        if not worthwhile or not len(clauses):
            return taken, clauses
        used = np.bitwise_or.reduce(clauses)
        kept, done = used.copy(), 0
        while done < variables:
            run.check()
            done = _drop_dominated(plain(clauses), ranks, kept, np.empty_like(kept), done, WORK)
        before, after = sets.sizes(np.stack([used, kept]))
        if after == before:
            return taken, clauses
        clauses = clauses & kept
        if len(clauses) <= _MOST_ABSORBED:
            clauses = absorb(clauses, variables, run)
        worthwhile = before - after >= _LEAST_GAIN * before


@kernel
def _drop_dominated(
    clauses: Words, ranks: Ints, kept: Words, rivals: Words, variable: int, work: int
) -> int:
    """Drop each variable for which another lies in all its clauses and costs no more.

    Starts at `variable`, and returns where to go on.
    """
    while variable < len(ranks) and work > 0:
        at, bit = variable >> 6, bit_of(variable)
        if kept[at] & bit:
            kept[at] ^= bit
            for w in range(len(kept)):
                rivals[w] = kept[w]
            for i in range(len(clauses)):
                work -= 1
                if clauses[i, at] & bit:
                    left, work = NONE, work - len(kept)
                    for w in range(len(kept)):
                        rivals[w] &= clauses[i, w]
                        left |= rivals[w]
                    if left == NONE:
                        break
            dominated = False
            for w in range(len(kept)):
                while rivals[w] != NONE and not dominated:
                    rival = 64 * w + lowest(rivals[w])
                    dominated = ranks[rival] <= ranks[variable]
                    rivals[w] ^= bit_of(rival)
            kept[at] |= NONE if dominated else bit
        variable += 1
    return variable
