"""Minimal decision rules: shorten a row for as long as it matches nothing that it must not."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tests.reference.cliques import blocks, description
from tests.reference.logic import minimal_sets
from tests.reference.relations import (
    LOST,
    Cell,
    Row,
    Table,
    differs,
    generalized_decisions,
    grade_bounds,
    is_equivalence,
    known,
    shares,
    tells_apart,
    tolerates,
    universe,
)

RULE_METHODS = ("minimal", "generalized", "certain", "possible", "credible")
_REVERSED = {"increasing": "decreasing", "decreasing": "increasing"}

Conditions = frozenset[tuple[int, Cell]]


class Bound(NamedTuple):
    """At least this value if `direction` is "increasing", else at most."""

    value: Cell
    direction: str


class Rule(NamedTuple):
    """Conditions are (attribute, value); under missing="value", None stands for either mark.

    On an ordered attribute, the value is a `Bound`. Any other is met by the values alike to it.
    """

    conditions: Conditions
    decisions: frozenset[Cell]
    support: Fraction
    confidence: Fraction
    coverage: Fraction
    lift: Fraction


def rules(table: Table, method: str | None = None, missing: str = "tolerance") -> set[Rule]:
    """Every rule of the method. ValueError where the method has no meaning for the relation."""
    if table.direction:
        return _graded_rules(table, missing)
    equivalence = is_equivalence(table, None, missing)
    method = method or ("minimal" if equivalence else "generalized")
    if method == "minimal" and not equivalence:
        raise ValueError("minimal rules need an equivalence relation")
    if method == "credible" and missing in ("lost", "characteristic"):
        raise ValueError("credible rules need a symmetric relation")
    return {
        rule
        for seed in _seeds(table, method, missing)
        for rule in _shortened(table, missing, *seed)
    }


def _shortened(
    table: Table, missing: str, row: Row, decisions: frozenset[Cell], excluded: list[Row]
) -> Iterator[Rule]:
    def excludes(chosen: frozenset[int]) -> bool:
        return not any(tolerates(row, y, chosen, missing, table.comparisons) for y in excluded)

    def value(a: int) -> Cell:
        if not known(row[a]):
            return LOST
        return Bound(row[a], how[a]) if how.get(a) in _REVERSED else row[a]

    how = dict(enumerate(table.comparisons))
    for chosen in minimal_sets(table.attributes, excludes):
        yield measure_rule(table, frozenset((a, value(a)) for a in chosen), decisions, missing)


def _graded_rules(table: Table, missing: str) -> set[Rule]:
    """The "at least" rules, those of the mirrored table, and then only what no other implies."""
    reversed_orders = tuple(_REVERSED.get(each, each) for each in table.comparisons)
    found = set()
    for side in (table, table._replace(comparisons=reversed_orders, direction=-table.direction)):
        grades = {side.grade(x): side.decision(x) for x in range(len(side.rows))}
        bounds = grade_bounds(side, None, missing)
        for t in sorted(grades)[1:]:
            decisions = frozenset(grades[each] for each in grades if each >= t)
            worse = [side.rows[y] for y in bounds if side.grade(y) < t]
            for x in (x for x in bounds if t <= bounds[x][0]):
                found.update(_shortened(side, missing, side.rows[x], decisions, worse))
    return {rule for rule in found if not any(_implies(other, rule) for other in found - {rule})}


def _implies(one: Rule, other: Rule) -> bool:
    def follows(loose: Cell, strict: Cell) -> bool:
        if isinstance(loose, Bound) and isinstance(strict, Bound):
            same_way = loose.direction == strict.direction
            return same_way and not differs(loose.value, strict.value, loose.direction)
        return loose == strict

    theirs = dict(other.conditions)
    return one.decisions <= other.decisions and all(
        a in theirs and follows(value, theirs[a]) for a, value in one.conditions
    )


def measure_rule(
    table: Table, conditions: Conditions, decisions: frozenset[Cell], missing: str = "tolerance"
) -> Rule:
    """The rule with its measures on the table, of which it must match a row."""
    rows = universe(table, missing)
    matching = {y for y in rows if matches(table, conditions, table.rows[y], missing)}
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


def matches(table: Table, conditions: Conditions, row: Row, missing: str) -> bool:
    how = dict(enumerate(table.comparisons))
    tests = ((a, *(c if isinstance(c, Bound) else (c, how.get(a)))) for a, c in conditions)
    return not any(tells_apart(value, row[a], missing, way) for a, value, way in tests)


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
