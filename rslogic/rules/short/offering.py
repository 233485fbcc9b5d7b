"""The conditions that short rules are made of."""

from math import isqrt

import numpy as np

from rslogic.arrays import Codes, Ints
from rslogic.cuts.binning import quantile_gaps
from rslogic.cuts.mdl import telling_gaps
from rslogic.logic import sets
from rslogic.rules.conditions import OPEN
from rslogic.rules.induction import Induction
from rslogic.rules.short.rows import RowBits
from rslogic.table import LOST
from rslogic.table.comparisons import Order

FEWEST_BINS, MOST_BINS = 12, 32  # between them, the root of the rows: more cuts would fit noise
MOST_VALUES = 256  # of one attribute
MOST_CONDITIONS = 4096  # in one search


def ranges_to_try(induction: Induction) -> Ints:
    """Each value of an attribute; for numbers, each side of some cuts.

    Under an order only one side is offered: the one that speaks for a higher class.
    """
    table, parts = induction.table, [np.zeros((0, 3), np.int64)]
    bins = min(max(FEWEST_BINS, isqrt(len(table))), MOST_BINS)
    order = table.comparisons.get(table.columns[-1].name)
    ranges = induction.ranges(upward=not isinstance(order, Order) or order.increasing)
    starts = np.searchsorted(ranges[:, 0], np.arange(len(table.conditions) + 1)).tolist()
    for at, (column, codes) in enumerate(zip(table.conditions, induction.offered, strict=True)):
        induction.run.check()
        own, values = ranges[starts[at] : starts[at + 1]], len(column.values)
        parts.append(own[values:])  # "is missing", where that is a value
        own, codes = own[:values], np.where(codes < values, codes, LOST)
        if induction.joins_values(column) and column.name not in table.comparisons:
            gaps = _places(codes, len(own) - 1, bins)
            if len(gaps) < len(own) - 1 and len(table.conditions) < len(table):
                # Where the class plainly changes, the nearest quantile would need patching.
                gaps = np.union1d(gaps, np.fromiter(telling_gaps(codes, induction.labels), int))
            above, below = own[gaps + 1], own[gaps]
            above[:, 2] = below[:, 1] = OPEN
            parts += [above, below]
        elif column.numeric or isinstance(table.comparisons.get(column.name), Order):
            parts.append(own[_places(codes, len(own), MOST_VALUES)])
        else:
            counts = np.bincount(codes[codes >= 0])
            parts.append(own[np.sort(np.argsort(-counts, kind="stable")[:MOST_VALUES])])
    return np.concatenate(parts)


def _places(codes: Codes, count: int, most: int) -> Ints:
    """All of so many; or if they are too many, those at the quantiles of the codes."""
    return np.arange(count) if count < most else np.unique(quantile_gaps(codes, most))


def most_telling(rows: RowBits) -> Ints:
    """All conditions; of very many, those that alone say most about the class, by chi-squared."""
    if len(rows.lines) <= MOST_CONDITIONS:
        return np.arange(len(rows.lines))
    starts, scores = np.flatnonzero(np.diff(rows.labels, prepend=-1)), []
    sizes = np.add.reduceat(np.bitwise_count(rows.used) * rows.worth, starts) + 1.0
    for lines in sets.in_chunks(rows.lines):
        counts = np.add.reduceat(np.bitwise_count(lines & rows.used) * rows.worth, starts, axis=1)
        share = counts.sum(axis=1, keepdims=True) / sizes.sum()
        spread = sizes * share * (1 - share)
        scores.append(((counts - sizes * share) ** 2 / (spread + 1)).sum(axis=1))
    return np.sort(np.argsort(-np.concatenate(scores), kind="stable")[:MOST_CONDITIONS])
