"""The value of a discretised cell."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from math import inf
from numbers import Real

Cuts = Mapping[str, tuple[float, ...]]

WHOLE = {"flag": (0, 1), "count": (0, inf), "integer": (-inf, inf)}
"""The kinds of whole number, narrowest first, each with its least and its greatest."""


@dataclass(frozen=True)
class Cutting:
    """How a column's cuts were chosen: by which method, if by ours, and among how many places."""

    method: str | None
    places: int

    @property
    def is_blind(self) -> bool:
        """Whether the decision is known to have played no part."""
        return self.method in ("width", "frequency", "auto")

    @property
    def is_discerning(self) -> bool:
        """Whether the cuts were chosen to tell rows apart, and no more."""
        return self.method in ("discernibility", "exact")

    @property
    def may_join_bins(self) -> bool:
        """Whether the cuts are only a grid, on which a rule may choose its own interval."""
        return self.method == "auto"


@dataclass(frozen=True, order=True, slots=True)
class Interval:
    """The numbers from `low` up to, but not including, `high`. An infinite end sets no bound."""

    low: float = -inf
    high: float = inf
    whole: str | None = field(default=None, compare=False, repr=False)
    """One of WHOLE if the column held only whole numbers: a rule then says `>= 1` for `>= 0.5`."""

    def __contains__(self, x: object) -> bool:
        if isinstance(x, bool) or not isinstance(x, Real | Decimal) or x != x:
            return False
        return not x < self.low and (x < self.high or self.high == inf)

    def __str__(self) -> str:
        low, high = (str(end).removesuffix(".0") for end in (self.low, self.high))
        return f"{'(' if self.low == -inf else '['}{low}, {high})"
