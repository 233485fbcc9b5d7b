"""One rule, unpacked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from rslogic.rules.values import condition_text, premise_text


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
    _find_rows: Callable[[], tuple[int, ...]] | None = field(compare=False)

    @property
    def rows(self) -> tuple[int, ...] | None:
        """The positions of the table's matching rows; None if the rule is without its table."""
        return self._find_rows() if self._find_rows else None

    def __hash__(self) -> int:
        return hash((frozenset(self.conditions.items()), self.decisions))

    def __str__(self) -> str:
        premise = premise_text(condition_text(*each) for each in self.conditions.items())
        return f"{premise} => {self._conclusion}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"
