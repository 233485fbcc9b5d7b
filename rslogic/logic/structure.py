"""What a formula's shape gives away before any search: order, twins and independent parts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Words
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
        clauses=sets.rename(problem.clauses, new, len(old)),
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
        made.append(Part(sets.rename(clauses[own] if split else clauses, new, len(twins)), twins))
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
    pieces = [
        np.packbits(np.ascontiguousarray(sets.to_flags(chunk, variables).T), axis=1)
        for chunk in sets.in_chunks(clauses)
    ]
    octets = np.concatenate(pieces, axis=1) if pieces else np.zeros((variables, 0), np.uint8)
    return [int.from_bytes(row.tobytes()) for row in octets]


def _inverse(old: Ints, variables: int) -> Ints:
    new = np.full(variables, -1, np.int64)
    new[old] = np.arange(len(old))
    return new
