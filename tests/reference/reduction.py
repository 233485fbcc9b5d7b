"""Reducts: the minimal sets of attributes that keep what all attributes keep."""

from collections.abc import Callable, Iterable

from tests.reference.logic import minimal_sets
from tests.reference.relations import (
    Table,
    conflicts,
    distributions,
    generalized_decisions,
    positive_region,
    tolerance_classes,
)

_KEPT: dict[str, Callable[[Table, Iterable[int], str], object]] = {
    "information": tolerance_classes,
    "positive": positive_region,
    "generalized": generalized_decisions,
    # The metric is this count over a constant.
    "metric": lambda table, attributes, missing: len(conflicts(table, attributes, missing)),
    "distribution": distributions,
}
KINDS = tuple(_KEPT)


def sufficiency(table: Table, kind: str | None, missing: str) -> Callable[[Iterable[int]], bool]:
    """The test of whether a set of attributes keeps what all of them keep."""
    kept = _KEPT[kind or ("information" if table.decisions is None else "generalized")]
    goal = kept(table, table.attributes, missing)
    return lambda attributes: kept(table, attributes, missing) == goal


def keeps(
    table: Table, attributes: Iterable[int], kind: str | None = None, missing: str = "tolerance"
) -> bool:
    """Whether the attributes suffice. The kind defaults to generalized, or information."""
    return sufficiency(table, kind, missing)(attributes)


def reducts(
    table: Table, kind: str | None = None, missing: str = "tolerance"
) -> set[frozenset[int]]:
    return minimal_sets(table.attributes, sufficiency(table, kind, missing))


def core(table: Table, kind: str | None = None, missing: str = "tolerance") -> frozenset[int]:
    return frozenset.intersection(*reducts(table, kind, missing))
