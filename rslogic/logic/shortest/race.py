"""The `search` engine's way to a cheapest prime implicant: simplify, split, and race on each part.

Local search finds the answers. The proof comes from the compiled search, which is far the quickest
where clauses are long and answers short, or from the integer program, which is elsewhere. Nothing
tells the two cases apart as surely as trying, so whichever last raised the bound gets most turns.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.logic import sets
from rslogic.logic.engines import search
from rslogic.logic.problem import Bounds, Found, Problem
from rslogic.logic.shortest.bounds import packing_bound
from rslogic.logic.shortest.bracket import Bracket, Tactic, by_budgets
from rslogic.logic.shortest.local_search import local_search
from rslogic.logic.shortest.relaxation import by_relaxation
from rslogic.logic.shortest.simplify import simplified
from rslogic.logic.structure import parts
from rslogic.runtime.run import Run

PATIENCE = 2  # fruitless turns of local search before the proof begins
HEAD_START = 4  # turns of the search before the solver is loaded
LEADER_TURNS = 12  # for each turn of the others
_PARTS_AT_ONCE = 16


def optimise(clauses: Words, bracket: Bracket, run: Run) -> Tactic:
    """Close the bracket on the least cost of a set that hits all the clauses."""
    if not clauses.any(axis=1).all():
        bracket.prove(bracket.beyond)
        return
    costs, variables = bracket.costs, len(bracket.costs.weights)
    taken, rest = simplified(clauses, costs.weights, run)
    pieces = parts(rest, variables, split=True, merge=False)
    members = [np.array(piece.twins)[:, 0] for piece in pieces]
    brackets = [Bracket(costs.among(each)) for each in members]
    base = int(costs.of(taken)[0])

    def add_up() -> None:
        if all(len(each.best) for each in brackets) and (
            base + sum(each.upper for each in brackets) < bracket.upper
        ):
            bests = map(partial(_moved, variables), brackets, members)
            bracket.offer(np.bitwise_or.reduce([taken, *bests]))
        bracket.prove(base + sum(each.lower for each in brackets))

    with ExitStack() as stack:
        waiting = deque[Tactic]()
        for piece, own in zip(pieces, brackets, strict=True):
            race = stack.enter_context(closing(_race(piece.clauses, own, run)))
            next(race)  # every part gets its first bounds, however long the others take
            waiting.append(race)
        add_up()
        while waiting and not bracket.closed:
            yield
            for _ in range(min(len(waiting), _PARTS_AT_ONCE)):
                race = waiting.popleft()
                if _play(race, 1):
                    waiting.insert(_PARTS_AT_ONCE - 1, race)
            add_up()


def _race(clauses: Words, bracket: Bracket, run: Run) -> Tactic:
    """Close the bracket of one part."""
    bracket.prove(packing_bound(clauses, bracket.costs.weights, run))
    walk = local_search(clauses, bracket)
    searching = by_budgets(bracket, partial(_search, clauses, bracket, run), improving=False)
    yield
    fruitless = 0
    while not bracket.closed and (fruitless < PATIENCE or not len(bracket.best)):
        run.check()
        upper = bracket.upper
        next(walk)
        fruitless = fruitless + 1 if bracket.upper == upper else 0
        yield
    yield from islice(searching, HEAD_START)
    with closing(by_relaxation(clauses, bracket, run)) as solving:
        provers, leader = [solving, searching], solving
        while not bracket.closed:
            for prover in list(provers):
                for _ in range(LEADER_TURNS if prover is leader or len(provers) == 1 else 1):
                    lower = bracket.lower
                    if bracket.closed:
                        return
                    if not _play(prover, 1):
                        provers.remove(prover)
                        break
                    leader = prover if bracket.lower > lower else leader
                    yield
            next(walk)


def _play(tactic: Tactic, turns: int) -> bool:
    """Give a tactic some turns; False if it has ended."""
    return len(list(islice(tactic, turns))) == turns


def _search(clauses: Words, bracket: Bracket, run: Run, bounds: Bounds) -> Iterator[Words]:
    problem = Problem.single(len(bracket.costs.weights), clauses)
    return search.solve([problem.itself], bounds, _implicants, run)


def _implicants(_: Problem, found: Found) -> Words:
    return found.implicants()


def _moved(variables: int, bracket: Bracket, members: Ints) -> Words:
    return sets.rename(bracket.best, members, variables)
