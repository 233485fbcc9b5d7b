"""The strongest rules of each class: which to seek, and how the page groups them."""

from collections.abc import Iterator
from functools import partial
from math import comb
from typing import Any, NamedTuple

from rslogic.report.findings import Findings
from rslogic.rules.rule import Rule
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.strongest import strongest_rules
from rslogic.runtime.run import Run, worst

RULES_A_CLASS = 10
MOST_RULES = 100  # unless that leaves a class fewer than five
CONFIDENCE = 0.8
GRADED_CONFIDENCE = 0.95  # "at least the second class" is often true of four rows in five
MOST_TRIPLES = 50_000  # of attributes, for rules of three conditions


class Line(NamedTuple):
    premise: str
    conclusion: str
    rule: Rule


class Group(NamedTuple):
    """The rules with one conclusion, and the least confidence that they had to reach."""

    name: str
    rows: int | None
    confidence: Any
    lines: list[Line]


def class_rules(found: Findings, run: Run) -> str:
    """Fill in the rules, and give their status.

    One least confidence does not suit all classes. A class that most rows have reaches it with no
    condition at all, and a hard one never does. Those get one halfway from their share to 1.
    """
    table, choices, sizes = found.table, found.setting.choices, _class_sizes(found)
    count = max(5, min(RULES_A_CLASS, MOST_RULES // max(1, len(sizes))))
    search = partial(strongest_rules, table, count, missing=choices.missing)
    if choices.method is not None:
        found.rules = search(per_class=True, method=choices.method, **run.share())
        return found.rules.status
    search = partial(search, max_size=3 if comb(len(table.attributes), 3) <= MOST_TRIPLES else 2)
    graded = table.decision in table.comparisons
    confidence = GRADED_CONFIDENCE if graded else CONFIDENCE
    found.rules = search(per_class=True, min_confidence=confidence, **run.share(2 / 3))
    served = {each for rule in found.rules for each in rule.decisions}
    statuses = [found.rules.status]
    for value, rows in sizes.items() if found.rules.complete and not graded else ():
        halfway = round((1 + rows / found.rows_used) / 2, 2)
        if halfway < 1 and (halfway > confidence or value not in served):
            other = search(target=value, min_confidence=halfway, **run.share(1 / 2))
            found.other_rules[value] = other
            statuses.append(other.status)
    return worst(statuses)


def _class_sizes(found: Findings) -> dict[Any, int]:
    classes = () if found.description is None else found.description.classes
    return {each.decision: each.rows for each in classes}


def _lines(rules: RuleSet) -> Iterator[Line]:
    grid = rules.grid_for("html")
    premise, conclusion = grid.columns.index("if"), grid.columns.index("then")
    for row, rule in zip(grid.rows, rules, strict=True):
        yield Line(row[premise], row[conclusion], rule)


def groups_of(found: Findings) -> list[Group]:
    """Each class, with or without rules; under an order, each union of classes that has some."""
    assert found.rules is not None
    usual, decision = found.rules.only.get("min_confidence"), found.table.decision
    lines = list({line.rule: line for line in _lines(found.rules) if line.rule.conditions}.values())
    if decision in found.table.comparisons:
        names = dict.fromkeys(line.conclusion for line in lines)
        return [Group(n, None, usual, [e for e in lines if e.conclusion == n]) for n in names]
    groups = []
    for value, rows in _class_sizes(found).items():
        group = Group(f"{decision} = {value}", rows, usual, [])
        if (own := found.other_rules.get(value)) is not None:
            group = group._replace(confidence=own.only["min_confidence"])
        group.lines.extend(
            line
            for line in (lines if own is None else _lines(own))
            if line.rule.decisions == {value}
        )
        groups.append(group)
    return groups


def attributes_in(groups: list[Group]) -> dict[str, int]:
    """A number for each attribute that some rule has, in the order of their names."""
    names = {name for group in groups for line in group.lines for name in line.rule.conditions}
    return {name: at for at, name in enumerate(sorted(sorted(names), key=str.casefold))}


def deciding(rules: RuleSet) -> Iterator[tuple[Line, int, int]]:
    """Each rule of a list, with the rows that no earlier rule takes: those right, and all."""
    assert rules.decided is not None
    for line, rows in zip(_lines(rules), rules.decided.round().astype(int).tolist(), strict=True):
        # Under an order, "at least this class" gives the least one.
        own = zip(rules.classes, rows, strict=True)
        yield line, next(count for value, count in own if value in line.rule.decisions), sum(rows)
