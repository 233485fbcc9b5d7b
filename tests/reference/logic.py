"""Minimal sets by brute force: every exact question of the reference is one of these."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import combinations
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def subsets(items: Iterable[T]) -> Iterator[frozenset[T]]:
    """Every subset, the smaller ones first."""
    pool = list(items)
    for size in range(len(pool) + 1):
        yield from map(frozenset, combinations(pool, size))


def minimal_sets(items: Iterable[T], holds: Callable[[frozenset[T]], bool]) -> set[frozenset[T]]:
    """The subsets that pass the test while no proper subset does. It need not be monotone."""
    found: set[frozenset[T]] = set()
    for candidate in subsets(items):
        if not any(smaller < candidate for smaller in found) and holds(candidate):
            found.add(candidate)
    return found


def prime_implicants(clauses: Iterable[Iterable[T]]) -> set[frozenset[T]]:
    """The minimal sets that meet every clause: {} for no clause, none for an empty clause."""
    family = [frozenset(clause) for clause in clauses]
    variables = {variable for clause in family for variable in clause}
    return minimal_sets(variables, lambda chosen: all(chosen & clause for clause in family))
