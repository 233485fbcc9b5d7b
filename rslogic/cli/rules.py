"""`rslogic rules`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from rslogic.cli.options import File, Missing, Reading, Searching, split_names
from rslogic.cli.output import SHOWN, Output, exit_code
from rslogic.cli.terminal import note
from rslogic.errors import OptionError, whole_number
from rslogic.output.grids import Grid
from rslogic.output.phrases import counted
from rslogic.rules import METHODS, Explanation, explain_rules, find_rules
from rslogic.rules.methods import method_for
from rslogic.table import value_to_json

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[*METHODS]

_MISSING = "What a missing cell means. Default: tolerance; " + "; ".join(
    f"for {name}, {each.missing}" for name, each in METHODS.items() if each.missing != "tolerance"
)
Semantics = Annotated[Missing | None, Parameter(help=_MISSING)]
_WEIGHTS = "How much the rows of each class count: balanced, or as in sick=5,well=1."
ClassWeights = Annotated[str | None, Parameter(help=_WEIGHTS)]


def class_weights(text: str | None) -> Any:
    if text in (None, "balanced"):
        return text
    try:
        pairs = (each.rpartition("=") for each in split_names([str(text)]))
        return {name: float(weight) for name, _, weight in pairs}
    except ValueError:
        raise OptionError(
            f"--class-weight is balanced, or like sick=5,well=1; not {text!r:.60}"
        ) from None


def rules(
    file: File,
    /,
    *,
    method: Method | None = None,
    missing: Semantics = None,
    min_support: float = 0,
    min_confidence: float = 0,
    target: str | None = None,
    where: str | None = None,
    approximation: Literal["lower", "upper"] = "lower",
    max_rules: int | None = None,
    class_weight: ClassWeights = None,
    seed: int = 0,
    cover: bool = False,
    explain: int | None = None,
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """List the decision rules of a table, strongest first. Save them with -o rules.json.

    Args:
        method: Default: probable if --min-confidence is below 1; else minimal where the relation
            is an equivalence, and generalized where it is not.
            short gives a handful that predict, and sampled thousands that predict better.
        min_support: Only rules that at least this share of all rows support, from 0 to 1.
        min_confidence: Only rules that are right on at least this share of their rows.
        target: Only the rules for this class.
        where: Only the rules whose attributes satisfy a formula, such as 'age & ~biopsy'.
        approximation: What mlem2 covers: lower for certain rules, upper for possible ones.
        max_rules: The most rules of short, with the last one, which has no conditions.
        seed: Settles what sampled and short draw.
        cover: Keep only a small subset that matches the same rows.
        explain: Show how this row (for credible, this block) gives its rules, numbered from 1.
    """
    output.check(file)
    whole_number("--explain", explain, 1)
    if explain is not None and (cover or approximation != "lower"):
        raise OptionError("--explain goes with neither --cover nor --approximation")
    if explain is not None and output.chosen not in ("text", "json"):
        raise OptionError("--explain is written as text or json")
    chosen = METHODS[method_for(method, min_confidence)]
    if chosen.leaves_uncut(reading.discretize):
        reading = replace(reading, discretize=None)
    table = reading.read(file, missing or chosen.missing, searching)
    choices: dict[str, Any] = {
        "method": method,
        "missing": missing,
        "min_support": min_support,
        "min_confidence": min_confidence,
        "target": target,
        "where": where,
    }
    with searching.options() as options:
        if explain is not None:
            return _show(explain_rules(table, explain - 1, **choices, **options), output)
        choices |= {"approximation": approximation, "max_rules": max_rules, "seed": seed}
        found = find_rules(table, class_weight=class_weights(class_weight), **choices, **options)
    if cover:
        count, found = len(found), found.cover()
        note(f"kept {len(found):,} of {counted(count, 'rule')}, which match the same rows")
    return output.show(found)


def _show(explanation: Explanation, output: Output) -> int:
    if output.chosen == "text":
        output.write(explanation.lines(SHOWN if output.abridged else None))
        return exit_code(explanation.status)
    origin = explanation.origin
    facts = {
        "method": explanation.method,
        origin: explanation.position + 1,
        "cells": {name: value_to_json(value) for name, value in explanation.cells.items()},
    }
    rows = (
        (
            list(map(value_to_json, each.decisions)),
            [{origin: y + 1, "clause": clause} for y, clause in each.clauses.items()],
            each.absorbed,
            each.implicants,
            list(map(str, each.rules)),
        )
        for each in explanation.derivations
    )
    columns = ["decisions", "clauses", "absorbed", "implicants", "rules"]
    return output.show(Grid(columns, rows, (), facts, "derivations", explanation.status))
