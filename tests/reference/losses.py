"""Approximate reducts: the minimal sets of attributes whose loss is at most epsilon."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from tests.reference.relations import Table, tolerance_classes


def errors(table: Table, attributes: Iterable[int], missing: str = "value") -> int:
    """The rows outside the largest class of their group of equal rows."""
    groups = defaultdict(Counter)
    for x, group in tolerance_classes(table, attributes, missing).items():
        groups[group][table.decision(x)] += 1
    return sum(classes.total() - max(classes.values()) for classes in groups.values())
