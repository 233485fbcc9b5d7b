"""The training rows as bitsets, laid out so that counting errors needs no look at single rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Bools, Floats, Ints, Words
from rslogic.logic import sets
from rslogic.rules.induction import Induction

ROW = 1 << 12  # what a row of mean weight is worth; whole numbers add up the same everywhere
_MOST_WEIGHTS = 32

Candidate = tuple[int, tuple[int, ...]]
"""A rule: its class, and its conditions as positions in `RowBits.lines`."""


class RowBits(NamedTuple):
    """The 64 rows of word w all have the class `labels[w]`, and are each worth `worth[w]`."""

    lines: Words
    """For each condition, the rows that meet it."""
    used: Words
    """The rows that count."""
    labels: Ints
    worth: Ints

    @classmethod
    def of(cls, induction: Induction, ranges: Ints, rows: Ints, weights: Floats) -> "RowBits":
        """Some of the induction's rows. Those of one class and weight keep their order."""
        labels, weights = induction.labels[rows].astype(np.int64), weights[rows]
        keys, groups, sizes = np.unique(
            labels * _MOST_WEIGHTS + _levels(weights), return_inverse=True, return_counts=True
        )
        words = -(-sizes // 64)
        padding = 64 * words - sizes
        order = np.full(64 * words.sum(), -1)
        places = np.arange(len(rows)) + np.repeat(padding.cumsum() - padding, sizes)
        order[places] = rows[np.argsort(groups, kind="stable")]
        worth = (ROW * np.bincount(groups, weights) / sizes).round().clip(1).astype(np.int64)
        lines = induction.rows_meeting(ranges, order)[:, : words.sum()].copy()
        return cls(
            lines, _packed(order >= 0), *(a.repeat(words) for a in (keys // _MOST_WEIGHTS, worth))
        )

    @property
    def places(self) -> Ints:
        """The bits of the rows that count."""
        return np.flatnonzero(sets.to_flags(self.used[None], 64 * len(self.used)))

    @property
    def sizes(self) -> Floats:
        """The worth of each class."""
        return np.bincount(self.labels, np.bitwise_count(self.used) * self.worth).astype(float)

    def only(self, places: Ints) -> "RowBits":
        flags = np.zeros(64 * len(self.used), np.bool_)
        flags[places] = True
        return self._replace(used=_packed(flags))

    def covers(self, rules: Sequence[Candidate]) -> Words:
        """A line for each rule, of the rows that it matches."""
        lines = [np.bitwise_and.reduce(self.lines[list(own)]) & self.used for _, own in rules]
        return np.array(lines, np.uint64).reshape(len(rules), len(self.used))

    def decided(self, rules: Sequence[Candidate]) -> Ints:
        """For each rule of a list and each word, the worth of the rows that it matches first."""
        reached = np.bitwise_or.accumulate(self.covers(rules))
        reached[1:] ^= reached[:-1].copy()
        return np.asarray(np.bitwise_count(reached) * self.worth)

    def errors(self, rules: Sequence[Candidate]) -> int:
        """The worth of the rows that a list gets wrong. Its last rule matches all."""
        is_wrong = np.array([[label] for label, _ in rules]) != self.labels
        return int(self.decided(rules)[is_wrong].sum())

    def by_class(self, worths: Ints, classes: int) -> Floats:
        """Lines with an entry for each word, summed by class and counted in rows."""
        return np.array([np.bincount(self.labels, line, classes) for line in worths]) / ROW


def size_of(rules: Sequence[Candidate]) -> int:
    return sum(len(own) for _, own in rules)


def _levels(weights: Floats) -> Ints:
    """A few groups of equal weights; if there are too many, of weights that are close."""
    levels = np.unique(weights, return_inverse=True)[1]
    if levels.max() < _MOST_WEIGHTS:
        return levels
    octaves = np.log2(weights / weights.max()).clip(-20)
    return np.asarray(octaves / octaves.min() * (_MOST_WEIGHTS - 1)).round().astype(np.int64)


def _packed(flags: Bools) -> Words:
    return np.asarray(sets.from_flags(flags[None])[0])
