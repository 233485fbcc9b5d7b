"""Stratified cross-validation of a rule classifier."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Ints
from rslogic.errors import TooLargeError
from rslogic.learning.folds import decision_of, stratified_folds
from rslogic.learning.recipe import Recipe
from rslogic.output.grids import Grid, shown
from rslogic.output.phrases import counted
from rslogic.rules import MATCHES, predict
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable, apply_cuts, match_codes, value_to_json
from rslogic.table.column import Column

MOST_CLASSES = 1000

_MATCHED_BY = {
    "one": "matched by one rule",
    "several": "matched by several",
    "partial": "by none, but in part",
    "none": "by none at all",
}


class Share(NamedTuple):
    """Shares of all rows: those with one kind of match, and those of them right and wrong."""

    rows: float
    right: float
    wrong: float


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Each row's prediction, by rules that were learnt without it.

    Attributes:
        actual: Each row's decision, as a position in `classes`; `predicted` likewise.
        match: Each row's kind of match, as in `Predictions`.
        fold: Each row's fold, from 0.
        rule_counts: How many rules each fold had.
        limited: In how many folds the limit left rules out. A sample always does.
    """

    recipe: Recipe
    classes: tuple[Any, ...]
    actual: Ints
    predicted: Ints
    match: NDArray[np.str_]
    fold: Ints
    rule_counts: tuple[int, ...]
    limited: int

    @property
    def accuracy(self) -> float:
        """The share of all rows that were predicted rightly."""
        return float((self.actual == self.predicted).mean())

    @property
    def fold_accuracies(self) -> list[float]:
        right = np.bincount(self.fold, self.actual == self.predicted)
        return list((right / np.bincount(self.fold)).tolist())

    @property
    def majority(self) -> float:
        """The largest class's share of the rows: the accuracy to beat."""
        return float(np.bincount(self.actual).max() / len(self.actual))

    @property
    def confusion(self) -> Ints:
        """A line for each actual class, a column for each predicted one."""
        size = len(self.classes)
        return np.bincount(self.actual * size + self.predicted, minlength=size**2).reshape(size, -1)

    @property
    def matches(self) -> dict[str, Share]:
        right = self.actual == self.predicted
        kinds = {kind: self.match == kind for kind in MATCHES}
        return {
            kind: Share(*(float(each.mean()) for each in (rows, rows & right, rows & ~right)))
            for kind, rows in kinds.items()
        }

    def __repr__(self) -> str:
        recipe = self.recipe
        return (
            f"accuracy {shown(self.accuracy)} of {recipe.method} rules (missing: "
            f"{recipe.semantics}), in {len(self.rule_counts)} folds with seed {recipe.seed}"
        )

    def to_grid(self) -> Grid:
        """The confusion matrix, under the other figures."""
        confusion, folds = self.confusion.tolist(), self.fold_accuracies
        facts = {
            "method": self.recipe.method,
            "missing": self.recipe.semantics,
            "folds": len(folds),
            "seed": self.recipe.seed,
            "accuracy": self.accuracy,
            "fold_accuracies": folds,
            "majority": self.majority,
            "matches": {kind: share._asdict() for kind, share in self.matches.items()},
            "rule_counts": self.rule_counts,
            "limited": self.limited,
            "classes": list(map(value_to_json, self.classes)),
            "confusion": confusion,
        }
        rules = f"{counted(round(np.mean(self.rule_counts)), 'rule')} a fold"
        if self.limited and self.recipe.method != "sampled":
            rules += f", partial (limit reached) in {counted(self.limited, 'fold')}"
        summary = [
            repr(self),
            f"standard deviation over the folds {shown(float(np.std(folds, ddof=1)))}; "
            f"largest class {shown(self.majority)}; {rules}",
            *(
                f"{_MATCHED_BY[kind]:<20} {rows:7.2%} of rows: {right:7.2%} right, "
                f"{wrong:7.2%} wrong"
                for kind, (rows, right, wrong) in self.matches.items()
            ),
        ]
        names = list(map(str, self.classes))
        lines = [(name, *counts) for name, counts in zip(names, confusion, strict=True)]
        return Grid(["actual / predicted", *names], lines, summary, facts, "confusion")


def evaluate(
    table: DecisionTable, recipe: Recipe | None = None, *, folds: int = 10, **effort: Unpack[Effort]
) -> Evaluation:
    """Cross-validate a recipe, whose seed also deals the folds. Each fold finds its own cuts.

    Some of the folds would mislead, so running out of time raises `OutOfTimeError`.
    """
    recipe, run = recipe or Recipe(), Run(**effort)
    decision_of(table)
    if isinstance(recipe.discretize, Mapping):  # nothing is learnt, and they may cut the decision
        table = apply_cuts(table, recipe.discretize)
    target = decision_of(table)
    if len(target.values) > MOST_CLASSES:
        raise TooLargeError(
            f"the decision {target.name!r} has {len(target.values):,} values, and the limit is "
            f"{MOST_CLASSES:,} classes; name another with --decision, or give cuts for it"
        )
    fold = stratified_folds(table, folds, recipe.seed)
    predicted, match = np.empty_like(fold), np.empty(len(table), np.array(MATCHES).dtype)
    rule_counts, limited = [], 0
    with run.whole():
        for held_out in (fold == at for at in range(folds)):
            rules = recipe.learn(table.take(~held_out), run)
            # Values that differ by case are two in this table, whichever of them a fold has seen.
            made = predict(rules, table.take(held_out), case="keep", jobs=run.jobs)
            guesses = Column(target.name, made.codes.astype(np.int32), made.classes)
            predicted[held_out], match[held_out] = match_codes(guesses, target.values), made.match
            rule_counts.append(len(rules))
            limited += not rules.complete
    classes, actual = tuple(target.values), target.codes.astype(np.int64)
    return Evaluation(recipe, classes, actual, predicted, match, fold, tuple(rule_counts), limited)
