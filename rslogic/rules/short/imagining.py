"""Made-up rows, which steer the search for candidates away from the accidents of a small table.

Each is a training row with a few cells from other rows. Its class is the vote of thousands of
sampled rules, which predict better than a few can.
"""

from dataclasses import replace

import numpy as np

from rslogic.arrays import Codes, Floats, Ints
from rslogic.rules.greedy.sampling import sampled_rules
from rslogic.rules.induction import Induction
from rslogic.rules.prediction.predictions import Predictions, predict
from rslogic.rules.short.rows import RowBits
from rslogic.runtime.run import Run
from rslogic.table import Column, DecisionTable

ROWS = DRAWS = 3000
MIXING = 0.15  # the share of cells that come from other rows
MOST_ROWS, MOST_ATTRIBUTES = 5000, 300
MOST_WEIGHT = 1500
LEAST_ERROR = 0.02
LEAST_SIGNAL = 0.92  # of the error of guessing; above that, the vote is mostly noise
_GRADES = 4  # of how clear a vote was


def imagined_weight(induction: Induction, error: float) -> int:
    """For how many training rows the made-up ones count, if lists err on this share of new rows.

    For none if the lists are nearly perfect or no better than guessing, or if
    the vote would not heed what the user said.
    """
    table, rows = induction.table, len(induction.labels)
    is_plain = induction.weights is None and not table.comparisons
    is_small = rows <= MOST_ROWS and 0 < len(table.conditions) <= MOST_ATTRIBUTES
    guessing = 1 - max(induction.blank.class_sizes) / rows
    is_worth_it = LEAST_ERROR <= error < LEAST_SIGNAL * guessing
    return min(3 * rows, MOST_WEIGHT) if is_plain and is_small and is_worth_it else 0


def with_imagined(
    induction: Induction, ranges: Ints, weight: int, random: np.random.Generator
) -> RowBits:
    """The training rows, and made-up ones of that weight in all."""
    table, real = induction.table, induction.relation.rows
    shape, own = (len(table.conditions), ROWS), np.resize(random.permutation(real), ROWS)
    sources = np.where(random.random(shape) < MIXING, random.choice(real, shape), own)
    made = [replace(c, codes=c.codes[at]) for c, at in zip(table.conditions, sources, strict=True)]
    vote = _vote(induction, DecisionTable(tuple(made)), int(random.integers(1 << 31)))
    conditions = tuple(map(_extended, table.conditions, (each.codes for each in made)))
    target = _extended(table.columns[-1], vote.codes)
    both = induction.on(replace(table, conditions=conditions, target=target))
    # A row whose vote was close could be of either class, so an error on it costs little.
    clarity: Floats = np.ceil((2 * vote.shares - 1).clip(0.01, 1) * _GRADES) - 0.5
    weights = np.append(np.ones(len(real)), weight * clarity / clarity.sum())
    return RowBits.of(both, ranges, np.arange(len(weights)), weights)


def _vote(induction: Induction, table: DecisionTable, seed: int) -> Predictions:
    run = induction.run
    drawing = Run.searching(limit=DRAWS, **run.share())
    rules = sampled_rules(replace(induction, run=drawing), seed)
    run.check()
    return predict(rules, table, case="keep", jobs=run.jobs)


def _extended(column: Column, codes: Codes | Ints) -> Column:
    return replace(column, codes=np.append(column.codes, codes).astype(np.int32))
