"""What a result's heading says of its table: declarations, and what was compared value by value."""

from collections.abc import Mapping, Sequence

import numpy as np

from rslogic.output.outcome import Basis
from rslogic.table.column import Column
from rslogic.table.comparisons import Declaration
from rslogic.table.interval import Cutting, Interval
from rslogic.table.notes import is_nearly_unique

_MOST_GRADES = 11  # whole numbers up to a scale from 0 to 10 may well be meant as categories
_MOST_FRACTIONS = 4


def basis_of(
    conditions: Sequence[Column],
    comparisons: Mapping[str, Declaration],
    cuttings: Mapping[str, Cutting],
) -> Basis:
    undeclared = (c for c in conditions if c.name not in comparisons and c.name not in cuttings)
    return Basis(
        {name: str(each) for name, each in comparisons.items()},
        tuple(c.name for c in undeclared if _is_measurement(c) or is_nearly_unique(c)),
        any(each.is_discerning for each in cuttings.values()),
    )


def measurements_of(conditions: Sequence[Column]) -> tuple[str, ...]:
    """The numeric attributes that have too many values, or too fine ones, to be categories."""
    return tuple(each.name for each in conditions if _is_measurement(each))


def ids_of(conditions: Sequence[Column]) -> tuple[str, ...]:
    """The attributes that only name the rows."""
    return tuple(each.name for each in conditions if _is_id(each))


def _is_id(column: Column) -> bool:
    """Text that hardly repeats, or whole numbers that count the rows: with gaps, if in order."""
    if not is_nearly_unique(column) or isinstance(column.values[0], Interval):
        return False
    if not column.numeric:
        return True
    values = column.values
    if len(values) < len(column) or any(value % 1 for value in values):
        return False
    in_order = bool((np.diff(column.codes) > 0).all())
    return bool(values[-1] - values[0] < len(column) * (1 + in_order))


def _is_measurement(column: Column) -> bool:
    count = len(column.values)
    if count <= _MOST_FRACTIONS or not column.numeric:
        return False
    return count > _MOST_GRADES or any(value % 1 for value in column.values)
