"""One rule, unpacked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from rslogic.rules.matching import rows_of_rule
from rslogic.rules.packed import Packed, measures
from rslogic.rules.statistics import statistics
from rslogic.rules.values import condition_text, premise_text
from rslogic.rules.wording import Wording
from rslogic.table import DecisionTable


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
    _origin: tuple["Batch", int] = field(compare=False)

    @property
    def rows(self) -> tuple[int, ...] | None:
        """The positions of the table's matching rows; None if the rule is without its table."""
        batch, at = self._origin
        return batch.rows(at)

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
        batch, at = self._origin
        return batch.statistics[name][at]

    def __hash__(self) -> int:
        return hash((frozenset(self.conditions.items()), self.decisions))

    def __str__(self) -> str:
        premise = premise_text(condition_text(*each) for each in self.conditions.items())
        return f"{premise} => {self._conclusion}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"


@dataclass(frozen=True, eq=False)
class Batch:
    """Rules that are unpacked together. Their rows and statistics wait until someone asks."""

    wording: Wording
    packed: Packed
    table: DecisionTable | None

    def rules(self) -> Iterator[Rule]:
        words, some = self.wording.vocabulary, self.packed
        known = dict[tuple[int, ...], list[Fraction]]()
        terms = np.stack([*chain.from_iterable(measures(words, some).values())], axis=1).tolist()
        for at, (own, conclusion, numbers) in enumerate(
            zip(some.conditions.unpacked(), some.conclusions.tolist(), terms, strict=True)
        ):
            if (key := tuple(numbers)) not in known:  # fractions are slow to make, and few differ
                known[key] = list(map(Fraction, numbers[::2], numbers[1::2]))
            support, confidence, coverage, lift = known[key]
            yield Rule(
                {words.attributes[a]: value for a, value in map(words.conditions.__getitem__, own)},
                frozenset(words.classes[each] for each in words.conclusions[conclusion]),
                support,
                confidence,
                coverage,
                lift,
                self.wording.conclusions[conclusion],
                (self, at),
            )

    def rows(self, at: int) -> tuple[int, ...] | None:
        words, table = self.wording.vocabulary, self.table
        return None if table is None else rows_of_rule(words, self.packed, at, table)

    @cached_property
    def statistics(self) -> dict[str, list[Any]]:
        return statistics(self.wording.vocabulary, self.packed, self.wording.chance)
