"""How the known values of a column compare, where that is not by equality.

Each comparison says which of a column's values, given in the column's order, a value tolerates.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import isinf
from typing import Any

import numpy as np

from rslogic.arrays import Bools, Ints
from rslogic.errors import OptionError, TooLargeError

MOST_ALIKE_VALUES = 3000  # the function is asked about each two


def as_printed(number: Any) -> Fraction | float:
    """A number exactly as it prints, so that 0.1 and 0.4 are 0.3 apart. Infinities stay."""
    if isinstance(number, float | Decimal) and isinf(number):
        return float(number)
    return Fraction(str(number))


@dataclass(frozen=True)
class Within:
    """Numbers that are no further apart than `distance` are alike."""

    distance: Fraction

    def spans(self, values: Sequence[Any]) -> tuple[Ints, Ints]:
        """For each value, the positions of the first and the last that it tolerates."""
        last = self._last_within(values)
        return last.searchsorted(np.arange(len(last))), last

    def _last_within(self, values: Sequence[Any]) -> Ints:
        """Floats settle nearly every value, and fractions those that are too close to call."""
        low, high = np.arange(len(values)), np.full(len(values), len(values) - 1)
        if max(map(abs, (*values[:1], *values[-1:], self.distance))) < 1e300:
            points, distance = np.fromiter(values, float), float(self.distance)
            doubt = 1e-15 * (abs(points) + distance) + 1e-300
            low = np.maximum(low, points.searchsorted(points + distance - doubt) - 1)
            high = points.searchsorted(points + distance + doubt, "right") - 1
        for at in np.flatnonzero(low < high).tolist():
            reach = as_printed(values[at]) + self.distance
            low[at] = max(low[at], low[at - 1] if at else 0)
            while low[at] < high[at] and as_printed(values[low[at] + 1]) <= reach:
                low[at] += 1
        return low

    def __str__(self) -> str:
        return f"within {Decimal(self.distance.numerator) / self.distance.denominator}"


@dataclass(frozen=True)
class Order:
    """A criterion: a value tolerates those that are at least as good."""

    increasing: bool
    """Whether more is better."""

    def spans(self, values: Sequence[Any]) -> tuple[Ints, Ints]:
        """For each value, the positions of the first and the last that it tolerates."""
        own = np.arange(len(values))
        return (own, np.full_like(own, len(own) - 1)) if self.increasing else (own * 0, own)

    def __str__(self) -> str:
        return "increasing" if self.increasing else "decreasing"


@dataclass(frozen=True)
class Alike:
    """The user's own relation: u tolerates v if `test(u, v)`."""

    test: Callable[[Any, Any], Any]

    def matrix(self, name: str, values: Sequence[Any]) -> Bools:
        """A line for each value, true at those that it tolerates."""
        if len(values) > MOST_ALIKE_VALUES:
            raise TooLargeError(
                f"column {name!r} has {len(values):,} values, and alike takes up to "
                f"{MOST_ALIKE_VALUES:,}; for numbers, use within"
            )
        alike = np.array([[bool(self.test(u, v)) for v in values] for u in values], np.bool_)
        for at, value in enumerate(values):
            if not alike[at, at]:
                raise OptionError(f"alike must hold between {value!r} and itself, in {name!r}")
        return alike

    def __str__(self) -> str:
        return "alike"


Declaration = Within | Order | Alike
