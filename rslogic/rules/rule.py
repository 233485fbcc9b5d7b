"""One rule, unpacked, and how rules are written for people."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from rslogic.output.escaping import quoted, visible
from rslogic.table import Interval
from rslogic.table.column import sort_values


@dataclass(frozen=True, repr=False)
class Rule:
    """If the conditions hold, the decision is one of `decisions`. The measures are exact.

    A condition's value is an Interval for a number that was cut, and None for "is missing".
    """

    conditions: Mapping[str, Any]
    decisions: frozenset[Any]
    support: Fraction
    confidence: Fraction
    coverage: Fraction
    lift: Fraction
    decision_name: str = field(compare=False)
    _find_rows: Callable[[], tuple[int, ...]] | None = field(compare=False)

    @property
    def rows(self) -> tuple[int, ...] | None:
        """The positions of the table's matching rows; None if the rule is without its table."""
        return self._find_rows() if self._find_rows else None

    def __hash__(self) -> int:
        return hash((frozenset(self.conditions.items()), self.decisions))

    def __str__(self) -> str:
        premise = premise_text(condition_text(*each) for each in self.conditions.items())
        return f"{premise} => {conclusion_text(self.decision_name, sort_values(self.decisions))}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"


def _word(text: str) -> str:
    """In quotes if it could be taken for a part of the rule."""
    if text == "?" or any(sign in text for sign in ("&", "=", "}", " in ")):
        return visible('"' + text.replace('"', '""') + '"')
    return quoted(text)


def value_text(value: Any) -> str:
    if value is None:
        return "?"
    return str(value) if isinstance(value, Interval) else _word(str(value))


def condition_text(name: str, value: Any) -> str:
    return f"{_word(name)} {'in' if isinstance(value, Interval) else '='} {value_text(value)}"


def premise_text(conditions: Iterable[str]) -> str:
    return " & ".join(conditions) or "always"


def conclusion_text(name: str, values: list[Any]) -> str:
    if len(values) == 1:
        return condition_text(name, values[0])
    return f"{_word(name)} in {{{', '.join(map(value_text, values))}}}"
