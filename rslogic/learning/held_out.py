"""How each rule fared on rows that it was not learnt from."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rslogic.output.grids import Grid
from rslogic.output.phrases import counted
from rslogic.output.result import Result
from rslogic.rules import RuleSet
from rslogic.rules.values import condition_text, premise_text
from rslogic.rules.weighting import weigh
from rslogic.runtime.run import Run
from rslogic.table import DecisionTable


class HeldOutRule(NamedTuple):
    """A rule's rows, summed over the `folds` that found it. In a list, those that it decides."""

    premise: str
    conclusion: str
    folds: int
    training_right: int
    training_matched: int
    right: int
    matched: int

    @property
    def training_confidence(self) -> float | None:
        return self.training_right / self.training_matched if self.training_matched else None

    @property
    def confidence(self) -> float | None:
        """On the held-out rows; None if it matched none."""
        return self.right / self.matched if self.matched else None


def tested(
    rules: RuleSet, training: DecisionTable, held_out: DecisionTable, run: Run
) -> Iterator[HeldOutRule]:
    """One fold's rules."""
    counts = np.vstack([weigh(rules, t, np.ones(len(t)), run) for t in (training, held_out)])
    for rule, own in zip(rules, counts.T.astype(np.int64).tolist(), strict=True):
        premise = premise_text(condition_text(*each) for each in rule.conditions.items())
        yield HeldOutRule(premise, str(rule).removeprefix(f"{premise} => "), 1, *own)


class HeldOutRules(Result, tuple[HeldOutRule, ...]):
    """The rules of all folds, those that most folds found first."""

    @classmethod
    def of(cls, rules: Iterable[HeldOutRule]) -> "HeldOutRules":
        sums: dict[tuple[str, str], list[int]] = {}
        for premise, conclusion, *counts in rules:
            before = sums.get((premise, conclusion), [0] * len(counts))
            sums[premise, conclusion] = [a + b for a, b in zip(before, counts, strict=True)]
        merged = (HeldOutRule(*texts, *counts) for texts, counts in sums.items())
        return cls(sorted(merged, key=lambda rule: (-rule.folds, -rule.training_right)))

    def __repr__(self) -> str:
        return f"{counted(len(self), 'rule')}, each on the held-out rows of the folds that found it"

    def to_grid(self) -> Grid:
        columns = ["if", "then", "folds", "training_confidence", "right", "matched", "confidence"]
        rows = (
            (*each[:3], each.training_confidence, each.right, each.matched, each.confidence)
            for each in self
        )
        return Grid(columns, rows, [repr(self)], key="rules", count=len(self))
