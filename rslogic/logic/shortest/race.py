"""The `search` engine's way to a cheapest prime implicant: simplify, split, and race on each part.

Local search finds the answers. The proof comes from a compiled search or from the integer program.
Nothing tells which will be quicker as surely as trying, so they take turns.
"""

from collections import deque
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, islice

import numpy as np

from rslogic.arrays import Words
from rslogic.logic.shortest.bounds import greedy_implicant, packing_bound
from rslogic.logic.shortest.bracket import Bracket, Tactic, by_budgets, until_stalled
from rslogic.logic.shortest.cores import through_core
from rslogic.logic.shortest.local_search import local_search
from rslogic.logic.shortest.pieces import Piece, pieces_of
from rslogic.logic.shortest.relaxation import Relaxation
from rslogic.logic.shortest.simplify import simplified
from rslogic.runtime.run import Run

PATIENCE = 2  # fruitless turns of local search before the proof begins
HEAD_START = 8  # fruitless turns of the search before the solver is loaded
ROUND = 8  # turns of the likely provers for each one of the other tactics
_PARTS_AT_ONCE = 16


def optimise(clauses: Words, bracket: Bracket, run: Run) -> Tactic:
    """Close the bracket on the least cost of a set that hits all the clauses."""
    if not clauses.any(axis=1).all():
        bracket.prove(bracket.beyond)
        return
    taken, rest = simplified(clauses, bracket.costs.weights, run)
    base = int(bracket.costs.of(taken)[0])
    parts = {piece: Bracket(piece.costs) for piece in pieces_of(rest, bracket.costs)}

    def add_up() -> None:
        bracket.prove(base + sum(own.lower for own in parts.values()))
        if base + sum(own.upper for own in parts.values()) < bracket.upper:
            bests = [piece.restored(own.best) for piece, own in parts.items()]
            bracket.offer(np.bitwise_or.reduce([taken, *bests]))

    with ExitStack() as stack:
        waiting = deque[Tactic]()
        for piece, own in parts.items():
            # Every part gets its first bounds, however long the others take.
            own.prove(packing_bound(piece.clauses, piece.costs.weights, run))
            own.offer(greedy_implicant(piece.clauses, piece.costs.weights, run))
            waiting.append(stack.enter_context(closing(_race(piece, own, run))))
        add_up()
        while waiting and not bracket.closed:
            yield
            for _ in range(min(len(waiting), _PARTS_AT_ONCE)):
                if _has_played(race := waiting.popleft()):
                    waiting.insert(_PARTS_AT_ONCE - 1, race)
            add_up()


def _race(piece: Piece, bracket: Bracket, run: Run) -> Tactic:
    walk = local_search(piece.clauses, bracket)
    yield from until_stalled(walk, bracket, PATIENCE)
    if bracket.closed:
        return
    priced = piece.suits_prices(bracket.upper, run)
    searching = by_budgets(bracket, partial(piece.search, priced, run), improving=False)
    yield from until_stalled(searching, bracket, HEAD_START)
    if bracket.closed:
        return
    relaxation, often, seldom = Relaxation(piece.clauses, bracket, run), [searching], [walk]
    with closing(relaxation.linear()) as linear, closing(relaxation.whole()) as whole:
        # Where prices prove little, the relaxation must earn its turns by beating the search.
        if priced or relaxation.at_most() > bracket.lower:
            searched = bracket.lower
            yield from _in_turns(bracket, [linear], [searching, walk])
            if priced:
                often.append(whole)
            elif relaxation.bound > searched:
                by_core = partial(through_core, piece, relaxation.binding, run)
                often = [by_budgets(bracket, by_core, improving=False)]
                seldom += [searching, whole]
        yield from _in_turns(bracket, often, seldom)


def _in_turns(bracket: Bracket, often: list[Tactic], seldom: list[Tactic]) -> Tactic:
    """Play until the bracket closes, or none is left of those that play often."""
    while often:
        for tactic in [*islice(cycle(often), ROUND), *seldom]:
            if bracket.closed:
                return
            if not _has_played(tactic):
                (often if tactic in often else seldom).remove(tactic)
                break
            yield


def _has_played(tactic: Tactic) -> bool:
    """Give a tactic a turn; False if it has ended."""
    return bool(list(islice(tactic, 1)))
