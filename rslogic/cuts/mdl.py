"""Fayyad and Irani's method: split by class entropy while the split pays for its description."""

from collections.abc import Iterable, Iterator
from math import log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes, places_in_runs
from rslogic.errors import OptionError
from rslogic.table.cuts import scales
from rslogic.table.decision_table import DecisionTable
from rslogic.table.interval import Cuts


def minimum_description_length(
    table: DecisionTable, names: Iterable[str], bins: int | None = None
) -> Cuts:
    """Cuts for each attribute on its own; none for one that alone says nothing of the decision."""
    if table.target is None:
        raise OptionError(
            "discretising by mdl needs a decision; use width or frequency without one"
        )
    classes = table.target.codes
    return {
        scale.name: scale.cuts(telling_gaps(scale.ranks, classes)) for scale in scales(table, names)
    }


def telling_gaps(ranks: Codes, classes: Codes) -> Iterator[int]:
    """The gaps to cut in. Gap i lies above rank i."""
    known = ranks >= 0
    # Sorting by class too makes every sum below the same for any order of the rows.
    keys = np.sort(ranks[known].astype(np.int64) << 32 | classes[known])
    ranks, classes = (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)
    counts = np.arange(len(keys) + 1)
    n_log_n = counts * np.log2(np.maximum(counts, 1))
    pending = [(0, len(keys))]
    while pending:
        start, end = pending.pop()
        if size := _best_split(ranks[start:end], classes[start:end], n_log_n):
            yield int(ranks[start + size - 1])
            pending += [(start, start + size), (start + size, end)]


def _best_split(ranks: Codes, classes: Codes, n_log_n: NDArray[Any]) -> int:
    """How many rows lie below the best cut, or 0 if it does not pay."""
    n = len(ranks)
    sizes = np.flatnonzero(ranks[1:] != ranks[:-1]) + 1
    if not len(sizes):
        return 0
    below, above = _bits(classes, n_log_n), _bits(classes[::-1], n_log_n)
    costs = below[sizes] + above[n - sizes]
    size = int(sizes[np.argmax(costs <= costs.min() + 1e-10 * n)])  # the lowest of equals
    k, k_below, k_above = (
        int(np.count_nonzero(np.bincount(part)))
        for part in (classes, classes[:size], classes[size:])
    )
    saved = below[n] - below[size] - above[n - size]
    price = log2(n - 1) + log2(3**k - 2) - k * below[n] / n
    price += k_below * below[size] / size + k_above * above[n - size] / (n - size)
    return size if k > 1 and saved > price else 0


def _bits(classes: Codes, n_log_n: NDArray[Any]) -> NDArray[Any]:
    """For every i, i times the class entropy of the first i rows."""
    counts = np.bincount(classes)
    order = np.argsort(classes.astype(np.min_scalar_type(len(counts))), kind="stable")
    earlier = np.empty(len(classes), np.intp)  # rows of the same class before each row
    earlier[order] = places_in_runs(counts)
    growth = np.concatenate([[0.0], n_log_n[earlier + 1] - n_log_n[earlier]])
    bits: NDArray[Any] = n_log_n[: len(growth)] - np.cumsum(growth)
    return bits
