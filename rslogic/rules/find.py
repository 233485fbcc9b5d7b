"""`find_rules`: from a table and the user's choices to the method that answers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from numpy.typing import ArrayLike

from rslogic.criteria.losses import exact_share
from rslogic.errors import OptionError, check_choice
from rslogic.logic.engines.registry import check_engine
from rslogic.logic.where.parsing import as_text, read_constraint
from rslogic.relations.classes import is_equivalence
from rslogic.relations.relation import check_decision, check_table, relation_of
from rslogic.rules.induction import Induction
from rslogic.rules.methods import METHODS, OWN_OPTIONS, method_for, own_options
from rslogic.rules.probable.shuffles import Shuffling
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.statistics import Chance
from rslogic.rules.vocabulary import class_code
from rslogic.rules.weighting import ClassWeight, reweighted, row_weights
from rslogic.runtime.run import Options, Run
from rslogic.table import DecisionTable


class RuleOptions(Options, total=False):
    """The keywords of a search, and those of single methods."""

    approximation: str
    seed: int
    max_rules: int | None


def find_rules(
    table: DecisionTable,
    *,
    method: str | None = None,
    missing: str | None = None,
    min_support: float = 0,
    min_confidence: float = 0,
    target: Any = None,
    where: Any = None,
    class_weight: ClassWeight = None,
    sample_weight: ArrayLike | None = None,
    **options: Unpack[RuleOptions],
) -> RuleSet:
    """The table's rules, strongest first.

    Args:
        method: One of METHODS. Left out: "probable" if `min_confidence` allows exceptions; else
            "minimal" where the relation is an equivalence, and "generalized" where it is not.
        missing: What a gap means. Left out: the method's own default.
        min_support: The least share of all rows that have a rule's values and its decision.
        min_confidence: The least share of a rule's matching rows that have its decision. Left out,
            "probable" takes 0.9.
        target: Only the rules for this class.
        where: Only the rules whose attributes satisfy a formula, such as "age & ~biopsy".
        class_weight: "balanced", or a weight by class. With `sample_weight`, one for each row, it
            weighs the errors of "short" rules, and the votes of the others.
        approximation: What "mlem2" covers: "lower" for certain rules, "upper" for possible ones.
        seed: Settles what "sampled" and "short" draw.
        max_rules: The most rules of "short", with the last one, which has no conditions.

    A search that a `limit` or `timeout` cuts short has drawn on all classes, and on short rules
    first. With a limit it runs on one thread unless `jobs` is given, and so is repeatable.
    """
    common, given = parted(options)
    if common.get("limit") is not None and common.get("jobs") is None:
        common["jobs"] = 1
    run = Run.searching(**common)
    induction = pose(table, method, missing, run, min_support, min_confidence, target, where)
    weights = row_weights(table.columns[-1], sample_weight, class_weight)
    if weights is not None:
        induction = replace(induction, weights=weights[induction.relation.rows])
    rules = METHODS[induction.method].find(induction, **own_options(induction.method, given))
    if induction.weights is not None and rules.decided is None:
        rules = reweighted(rules, table.take(induction.relation.rows), induction.weights)
    return replace(rules, chance=chance_of(induction))


def parted(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keywords of every search, and those of single methods."""
    common = dict(options)
    return common, {name: common.pop(name) for name in OWN_OPTIONS if name in common}


def chance_of(induction: Induction) -> Chance:
    """Methods that do not search by confidence find at best the certain rules."""
    confidence = induction.min_confidence if METHODS[induction.method].confidence else 1.0
    question = induction.table, induction.method, induction.missing
    terms = induction.min_support, confidence, induction.cutting, induction.joining
    shuffling = Shuffling(*question, terms, induction.run.max_size)
    return replace(induction.chance, confidence=confidence, source=shuffling)


def pose(
    table: DecisionTable,
    method: str | None,
    missing: str | None,
    run: Run,
    min_support: float = 0,
    min_confidence: float = 0,
    target: Any = None,
    where: Any = None,
) -> Induction:
    """The question that these choices ask, checked and with its defaults filled in."""
    check_engine(run)
    confidence = float(exact_share("min_confidence", min_confidence))
    name = method_for(method, confidence)
    check_choice("method", name, METHODS)
    check_table(table)
    relation = relation_of(table, METHODS[name].missing if missing is None else missing)
    check_decision(table, relation, "rules")
    if table.comparisons and not METHODS[name].declared:
        column, comparison = next(iter(table.comparisons.items()))
        raise OptionError(
            f"the method {name!r} compares values by equality, and {column!r} is declared as "
            f"{comparison}; choose another method, such as 'generalized'"
        )
    label = None if target is None else class_code(table.columns[-1], target)
    asked = {"target": None if target is None else str(target), "where": as_text(where)}
    induction = Induction(
        table,
        relation,
        name,
        run,
        float(exact_share("min_support", min_support)),
        confidence or METHODS[name].confidence,
        cutting=METHODS[name].cuts_numbers,
        joining=METHODS[name].joining,
        target=label,
        where=read_constraint(where, table.attributes),
        asked={key: text for key, text in asked.items() if text},
    )
    if method is None and name == "generalized" and not relation.graded:
        run.stage = "finding tolerance classes"
        with run.partial():
            if is_equivalence(relation, None, run):
                return replace(induction, method="minimal")
    return induction
