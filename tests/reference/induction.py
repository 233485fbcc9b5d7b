"""Minimal decision rules: shorten a row for as long as it matches nothing that it must not."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from tests.reference.cliques import blocks, description
from tests.reference.logic import minimal_sets
from tests.reference.relations import (
    LOST,
    Cell,
    Row,
    Table,
    generalized_decisions,
    is_equivalence,
    known,
    shares,
    tells_apart,
    tolerates,
    universe,
)

RULE_METHODS = ("minimal", "generalized", "certain", "possible", "credible")

Conditions = frozenset[tuple[int, Cell]]


class Rule(NamedTuple):
    """Conditions are (attribute, value); under missing="value", None stands for either mark."""

    conditions: Conditions
    decisions: frozenset[Cell]
    support: Fraction
    confidence: Fraction
    coverage: Fraction
    lift: Fraction


def rules(table: Table, method: str | None = None, missing: str = "tolerance") -> set[Rule]:
    """Every rule of the method. ValueError where the method has no meaning for the relation."""
    equivalence = is_equivalence(table, None, missing)
    method = method or ("minimal" if equivalence else "generalized")
    if method == "minimal" and not equivalence:
        raise ValueError("minimal rules need an equivalence relation")
    if method == "credible" and missing in ("lost", "characteristic"):
        raise ValueError("credible rules need a symmetric relation")
    found = set()
    for row, decisions, excluded in _seeds(table, method, missing):
        for chosen in minimal_sets(table.attributes, partial(_excludes, row, excluded, missing)):
            conditions = frozenset((a, row[a] if known(row[a]) else LOST) for a in chosen)
            found.add(measure_rule(table, conditions, decisions, missing))
    return found


def measure_rule(
    table: Table, conditions: Conditions, decisions: frozenset[Cell], missing: str = "tolerance"
) -> Rule:
    """The rule with its measures on the table, of which it must match a row."""
    rows = universe(table, missing)
    matching = {
        y
        for y in rows
        if not any(tells_apart(value, table.rows[y][a], missing) for a, value in conditions)
    }
    concluded = {y for y in rows if table.decision(y) in decisions}
    right = len(matching & concluded)
    backed = sum(
        not any(table.rows[y][a] is LOST and missing != "value" for a, _ in conditions)
        for y in matching & concluded
    )
    confidence = Fraction(right, len(matching))
    return Rule(
        conditions,
        decisions,
        support=Fraction(backed, len(rows)),
        confidence=confidence,
        coverage=Fraction(backed, len(concluded)),
        lift=confidence / Fraction(len(concluded), len(rows)),
    )


def _excludes(row: Row, excluded: list[Row], missing: str, chosen: frozenset[int]) -> bool:
    return not any(tolerates(row, other, chosen, missing) for other in excluded)


def _seeds(
    table: Table, method: str, missing: str
) -> Iterator[tuple[Row, frozenset[Cell], list[Row]]]:
    """Each row to shorten, with its conclusion and the rows that its rules may not match."""
    rows, d = table.rows, table.decision
    gd = generalized_decisions(table, None, missing)
    match method:
        case "minimal":
            for x in gd:
                yield rows[x], gd[x], [rows[y] for y in gd if gd[y] != gd[x]]
        case "generalized":
            for x in gd:
                yield rows[x], gd[x], [rows[y] for y in gd if d(y) not in gd[x]]
        case "certain":
            for x in gd:
                if len(gd[x]) == 1:
                    yield rows[x], gd[x], [rows[y] for y in gd if d(y) != d(x)]
        case "possible":
            # A row is in the upper approximation of c just when c is in its generalized decision.
            for x in gd:
                for c in gd[x]:
                    yield rows[x], frozenset([c]), [rows[y] for y in gd if c not in gd[y]]
        case "credible":
            described = [
                (description(table, block), shares(table, block))
                for block in blocks(table, None, missing)
            ]
            for row, share in described:
                top = max(share.values())
                for c in (c for c in share if share[c] == top):
                    yield row, frozenset([c]), [y for y, its in described if its.get(c, 0) < top]
        case _:
            raise ValueError(f"unknown method {method!r}")
