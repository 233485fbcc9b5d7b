"""A relation: the rows of a table or a system, and what tells them apart."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes, Ints
from rslogic.errors import InputError, OptionError, check_choice
from rslogic.relations.separators import SEMANTICS, Separator, frozen, separators_of_column
from rslogic.table import DecisionTable
from rslogic.table.comparisons import Order

__all__ = ["SEMANTICS", "Separator", "frozen"]


@dataclass(frozen=True, eq=False)
class Relation:
    """Its rows are numbered from 0. An attribute separates two if any of its separators does.

    The separators of one attribute must have their wildcards on the right in the same rows.
    """

    names: tuple[str, ...]
    separators: tuple[Separator, ...]
    rows: Ints
    """Each row's position in the table."""
    decisions: Codes | None
    missing: str | None
    classes: Sequence[Any] = ()
    """The value that each decision code stands for."""
    graded: bool = False
    """Whether the decision is ordered. A higher code is then a better class."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def symmetric(self) -> bool:
        return all(each.symmetric for each in self.separators)

    @cached_property
    def is_partition(self) -> bool:
        """Whether every set of attributes gives an equivalence, by the look of the columns."""
        return all(each.is_partition for each in self.separators)

    @cached_property
    def labels(self) -> Codes:
        """The decisions, or one class for all if there are none."""
        return frozen(np.zeros(len(self), np.int32) if self.decisions is None else self.decisions)

    def separators_of(self, attributes: Iterable[int] | None) -> list[Separator]:
        """Those of the given attributes; None means all."""
        wanted = range(len(self.names)) if attributes is None else set(attributes)
        return [each for each in self.separators if each.attribute in wanted]

    def take(self, rows: NDArray[np.integer]) -> "Relation":
        """The relation among some of its rows."""
        return replace(
            self,
            separators=tuple(each.take(rows) for each in self.separators),
            rows=self.rows[rows],
            decisions=None if self.decisions is None else frozen(self.decisions[rows]),
        )


@runtime_checkable
class System(Protocol):
    """Something that brings its own relation, such as a covering decision system."""

    @property
    def objects(self) -> Sequence[Hashable]:
        """What users call each row of the relation."""

    @property
    def attributes(self) -> tuple[str, ...]: ...

    def positions(self, names: str | Iterable[str]) -> list[int]: ...

    def relation(self) -> Relation: ...


Table = DecisionTable | System


def relation_of(table: Table, missing: str = "tolerance") -> Relation:
    """A system's own relation, or a table's under a missing-value semantics."""
    if not isinstance(table, DecisionTable) and isinstance(table, System):
        return table.relation()
    check_table(table)
    check_choice("missing-value semantics", missing, SEMANTICS)
    if missing == "characteristic" and table.source and table.source.concept_cells:
        raise OptionError(
            "in LERS '-' is an attribute-concept value, which the semantics 'characteristic' "
            "does not support; choose another with --missing, or take it as lost with --na=-"
        )
    rows, columns = np.arange(len(table), dtype=np.int64), table.conditions
    if missing == "drop":
        complete = np.ones(len(table), np.bool_)
        for column in columns:
            complete &= column.codes >= 0
        rows = rows[complete]
        columns = tuple(replace(column, codes=column.codes[rows]) for column in columns)
    if not len(rows):
        why = "every row has a missing cell, so 'drop' leaves none; choose another semantics"
        raise InputError(why if len(table) else "the table has no rows")
    separators = tuple(
        separator
        for at, column in enumerate(columns)
        for separator in separators_of_column(
            at, column, table.comparisons.get(column.name), missing
        )
    )
    if table.target is None:
        return Relation(table.attributes, separators, rows, None, missing)
    decisions, classes = table.target.codes, table.target.values
    order = table.comparisons.get(table.target.name)
    if order == Order(increasing=False):
        decisions, classes = len(classes) - 1 - decisions, tuple(classes)[::-1]
    decisions = frozen(decisions[rows] if missing == "drop" else decisions)
    return Relation(table.attributes, separators, rows, decisions, missing, classes, bool(order))


def check_table(table: object) -> None:
    """For the questions that are about cells, which a system does not have."""
    if not isinstance(table, DecisionTable):
        raise OptionError(
            f"expected a DecisionTable, not a {type(table).__name__}; "
            "make one with read_table, DecisionTable.from_frame or DecisionTable.from_rows"
        )


def ordered_attributes(table: Table) -> list[str]:
    declared = table.comparisons if isinstance(table, DecisionTable) else {}
    return [name for name in table.attributes if isinstance(declared.get(name), Order)]


def check_decision(table: Table, relation: Relation, what: str) -> None:
    """Refuse `what`, in the plural, unless there is a decision that suits the attributes."""
    if relation.decisions is None:
        raise OptionError(f"{what} need a decision, and this table has none; name one")
    if isinstance(table, DecisionTable):
        table.check_decision()
    if not relation.graded and (ordered := ordered_attributes(table)):
        raise OptionError(
            f"{ordered[0]!r} is ordered, so {what} need an ordered decision; name the decision in "
            "--increasing or --decreasing too"
        )


def row_labels(table: Table, rows: Iterable[int]) -> list[Any]:
    """How users know rows: by their positions, or as the objects of a system."""
    if isinstance(table, DecisionTable):
        return list(rows)
    return [table.objects[row] for row in rows]
