"""Predicting by the commonest class among the training rows that agree on some columns."""

from collections.abc import Sequence

import numpy as np

from rslogic.arrays import Bools, Codes, Ints
from rslogic.relations.cells import first_equal

SHUFFLES = 99


def looked_up(columns: Sequence[Codes], labels: Codes, training: Bools) -> Ints:
    """A class for each of the other rows.

    Where no training row agrees, or two classes tie, the weakest column is left out, and so on.
    """
    known = labels[training]
    columns = sorted(columns, key=lambda codes: -_right(codes[training], known))
    guesses = np.full(np.count_nonzero(~training), np.bincount(known).argmax())
    groups = np.zeros(len(labels), np.int32)
    for codes in columns:
        groups = first_equal(len(labels), [(groups, len(labels)), (codes, int(codes.max()) + 1)])
        winners = _winners(groups[training], known, len(labels))[0][groups[~training]]
        guesses = np.where(winners < 0, guesses, winners)
    return guesses


def merged_by_class(codes: Codes, labels: Codes, training: Bools) -> Codes:
    """A column of many values, with those of one commonest class made one.

    Many values fit any decisions in part. So all are made one unless they fit the true decisions
    better than they do each of some shuffles.
    """
    values, known, random = codes[training], labels[training], np.random.default_rng(0)
    right = _right(values, known)
    if any(_right(values, random.permutation(known)) >= right for _ in range(SHUFFLES)):
        return np.zeros_like(codes)
    return (_winners(values, known, int(codes.max()) + 1)[0][codes] + 1).astype(np.int32)


def _right(groups: Codes, labels: Codes) -> int:
    return int(_winners(groups, labels, int(groups.max()) + 1)[1].sum())


def _winners(groups: Codes, labels: Codes, bound: int) -> tuple[Ints, Ints]:
    """Each group's commonest class, or -1 if there is none or a tie; and its number of rows."""
    keys, counts = np.unique(groups.astype(np.int64) << 32 | labels, return_counts=True)
    owners, most, winners = keys >> 32, np.zeros(bound, np.int64), np.full(bound, -1)
    np.maximum.at(most, owners, counts)
    top = counts == most[owners]
    winners[owners[top]] = keys[top] & 0xFFFFFFFF
    winners[np.bincount(owners[top], minlength=bound) > 1] = -1
    return winners, most
