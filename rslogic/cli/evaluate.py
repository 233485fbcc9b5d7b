"""`rslogic evaluate`."""

from typing import Annotated, Literal

from cyclopts import Parameter

from rslogic.cli.options import File, Missing, Reading, Working
from rslogic.cli.output import Output
from rslogic.cli.rules import Method
from rslogic.cli.terminal import note
from rslogic.learning import evaluation
from rslogic.learning.recipe import Recipe

_MISSING = "What a missing cell means. Default: value; for credible, tolerance."


def evaluate(
    file: File,
    /,
    *,
    folds: int = 10,
    seed: int = 0,
    method: Method = "sampled",
    missing: Annotated[Missing | None, Parameter(help=_MISSING)] = None,
    max_size: int | None = None,
    min_support: float = 0,
    min_confidence: float = 0,
    approximation: Literal["lower", "upper"] = "lower",
    limit: int | None = None,
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Cross-validate a rule classifier. Cuts and rules are learnt anew in each fold.

    Args:
        folds: How many stratified folds.
        seed: Settles the folds and the sampled rules.
        method: sampled draws minimal rules at random; the others are those of rslogic rules.
        max_size: Only rules of at most this many conditions.
        min_support: Only rules that at least this share of all rows support, from 0 to 1.
        min_confidence: Only rules that are right on at least this share of their rows.
        approximation: What mlem2 covers: lower for certain rules, upper for possible ones.
        limit: The most rules of a fold; for sampled, the number of draws.
    """
    output.check(file, reading.discretize)
    recipe = Recipe(
        method=method,
        missing=missing,
        discretize="auto" if reading.discretize is None else reading.method(),
        bins=reading.bins,
        max_size=max_size,
        min_support=min_support,
        min_confidence=min_confidence,
        approximation=approximation,
        limit=limit,
        seed=seed,
    )
    table = reading.read_raw(file)
    for each in table.notes():
        note(f"note: {each}")
    return output.show(
        evaluation.evaluate(table, recipe, folds=folds, **working.effort()).to_grid()
    )
