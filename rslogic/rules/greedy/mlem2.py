"""Grzymala-Busse's MLEM2: a few rules that cover each class's lower or upper approximation."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Bools, Ints
from rslogic.errors import check_choice
from rslogic.logic.dropping import irredundant
from rslogic.relations.classes import ClassCounts, class_counts
from rslogic.rules.conditions import OPEN, Range, points_of
from rslogic.rules.greedy.growing import Draft, Index, grow
from rslogic.rules.induction import Induction
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.vocabulary import Classes


class _Rule(NamedTuple):
    label: int
    ranges: list[Range]
    covered: Ints


def mlem2_rules(induction: Induction, approximation: str) -> RuleSet:
    check_choice("approximation", approximation, ("lower", "upper"))
    run, covering = induction.run, LocalCovering(induction, approximation == "upper")
    with run.partial():
        covering.run_to_end()
    rules = induction.wanted(induction.measured(covering.needed(), sort=False))
    kept = rules[: run.admit(len(rules)) if run.status == "complete" else run.limit]
    return replace(kept, status=run.status, only=rules.only).strongest_first()


class LocalCovering:
    """`found` holds each class's rules so far, also when `run_to_end` is cut short."""

    def __init__(self, induction: Induction, upper: bool) -> None:
        self.relation, self.run, self.upper = induction.relation, induction.run, upper
        self.offered, self.codes = induction.offered, induction.codes
        self.index = Index.of(induction, [len(points_of(c)) for c in induction.table.conditions])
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
        if self.upper and (self.offered < 0).any():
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
            yield _Rule(label, self._ranges(draft), np.flatnonzero(matching & approximation))

    def _stand_in(self, x: int, safe: Bools) -> Bools:
        """A safe row all of whose rules match x; failing that, x itself."""
        own = self.codes[:, x, None]
        suits = safe & ((self.offered < 0) | (own < 0) | (self.offered == own)).all(axis=0)
        return np.asarray(np.arange(len(safe)) == (suits.argmax() if suits.any() else x))

    def _ranges(self, draft: Draft) -> list[Range]:
        low, high, numbers = draft.low, draft.high, self.index.ordered
        last = np.where(high == numbers, OPEN, high - 1)
        narrowed = np.flatnonzero(high - low < self.index.values).tolist()
        return [Range(at, int(low[at]), int(last[at])) for at in narrowed]

    def needed(self) -> list[tuple[list[Range], Classes]]:
        """The rules that are not redundant, from each class in turn."""
        by_class = (
            [found[at] for at in irredundant([rule.covered for rule in found], len(self.relation))]
            for _, found in sorted(self.found.items())
        )
        return [
            (rule.ranges, (rule.label,)) for turn in zip_longest(*by_class) for rule in turn if rule
        ]
