"""Approximate reducts: the minimal sets of attributes whose loss is at most epsilon."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction

from tests.reference.logic import minimal_sets
from tests.reference.relations import (
    Table,
    distributions,
    generalized_decisions,
    grade_bounds,
    positive_region,
    tolerance_classes,
    universe,
)


def errors(table: Table, attributes: Iterable[int], missing: str = "value") -> int:
    """The rows outside the largest class of their group of equal rows."""
    groups = defaultdict(Counter)
    for x, group in tolerance_classes(table, attributes, missing).items():
        groups[group][table.decision(x)] += 1
    return sum(classes.total() - max(classes.values()) for classes in groups.values())


def needed_pairs(table: Table, kind: str, missing: str) -> set[tuple[int, int]]:
    """The ordered pairs that need a clause, and have one that is not empty."""
    classes = tolerance_classes(table, None, missing)
    pairs = {(x, y) for x in classes for y in classes if y not in classes[x]}
    if kind == "information":
        return pairs
    d, pos = table.decision, positive_region(table, None, missing)
    if table.direction:
        d, bounds = table.grade, grade_bounds(table, None, missing)
        needs = {
            "positive": lambda x, y: d(y) < d(x) and (x in pos or y in pos),
            "generalized": lambda x, y: d(y) < bounds[x][0] or d(x) > bounds[y][1],
            "metric": lambda x, y: d(y) < d(x),
        }
    else:
        gd, mu = generalized_decisions(table, None, missing), distributions(table, None, missing)
        needs = {
            "positive": lambda x, y: x in pos and d(x) != d(y),
            "generalized": lambda x, y: d(y) not in gd[x],
            "metric": lambda x, y: d(x) != d(y),
            "distribution": lambda x, y: mu[x] != mu[y],
        }
    return {pair for pair in pairs if needs[kind](*pair)}


def loss_of(
    table: Table, loss: str, kind: str, missing: str
) -> Callable[[Iterable[int]], Fraction]:
    """The share that a set of attributes loses."""
    rows, needed = len(universe(table, missing)), needed_pairs(table, kind, missing)

    def unparted(chosen):
        classes = tolerance_classes(table, chosen, missing)
        return {(x, y) for x, y in needed if y in classes[x]}

    def spoilt(chosen):
        if kind == "positive":
            return positive_region(table, None, missing) - positive_region(table, chosen, missing)
        if kind == "generalized":
            full, part = (generalized_decisions(table, each, missing) for each in (None, chosen))
            return {x for x in full if full[x] != part[x]}
        return {x for x, _ in unparted(chosen)}

    if loss == "errors":
        floor = errors(table, table.attributes, missing)
        return lambda chosen: Fraction(errors(table, chosen, missing) - floor, rows)
    if loss == "pairs":
        return lambda chosen: Fraction(len(unparted(chosen)), len(needed) or 1)
    return lambda chosen: Fraction(len(spoilt(chosen)), rows)


def approximate_reducts(
    table: Table, epsilon: Fraction, loss: str, kind: str, missing: str
) -> set[frozenset[int]]:
    lost = loss_of(table, loss, kind, missing)
    return minimal_sets(table.attributes, lambda chosen: lost(chosen) <= epsilon)
