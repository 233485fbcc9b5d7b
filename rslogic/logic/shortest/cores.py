"""Proofs from a core: the few clauses, of very many long ones, that already break a budget.

The clauses that bind the linear relaxation, with those that local search finds hardest to hit
within the budget, are nearly always enough. Among so few, most variables are dominated.
"""

from collections.abc import Iterator

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.problem import Bounds
from rslogic.logic.shortest.costs import Costs, budget_of
from rslogic.logic.shortest.local_search import Walker
from rslogic.logic.shortest.pieces import Piece, pieces_of
from rslogic.logic.shortest.priced import affordable_sets
from rslogic.logic.shortest.simplify import simplified
from rslogic.runtime.run import Run

WALK = 60  # turns of local search that weigh the clauses
_FIRST_SHARE, _MORE = 0.7, 0.1  # of the clauses that it weighed: at first, and after each miss


def through_core(piece: Piece, binding: Words, run: Run, bounds: Bounds) -> Iterator[Words]:
    """Some prime implicant within the bounds, if there is one."""
    clauses, costs, budget = piece.clauses, piece.costs, budget_of(bounds)
    walker = Walker(clauses, costs.rounded)
    for _ in range(WALK):
        yield walker.seek(budget)
    hardest, share, core = walker.hardest(), _FIRST_SHARE, binding
    while True:
        core = np.unique(np.concatenate([core, hardest[: int(share * len(hardest))]]), axis=0)
        for found in _within(core, costs, budget, run):
            if len(found) and len(missed := sets.missed_by(clauses, found[0])):
                core, share = np.concatenate([core, missed[:8]]), share + _MORE
                break
            yield found
        else:
            return


def _within(core: Words, costs: Costs, budget: int, run: Run) -> Iterator[Words]:
    """One at a time, prime implicants within the budget, a cheapest one among them."""
    taken, rest = simplified(core, costs.weights, run)
    if (left := budget - int(sets.to_flags(taken, len(costs.weights))[0] @ costs.rounded)) < 0:
        return
    if not len(rest):
        yield taken
        return
    (piece,) = pieces_of(rest, costs, split=False)
    for batch in affordable_sets(piece.clauses, piece.costs.rounded, left, run):
        yield batch[:0]
        yield from (piece.restored(batch) | taken)[:, None]
