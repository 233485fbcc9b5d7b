"""What rules keep of the table that they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rslogic.arrays import Codes, Ints
from rslogic.rules.conditions import Condition
from rslogic.table import Column, Cuts, DecisionTable
from rslogic.table.readers.raw import MISSING_MARKS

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
            reading=_reading(table),
        )

    @cached_property
    def concluded(self) -> Ints:
        """How many rows have a decision of each conclusion."""
        sizes = self.class_sizes
        return np.array([sum(sizes[c] for c in each) for each in self.conclusions], np.int64)


def _has_labels(column: Column) -> bool:
    values = column.values
    return 0 < len(values) <= _MOST_LABELS and all(isinstance(each, str) for each in values)


def _reading(table: DecisionTable) -> dict[str, Any]:
    """The options under which another file's cells mean what this table's do."""
    texts = [
        {value for value in column.values if isinstance(value, str)}
        for column in table.columns
        if not column.numeric
    ]
    marks = (
        set(MISSING_MARKS).difference(*texts).union(table.source.missing if table.source else ())
    )
    reading: dict[str, Any] = {} if marks == set(MISSING_MARKS) else {"na": sorted(marks)}
    if any(len({text.casefold() for text in each}) < len(each) for each in texts):
        reading["case"] = "keep"
    return reading | (table.source.cell_options if table.source else {})
