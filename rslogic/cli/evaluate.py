"""`rslogic evaluate`."""

from typing import Annotated, Literal

import rslogic as rs
from rslogic.cli.options import File, Reading, Working, one_of
from rslogic.cli.output import Destination, Output
from rslogic.cli.rules import ClassWeights, Semantics, class_weights
from rslogic.cli.streams import note, warn
from rslogic.rules import METHODS

_METHOD = (
    "As for rslogic rules. Default: probable if --min-confidence is below 1; else sampled, or "
    "short for a declared table."
)


def evaluate(
    file: File,
    /,
    *,
    folds: int = 10,
    seed: int = 0,
    method: Annotated[str | None, one_of("method", METHODS, _METHOD)] = None,
    missing: Semantics = None,
    max_size: int | None = None,
    min_support: float = 0,
    min_confidence: float = 0,
    approximation: Literal["lower", "upper"] = "lower",
    limit: int | None = None,
    max_rules: int | None = None,
    cover: bool = False,
    class_weight: ClassWeights = None,
    by_rule: bool = False,
    save: str | None = None,
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Cross-validate a rule classifier. Cuts and rules are learnt anew in each fold.

    Args:
        folds: How many stratified folds.
        seed: Settles the folds, and what sampled and short draw.
        max_size: Only rules of at most this many conditions.
        min_support: Only rules that at least this share of all rows support, from 0 to 1.
        min_confidence: Only rules that are right on at least this share of their rows.
        approximation: What mlem2 covers: lower for certain rules, upper for possible ones.
        limit: The most rules of a fold; for sampled, the number of draws.
        max_rules: The most rules of short, with the last one, which has no conditions.
        cover: Keep only a small subset of the rules that matches the same rows.
        by_rule: List each rule's confidence on held-out rows, in place of the confusion matrix.
        save: Also learn from all rows with these options, and write that rules file.
    """
    recipe = rs.Recipe(
        method=method,
        missing=missing,
        discretize="auto" if reading.discretize is None else reading.method(),
        bins=reading.bins,
        max_size=max_size,
        min_support=min_support,
        min_confidence=min_confidence,
        approximation=approximation,
        limit=limit,
        max_rules=max_rules,
        cover=cover,
        class_weight=class_weights(class_weight),
        seed=seed,
    )
    table = reading.read_raw(file)
    warn(*table.notes())
    result = rs.evaluate(table, recipe, folds=folds, by_rule=by_rule, **working.effort())
    if result.rules is not None:
        note(repr(result))
    code = output.show(result if result.rules is None else result.rules)
    if save is not None:
        Destination(output=save).write(rs.learn(table, recipe, **working.effort()).lines("json"))
    return code
