"""Lower and upper approximations, regions, and representative objects."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral
from typing import Any, Unpack

import numpy as np

from rslogic.arrays import Bools
from rslogic.errors import OptionError, unknown
from rslogic.output.grids import Grid
from rslogic.output.outcome import Subject
from rslogic.output.result import Result
from rslogic.relations.classes import ClassCounts, GradedCounts, class_counts, first_twins
from rslogic.relations.relation import (
    Relation,
    Table,
    check_decision,
    frozen,
    ordered_attributes,
    relation_of,
    row_labels,
)
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable


@dataclass(frozen=True, repr=False)
class Approximation(Result):
    """The rows that surely belong to a set (`lower`), that may (`upper`), and the rest.

    Rows are positions from 0; those of a covering system are its objects.
    """

    lower: frozenset[Any]
    upper: frozenset[Any]
    negative: frozenset[Any]
    subject: Subject = field(default=Subject("approximation"), compare=False)

    @property
    def boundary(self) -> frozenset[Any]:
        return self.upper - self.lower

    @property
    def accuracy(self) -> Fraction | None:
        """|lower| / |upper|; None for the empty set."""
        return Fraction(len(self.lower), len(self.upper)) if self.upper else None

    def __repr__(self) -> str:
        return (
            f"<Approximation: {len(self.lower):,} rows in the lower, {len(self.upper):,} in the "
            f"upper, accuracy {self.accuracy}{self.subject.caveats}>"
        )

    def to_grid(self) -> Grid:
        return Approximations({"the set": self}, "set").to_grid()


class Approximations(Result, dict[Any, Approximation]):
    """A dict, which writes itself as a table of sizes."""

    def __init__(self, found: Mapping[Any, Approximation], of: str) -> None:
        super().__init__(found)
        self._of = of

    def to_grid(self) -> Grid:
        def named(key: Any) -> str:
            return " ".join(map(str, key)) if self._of == "union" else str(key)

        rows = [
            (named(key), len(each.lower), len(each.upper), len(each.boundary), each.accuracy)
            for key, each in self.items()
        ]
        subject = next(iter(self.values())).subject
        columns = [self._of, "lower", "upper", "boundary", "accuracy"]
        summary = [f"rows in each approximation{subject.choices}"]
        return Grid(columns, rows, summary, subject.facts, "approximations", count=len(rows))


def approximate(
    table: Table,
    rows: Iterable[Any],
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> Approximation:
    """Approximate a set of rows, given by position or as a mask, by some or all attributes.

    The lower approximation has the rows x with S(x) inside the set; the upper, those with S(x)
    meeting it. Under an order, the set must be one of those of `approximate_unions`.
    """
    relation = relation_of(table, missing)
    inside = _mask(table, rows)[relation.rows]
    if ordered_attributes(table):
        labels = relation.labels
        for key, union in approximate_unions(table, attributes, missing=missing, **effort).items():
            grade = list(relation.classes).index(key[1])
            if (inside == (labels >= grade if key[0] == "at least" else labels <= grade)).all():
                return union
        raise OptionError(
            "under an order, only the rows of at least or at most some class can be approximated; "
            "see approximate_unions"
        )
    counts = _counts(table, relation, attributes, Run(**effort), inside)
    return _of_class(table, relation, counts, 1)


def approximate_classes(
    table: Table,
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> Approximations:
    """The approximation of each decision class. Under an order, x may be from l(x) to u(x)."""
    relation = relation_of(table, missing)
    counts = _counts(table, relation, attributes, Run(**effort))
    present = np.unique(relation.labels).tolist()
    found = {relation.classes[c]: _of_class(table, relation, counts, c) for c in present}
    return Approximations(found, "class")


def approximate_unions(
    table: Table,
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> Approximations:
    """Under an ordered decision: by ("at least", c) and ("at most", c), the approximation of the
    rows whose class is at least, or at most, as good as c."""
    relation = relation_of(table, missing)
    counts = _counts(table, relation, attributes, Run(**effort))
    if not isinstance(counts, GradedCounts):
        raise OptionError("unions of classes need an ordered decision; declare it as increasing")
    low, high, found = counts.lowest, counts.highest, {}
    for c in np.unique(relation.labels).tolist():
        found["at least", relation.classes[c]] = _between(table, relation, low >= c, high >= c)
        found["at most", relation.classes[c]] = _between(table, relation, high <= c, low <= c)
    return Approximations(found, "union")


def positive_region(
    table: Table,
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> frozenset[Any]:
    """The rows whose generalized decision has one class. It is every row of a consistent table."""
    relation = relation_of(table, missing)
    return _rows(table, relation, _counts(table, relation, attributes, Run(**effort)).variety == 1)


def representatives(table: Table, *, missing: str = "tolerance") -> tuple[Any, ...]:
    """The first of each group of rows with one decision and equal classes on each single attribute.

    These rows alone have the same reducts as the table, of every kind but `distribution`.
    """
    relation = relation_of(table, missing)
    firsts = np.unique(first_twins(relation, relation.labels))
    return tuple(row_labels(table, relation.rows[firsts].tolist()))


def _counts(
    table: Table,
    relation: Relation,
    attributes: Iterable[str] | None,
    run: Run,
    inside: Bools | None = None,
) -> ClassCounts:
    if inside is None:
        check_decision(table, relation, "the regions of classes")
    positions = None if attributes is None else table.positions(attributes)
    with run.whole():
        run.stage = "finding tolerance classes"
        labels = None if inside is None else frozen(inside.view(np.uint8))
        return class_counts(relation, positions, run, labels)


def _of_class(table: Table, relation: Relation, counts: ClassCounts, label: int) -> Approximation:
    upper = counts.allows(label)
    return _between(table, relation, upper & (counts.variety == 1), upper)


def _between(table: Table, relation: Relation, lower: Bools, upper: Bools) -> Approximation:
    surely, perhaps, outside = (_rows(table, relation, each) for each in (lower, upper, ~upper))
    subject = Subject("approximation", missing=relation.missing).about(table)
    return Approximation(surely, perhaps, outside, subject)


def _rows(table: Table, relation: Relation, wanted: Bools) -> frozenset[Any]:
    return frozenset(row_labels(table, relation.rows[wanted].tolist()))


def _mask(table: Table, rows: Iterable[Any]) -> Bools:
    listed = list(rows) if isinstance(rows, Iterable) else [rows]
    if not isinstance(table, DecisionTable):
        for stranger in (wanted := set(listed)).difference(table.objects):
            raise unknown("object", stranger, table.objects)
        return np.array([each in wanted for each in table.objects])
    count = len(table)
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
