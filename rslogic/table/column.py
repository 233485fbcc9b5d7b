"""A column: its distinct values, and one small code for each row."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from numbers import Real
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes
from rslogic.table.interval import Interval

LOST = -1  # missing by any mark but "*"
DONT_CARE = -2  # missing by "*"


class Numbers(Sequence[Any]):
    """Many distinct numbers, kept in an array and handed out as plain Python numbers."""

    def __init__(self, array: NDArray[Any]) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Any]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return pack(self.array[index]) if isinstance(index, slice) else self.array[index].item()

    def __iter__(self) -> Iterator[Any]:
        yield from self.array.tolist()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Numbers | tuple) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return f"<{len(self)} numbers from {self[0]} to {self[-1]}>"


def pack(array: NDArray[Any]) -> Sequence[Any]:
    return Numbers(array) if len(array) > 1000 else tuple(array.tolist())


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """`codes[row]` is a position in `values`, or LOST or DONT_CARE for a missing cell.

    `values` holds each value that occurs, once, in an order that does not depend on the rows'.
    """

    name: str
    codes: Codes
    values: Sequence[Any]
    numeric: bool = False

    def __post_init__(self) -> None:
        codes = np.ascontiguousarray(self.codes, dtype=np.int32).view()
        codes.flags.writeable = False
        object.__setattr__(self, "codes", codes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Column, (self.name, self.codes, self.values, self.numeric)

    def __len__(self) -> int:
        return len(self.codes)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Column)
            and (self.name, self.numeric) == (other.name, other.numeric)
            and np.array_equal(self.codes, other.codes)
            and list(map(identity, self.values)) == list(map(identity, other.values))
        )

    def __hash__(self) -> int:
        return hash((self.name, len(self), len(self.values)))

    def __repr__(self) -> str:
        kind = "numbers" if self.numeric else "values"
        return f"<Column {self.name!r}: {len(self.values)} {kind}, {self.missing} missing>"

    @property
    def missing(self) -> int:
        """How many cells are missing, by any mark."""
        return int(np.count_nonzero(self.codes < 0))

    def cell(self, row: int) -> Any:
        """The value in a row, or None if it is missing."""
        code = int(self.codes[row])
        return self.values[code] if code >= 0 else None

    def cells(self) -> list[Any]:
        """The value in every row, None where it is missing."""
        return list(map([*self.values, None, None].__getitem__, self.codes.tolist()))

    def take(self, rows: NDArray[np.intp]) -> "Column":
        """The column of those rows, without the values that no longer occur."""
        return compact(self.name, self.codes[rows], self.values, self.numeric)


def recode(codes: Codes, new: Sequence[int] | NDArray[Any]) -> Codes:
    """Replace each code c by new[c]; missing cells stay as they are."""
    lookup = np.empty(len(new) + 2, np.int32)
    lookup[:-2] = new
    lookup[[LOST, DONT_CARE]] = LOST, DONT_CARE
    return lookup.take(codes)


def compact(name: str, codes: Codes, values: Sequence[Any], numeric: bool) -> Column:
    """A column with only those of `values` that `codes` use."""
    used = np.zeros(len(values) + 2, bool)
    used[codes] = True
    used = used[:-2]
    if used.all():
        return Column(name, codes, values, numeric)
    if isinstance(values, Numbers):
        values = pack(values.array[used])
    else:
        values = tuple(values[code] for code in np.flatnonzero(used).tolist())
    return Column(name, recode(codes, np.cumsum(used) - 1), values, numeric)


def rank_numbers(numbers: NDArray[Any]) -> tuple[NDArray[Any], Codes]:
    """The distinct numbers, ascending, and the position of each number among them.

    With `np.unique`, a tall file of floats takes a fifth longer to read (tests/benchmarks/tall.py).
    """
    order = numbers.argsort()
    ascending, is_first = numbers.take(order), np.ones(len(numbers), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=is_first[1:])
    ranks = np.empty(len(numbers), np.int32)
    ranks[order] = is_first.cumsum(dtype=np.int32) - 1
    return ascending.compress(is_first) + 0, ranks  # adding 0 turns -0.0 into 0.0


def column_from_numbers(name: str, numbers: NDArray[Any], known: Any = True) -> Column:
    """A column of an array's numbers. NaN is missing, as are the rows that `known` leaves out."""
    known = known & (numbers == numbers)
    codes = np.full(len(numbers), LOST, np.int32)
    values, codes[known] = rank_numbers(numbers[known])
    return Column(name, codes, pack(values), len(values) > 0)


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal | Real) and not isinstance(value, bool)


def identity(value: Hashable) -> Hashable:
    """A dictionary key for a value: 1 and 1.0 share one, True and 1 do not."""
    return (bool, value) if isinstance(value, bool) else value


def sort_values(values: Iterable[Any]) -> list[Any]:
    """Values of any mix of types in one fixed order: numbers, then the others type by type."""

    def key(value: Any) -> tuple[str, Any]:
        if is_number(value):
            return "", value
        if isinstance(value, datetime | time):  # those with a time zone and without do not compare
            return type(value).__name__, value.isoformat()
        if isinstance(value, frozenset):
            return "frozenset", sorted(map(repr, value))
        ordered = isinstance(value, str | Interval) or hasattr(value, "timetuple")
        return type(value).__name__, value if ordered else repr(value)

    return sorted(values, key=key)
