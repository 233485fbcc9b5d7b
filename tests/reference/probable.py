"""Rules with exceptions: try every premise, and drop each rule that another implies."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from tests.reference.relations import LOST, Cell, Table, differs, known, tells_apart, universe


class Condition(NamedTuple):
    """It allows `values`, or with none of them a gap. `name` is the value that it is written with.

    If `nests`, one that allows more values counts as wider.
    """

    attribute: int
    name: object
    values: frozenset[Cell]
    nests: bool = False


class ProbableRule(NamedTuple):
    conditions: frozenset[Condition]
    decisions: frozenset[Cell]
    rows: frozenset[int]
    support: Fraction
    confidence: Fraction


def probable_rules(
    table: Table,
    min_support: Fraction,
    min_confidence: Fraction,
    missing: str = "lost",
    joined: Collection[int] = (),
) -> list[ProbableRule]:
    """On the `joined` attributes a condition is any run of values but that of all."""
    good = []
    for decisions, side in _conclusions(table, missing):
        choices = ([None, *_conditions(table, a, side, missing, joined)] for a in table.attributes)
        for chosen in product(*choices):
            rule = _measured(table, frozenset(filter(None, chosen)), decisions, missing)
            if rule.support > 0 and rule.support >= min_support:
                good += [rule] * (rule.confidence >= min_confidence)
    return [rule for rule in good if not any(_implies(other, rule) for other in good)]


def _conclusions(table: Table, missing: str) -> Iterator[tuple[frozenset[Cell], int]]:
    """Each with 1 if it is "at least this good", -1 if "at most", and else 0."""
    classes = {table.decision(x) for x in universe(table, missing)}
    if not table.direction:
        yield from ((frozenset([each]), 0) for each in classes)
        return
    for side, bound in product((1, -1), classes):
        sign = side * table.direction
        union = frozenset(each for each in table.decisions if sign * each >= sign * bound)
        if not union >= classes:
            yield union, side


def _conditions(
    table: Table, a: int, side: int, missing: str, joined: Collection[int]
) -> Iterator[Condition]:
    how = table.comparisons[a] if table.comparisons else None
    everywhere = sorted({row[a] for row in table.rows if known(row[a])})
    cells = {table.rows[x][a] for x in universe(table, missing)}
    if missing == "value" and not all(map(known, cells)):
        yield Condition(a, LOST, frozenset())
    if a in joined:
        for low, high in combinations_with_replacement(everywhere, 2):
            if len(run := [v for v in everywhere if low <= v <= high]) < len(everywhere):
                yield Condition(a, (low, high), frozenset(run), nests=True)
        return
    ordered = how in ("increasing", "decreasing")
    for own in filter(known, cells):
        pairs = {v: (v, own) if ordered and side < 0 else (own, v) for v in everywhere}
        allowed = frozenset(v for v, pair in pairs.items() if not differs(*pair, how))
        yield Condition(a, own, allowed, ordered)


def _measured(
    table: Table, conditions: frozenset[Condition], decisions: frozenset[Cell], missing: str
) -> ProbableRule:
    rows = universe(table, missing)
    matching = {y for y in rows if all(_meets(table.rows[y], c, missing) for c in conditions)}
    right = {y for y in matching if table.decision(y) in decisions}
    leaning = {
        y for y in right for c in conditions if c.values and table.rows[y][c.attribute] is LOST
    }
    support = Fraction(len(right - leaning), len(rows))
    confidence = Fraction(len(right), len(matching) or 1)
    return ProbableRule(conditions, decisions, frozenset(matching), support, confidence)


def _meets(row: tuple[Cell, ...], condition: Condition, missing: str) -> bool:
    cell = row[condition.attribute]
    if known(cell):
        return cell in condition.values
    return not tells_apart(next(iter(condition.values), LOST), cell, missing)


def _implies(one: ProbableRule, other: ProbableRule) -> bool:
    """Whether `one` is another rule that asks no more and concludes no less."""

    def follows(wide: Condition) -> bool:
        return any(
            own == wide
            or (own.attribute == wide.attribute and own.nests and own.values <= wide.values)
            for own in other.conditions
        )

    return one != other and one.decisions <= other.decisions and all(map(follows, one.conditions))
