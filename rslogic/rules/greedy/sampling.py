"""A seeded sample of the minimal rules, weighted for prediction.

Listing every rule is too much for most tables, and the shortest ones alone predict poorly.
"""

from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from rslogic.arrays import Codes, Ints
from rslogic.rules.exact.seeds import in_proportion
from rslogic.rules.find import Induction
from rslogic.rules.greedy.drawing import Space, draw_rules
from rslogic.rules.packed import Packed
from rslogic.rules.rule_set import RuleSet
from rslogic.table import Column, DecisionTable, Interval

FEWEST_DRAWS, MOST_DRAWS = 10_000, 40_000  # between them, two for each row
FINE_BINS = 32
MOST_ROWS = 50_000
MOST_BITS = 1 << 31  # in the bitsets of all conditions


def sample_rules(
    induction: Induction, draws: int | None, max_size: int | None, random: np.random.Generator
) -> RuleSet:
    """A rule weighs as often as it was drawn, so that every training row has an equal say."""
    table, run = induction.table, induction.run
    relation, least = induction.relation, induction.thresholds
    draws = draws or min(max(2 * len(relation), FEWEST_DRAWS), MOST_DRAWS)
    space = Space.of(table, relation)
    drawn = draw_rules(space, np.resize(_stratified(relation.labels, random), draws), random, run)
    longest = inf if max_size is None else max_size
    kept = sorted(
        rule
        for rule in drawn
        if len(rule.ranges) <= longest
        and rule.hits >= least.rows
        and rule.hits / rule.matched >= least.confidence
    )
    ranges = sorted({each for rule in kept for each in rule.ranges})
    number = {each: at for at, each in enumerate(ranges)}
    words = replace(
        induction.blank,
        conditions=tuple((a, _value(table, a, first, last)) for a, first, last in ranges),
        conclusions=tuple((label,) for label in range(len(induction.blank.classes))),
    )
    packed = Packed.of(
        ([number[each] for each in rule.ranges], rule.label, [rule.hits], rule.matched)
        for rule in kept
    )
    only = induction.only | ({} if max_size is None else {"max_size": max_size})
    order = packed.strongest_first()
    rules = RuleSet(words, packed.take(order), "sampled", "limit", only=only)
    times = np.array([drawn[rule] for rule in kept])[order]
    return replace(rules, own_weights=times * rules.weights / rules.packed.right)


def _stratified(labels: Codes, random: np.random.Generator) -> Ints:
    """A random order of the rows, of which any first few are a stratified sample."""
    rows = random.permutation(len(labels))
    return rows[in_proportion(labels[rows], np.bincount(labels))]


def within_bounds(
    table: DecisionTable, classes: Column, random: np.random.Generator
) -> DecisionTable:
    """The table, or as large a sample of its rows as the bounds allow."""
    rows = min(len(table), MOST_ROWS)
    values = [min(len(c.values), FINE_BINS if c.numeric else rows) for c in table.conditions]
    while 2 * rows * sum(min(count, rows) + 2 for count in values) > MOST_BITS:
        rows //= 2
    if rows == len(table):
        return table
    return table.take(_stratified(classes.codes, random)[:rows])


def _value(table: DecisionTable, attribute: int, first: int, last: int) -> Any:
    """What the codes from `first` to `last` stand for."""
    column = table.conditions[attribute]
    if first == len(column.values):
        return None
    if column.name not in table.cuts:
        return column.values[first]
    low = column.values[first].low if first else -inf
    return Interval(low, column.values[last].high if last + 1 < len(column.values) else inf)
