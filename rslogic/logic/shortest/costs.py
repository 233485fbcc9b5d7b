"""What sets of variables cost, in exact arithmetic."""

from collections.abc import Mapping, Sequence
from copy import copy
from decimal import Decimal
from fractions import Fraction
from math import isfinite, lcm
from numbers import Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Ints, Words
from rslogic.errors import OptionError, unknown
from rslogic.logic import sets
from rslogic.logic.problem import Bounds


class Costs:
    """Costs as whole multiples of one unit. With none given, a set costs its size."""

    def __init__(self, given: Mapping[str, Any] | None, names: Sequence[str]) -> None:
        if given is not None and not hasattr(given, "items"):
            raise OptionError("costs map names to numbers, as {'biopsy': 40, 'age': 0}")
        exact = dict.fromkeys(names, Fraction(1))
        for name, cost in () if given is None else given.items():
            if name not in exact:
                raise unknown("attribute in the costs:", name, names)
            exact[name] = _exact(name, cost)
        self.by_size = given is None
        self._units = lcm(*(cost.denominator for cost in exact.values()))
        self.weights = [cost.numerator * self._units // cost.denominator for cost in exact.values()]
        # The kernel adds in 64 bits. Rounding down only lets more sets through, to be priced here.
        self.shift = max(0, sum(self.weights).bit_length() - 61)
        self.rounded = np.array([weight >> self.shift for weight in self.weights], np.int64)

    def among(self, variables: Ints) -> "Costs":
        """The costs of some variables, in the same units."""
        some = copy(self)
        some.weights = [self.weights[each] for each in variables]
        some.rounded = self.rounded[variables]
        return some

    def of(self, family: Words) -> NDArray[Any]:
        if self.by_size:
            return sets.sizes(family)
        weights = np.array(self.weights, object if self.shift else np.int64)
        return np.asarray(sets.to_flags(family, len(weights)) @ weights)

    def bounds(self, budget: int) -> Bounds:
        """What keeps a search within a budget."""
        if self.by_size:
            return Bounds(budget)
        affordable = np.cumsum(np.array(sorted(self.weights), object)) <= budget
        return Bounds(int(affordable.sum()), self.rounded, budget >> self.shift)

    def shown(self, weight: int) -> int | Fraction:
        return Fraction(weight, self._units) if weight % self._units else weight // self._units


def budget_of(bounds: Bounds) -> int:
    """What `Costs.bounds` allows, in the units of `Costs.rounded`."""
    return (bounds.max_size or 0) if bounds.costs is None else bounds.budget


def _exact(name: str, cost: Any) -> Fraction:
    is_number = isinstance(cost, Real | Decimal) and not isinstance(cost, bool)
    if not is_number or not (isinstance(cost, Rational) or isfinite(cost)) or cost < 0:
        raise OptionError(f"the cost of {name!r} must be a finite number, 0 or more, not {cost!r}")
    # A float is taken as it prints, so that 0.1 + 0.2 ties with 0.3.
    return Fraction(str(cost))
