"""A relation is two sets of codes with a wildcard, and each semantics a way to fill them.

A column tells row y apart from row x when `left[x]` and `right[y]` differ there and neither is
negative. So the kernels know nothing of missing values, or of coverings.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes, Ints
from rslogic.errors import InputError, OptionError, check_choice
from rslogic.table import LOST, Column, DecisionTable

_SAMPLE = 2048  # rows enough to tell how well a column separates


def frozen(codes: NDArray[np.integer]) -> Codes:
    """Codes as every kernel takes them, so that each kernel is compiled once."""
    view = np.ascontiguousarray(codes, np.int32).view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True, eq=False)
class Separator:
    """One column of a relation. Its codes are below `values`; `wild` says if any is negative."""

    attribute: int
    left: Codes
    right: Codes
    values: int
    wild: bool

    @cached_property
    def agreement(self) -> float:
        """About what share of all pairs the column fails to tell apart."""
        step = len(self.left) // _SAMPLE + 1
        left, right = self.left[::step], self.right[::step]
        known_left, known_right = left[left >= 0], right[right >= 0]
        if self.values > _SAMPLE:
            known_left, known_right = known_left % _SAMPLE, known_right % _SAMPLE
        size = min(self.values, _SAMPLE)
        equal = np.bincount(known_left, minlength=size) @ np.bincount(known_right, minlength=size)
        return float(1 - (len(known_left) * len(known_right) - equal) / len(left) ** 2)


@dataclass(frozen=True, eq=False)
class Relation:
    """The rows that take part, numbered from 0, and what tells them apart.

    An attribute separates two rows if any of its separators does. A table has one separator an
    attribute; an attribute that has several must have no wildcard on the right.
    """

    names: tuple[str, ...]
    separators: tuple[Separator, ...]
    rows: Ints
    """Each row's position in the table."""
    decisions: Codes | None
    missing: str | None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def symmetric(self) -> bool:
        return all(each.left is each.right for each in self.separators)

    @cached_property
    def labels(self) -> Codes:
        """The decisions, or one class for all if there are none."""
        return frozen(np.zeros(len(self), np.int32) if self.decisions is None else self.decisions)

    def separators_of(self, attributes: Iterable[int] | None) -> list[Separator]:
        """Those of the given attributes; None means all."""
        wanted = range(len(self.names)) if attributes is None else set(attributes)
        return [each for each in self.separators if each.attribute in wanted]


def _as_value(codes: Codes, extra: int) -> Codes:
    return frozen(np.where(codes < 0, extra, codes))


def _lost_as_value(codes: Codes, extra: int) -> Codes:
    return frozen(np.where(codes == LOST, extra, codes))


# Each takes a column's codes and an unused code, and gives the left and the right codes.
SEMANTICS: dict[str, Callable[[Codes, int], tuple[Codes, Codes]]] = {
    "tolerance": lambda codes, extra: (codes, codes),
    "value": lambda codes, extra: (both := _as_value(codes, extra), both),
    "lost": lambda codes, extra: (codes, _as_value(codes, extra)),
    "characteristic": lambda codes, extra: (codes, _lost_as_value(codes, extra)),
    "drop": lambda codes, extra: (codes, codes),
}


def relation_of(table: DecisionTable, missing: str = "tolerance") -> Relation:
    """The table's relation under a missing-value semantics."""
    if not isinstance(table, DecisionTable):
        raise OptionError(
            f"expected a DecisionTable, not a {type(table).__name__}; "
            "make one with read_table, DecisionTable.from_frame or DecisionTable.from_rows"
        )
    check_choice("missing-value semantics", missing, SEMANTICS)
    rows = np.arange(len(table), dtype=np.int64)
    kept: Ints | slice = slice(None)
    if missing == "drop":
        complete = np.ones(len(table), np.bool_)
        for column in table.conditions:
            complete &= column.codes >= 0
        kept = rows = rows[complete]
    if not len(rows):
        why = "every row has a missing cell, so 'drop' leaves none; choose another semantics"
        raise InputError(why if len(table) else "the table has no rows")
    return Relation(
        table.attributes,
        tuple(_separator(at, each, kept, missing) for at, each in enumerate(table.conditions)),
        rows,
        None if table.target is None else frozen(table.target.codes[kept]),
        missing,
    )


def _separator(attribute: int, column: Column, kept: Ints | slice, missing: str) -> Separator:
    codes = frozen(column.codes[kept]) if missing == "drop" else column.codes
    values = len(column.values)
    if codes[codes.argmin()] >= 0:  # on a short column, several times quicker than min()
        return Separator(attribute, codes, codes, values, wild=False)
    left, right = SEMANTICS[missing](codes, values)
    if left.max() < 0 or right.max() <= 0:
        # It tells no rows apart, so its gaps must not make equal rows look different.
        constant = frozen(np.zeros_like(codes))
        return Separator(attribute, constant, constant, 1, wild=False)
    return Separator(attribute, left, right, values + 1, wild=bool(left.min() < 0))
