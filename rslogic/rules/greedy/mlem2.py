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
from rslogic.rules.greedy.choosing import Index
from rslogic.rules.greedy.goal import Goal
from rslogic.rules.greedy.growing import Draft, grow
from rslogic.rules.induction import Induction
from rslogic.rules.meeting import SPAN, Sliced, line_of
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.vocabulary import Classes

FIRST_TURN = 16  # rules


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


class _Concept(NamedTuple):
    """What a class's rules must cover, and which rows they may match."""

    rows: Ints
    allowed: Ints
    safe: Ints
    """Those of `rows` whose own cells make a rule that keeps to `allowed`."""


class LocalCovering:
    """`found` holds each class's rules so far, also when `run_to_end` is cut short."""

    def __init__(self, induction: Induction, upper: bool) -> None:
        self.relation, self.run, self.upper = induction.relation, induction.run, upper
        self.offered, self.codes = induction.offered, induction.codes
        self.index = Index.of(induction, [len(points_of(c)) for c in induction.table.conditions])
        self.table = Sliced.of(self.codes)
        self.draft = Draft.of(self.index, self.table)
        self.found: dict[int, list[_Rule]] = {}

    def run_to_end(self) -> None:
        self.run.stage = "finding tolerance classes"
        counts = class_counts(self.relation, None, self.run)
        self.run.stage = "growing rules"
        labels = np.flatnonzero(np.bincount(self.relation.labels)).tolist()
        turns = deque(self._turns(label, counts) for label in labels)
        # The classes take turns, so that running out of time starves none.
        while turns:
            if next(turns[0], None) is None:
                turns.popleft()
            else:
                turns.rotate(-1)

    def _turns(self, label: int, counts: ClassCounts) -> Iterator[int]:
        """Between turns, which grow longer, a class holds nothing as large as the table."""
        self.run.check()
        concept, most = self._concept(label, counts), FIRST_TURN
        left = concept.rows
        while len(left):
            left = self._turn(label, concept, left, most)
            yield (most := 2 * most)

    def _concept(self, label: int, counts: ClassCounts) -> _Concept:
        if not self.upper:
            own = np.flatnonzero(self.relation.labels == label)
            lower = own[counts.variety[own] == 1]
            return _Concept(lower, own, lower)
        safe = inside = counts.allows(label)
        if (self.offered < 0).any():
            # The rule of all a row's cells matches S(x), which may reach outside the approximation.
            near = class_counts(self.relation, None, self.run, labels=inside.astype(np.int32))
            safe = near.count_of(0) == 0
        rows = np.flatnonzero(inside)
        return _Concept(rows, rows, np.flatnonzero(safe))

    def _turn(self, label: int, concept: _Concept, left: Ints, most: int) -> Ints:
        """Grow up to `most` rules, and return the rows that are then left."""
        wanted, allowed, safe = flags = np.zeros((3, len(self.relation)), np.bool_)
        for line, rows in zip(flags, concept, strict=True):
            line[rows] = True
        aim = left[safe[left]]
        goal = Goal.of(self.index, aim if len(aim) else self._stand_in(int(left[0]), safe))
        forbidden, alive = line_of(~allowed), goal.left.copy()
        found, covered = self.found.setdefault(label, []), np.zeros_like(wanted)
        for _ in range(most):
            self.run.check()
            matched, rest = grow(self.index, self.table, goal, forbidden, self.draft, alive)
            rows = self.draft.matching[:matched]
            covered[rows] = True
            found.append(_Rule(label, self._ranges(), rows[wanted[rows]]))
            if not rest or SPAN < rest < len(aim) // 2:  # a smaller goal has shorter bitsets
                break
        return left[~covered[left]]

    def _stand_in(self, x: int, safe: Bools) -> Ints:
        """A safe row all of whose rules match x; failing that, x itself."""
        own = self.codes[:, x, None]
        suits = safe & ((self.offered < 0) | (own < 0) | (self.offered == own)).all(axis=0)
        return np.array([suits.argmax() if suits.any() else x])

    def _ranges(self) -> list[Range]:
        low, high, numbers = self.draft.low, self.draft.high, self.index.ordered
        at = np.flatnonzero(high - low < self.index.values)
        last = np.where(high == numbers, OPEN, high - 1)
        return list(map(Range, at.tolist(), low[at].tolist(), last[at].tolist()))

    def needed(self) -> list[tuple[list[Range], Classes]]:
        """The rules that are not redundant, from each class in turn."""
        by_class = (
            [found[at] for at in irredundant([rule.covered for rule in found], len(self.relation))]
            for _, found in sorted(self.found.items())
        )
        return [
            (rule.ranges, (rule.label,)) for turn in zip_longest(*by_class) for rule in turn if rule
        ]
