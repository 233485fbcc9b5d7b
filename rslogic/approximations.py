"""Lower and upper approximations, regions, and representative objects."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Unpack

import numpy as np

from rslogic.arrays import Bools
from rslogic.errors import OptionError
from rslogic.relations.cells import codes_of, first_equal
from rslogic.relations.classes import ClassCounts, class_counts
from rslogic.relations.relation import Relation, frozen, relation_of
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable


@dataclass(frozen=True, repr=False)
class Approximation:
    """The rows that surely belong to a set (`lower`), that may (`upper`), and the rest."""

    lower: frozenset[int]
    upper: frozenset[int]
    negative: frozenset[int]

    @property
    def boundary(self) -> frozenset[int]:
        return self.upper - self.lower

    @property
    def accuracy(self) -> Fraction | None:
        """|lower| / |upper|; None for the empty set."""
        return Fraction(len(self.lower), len(self.upper)) if self.upper else None

    def __repr__(self) -> str:
        return (
            f"<Approximation: {len(self.lower):,} rows in the lower, {len(self.upper):,} in the "
            f"upper, accuracy {self.accuracy}>"
        )


def approximate(
    table: DecisionTable,
    rows: Iterable[int],
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> Approximation:
    """Approximate a set of rows, given by position or as a mask, by some or all attributes.

    The lower approximation has the rows x with S(x) inside the set; the upper, those with S(x)
    meeting it.
    """
    relation = relation_of(table, missing)
    inside = _mask(rows, len(table))[relation.rows]
    counts = _counts(table, relation, attributes, Run(**effort), inside)
    return _approximation(relation, counts, 1)


def approximate_classes(
    table: DecisionTable,
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> dict[Hashable, Approximation]:
    """The approximation of each decision class."""
    relation = relation_of(table, missing)
    values = _class_values(table)
    counts = _counts(table, relation, attributes, Run(**effort))
    present = np.unique(relation.labels).tolist()
    return {values[label]: _approximation(relation, counts, label) for label in present}


def positive_region(
    table: DecisionTable,
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> frozenset[int]:
    """The rows whose tolerance class has one decision. It is every row of a consistent table."""
    relation = relation_of(table, missing)
    _class_values(table)
    return _rows(relation, _counts(table, relation, attributes, Run(**effort)).variety == 1)


def representatives(table: DecisionTable, *, missing: str = "tolerance") -> tuple[int, ...]:
    """The first of each group of rows with one decision and equal classes on each single attribute.

    These rows alone have the same reducts as the table, of every kind but `distribution`.
    """
    relation = relation_of(table, missing)
    columns = [*codes_of(relation.separators), (relation.labels, int(relation.labels.max()) + 1)]
    return tuple(relation.rows[np.unique(first_equal(len(relation), columns))].tolist())


def _counts(
    table: DecisionTable,
    relation: Relation,
    attributes: Iterable[str] | None,
    run: Run,
    inside: Bools | None = None,
) -> ClassCounts:
    positions = None if attributes is None else table.positions(attributes)
    with run.whole():
        run.stage = "finding tolerance classes"
        labels = None if inside is None else frozen(inside.view(np.uint8))
        return class_counts(relation, positions, run, labels)


def _approximation(relation: Relation, counts: ClassCounts, label: int) -> Approximation:
    inside = counts.count_of(label)
    regions = inside == counts.sizes, inside > 0, inside == 0
    return Approximation(*(_rows(relation, region) for region in regions))


def _rows(relation: Relation, wanted: Bools) -> frozenset[int]:
    return frozenset(relation.rows[wanted].tolist())


def _class_values(table: DecisionTable) -> list[Hashable]:
    if table.target is None:
        raise OptionError("this needs a decision, and the table has none")
    return list(table.target.values)


def _mask(rows: Iterable[int], count: int) -> Bools:
    listed = list(rows) if isinstance(rows, Iterable) else [rows]
    if listed and all(isinstance(row, bool | np.bool_) for row in listed):
        if len(listed) != count:
            raise OptionError(f"a mask needs one truth value for each of the {count:,} rows")
        return np.array(listed)
    for row in listed:
        if not isinstance(row, Integral) or not 0 <= int(row) < count:
            raise OptionError(f"no row {row!r}: rows are known by position, from 0 to {count - 1}")
    mask = np.zeros(count, np.bool_)
    mask[listed] = True
    return mask
