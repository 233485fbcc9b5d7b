"""The conditions that short rules are made of."""

import numpy as np

from rslogic.arrays import Ints
from rslogic.logic import sets
from rslogic.rules.conditions import OPEN
from rslogic.rules.induction import Induction
from rslogic.rules.short.rows import Rows
from rslogic.table.comparisons import Order

MOST_VALUES = 256  # of one attribute
MOST_CONDITIONS = 4096  # in one search


def offered_ranges(induction: Induction) -> Ints:
    """Each value of an attribute; for numbers, each side of each cut.

    Under an order only one side is offered: the one that speaks for a higher class.
    """
    table, parts = induction.table, [np.zeros((0, 3), np.int64)]
    order = table.comparisons.get(table.columns[-1].name)
    ranges = induction.ranges(upward=not isinstance(order, Order) or order.increasing)
    ends = np.searchsorted(ranges[:, 0], np.arange(1, len(table.conditions)))
    for column, codes, own in zip(
        table.conditions, induction.offered, np.split(ranges, ends), strict=False
    ):
        if len(own) > MOST_VALUES:
            counts = np.bincount(codes[codes >= 0])
            own = own[np.sort(np.argsort(-counts, kind="stable")[:MOST_VALUES])]
        if column.name in table.cuts and column.name not in table.comparisons:
            is_bin = own[:, 1] < len(column.values)
            above, below = own[is_bin][1:], own[is_bin][:-1]
            above[:, 2] = below[:, 1] = OPEN
            parts += [above, below]
            own = own[~is_bin]
        parts.append(own)
    return np.concatenate(parts)


def most_telling(rows: Rows) -> Ints:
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
