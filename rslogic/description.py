"""What a table holds: its columns as they were read, and how well its classes can be told apart."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Unpack

import numpy as np

from rslogic.output import notebook
from rslogic.output.grids import Grid, shown
from rslogic.output.phrases import counted, listed
from rslogic.relations.classes import ClassCounts, class_counts
from rslogic.relations.relation import Relation, check_decision, check_table, relation_of
from rslogic.runtime.run import Effort, Run
from rslogic.table import Column, DecisionTable, Interval
from rslogic.table.source import Source

Role = Literal["attribute", "decision", "dropped"]

_EXAMPLES = 4
_LONGEST_EXAMPLE = 24


class ColumnSummary(NamedTuple):
    """Of a column that was dropped, only the name is known."""

    column: str
    role: Role
    type: str | None = None
    """numeric, interval, nominal or empty; and after a comma, what was declared."""
    distinct: int | None = None
    missing: int | None = None
    values: str | None = None
    """The range of a numeric column; the first few values of another."""


class ClassSummary(NamedTuple):
    """The sizes of a decision class and of its approximations by all attributes."""

    decision: Hashable
    rows: int
    lower: int
    upper: int
    quality: Fraction
    """lower / rows"""
    accuracy: Fraction
    """lower / upper"""


@dataclass(frozen=True, repr=False)
class Description:
    """`classes` and `inconsistent` are empty, and `dependency` None, if there is no decision."""

    rows: int
    rows_used: int
    """Fewer than `rows` only under missing="drop"."""
    missing: str
    source: Source | None
    notes: tuple[str, ...]
    columns: tuple[ColumnSummary, ...]
    classes: tuple[ClassSummary, ...] = ()
    inconsistent: tuple[int, ...] = ()
    """The rows outside the positive region, by position from 0."""

    @property
    def dependency(self) -> Fraction | None:
        """The quality of approximation of all classes together."""
        return 1 - Fraction(len(self.inconsistent), self.rows_used) if self.classes else None

    def column_grid(self) -> Grid:
        attributes = counted(sum(each.role == "attribute" for each in self.columns), "attribute")
        classes = f"{len(self.classes):,} decision class{'es' * (len(self.classes) != 1)}"
        size = f"{counted(self.rows, 'row')}, {attributes}, "
        summary = [size + (classes if self.classes else "no decision")]
        if self.source is not None:
            summary.append(f"read as {self.source.summary()}")
        if self.rows_used < self.rows:
            summary.append(f"{counted(self.rows - self.rows_used, 'row')} with gaps left out")
        return Grid(ColumnSummary._fields, self.columns, summary, key="columns")

    def class_grid(self) -> Grid:
        verdict = "consistent"
        if self.inconsistent:
            numbers = listed([row + 1 for row in self.inconsistent], 20)
            verdict = f"{counted(len(self.inconsistent), 'inconsistent row')}: {numbers}"
        quality = f"quality of approximation {shown(self.dependency)} (missing: {self.missing})"
        rows = [(str(each.decision), *each[1:]) for each in self.classes]
        summary = [verdict, quality] if self.classes else []
        return Grid(ClassSummary._fields, rows, summary, key="classes", count=len(rows))

    def to_frame(self) -> Any:
        """One row a column."""
        return self.column_grid().to_frame()

    def __repr__(self) -> str:
        grids = self.column_grid(), self.class_grid()
        return "\n".join("".join(each.lines("text")) for each in grids).rstrip()

    def _repr_html_(self) -> str:
        columns = replace(self.column_grid(), count=len(self.columns))
        return notebook.display(columns, self.class_grid())


def describe(
    table: DecisionTable, *, missing: str = "tolerance", **effort: Unpack[Effort]
) -> Description:
    """Each column's role, type and values; the inconsistent rows; each class's approximation."""
    check_table(table)
    run, relation = Run(**effort), relation_of(table, missing)
    columns = [_summary(column, "attribute") for column in table.conditions]
    classes, inconsistent = list[ClassSummary](), list[int]()
    if table.target is not None:
        columns.append(_summary(table.target, "decision"))
        check_decision(table, relation, "the regions of classes")
        with run.whole():
            run.stage = "finding tolerance classes"
            counts = class_counts(relation, None, run)
        classes = _classes(relation, counts)
        inconsistent = relation.rows[counts.variety > 1].tolist()
    for at, column in enumerate(table.columns):
        if comparison := table.comparisons.get(column.name):
            columns[at] = columns[at]._replace(type=f"{columns[at].type}, {comparison}")
    if table.source is not None:
        columns += [ColumnSummary(name, "dropped") for name in table.source.dropped_columns]
    return Description(
        rows=len(table),
        rows_used=len(relation),
        missing=missing,
        source=table.source,
        notes=tuple(table.notes()),
        columns=tuple(columns),
        classes=tuple(classes),
        inconsistent=tuple(inconsistent),
    )


def _summary(column: Column, role: Role) -> ColumnSummary:
    values = column.values
    summary = ColumnSummary(column.name, role, "empty", len(values), column.missing)
    if not values:
        return summary
    if column.numeric:
        span = f"{values[0]} to {values[-1]}" if len(values) > 1 else str(values[0])
        return summary._replace(type="numeric", values=span)
    examples = shown([_clipped(str(value)) for value in values[:_EXAMPLES]])
    return summary._replace(
        type="interval" if isinstance(values[0], Interval) else "nominal",
        values=examples + ", ..." * (len(values) > _EXAMPLES),
    )


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_EXAMPLE else text[: _LONGEST_EXAMPLE - 3] + "..."


def _classes(relation: Relation, counts: ClassCounts) -> list[ClassSummary]:
    """All from one count, since a set of rows for each class would be too much for many classes."""
    labels, bound = relation.labels, len(relation.classes)
    sizes = np.bincount(labels, minlength=bound)
    lower = np.bincount(labels[counts.variety == 1], minlength=bound)
    upper = counts.rows_allowing(bound)
    figures = zip(relation.classes, sizes.tolist(), lower.tolist(), upper.tolist(), strict=True)
    return [
        ClassSummary(value, rows, low, up, Fraction(low, rows), Fraction(low, up))
        for value, rows, low, up in figures
        if rows
    ]
