"""Quick bounds on the cheapest prime implicant: a greedy one from above, a packing from below."""

from collections.abc import Sequence

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.dropping import shrink
from rslogic.runtime.run import Run

_SAMPLE_FLAGS = 1 << 20  # the smallest clauses decide, so only so many are counted


def greedy_implicant(clauses: Words, weights: Sequence[int], run: Run) -> Words:
    """Take the variable that hits the most clauses for its cost, until all are hit."""
    variables, most = len(weights), max(weights, default=0) or 1
    prices = np.array([weight / most for weight in weights]) + 1e-12
    chosen, unhit = [], clauses
    while len(unhit):
        run.check()
        gains = sets.occurrences(unhit[: _SAMPLE_FLAGS // variables + 1], variables)
        chosen.append(int(np.argmax(gains / prices)))
        unhit = unhit[~sets.holding(unhit, chosen[-1])]
    return sets.pack([shrink(sorted(chosen, key=weights.__getitem__), clauses)], variables)


def packing_bound(clauses: Words, weights: Sequence[int], run: Run) -> int:
    """Clauses that share no variable each need one of their own."""
    bound = 0
    while len(clauses):
        run.check()
        bound += min(next(sets.unpack(clauses[:1], weights)))
        clauses = clauses[~(clauses & clauses[0]).any(axis=1)]
    return bound
