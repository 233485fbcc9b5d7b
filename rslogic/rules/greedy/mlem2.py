"""Grzymala-Busse's MLEM2: a few rules that cover each class's lower or upper approximation."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from math import inf
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Bools, Ints
from rslogic.relations.classes import ClassCounts, class_counts
from rslogic.relations.relation import Relation
from rslogic.rules.cover import irredundant
from rslogic.rules.exact.harvest import Thresholds
from rslogic.rules.greedy.growing import Draft, Index, grow
from rslogic.rules.packed import Packed, Vocabulary
from rslogic.runtime.run import Run
from rslogic.table import Column, DecisionTable, Interval
from rslogic.table.cuts import Scale, midpoint

Range = tuple[int, int, int]
"""An attribute, and the codes from one up to another."""


class _Rule(NamedTuple):
    label: int
    ranges: list[Range]
    hits: int
    matched: int
    covered: Ints


class LocalCovering:
    """`found` holds each class's rules so far, also when `run_to_end` is cut short."""

    def __init__(self, table: DecisionTable, relation: Relation, upper: bool, run: Run) -> None:
        self.table, self.relation, self.upper, self.run = table, relation, upper, run
        self.points = list(map(_points, table.conditions))
        self.index = Index.of(relation, list(map(len, self.points)))
        self.found: dict[int, list[_Rule]] = {}

    def run_to_end(self) -> None:
        self.run.stage = "finding tolerance classes"
        counts = class_counts(self.relation, None, self.run)
        self.run.stage = "growing rules"
        labels = np.flatnonzero(np.bincount(self.relation.labels)).tolist()
        growing = deque(self._rules_of(label, counts) for label in labels)
        # A rule from each class in turn, so that running out of time starves none.
        while growing:
            rules = growing.popleft()
            self.run.check()
            if rule := next(rules, None):
                self.found.setdefault(rule.label, []).append(rule)
                growing.append(rules)

    def _rules_of(self, label: int, counts: ClassCounts) -> Iterator[_Rule]:
        own, near = self.relation.labels == label, counts.count_of(label)
        approximation = near > 0 if self.upper else near == counts.sizes
        allowed, safe = own, approximation
        if self.upper and any(each.wild for each in self.relation.separators):
            # The rule of all a row's cells matches S(x), which may reach outside the approximation.
            inside = approximation.astype(np.int32)
            safe = class_counts(self.relation, None, self.run, labels=inside).count_of(0) == 0
        if self.upper:
            allowed = approximation
        left = approximation.copy()
        while left.any():
            goal = left & safe
            if not goal.any():
                goal = self._stand_in(int(left.argmax()), safe)
            draft = grow(self.index, goal, ~allowed)
            matching = draft.misses == 0
            left &= ~matching
            hits, covered = int((matching & own).sum()), np.flatnonzero(matching & approximation)
            yield _Rule(label, self._ranges(draft), hits, int(matching.sum()), covered)

    def _stand_in(self, x: int, safe: Bools) -> Bools:
        """A safe row all of whose rules match x; failing that, x itself."""
        suits = safe.copy()
        for each in self.relation.separators:
            suits &= (each.left < 0) | (each.right[x] < 0) | (each.left == each.right[x])
        return np.asarray(np.arange(len(safe)) == (suits.argmax() if suits.any() else x))

    def _ranges(self, draft: Draft) -> list[Range]:
        narrowed = np.flatnonzero(draft.high - draft.low < self.index.values).tolist()
        return [(at, int(draft.low[at]), int(draft.high[at])) for at in narrowed]

    def result(self, blank: Vocabulary, least: Thresholds) -> tuple[Vocabulary, Packed]:
        """The rules that are not redundant and keep to the bounds, from each class in turn."""
        run, by_class = self.run, []
        longest = inf if run.max_size is None else run.max_size
        for _, found in sorted(self.found.items()):
            needed = irredundant([rule.covered for rule in found], len(self.relation))
            by_class.append(
                [
                    rule
                    for rule in map(found.__getitem__, needed)
                    if len(rule.ranges) <= longest
                    and rule.hits >= least.rows
                    and rule.hits / rule.matched >= least.confidence
                ]
            )
        rules = [rule for turn in zip_longest(*by_class) for rule in turn if rule]
        rules = rules[: run.admit(len(rules)) if run.status == "complete" else run.limit]
        ranges = sorted({each for rule in rules for each in rule.ranges})
        number = {each: at for at, each in enumerate(ranges)}
        conditions = tuple((each[0], self._value(*each)) for each in ranges)
        ends: dict[str, set[float]] = {}
        for at, value in conditions:
            if len(self.points[at]) and value is not None:
                ends.setdefault(blank.attributes[at], set()).update((value.low, value.high))
        cuts = {name: tuple(sorted(points - {-inf, inf})) for name, points in ends.items()}
        words = replace(
            blank,
            conditions=conditions,
            conclusions=tuple((label,) for label in range(len(blank.classes))),
            cuts={**blank.cuts, **cuts},
        )
        return words, Packed.of(
            ([number[each] for each in rule.ranges], rule.label, [rule.hits], rule.matched)
            for rule in rules
        )

    def _value(self, at: int, low: int, high: int) -> Any:
        values, points = self.table.conditions[at].values, self.points[at]
        if low >= len(values):
            return None
        if not len(points):
            return values[low]
        return Interval(
            midpoint(*points[low - 1 : low + 1]) if low else -inf,
            midpoint(*points[high - 1 : high + 1]) if high < self.index.ordered[at] else inf,
        )


def _points(column: Column) -> list[float]:
    """The values of a column that can be cut into intervals; none for any other."""
    points: list[float] = Scale(column).points.tolist() if column.numeric else []
    return points if len(points) == len(column.values) else []
