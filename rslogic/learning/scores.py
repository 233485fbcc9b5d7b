"""What cross-validation found, and the figures that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Floats, Ints
from rslogic.learning.folds import FLATTERED
from rslogic.learning.held_out import HeldOutRules
from rslogic.learning.recipe import Recipe
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Basis, Subject
from rslogic.output.phrases import counted
from rslogic.output.result import Result
from rslogic.rules import MATCHES
from rslogic.table import value_to_json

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
class Evaluation(Result):
    """Each row's prediction, by rules that were learnt without it.

    Attributes:
        actual: Each row's decision, as a position in `classes`; `predicted` likewise.
        match: Each row's kind of match, as in `Predictions`.
        fold: Each row's fold, from 0.
        rule_counts: How many rules each fold had; `condition_counts`, their conditions.
        limited: In how many folds the limit left rules out. A sample always does.
        probabilities: A line for each row, of the classes' shares of its vote; None if too many.
        flattered: Whether the table came with cuts that had seen the held-out decisions.
        rules: Each rule on its held-out rows, if `by_rule` asked for that.
    """

    recipe: Recipe
    classes: tuple[Any, ...]
    actual: Ints
    predicted: Ints
    match: NDArray[np.str_]
    fold: Ints
    rule_counts: tuple[int, ...]
    limited: int
    condition_counts: tuple[int, ...]
    probabilities: Floats | None
    flattered: bool
    basis: Basis
    rules: HeldOutRules | None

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

    @cached_property
    def confusion(self) -> Ints:
        """A line for each actual class, a column for each predicted one."""
        size = len(self.classes)
        return np.bincount(self.actual * size + self.predicted, minlength=size**2).reshape(size, -1)

    @property
    def recall(self) -> dict[Any, float]:
        """For each class, the share of its rows that were predicted rightly."""
        shares = self.confusion.diagonal() / self.confusion.sum(axis=1)
        return dict(zip(self.classes, shares.tolist(), strict=True))

    @property
    def precision(self) -> dict[Any, float | None]:
        """For each class, the share of its predictions that were right; None if it had none."""
        right, made = self.confusion.diagonal().tolist(), self.confusion.sum(axis=0).tolist()
        return {c: r / m if m else None for c, r, m in zip(self.classes, right, made, strict=True)}

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall."""
        return fmean(self.recall.values())

    @property
    def kappa(self) -> float | None:
        """Cohen's: how far the accuracy is from that of chance to 1. None for one class."""
        shares = self.confusion / len(self.actual)
        chance = float(shares.sum(axis=0) @ shares.sum(axis=1))
        return (self.accuracy - chance) / (1 - chance) if len(self.classes) > 1 else None

    @cached_property
    def class_aucs(self) -> dict[Any, float | None]:
        """For each class against the rest, the area under the ROC curve of all folds together."""
        if self.probabilities is None or len(self.classes) == 1:
            return dict.fromkeys(self.classes)
        columns = enumerate(zip(self.classes, self.probabilities.T, strict=True))
        return {name: _auc(shares, self.actual == at) for at, (name, shares) in columns}

    @property
    def auc(self) -> float | None:
        """The mean of `class_aucs`."""
        areas = [each for each in self.class_aucs.values() if each is not None]
        return fmean(areas) if areas else None

    @property
    def matches(self) -> dict[str, Share]:
        right = self.actual == self.predicted
        kinds = {kind: self.match == kind for kind in MATCHES}
        return {
            kind: Share(*(float(each.mean()) for each in (rows, rows & right, rows & ~right)))
            for kind, rows in kinds.items()
        }

    @property
    def _subject(self) -> Subject:
        """With the options that `rslogic rules` needs, to give the rules that were scored."""
        recipe, usual = self.recipe, Recipe(discretize=None)
        chosen = {
            name: "as given" if isinstance(value, Mapping) else value
            for name, value in ((each.name, getattr(recipe, each.name)) for each in fields(Recipe))
            if value != getattr(usual, name) and name not in ("method", "missing", "seed")
        }
        return Subject("rule", recipe.method, recipe.missing, chosen, self.basis)

    def __repr__(self) -> str:
        rules = f"{self.recipe.method} rules{self._subject.choices}"
        return (
            f"accuracy {shown(self.accuracy)} of {rules}, "
            f"in {len(self.rule_counts)} folds with seed {self.recipe.seed}"
        )

    def to_grid(self) -> Grid:
        """The confusion matrix, under the other figures."""
        names = list(map(str, self.classes))
        lines = [(name, *row) for name, row in zip(names, self.confusion.tolist(), strict=True)]
        columns, headings = ["actual / predicted", *names], dict(zip(names, names, strict=True))
        return Grid(columns, lines, self._summary(), self._facts(), "confusion", headings=headings)

    def grid_for(self, format: str) -> Grid:
        """People get each class's figures beside its line."""
        grid = self.to_grid()
        if format not in ("text", "latex", "html"):
            return grid
        figures = zip(*(each.values() for each in self._by_class.values()), strict=True)
        rows = [(*row, *own) for row, own in zip(grid.rows, figures, strict=True)]
        return replace(grid, columns=[*grid.columns, "recall", "precision", "AUC"], rows=rows)

    @property
    def _by_class(self) -> dict[str, Mapping[Any, float | None]]:
        return {"recall": self.recall, "precision": self.precision, "class_aucs": self.class_aucs}

    def _summary(self) -> list[str]:
        rules = f"{counted(round(fmean(self.rule_counts)), 'rule')} a fold"
        rules += f", with {counted(round(fmean(self.condition_counts)), 'condition')}"
        if self.limited and self.recipe.method != "sampled":
            rules += f"; partial (limit reached) in {counted(self.limited, 'fold')}"
        return [
            repr(self),
            *[FLATTERED] * self.flattered,
            f"standard deviation over the folds {shown(stdev(self.fold_accuracies))}; "
            f"largest class {shown(self.majority)}; {rules}",
            f"balanced accuracy {shown(self.balanced_accuracy)}; kappa {shown(self.kappa)}; "
            f"AUC {shown(self.auc)}",
            *(
                f"{_MATCHED_BY[kind]:<20} {rows:7.2%} of rows: {right:7.2%} right, "
                f"{wrong:7.2%} wrong"
                for kind, (rows, right, wrong) in self.matches.items()
            ),
        ]

    def _facts(self) -> dict[str, Any]:
        whole = "accuracy", "fold_accuracies", "majority", "balanced_accuracy", "kappa", "auc"
        return {
            "method": self.recipe.method,
            **{name: value for name, value in self._subject.facts.items() if name != "kind"},
            "folds": len(self.rule_counts),
            "seed": self.recipe.seed,
            **{name: getattr(self, name) for name in whole},
            "matches": {kind: share._asdict() for kind, share in self.matches.items()},
            "rule_counts": self.rule_counts,
            "condition_counts": self.condition_counts,
            "limited": self.limited,
            "flattered": self.flattered,
            "classes": list(map(value_to_json, self.classes)),
            **{name: list(each.values()) for name, each in self._by_class.items()},
            "confusion": self.confusion.tolist(),
        }


def _auc(scores: Floats, is_own: Bools) -> float:
    """The chance that a row of the class outscores another row; a tie counts half."""
    own, others = scores[is_own], np.sort(scores[~is_own])
    below = others.searchsorted(own, "left") + others.searchsorted(own, "right")
    return float(below.mean() / (2 * len(others)))
