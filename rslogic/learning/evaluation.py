"""`evaluate`: stratified cross-validation of a recipe."""

from dataclasses import replace
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from rslogic.errors import TooLargeError
from rslogic.learning.folds import decision_of, fitted_cuts, stratified_folds
from rslogic.learning.held_out import HeldOutRule, HeldOutRules, tested
from rslogic.learning.recipe import Recipe
from rslogic.learning.scores import Evaluation
from rslogic.rules import MATCHES, RuleSet, predict
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable, match_codes
from rslogic.table.objects import column_from_cells

MOST_CLASSES = 1000
MOST_SHARES = 1 << 25  # rows times classes, to keep for the AUC


def evaluate(
    table: DecisionTable,
    recipe: Recipe | None = None,
    *,
    folds: int = 10,
    sample_weight: ArrayLike | None = None,
    by_rule: bool = False,
    **effort: Unpack[Effort],
) -> Evaluation:
    """Cross-validate a recipe, whose seed also deals the folds. Each fold finds its own cuts.

    Weights are for learning; the figures count every row once. `by_rule` also tests each rule.
    Some of the folds would mislead, so running out of time raises `OutOfTimeError`.
    """
    recipe, run = recipe or Recipe(), Run(**effort)
    table, weights = recipe.weighted(table, sample_weight)
    recipe, target = recipe.settled(table), decision_of(table)
    classes = tuple(target.values)
    if len(classes) > MOST_CLASSES:
        raise TooLargeError(
            f"the decision {target.name!r} has {len(classes):,} values, and the limit is "
            f"{MOST_CLASSES:,} classes; name another with --decision, or give cuts for it"
        )
    fold = stratified_folds(table, folds, recipe.seed)
    predicted, match = np.empty_like(fold), np.empty(len(table), np.array(MATCHES).dtype)
    shape = len(table), len(classes)
    shares = np.zeros(shape) if shape[0] * shape[1] <= MOST_SHARES else None
    counts, sizes, limited, tests = [], [], 0, list[HeldOutRule]()
    with run.whole():
        for rows in (fold == at for at in range(folds)):
            run.check()
            training, held_out = table.take(~rows), table.take(rows)
            rules = recipe.learn(training, run, None if weights is None else weights[~rows])
            rules = _keeping_case(rules)
            made = predict(rules, held_out, jobs=run.jobs)
            places = match_codes(column_from_cells(target.name, made.classes), classes)
            predicted[rows], match[rows] = places[made.codes], made.match
            if shares is not None:
                shares[np.ix_(rows, places)] = made.probabilities
            if by_rule:
                tests += tested(rules, training, held_out, run)
            counts.append(len(rules))
            sizes.append(int(rules.sizes.sum()))
            limited += not rules.complete
    return Evaluation(
        recipe=recipe,
        classes=classes,
        actual=target.codes.astype(np.int64),
        predicted=predicted,
        match=match,
        fold=fold,
        rule_counts=tuple(counts),
        limited=limited,
        condition_counts=tuple(sizes),
        probabilities=shares,
        flattered=bool(fitted_cuts(table)),
        basis=rules.subject.basis,
        rules=HeldOutRules.of(tests) if by_rule else None,
    )


def _keeping_case(rules: RuleSet) -> RuleSet:
    """Values that differ by case are two in one table, whichever of them a fold has seen."""
    words = rules.vocabulary
    return replace(rules, vocabulary=replace(words, reading={**words.reading, "case": "keep"}))
