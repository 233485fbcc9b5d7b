"""One rule, unpacked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Protocol

from rslogic.rules.values import condition_text, premise_text


class Details(Protocol):
    """What is only worked out for those who ask, for the rules at some positions."""

    def rows(self, at: int) -> tuple[int, ...] | None: ...

    @property
    def statistics(self) -> dict[str, list[Any]]: ...


@dataclass(frozen=True, repr=False)
class Rule:
    """If the conditions hold, the decision is one of `decisions`. The measures are exact.

    A condition's value is None for "is missing", an Interval for a number that was cut, a Between
    under a tolerance or an order, and a Like under `alike`. Those three take `in`.
    """

    conditions: Mapping[str, Any]
    decisions: frozenset[Any]
    support: Fraction
    confidence: Fraction
    coverage: Fraction
    lift: Fraction
    _conclusion: str = field(compare=False)
    _origin: tuple[Details, int] = field(compare=False)

    @property
    def rows(self) -> tuple[int, ...] | None:
        """The positions of the table's matching rows; None if the rule is without its table."""
        details, at = self._origin
        return details.rows(at)

    @property
    def matched(self) -> int:
        """How many training rows match the rule."""
        return int(self._statistic("matched"))

    @property
    def right(self) -> int:
        """How many of those have a decision that it concludes."""
        return int(self._statistic("right"))

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for the confidence. It makes no allowance for the search."""
        return self._statistic("low"), self._statistic("high")

    @property
    def p_value(self) -> float | None:
        """The chance that the search finds any rule as good where the attributes tell nothing.

        None for a rule from a file that does not say what was searched.
        """
        p_value: float | None = self._statistic("p_value")
        return p_value

    def _statistic(self, name: str) -> Any:
        details, at = self._origin
        return details.statistics[name][at]

    def __hash__(self) -> int:
        return hash((frozenset(self.conditions.items()), self.decisions))

    def __str__(self) -> str:
        premise = premise_text(condition_text(*each) for each in self.conditions.items())
        return f"{premise} => {self._conclusion}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"
