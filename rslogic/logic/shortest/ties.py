"""Every cheapest prime implicant, when one is known: the parts' own, in every combination."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.shortest.bracket import Bracket
from rslogic.logic.shortest.pieces import Piece, pieces_of
from rslogic.runtime.run import Run

BATCH = 1 << 12  # sets; short lists are multiplied out up to here


def ties(clauses: Words, bracket: Bracket, run: Run) -> Iterator[Words]:
    """The parts are searched in turn, and what one finds is combined with what the others have."""
    pieces = list(pieces_of(clauses, bracket.costs))
    known = [piece.restored(piece.share_of(bracket.best)) for piece in pieces]
    yield bracket.best
    for at, piece in enumerate(pieces):
        found = [known[at]]
        for batch in _ties_of(piece, bracket.best, run):
            found.append(sets.without(batch, known[at]))
            yield from _combinations(found[-1], known[:at] + known[at + 1 :], run)
        known[at] = np.concatenate(found)


def _combinations(batch: Words, others: list[Words], run: Run) -> Iterator[Words]:
    """The union of one set from each, in every way."""
    others.sort(key=len, reverse=True)
    while others and 0 < len(batch) * len(others[-1]) <= BATCH:
        batch = (batch[:, None] | others.pop()).reshape(-1, batch.shape[1])
    if not len(batch):
        return
    longest, *rest = sorted([batch, *others], key=len, reverse=True)
    for choice in product(*rest):
        run.check()
        yield longest | np.bitwise_or.reduce(choice) if choice else longest


def _ties_of(piece: Piece, best: Words, run: Run) -> Iterator[Words]:
    """A cheapest set of the whole holds a cheapest one of each part."""
    own = Bracket(piece.costs)
    own.offer(piece.share_of(best))
    own.prove(own.upper)
    for batch in piece.search(piece.suits_prices(own.upper, run), run, own.within(own.upper)):
        yield piece.restored(batch[piece.costs.of(batch) == own.upper])
