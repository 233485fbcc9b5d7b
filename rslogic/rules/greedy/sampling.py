"""A seeded sample of the minimal rules, weighted for prediction.

Listing every rule is too much for most tables, and the shortest ones alone predict poorly.
"""

from dataclasses import replace

import numpy as np

from rslogic.arrays import Codes, Ints
from rslogic.cuts.methods import cut_each, cuttable
from rslogic.errors import whole_number, whole_or_none
from rslogic.rules.greedy.drawing import Space, draw_rules
from rslogic.rules.induction import Induction
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.sharing import in_proportion
from rslogic.table import DecisionTable

FEWEST_DRAWS, MOST_DRAWS = 10_000, 40_000  # between them, two for each row
MOST_DRAWS_ASKED = 10**7
FINE_BINS = 32
MOST_ROWS = 50_000
MOST_BITS = 1 << 31  # in the bitsets of all conditions


def sampled_rules(induction: Induction, seed: int) -> RuleSet:
    """A rule weighs as often as it was drawn, so that every training row has an equal say.

    The run's limit is the number of draws.
    """
    run, random = induction.run, np.random.default_rng(whole_number("seed", seed, 0))
    asked = whole_or_none("limit", run.limit, 1, MOST_DRAWS_ASKED)
    table = _within_bounds(induction.table, random)
    with run.partial():
        induction = induction.on(cut_each(table, "auto", cuttable(table), FINE_BINS, run))
    if run.status != "complete":
        return induction.measured([])
    labels = induction.relation.labels
    draws = asked or min(max(2 * len(labels), FEWEST_DRAWS), MOST_DRAWS)
    seeds = np.resize(_stratified(labels, random), draws)
    drawn = draw_rules(Space.of(induction), seeds, random, run)
    if run.status == "complete":
        run.status = "limit"
    rules = induction.measured(drawn, sort=False)
    weights = np.fromiter(drawn.values(), float) * rules.weights / rules.packed.right
    return induction.wanted(replace(rules, own_weights=weights)).strongest_first()


def _stratified(labels: Codes, random: np.random.Generator) -> Ints:
    """A random order of the rows, of which any first few are a stratified sample."""
    rows = random.permutation(len(labels))
    return rows[in_proportion(labels[rows], np.bincount(labels))]


def _within_bounds(table: DecisionTable, random: np.random.Generator) -> DecisionTable:
    """The table, or as large a sample of its rows as the bounds allow."""
    rows = min(len(table), MOST_ROWS)
    values = [min(len(c.values), FINE_BINS if c.numeric else rows) for c in table.conditions]
    while 2 * rows * sum(min(count, rows) + 2 for count in values) > MOST_BITS:
        rows //= 2
    if rows == len(table):
        return table
    return table.take(_stratified(table.columns[-1].codes, random)[:rows])
