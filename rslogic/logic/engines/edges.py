"""The search for a formula whose clauses are all pairs, held as a matrix and not as lists.

A list gives each of up to n * n / 2 clauses all its words, and a node reads them all; a matrix has
n rows. The variables that an answer leaves out are a maximal independent set, so this is Bron and
Kerbosch's search, with Tomita's pivot.
"""

from dataclasses import dataclass, replace
from typing import Generic

import numpy as np

from rslogic.arrays import Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest, plain, popcount
from rslogic.logic import sets
from rslogic.logic.problem import Digest, Found, Problem, Value
from rslogic.runtime.tasks import Task

WORK = 1 << 21  # words read
MOST_VARIABLES = 1 << 13
MOST_LEVELS = 64
MOST_ANSWERS = 1 << 12  # in a batch

# A node is three sets. The needy are chosen, but no neighbour of theirs is yet left out.
_CHOSEN, _CANDIDATES, _NEEDY = range(3)


def is_graph(problem: Problem) -> bool:
    if problem.formulas != 1 or problem.where is not None or problem.spare is not None:
        return False
    return problem.variables <= MOST_VARIABLES and bool((sets.sizes(problem.clauses) == 2).all())


def start(problem: Problem, digest: Digest[Value]) -> tuple[Value, list[Task[Value]]]:
    neighbours = np.zeros((problem.variables, problem.clauses.shape[1]), np.uint64)
    _link(plain(problem.clauses), neighbours)
    root = sets.pack([[], range(problem.variables), []], problem.variables)
    return _Slice(problem, digest, neighbours, root[None])()


@dataclass
class _Slice(Generic[Value]):
    """A task: search some nodes for a while, and hand back what is left."""

    problem: Problem
    digest: Digest[Value]
    neighbours: Words
    nodes: Words

    def __call__(self) -> tuple[Value, list[Task[Value]]]:
        words = self.neighbours.shape[1]
        pile = np.concatenate([self.nodes, np.empty((MOST_LEVELS, 3, words), np.uint64)])
        answers = np.empty((MOST_ANSWERS, words), np.uint64)
        left, found = _explore(plain(self.neighbours), pile, len(self.nodes), answers, WORK)
        halves = pile[:left][-2::-2][::-1], pile[:left][::-2][::-1]  # the newest node comes last
        rest: list[Task[Value]] = [replace(self, nodes=half) for half in halves if len(half)]
        return self.digest(self.problem, Found.of(answers[:found], 0)), rest


@kernel
def _link(clauses: Words, neighbours: Words) -> None:
    for i in range(len(clauses)):
        first = -1
        for w in range(clauses.shape[1]):
            members = clauses[i, w]
            while members != NONE:
                each = 64 * w + lowest(members)
                if first >= 0:
                    neighbours[first, w] |= bit_of(each)
                    neighbours[each, first >> 6] |= bit_of(first)
                first, members = each, members & (members - ONE)


@kernel
def _explore(
    neighbours: Words, pile: Words, top: int, answers: Words, work: int
) -> tuple[int, int]:
    """Returns how many nodes are left on the pile, and how many answers were found."""
    words, found = neighbours.shape[1], 0
    while 0 < top < len(pile) and found < len(answers) and work >= 0:
        node = pile[top - 1]
        variable, read = _branch(neighbours, node)
        work -= (read + 1) * words
        if variable < 0:
            top, needy = top - 1, NONE
            for w in range(words):
                answers[found, w], needy = node[_CHOSEN, w], needy | node[_NEEDY, w]
            found += needy == NONE
            continue
        # Left out, it forces its neighbours in; that goes on top. Chosen, it is needy.
        node[_CANDIDATES, variable >> 6] &= ~bit_of(variable)
        for w in range(words):
            near = neighbours[variable, w]
            pile[top, _CHOSEN, w] = node[_CHOSEN, w] | (node[_CANDIDATES, w] & near)
            pile[top, _CANDIDATES, w] = node[_CANDIDATES, w] & ~near
            pile[top, _NEEDY, w] = node[_NEEDY, w] & ~near
        node[_CHOSEN, variable >> 6] |= bit_of(variable)
        node[_NEEDY, variable >> 6] |= bit_of(variable)
        top += 1
    return top, found


@inline
def _branch(neighbours: Words, node: Words) -> tuple[int, int]:
    """A candidate to branch on, or -1 at an answer or a dead end; and the rows that were read.

    Some neighbour of a needy variable must be left out, and so must a candidate or a neighbour of
    it. The pivot is the variable with the fewest such ways.
    """
    words, candidates = neighbours.shape[1], node[_CANDIDATES]
    pivot, fewest, read = -1, 1 << 62, 0
    for kind in range(_CANDIDATES, _NEEDY + 1):
        for at in range(words):
            members = node[kind, at]
            while members != NONE:
                each, ways, read = 64 * at + lowest(members), 0, read + 1
                for w in range(words):
                    ways += popcount(neighbours[each, w] & candidates[w])
                if not ways and kind == _NEEDY:
                    return -1, read
                if not ways:  # no clause needs it, so it is left out
                    candidates[at] &= ~bit_of(each)
                    for w in range(words):
                        node[_NEEDY, w] &= ~neighbours[each, w]
                elif ways + (kind == _CANDIDATES) < fewest:
                    pivot, fewest = each, ways + (kind == _CANDIDATES)
                members &= members - ONE
    for w in range(words if pivot >= 0 else 0):
        if neighbours[pivot, w] & candidates[w]:
            return 64 * w + lowest(neighbours[pivot, w] & candidates[w]), read
    return -1, read
