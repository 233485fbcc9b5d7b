"""What a table holds: its columns as they were read, and how well its classes can be told apart."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple, Unpack

import numpy as np

from rslogic.errors import OptionError, check_choice
from rslogic.output import notebook
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Subject
from rslogic.output.phrases import counted, listed
from rslogic.output.result import Result
from rslogic.relations.classes import ClassCounts, GradedCounts, class_counts
from rslogic.relations.relation import Relation, check_decision, check_table, relation_of
from rslogic.runtime.run import Effort, Run
from rslogic.table import Column, DecisionTable, Interval
from rslogic.table.declaring import worst_first
from rslogic.table.source import Source

Role = Literal["attribute", "decision", "dropped"]

PARTS = "columns", "classes", "unions", "inconsistent"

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
class Description(Result):
    """`classes` and `inconsistent` are empty, and `dependency` None, if there is no decision."""

    rows: int
    rows_used: int
    """Fewer than `rows` only under missing="drop"."""
    table: DecisionTable = field(compare=False)
    subject: Subject
    notes: tuple[str, ...]
    columns: tuple[ColumnSummary, ...]
    classes: tuple[ClassSummary, ...] = ()
    unions: tuple[ClassSummary, ...] = ()
    """Under an ordered decision: the same for "at least" and "at most" each class."""
    inconsistent: tuple[int, ...] = ()
    """The rows outside the positive region, by position from 0."""
    part: str | None = None
    """The one table to write. Without it, text and JSON have all, and the rest the columns."""

    @property
    def missing(self) -> str | None:
        return self.subject.missing

    @property
    def source(self) -> Source | None:
        return self.table.source

    @property
    def dependency(self) -> Fraction | None:
        """The quality of approximation of all classes together."""
        return 1 - Fraction(len(self.inconsistent), self.rows_used) if self.classes else None

    def column_grid(self) -> Grid:
        attributes = counted(sum(each.role == "attribute" for each in self.columns), "attribute")
        classes = f"{len(self.classes):,} decision class{'es' * (len(self.classes) != 1)}"
        size = f"{counted(self.rows, 'row')}, {attributes}, "
        summary = [size + (classes if self.classes else "no decision") + self.subject.caveats]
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
        choices = self.subject.choices if self.part else f" (missing: {self.missing})"
        quality = f"quality of approximation {shown(self.dependency)}{choices}"
        wanted = {"classes": self.classes, "unions": self.unions}
        shown_rows = wanted.get(self.part or "", self.classes + self.unions)
        rows = [(str(each.decision), *each[1:]) for each in shown_rows]
        summary = [verdict, quality] if self.classes else []
        return Grid(
            ClassSummary._fields, rows, summary, key=self.part or "classes", count=len(rows)
        )

    def grid_for(self, format: str) -> Grid:
        classes = self.class_grid()
        if self.part == "inconsistent":
            assert self.table.target is not None
            first, cell = int(format not in ("frame", "html")), self.table.target.cell
            rows = [(row + first, str(cell(row))) for row in self.inconsistent]
            return Grid(["row", "decision"], rows, classes.summary, key=self.part, count=len(rows))
        if self.part is not None or format != "json":
            return classes if self.part in ("classes", "unions") else self.column_grid()
        records = [dict(zip(classes.columns, row, strict=True)) for row in classes.rows]
        facts = {
            "rows": self.rows,
            "rows_used": self.rows_used,
            **self.subject.facts,
            "read_as": self.source and self.source.summary(),
            "notes": self.notes,
            "columns": [each._asdict() for each in self.columns],
            "dependency": self.dependency,
            "classes": records[: len(self.classes)],
            **({"unions": records[len(self.classes) :]} if self.unions else {}),
            "inconsistent": [row + 1 for row in self.inconsistent],
        }
        return Grid((), (), facts=facts, key="columns")

    def prose(self) -> list[str] | None:
        if self.part is not None or not self.classes:
            return None
        lines = *self.column_grid().lines("text"), "", *self.class_grid().lines("text")
        return [line.removesuffix("\n") for line in lines]

    def _repr_html_(self) -> str:
        if self.part is not None:
            return super()._repr_html_()
        columns = replace(self.column_grid(), count=len(self.columns))
        return notebook.display(columns, self.class_grid())


def describe(
    table: DecisionTable,
    *,
    missing: str = "tolerance",
    part: str | None = None,
    **effort: Unpack[Effort],
) -> Description:
    """Each column's role, type and values; the inconsistent rows; each class's approximation."""
    check_table(table)
    check_choice("part", part or PARTS[0], PARTS)
    if part in PARTS[1:] and table.target is None:
        raise OptionError(f"--part {part} needs a decision, and the table has none")
    if part == "unions" and table.decision not in table.comparisons:
        raise OptionError("unions of classes need an ordered decision; declare it as increasing")
    run, relation = Run(**effort), relation_of(table, missing)
    columns = [_summary(column, "attribute") for column in table.conditions]
    classes, unions, inconsistent = list[ClassSummary](), list[ClassSummary](), list[int]()
    if table.target is not None:
        columns.append(_summary(table.target, "decision"))
        # A description is how one finds the right decision, so a doubt is only noted.
        check_decision(replace(table, doubt=None), relation, "the regions of classes")
        with run.whole():
            run.stage = "finding tolerance classes"
            counts = class_counts(relation, None, run)
        classes = _classes(relation, counts)
        unions = _unions(relation, counts) if isinstance(counts, GradedCounts) else []
        inconsistent = relation.rows[counts.variety > 1].tolist()
    ranked = worst_first(table)
    for at, column in enumerate(table.columns):
        if comparison := table.comparisons.get(column.name):
            values = ranked.get(column.name, columns[at].values)
            columns[at] = columns[at]._replace(
                type=f"{columns[at].type}, {comparison}", values=values
            )
    if table.source is not None:
        columns += [ColumnSummary(name, "dropped") for name in table.source.dropped_columns]
    return Description(
        rows=len(table),
        rows_used=len(relation),
        table=table,
        subject=Subject("description", missing=missing).about(table),
        notes=tuple(table.notes()),
        columns=tuple(columns),
        classes=tuple(classes),
        unions=tuple(unions),
        inconsistent=tuple(inconsistent),
        part=part,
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
    return [_sized(value, rows, low, up) for value, rows, low, up in figures if rows]


def _unions(relation: Relation, counts: GradedCounts) -> list[ClassSummary]:
    """But for the two that hold every row."""
    grades, n = np.unique(relation.labels).tolist(), len(relation)
    own, low, high = (
        np.bincount(each, minlength=len(relation.classes)).cumsum().tolist()
        for each in (relation.labels, counts.lowest, counts.highest)
    )
    figures = [("at most", c, own[c], high[c], low[c]) for c in grades[:-1]]
    figures += [
        ("at least", c, n - own[c - 1], n - low[c - 1], n - high[c - 1]) for c in grades[1:]
    ]
    return [_sized(f"{side} {relation.classes[c]}", *sizes) for side, c, *sizes in figures]


def _sized(decision: Hashable, rows: int, lower: int, upper: int) -> ClassSummary:
    return ClassSummary(decision, rows, lower, upper, Fraction(lower, rows), Fraction(lower, upper))
