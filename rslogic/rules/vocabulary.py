"""What rules keep of the table that they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rslogic.arrays import Codes, Ints
from rslogic.errors import unknown
from rslogic.rules.conditions import OPEN, Condition, stretch
from rslogic.rules.values import conclusion_text, condition_text
from rslogic.table import Column, Cuts, DecisionTable, match_codes, reading_of
from rslogic.table.column import sort_values
from rslogic.table.comparisons import Order
from rslogic.table.objects import column_from_cells

Classes = tuple[int, ...]

_MOST_LABELS = 1000


@dataclass(frozen=True)
class Vocabulary:
    """It gives the numbers of packed rules their meaning."""

    attributes: tuple[str, ...]
    decision: str
    classes: tuple[Any, ...]
    class_sizes: tuple[int, ...]
    missing: str
    conditions: tuple[Condition, ...] = ()
    conclusions: tuple[Classes, ...] = ()
    cuts: Cuts = field(default_factory=dict)
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The values of each attribute of text that has few, to tell when a new table has others."""
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The keywords of `read_table` that say what a cell's text means."""
    comparisons: Mapping[str, str] = field(default_factory=dict)
    """How each declared column compares, in words."""
    orders: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The values from low to high of each ordered column whose values have no order themselves."""

    @classmethod
    def of(cls, table: DecisionTable, labels: Codes, missing: str) -> "Vocabulary":
        """With no rules yet. `labels` are the decisions of the rows that take part."""
        target = table.columns[-1]
        return cls(
            table.attributes,
            target.name,
            tuple(target.values),
            tuple(np.bincount(labels, minlength=len(target.values)).tolist()),
            missing,
            cuts=dict(table.cuts),
            labels={each.name: each.values for each in table.conditions if _has_labels(each)},
            reading=reading_of(table),
            comparisons={name: str(each) for name, each in table.comparisons.items()},
            orders={
                name: each
                for name, each in table.orders.items()
                if isinstance(table.comparisons.get(name), Order)
            },
        )

    @property
    def graded(self) -> bool:
        """Whether the decision is ordered. Its classes then ascend."""
        return self.decision in self.comparisons

    def conclusion_text(self, classes: Classes) -> str:
        name, ends = self.decision, (classes[0] == 0, classes[-1] == len(self.classes) - 1)
        if self.graded and ends[0] != ends[1] and len(classes) == classes[-1] - classes[0] + 1:
            first, last = (OPEN, classes[-1]) if ends[0] else (classes[0], OPEN)
            return condition_text(name, stretch(self.classes, (), name in self.cuts, first, last))
        return conclusion_text(name, sort_values(self.classes[each] for each in classes))

    @cached_property
    def concluded(self) -> Ints:
        """How many rows have a decision of each conclusion."""
        sizes = self.class_sizes
        return np.array([sum(sizes[c] for c in each) for each in self.conclusions], np.int64)


def class_code(decision: Column, target: Any) -> int:
    """The code of a class, given as a value or as it prints."""
    classes = decision.values
    code = int(match_codes(column_from_cells(decision.name, [target]), classes)[0])
    if 0 <= code < len(classes):
        return code
    if str(target) not in (texts := list(map(str, classes))):
        raise unknown("class", target, texts)
    return texts.index(str(target))


def _has_labels(column: Column) -> bool:
    values = column.values
    return 0 < len(values) <= _MOST_LABELS and all(isinstance(each, str) for each in values)
