"""How well a set of attributes describes the decision, for many shuffles at once.

A set parts the rows into groups. Its evidence is the log probability of the decisions when each
group has class shares of its own, drawn from a Dirichlet prior round the table's shares. Every
group costs something, so a set gains nothing by having many values.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import comb, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes, Floats, Int32s, Ints
from rslogic.compiled import inline, kernel
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import each

PRIOR_ROWS = 2  # for each class
MOST_FLAGS = 1 << 24  # rows x classes x shuffles, held at one time
TASK_WORK = 1 << 26


class Labelings(NamedTuple):
    """Some orders of the decisions, a lane each."""

    flags: NDArray[np.uint8]
    """`flags[row, class * lanes + lane]` is 1 if that is the row's class in the lane."""
    gains: Floats
    """`gains[class, count]`: what so many rows of the class add to a group's evidence."""
    costs: Floats
    """By a group's size."""


class Scratch(NamedTuple):
    rows: Int32s
    spare: Int32s
    starts: Int32s
    counts: Int32s
    evidence: Floats
    chosen: Ints


class Gains(NamedTuple):
    """The most that each attribute adds to the evidence of some other attributes."""

    most: Floats
    """By attribute and lane."""
    together: Ints
    """By attribute: the set in which it does so in the first lane."""


@dataclass
class Sets:
    """The sets of one size after another. Lane 0 has the true decisions, and the rest shuffles."""

    columns: Int32s
    labels: Codes
    lanes: int
    seed: int

    def __post_init__(self) -> None:
        sizes = np.bincount(self.labels)
        prior = PRIOR_ROWS * len(sizes)
        self.gains = _rising(prior * sizes / len(self.labels), sizes.max())
        self.costs = _rising(np.array([prior]), len(self.labels))[0]
        whole = self.gains[np.arange(len(sizes)), sizes].sum() - self.costs[-1]
        self.best = np.full((1, self.lanes), whole)
        """For each set of the last size, the evidence of its best subset."""
        self.size = 0

    def work(self, size: int) -> int:
        """For each set, in about the units of a third of a nanosecond."""
        rows, values = len(self.labels), np.mean(self.columns.max(axis=1))
        return int(self.lanes * len(self.gains) * (rows / 16 + min(rows, values**size)))

    def grow(self, run: Run, last: bool) -> Gains:
        """Go through the sets of the next size."""
        size, attributes = self.size + 1, len(self.columns)
        total, step = comb(attributes, size), max(1, TASK_WORK // self.work(size))
        best = np.empty((0 if last else total, self.lanes))
        found = Gains(np.full((attributes, self.lanes), -np.inf), np.zeros((attributes, size), int))
        for start, decisions in self._shuffled():
            task = partial(self._weigh, decisions, start, size, best)
            spans = (range(at, min(at + step, total)) for at in range(0, total, step))
            # Ties go to the earliest set, in whatever order the threads finish.
            earliest = np.full(attributes, total)
            for at, part in each(task, spans, run):
                most = found.most[:, start : start + part.most.shape[1]]
                if start == 0:
                    new, old = part.most[:, 0], most[:, 0]
                    better = (new > old) | (new == old) & (at < earliest)
                    found.together[better], earliest[better] = part.together[better], at
                np.maximum(most, part.most, out=most)
        self.best, self.size = best, size
        # The partners were picked from so many, and naming them costs evidence too.
        return found._replace(most=found.most - log(comb(attributes - 1, size - 1)))

    def trends(self, ranks: Floats) -> Floats:
        """For each line of centred ranks, the evidence that they are higher in some classes.

        Bins would waste a steady rise. This is Kruskal and Wallis' statistic, less Schwarz's cost.
        """
        rows, sizes = len(self.labels), np.bincount(self.labels)
        between = np.empty((len(ranks), self.lanes))
        for start, decisions in self._shuffled():
            lanes = decisions.flags.shape[1] // len(sizes)
            sums = (ranks @ decisions.flags).reshape(len(ranks), len(sizes), lanes)
            between[:, start : start + lanes] = (sums**2 / sizes[:, None]).sum(axis=1)
        statistic = (rows - 1) * between / np.maximum((ranks**2).sum(axis=1, keepdims=True), 1)
        return np.asarray((statistic - (len(sizes) - 1) * log(rows)) / 2)

    def _shuffled(self) -> Iterator[tuple[int, Labelings]]:
        rows, classes = len(self.labels), len(self.gains)
        random, step = np.random.default_rng(self.seed), max(1, MOST_FLAGS // (rows * classes))
        for start in range(0, self.lanes, step):
            lanes = range(start, min(start + step, self.lanes))
            flags = np.zeros((rows, classes, len(lanes)), np.uint8)
            for lane in lanes:
                labels = random.permutation(self.labels) if lane else self.labels
                flags[np.arange(rows), labels, lane - start] = 1
            yield start, Labelings(flags.reshape(rows, -1), self.gains, self.costs)

    def _weigh(
        self, decisions: Labelings, start: int, size: int, best: Floats, span: range
    ) -> tuple[int, Gains]:
        (attributes, rows), width = self.columns.shape, decisions.flags.shape[1]
        lanes = width // len(self.gains)
        scratch = Scratch(
            np.empty(rows, np.int32),
            np.empty(rows, np.int32),
            np.empty(rows + 2, np.int32),
            np.empty(width, np.int32),
            np.empty(lanes),
            np.array(_set_at(span.start, size, attributes)),
        )
        found = Gains(np.full((attributes, lanes), -np.inf), np.zeros((attributes, size), int))
        _weigh_sets(
            self.columns, decisions, start, span.start, span.stop, self.best, best, scratch, found
        )
        return span.start, found


def _rising(bases: Floats, most: int) -> Floats:
    """For each base b and count n, the log of b (b + 1) ... (b + n - 1)."""
    steps = np.log(bases[:, None] + np.arange(most))
    return np.concatenate([np.zeros((len(bases), 1)), steps.cumsum(axis=1)], axis=1)


def _set_at(place: int, size: int, attributes: int) -> list[int]:
    """In colexicographic order, the place of the set a < b < ... is C(a, 1) + C(b, 2) + ..."""
    chosen = list[int]()
    for count in range(size, 0, -1):
        chosen.append(bisect_right([comb(top, count) for top in range(attributes)], place) - 1)
        place -= comb(chosen[-1], count)
    return chosen[::-1]


@kernel
def _weigh_sets(
    columns: Int32s,
    decisions: Labelings,
    start: int,
    first: int,
    stop: int,
    smaller: Floats,
    best: Floats,
    scratch: Scratch,
    found: Gains,
) -> None:
    chosen, evidence = scratch.chosen, scratch.evidence
    for place in range(first, stop):
        _evidence(columns, chosen, decisions, scratch)
        if len(best):
            for lane in range(len(evidence)):
                best[place, start + lane] = evidence[lane]
        for out in range(len(chosen)):
            rest, most = smaller[_place_without(chosen, out), start:], found.most[chosen[out]]
            if evidence[0] - rest[0] > most[0]:
                for at in range(len(chosen)):
                    found.together[chosen[out], at] = chosen[at]
            for lane in range(len(evidence)):
                most[lane] = max(most[lane], evidence[lane] - rest[lane])
            if len(best):
                for lane in range(len(evidence)):
                    best[place, start + lane] = max(best[place, start + lane], rest[lane])
        at = 0
        while at + 1 < len(chosen) and chosen[at] + 1 == chosen[at + 1]:
            chosen[at], at = at, at + 1
        chosen[at] += 1


@inline
def _place_without(chosen: Ints, out: int) -> int:
    place = 0
    for at in range(len(chosen)):
        if at != out:
            ways = 1
            for taken in range(at + (at < out)):
                ways = ways * (chosen[at] - taken) // (taken + 1)
            place += ways
    return place


@inline
def _evidence(columns: Int32s, chosen: Ints, decisions: Labelings, scratch: Scratch) -> None:
    _sort_rows(columns, chosen, scratch)
    rows, counts, evidence = scratch.rows, scratch.counts, scratch.evidence
    lanes, cost, size = len(evidence), 0.0, 0
    evidence[:] = 0
    counts[:] = 0
    for at in range(len(rows)):
        flags, ends, size = decisions.flags[rows[at]], at + 1 == len(rows), size + 1
        for flag in range(len(counts)):
            counts[flag] += flags[flag]
        for attribute in chosen:
            ends = ends or columns[attribute, rows[at]] != columns[attribute, rows[at + 1]]
        if ends:
            for label in range(len(decisions.gains)):
                gains, own = decisions.gains[label], counts[label * lanes :]
                for lane in range(lanes):
                    evidence[lane] += gains[np.uint32(own[lane])]
            cost, size = cost + decisions.costs[size], 0
            counts[:] = 0
    for lane in range(lanes):
        evidence[lane] -= cost


@inline
def _sort_rows(columns: Int32s, chosen: Ints, scratch: Scratch) -> None:
    """A counting sort by each attribute in turn, which brings the rows of a group together."""
    rows, spare = scratch.rows, scratch.spare
    for row in range(len(rows)):
        rows[row] = row
    for attribute in chosen:
        codes, top = columns[attribute], 0
        for code in codes:
            top = max(top, code)
        starts = scratch.starts[: top + 2]
        starts[:] = 0
        for code in codes:
            starts[code + 1] += 1
        for code in range(top):
            starts[code + 1] += starts[code]
        for row in rows:
            spare[starts[codes[row]]] = row
            starts[codes[row]] += 1
        for at in range(len(rows)):
            rows[at] = spare[at]
