"""Sharing a limit out among the conclusions, so that none is left without its say."""

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Ints
from rslogic.rules.packed import Packed

RULES_A_SECOND = 250_000  # that a search which was cut short can still sort and write


def in_proportion(groups: NDArray[np.integer], weights: Ints) -> Ints:
    """An order that starts with one of each group, and then draws on them by their weights."""
    order = np.argsort(groups, kind="stable")
    ascending = groups[order]
    rank = np.arange(len(order)) - ascending.searchsorted(ascending)
    return order[np.argsort(rank / weights[ascending], kind="stable")]


def fair_part(rules: Packed, limit: int, settled: int, weights: Ints) -> Packed:
    """The first `settled` rules; then the strongest of each conclusion, by its weight."""
    last = rules.strongest_first()
    last = last[last >= settled]
    turns = in_proportion(rules.conclusions[last], weights)
    return rules.take(np.concatenate([np.arange(min(settled, rules.number)), last[turns]])[:limit])
