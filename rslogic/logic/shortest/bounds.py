"""Quick bounds on the cheapest prime implicant: a greedy one from above, a packing from below."""

from collections.abc import Iterator, Sequence

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.dropping import shrink
from rslogic.runtime.run import Run

SAMPLE = 2000  # the smallest clauses decide, so only so many count, or a few for each variable


def greedy_cover(
    clauses: Words, weights: Sequence[int], run: Run, counted: int | None = None
) -> Iterator[tuple[int, int]]:
    """Johnson's rule: take the variable that hits the most clauses for its cost, until all are hit.

    Yields each with its gain, the leftmost on a tie. Only the first `counted` unhit clauses count.
    """
    variables, most = len(weights), max(weights, default=0) or 1
    prices = np.array([weight / most for weight in weights]) + 1e-12
    while len(clauses):
        window, chosen = clauses[:counted], list[int]()
        gains, unhit = sets.occurrences(window, variables), np.ones(len(window), np.bool_)
        while True:
            run.check()
            chosen.append(int(np.argmax(gains / prices)))
            yield chosen[-1], int(gains[chosen[-1]])
            hit = unhit & sets.holding(window, chosen[-1])
            unhit ^= hit
            if 2 * np.count_nonzero(unhit) <= len(window):
                break  # counting what is left is now the quicker
            gains -= sets.occurrences(window[hit], variables)
        clauses = sets.missed_by(clauses, sets.pack([chosen], variables))


def greedy_implicant(clauses: Words, weights: Sequence[int], run: Run) -> Words:
    cover = greedy_cover(clauses, weights, run, max(SAMPLE, 4 * len(weights)))
    return prime_within(sets.pack([(each for each, _ in cover)], len(weights)), clauses, weights)


def prime_within(hitting: Words, clauses: Words, weights: Sequence[int]) -> Words:
    """What stays of a packed hitting set when the dearest spare variables are dropped."""
    members = sorted(next(sets.unpack(hitting, range(len(weights)))), key=weights.__getitem__)
    return sets.pack([shrink(members, clauses)], len(weights))


def packing_bound(clauses: Words, weights: Sequence[int], run: Run) -> int:
    """Clauses that share no variable each need one of their own."""
    bound, used, prices = 0, np.zeros(clauses.shape[1], np.uint64), np.array(weights, object)
    for chunk in sets.in_chunks(clauses):
        while len(chunk := sets.missed_by(chunk, used)):
            run.check()
            bound += min(prices[sets.to_flags(chunk[:1], len(weights))[0]])
            used |= chunk[0]
    return bound
