"""Adding up weights by row and label, in room that grows with the sums that are not zero."""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints
from rslogic.compiled import inline

MOST_DENSE = 1 << 22  # sums in a full table
FEW_CLASSES = 16  # with so few, a full table is never much larger than its rows


class Ledger(NamedTuple):
    """What a kernel adds to: a sum for every key, or else, if there are `keys`, a list."""

    classes: int
    keys: Ints
    weights: Ints
    used: Ints


@inline
def enter(ledger: Ledger, place: int, label: int, weight: int) -> None:
    key = np.int64(place) * ledger.classes + label
    if len(ledger.keys):
        ledger.keys[ledger.used[0]], ledger.weights[ledger.used[0]] = key, weight
        ledger.used[0] += 1
    else:
        ledger.weights[key] += weight


class Totals:
    """The key of a sum is `place * classes + label`."""

    def __init__(self, places: int, classes: int) -> None:
        self.dense = classes <= FEW_CLASSES or places * classes <= MOST_DENSE
        sums = np.zeros(places * classes if self.dense else 0, np.int64)
        self._ledger = Ledger(classes, np.zeros(0, np.int64), sums, np.zeros(1, np.int64))

    def ledger(self, entries: int) -> Ledger:
        """With room for so many more entries."""
        if not self.dense and self._ledger.used[0] + entries >= len(self._ledger.keys):
            keys, weights = self.sums()
            room = np.empty((2, 2 * len(keys) + entries + 1), np.int64)
            room[:, : len(keys)], self._ledger.used[0] = (keys, weights), len(keys)
            self._ledger = self._ledger._replace(keys=room[0], weights=room[1])
        return self._ledger

    def sums(self) -> tuple[Ints, Ints]:
        """The keys that occur, ascending, and the sum of each."""
        _, keys, weights, (used,) = self._ledger
        if self.dense:
            return (keys := np.flatnonzero(weights)), weights[keys]
        keys, places = np.unique(keys[:used], return_inverse=True)
        return keys, np.bincount(places, weights[:used]).astype(np.int64)
