"""`rslogic rules`."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import rslogic as rs
from rslogic.cli.options import File, Missing, Reading, Searching, one_of, split_names
from rslogic.cli.output import Output
from rslogic.cli.streams import note, warn
from rslogic.errors import OptionError, whole_or_none
from rslogic.output.phrases import counted
from rslogic.rules import METHODS
from rslogic.rules.methods import method_for

_METHOD = (
    "Default: probable if --min-confidence is below 1; else minimal where the relation is an "
    "equivalence, and generalized where it is not. short gives a handful that predict, and sampled "
    "thousands that predict better."
)
_MISSING = "What a missing cell means. Default: tolerance; " + "; ".join(
    f"for {name}, {each.missing}" for name, each in METHODS.items() if each.missing != "tolerance"
)
Semantics = Annotated[Missing | None, Parameter(help=_MISSING)]
_WEIGHTS = "How much the rows of each class count: balanced, or as in sick=5,well=1."
ClassWeights = Annotated[str | None, Parameter(help=_WEIGHTS)]


def class_weights(text: str | None) -> Any:
    if not isinstance(text, str) or text == "balanced":  # a study file may give a table
        return text
    try:
        pairs = (each.rpartition("=") for each in split_names([text]))
        return {name: float(weight) for name, _, weight in pairs}
    except ValueError:
        raise OptionError(
            f"--class-weight is balanced, or like sick=5,well=1; not {text!r:.60}"
        ) from None


def rules(
    file: File,
    /,
    *,
    method: Annotated[str | None, one_of("method", METHODS, _METHOD)] = None,
    missing: Semantics = None,
    min_support: float = 0,
    min_confidence: float = 0,
    target: str | None = None,
    where: str | None = None,
    approximation: Literal["lower", "upper"] = "lower",
    max_rules: int | None = None,
    class_weight: ClassWeights = None,
    seed: int = 0,
    strongest: int | None = None,
    per_class: bool = False,
    cover: bool = False,
    explain: int | None = None,
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """List the decision rules of a table, strongest first. Save them with -o rules.json.

    Args:
        min_support: Only rules that at least this share of all rows support, from 0 to 1.
        min_confidence: Only rules that are right on at least this share of their rows.
        target: Only the rules for this class.
        where: Only the rules whose attributes satisfy a formula, such as 'age & ~biopsy'.
        approximation: What mlem2 covers: lower for certain rules, upper for possible ones.
        max_rules: The most rules of short, with the last one, which has no conditions.
        seed: Settles what sampled and short draw.
        strongest: Only the first so many rules, found without holding the rest.
        per_class: With --strongest, that many for each class, however rare.
        cover: Keep only a small subset that matches the same rows.
        explain: Show how this row (for credible, this block) gives its rules, numbered from 1.
    """
    whole_or_none("--explain", explain, 1)
    whole_or_none("--strongest", strongest, 1)
    if explain is not None and (cover or strongest or approximation != "lower"):
        raise OptionError("--explain goes with none of --cover, --strongest and --approximation")
    if per_class and strongest is None:
        raise OptionError("--per-class needs --strongest N, the number of rules for each class")
    if strongest and class_weight:
        raise OptionError("--strongest ranks rules by their rows, so it takes no --class-weight")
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
            return output.show(rs.explain_rules(table, explain - 1, **choices, **options))
        choices |= {"approximation": approximation, "max_rules": max_rules, "seed": seed}
        if strongest is None:
            weights = class_weights(class_weight)
            found = rs.find_rules(table, class_weight=weights, **choices, **options)
        else:
            found = rs.strongest_rules(table, strongest, per_class=per_class, **choices, **options)
    if cover:
        count, found = len(found), found.cover()
        note(f"kept {len(found):,} of {counted(count, 'rule')}, which match the same rows")
    if (output.path or output.chosen != "text") and found.uncovered:  # else the heading says it
        warn(f"no rule matches {counted(found.uncovered, 'training row')}")
    return output.show(found)
