"""What a formula's shape gives away before any search: order, twins and independent parts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, kernel, lowest, plain, popcount
from rslogic.logic import sets
from rslogic.logic.problem import Problem
from rslogic.logic.where import tree as formula


class Part(NamedTuple):
    """A formula over classes of twins: variables that lie in exactly the same clauses.

    No prime implicant holds two twins, and any twin can stand in for another.
    """

    clauses: Words
    twins: list[list[int]]


def frequent_first(problem: Problem) -> tuple[Problem, Ints]:
    """The problem over the variables in use, commonest first; and each one's old position.

    The search tries low positions first and forbids them in later branches, so this order takes
    the most out of those branches. Leaving out unused variables often saves a word.
    """
    counts = sets.occurrences(problem.clauses, problem.variables)
    old = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].astype(np.int64)
    new = _inverse(old, problem.variables)

    def moved(each: int) -> formula.Formula:
        return formula.variable(int(new[each])) if new[each] >= 0 else formula.FALSE

    return replace(
        problem,
        variables=len(old),
        clauses=_renamed(problem.clauses, new, len(old)),
        where=problem.where and problem.where.substitute(moved),
    ), old


def parts(clauses: Words, variables: int, *, split: bool, merge: bool) -> list[Part]:
    """The formula as parts that share no variable (if `split`), with twins made one (if `merge`).

    Smaller parts come first; within a part, commoner variables.
    """
    columns = _columns(clauses, variables)
    classes: dict[int, list[int]] = {}
    for each in sorted(range(variables), key=lambda each: -columns[each].bit_count()):
        if columns[each]:
            classes.setdefault(columns[each] if merge else each, []).append(each)
    groups = _connected(list(classes.values()), columns) if split else [list(classes.values())]
    made = []
    for twins in sorted(groups, key=len):
        own = (clauses & sets.pack([[first for first, *_ in twins]], variables)).any(axis=1)
        new = _inverse(np.array([first for first, *_ in twins], np.int64), variables)
        made.append(Part(_renamed(clauses[own] if split else clauses, new, len(twins)), twins))
    return made


def _connected(classes: list[list[int]], columns: list[int]) -> list[list[list[int]]]:
    """Group the classes that are linked through clauses, keeping their order."""
    groups: dict[int, list[int]] = {}  # by the clauses that the group reaches
    reached_by_any = 0
    for index, (first, *_) in enumerate(classes):
        reach, members = columns[first], [index]
        if reach & reached_by_any:
            for other in [other for other in groups if other & reach]:
                reach, members = reach | other, groups.pop(other) + members
        groups[reach] = members
        reached_by_any |= reach
    return [[classes[index] for index in sorted(members)] for members in groups.values()]


def _columns(clauses: Words, variables: int) -> list[int]:
    """For each variable, the clauses that hold it, as the bits of one integer."""
    return [int.from_bytes(row.tobytes(), "little") for row in holders(clauses, variables)]


def holders(clauses: Words, variables: int) -> Words:
    """For each variable, the set of the clauses that hold it."""
    held = np.zeros((variables, sets.words_for(len(clauses))), np.uint64)
    _transpose(plain(clauses), held)
    return held


@kernel
def _transpose(clauses: Words, held: Words) -> None:
    for i in range(len(clauses)):
        for w in range(clauses.shape[1]):
            members = clauses[i, w]
            while members != NONE:
                held[64 * w + lowest(members), i >> 6] |= bit_of(i)
                members &= members - ONE


def _renamed(clauses: Words, new: Ints, variables: int) -> Words:
    """Of two clauses of a size, that with the commoner variable comes first.

    The search branches on the first of the narrowest, and so leaves the fewest clauses unhit.
    """
    renamed = sets.rename(clauses, new, variables)
    keys = np.empty(len(renamed), np.int64)
    _size_and_first(renamed, keys)
    return renamed[keys.argsort(kind="stable")]


@kernel
def _size_and_first(clauses: Words, keys: Ints) -> None:
    for i in range(len(clauses)):
        size = first = 0
        for w in range(clauses.shape[1] - 1, -1, -1):
            size += popcount(clauses[i, w])
            first = 64 * w + lowest(clauses[i, w]) if clauses[i, w] else first
        keys[i] = size << 32 | first


def _inverse(old: Ints, variables: int) -> Ints:
    new = np.full(variables, -1, np.int64)
    new[old] = np.arange(len(old))
    return new
