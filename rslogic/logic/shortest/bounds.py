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
    return prime_within(sets.pack([chosen], variables), clauses, weights)


def prime_within(hitting: Words, clauses: Words, weights: Sequence[int]) -> Words:
    """What stays of a packed hitting set when the dearest spare variables are dropped."""
    members = sorted(next(sets.unpack(hitting, range(len(weights)))), key=weights.__getitem__)
    return sets.pack([shrink(members, clauses)], len(weights))


def packing_bound(clauses: Words, weights: Sequence[int], run: Run) -> int:
    """Clauses that share no variable each need one of their own."""
    bound = 0
    while len(clauses):
        run.check()
        bound += min(next(sets.unpack(clauses[:1], weights)))
        clauses = sets.missed_by(clauses, clauses[0])
    return bound
