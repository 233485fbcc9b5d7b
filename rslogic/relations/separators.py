"""One column of a relation: who it tells apart, whatever the comparison and the gaps mean.

Row y is tolerated by row x when `left[x] <= right[y] <= high[x]`, or either code is negative. That
one form is equality, a tolerance, an order, a gap and a block of a covering, so the kernels know
none of those.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Codes
from rslogic.compiled import kernel
from rslogic.errors import TooLargeError
from rslogic.relations.layers import layers, places_in
from rslogic.table.column import LOST, Column, recode
from rslogic.table.comparisons import Alike, Declaration, Order

MAX_LAYER_CELLS = 20_000_000  # rows times the layers of one attribute
_SAMPLE = 2048  # rows enough to tell how well a column separates


def frozen(codes: NDArray[np.integer]) -> Codes:
    """Codes as every kernel takes them, so that each kernel is compiled once."""
    view = np.ascontiguousarray(codes, np.int32).view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True, eq=False)
class Separator:
    """Its codes are below `values`; `wild` says if any is negative."""

    attribute: int
    left: Codes
    right: Codes
    values: int
    wild: bool
    high: Codes | None = None
    """None for equality, where it would be `left`."""
    mutual: bool = False
    """Of a range: whether x tolerates y just when y tolerates x."""
    is_layer: bool = False
    """Whether its codes stand for sets of values, as one of an attribute's several may."""

    @property
    def is_partition(self) -> bool:
        return self.left is self.right and not self.wild and self.high is None

    @property
    def symmetric(self) -> bool:
        return self.left is self.right if self.high is None else self.mutual

    @property
    def upper(self) -> Codes:
        return self.left if self.high is None else self.high

    def apart(self, xs: Any, ys: Any) -> Bools:
        """Whether each y is told apart from each x. The two indexes are broadcast."""
        low, high, code = self.left[xs], self.upper[xs], self.right[ys]
        apart: Bools = (code < low) | (code > high)
        return apart & (low >= 0) & (code >= 0) if self.wild else apart

    def take(self, rows: NDArray[np.integer]) -> "Separator":
        left = frozen(self.left[rows])
        right = left if self.right is self.left else frozen(self.right[rows])
        high = None if self.high is None else frozen(self.high[rows])
        return replace(self, left=left, right=right, high=high)

    @cached_property
    def splits(self) -> tuple["Separator", ...]:
        """Columns of equality, one of which keeps together each pair that this one does.

        A tolerance has two: bins twice its width, and the same shifted by half. An order has none.
        """
        if self.high is None:
            return (self,)
        if not self.mutual:
            return ()
        reach, known = np.arange(self.values, dtype=np.int32), self.left >= 0
        reach[self.right[known]] = self.high[known]
        _bin(np.maximum.accumulate(reach), bins := np.empty_like(reach))
        codes = (frozen(recode(self.right, (bins + shift) >> 1)) for shift in (0, 1))
        return tuple(Separator(self.attribute, c, c, bins[-1] // 2 + 2, self.wild) for c in codes)

    @cached_property
    def agreement(self) -> float:
        """About what share of all pairs is left after splitting by the column."""
        if self.high is not None:
            return sum(each.agreement for each in self.splits) or 1.0
        step = len(self.left) // _SAMPLE + 1
        left, right = self.left[::step], self.right[::step]
        known_left, known_right = left[left >= 0], right[right >= 0]
        if self.values > _SAMPLE:
            known_left, known_right = known_left % _SAMPLE, known_right % _SAMPLE
        size = min(self.values, _SAMPLE)
        equal = np.bincount(known_left, minlength=size) @ np.bincount(known_right, minlength=size)
        return float(1 - (len(known_left) * len(known_right) - equal) / len(left) ** 2)


@kernel
def _bin(reach: Codes, bins: Codes) -> None:
    """A bin ends where its first code's reach does, so no code reaches past the next bin."""
    count, end = -1, -1
    for code in range(len(reach)):
        if code > end:
            count, end = count + 1, reach[code]
        bins[code] = count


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
GAPLESS = "value", "drop"
"""The semantics that leave no gap, so that equality parts the rows into groups."""


def separators_of_column(
    attribute: int, column: Column, comparison: Declaration | None, missing: str
) -> Iterator[Separator]:
    """One, but for an `Alike` whose sets of like values overlap."""
    equal = _equality(attribute, column, missing)
    if comparison is None or equal.values == 1 or not column.values:
        yield equal
    elif isinstance(comparison, Alike):
        yield from _layered(equal, comparison.matrix(column.name, column.values), column.name)
    else:
        low, high = comparison.spans(column.values)
        gap = len(column.values)  # as a value, it tolerates itself alone
        left, upper = (frozen(recode(equal.left, np.append(end, gap))) for end in (low, high))
        mutual = equal.symmetric and not isinstance(comparison, Order)
        yield equal if (low == high).all() else replace(equal, left=left, high=upper, mutual=mutual)


def _equality(attribute: int, column: Column, missing: str) -> Separator:
    codes, values = column.codes, len(column.values)
    if codes[codes.argmin()] >= 0:  # on a short column, several times quicker than min()
        return Separator(attribute, codes, codes, values, wild=False)
    left, right = SEMANTICS[missing](codes, values)
    if values < 2 and (left.max() < 0 or right.max() <= 0):
        # It tells no rows apart, so its gaps must not make equal rows look different.
        constant = frozen(np.zeros_like(codes))
        return Separator(attribute, constant, constant, 1, wild=False)
    return Separator(attribute, left, right, values + 1, wild=left is codes)


def _layered(equal: Separator, alike: Bools, name: str) -> Iterator[Separator]:
    """A value speaks only in the layer that has the set of values that it tolerates."""
    octets = np.packbits(alike, axis=1, bitorder="little")
    tolerated = [int.from_bytes(line.tobytes(), "little") for line in octets] + [1 << len(alike)]
    made = layers(dict.fromkeys(tolerated))
    if len(made) * len(equal.left) > MAX_LAYER_CELLS:
        raise TooLargeError(
            f"the like values of {name!r} overlap too much: {len(made):,} layers of disjoint sets "
            f"times the rows is more than {MAX_LAYER_CELLS:,}; for numbers, use within"
        )
    for layer in made:
        place = {block: at for at, block in enumerate(layer)}
        left = frozen(recode(equal.left, [place.get(block, -1) for block in tolerated]))
        right = frozen(recode(equal.right, places_in(layer, len(tolerated))))
        right = left if np.array_equal(left, right) else right
        wild = bool(left.min() < 0)
        yield Separator(equal.attribute, left, right, len(layer) + 1, wild, is_layer=True)
