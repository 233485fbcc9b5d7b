"""Packed rules as text and as the columns of a table, with each condition worded once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from rslogic.rules.packed import MEASURES, Packed, measures
from rslogic.rules.statistics import STATISTICS, Chance, statistics
from rslogic.rules.values import condition_text, premise_text
from rslogic.rules.vocabulary import Vocabulary

COLUMNS = {
    False: ("if", "then", *MEASURES, *STATISTICS),
    True: ("if", "then", "rows", "interval", "p_value", *MEASURES),
}
"""By whether they are for people."""


@dataclass(frozen=True, eq=False)
class Wording:
    vocabulary: Vocabulary
    chance: Chance | None

    @cached_property
    def conditions(self) -> list[str]:
        words = self.vocabulary
        return [condition_text(words.attributes[at], value) for at, value in words.conditions]

    @cached_property
    def conclusions(self) -> list[str]:
        return list(map(self.vocabulary.conclusion_text, self.vocabulary.conclusions))

    def columns(self, some: Packed, for_people: bool = False) -> dict[str, list[Any]]:
        words, (premises, conclusions) = self.vocabulary, self._sides(some)
        columns = {
            "if": premises,
            "then": conclusions,
            **{name: np.divide(*terms).tolist() for name, terms in measures(words, some).items()},
            **statistics(words, some, self.chance),
        }
        if for_people:
            counts = columns["right"], columns["matched"], some.backed.tolist()
            columns["rows"] = list(map(cache(_rows_text), *counts))
            columns["interval"] = _written("[{:.2f}, {:.2f}]", columns["low"], columns["high"])
        return {name: columns[name] for name in COLUMNS[for_people]}

    def texts(self, some: Packed) -> Iterator[str]:
        return map("{} => {}".format, *self._sides(some))

    def _sides(self, some: Packed) -> tuple[list[str], list[str]]:
        premises = map(premise_text, some.conditions.unpacked(self.conditions))
        return list(premises), list(map(self.conclusions.__getitem__, some.conclusions.tolist()))


def _rows_text(right: int, matched: int, backed: int) -> str:
    """24/24 alone would read as 24 rows of evidence, though most may match only through a gap."""
    return f"{right}/{matched}" + f" ({backed} known)" * (backed < right)


def _written(layout: str, *columns: list[Any]) -> list[str]:
    return list(map(cache(layout.format), *columns))  # few differ
