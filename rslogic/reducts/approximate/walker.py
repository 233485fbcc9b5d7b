"""The walk as Python calls it: single losses, and searches cut into tasks."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import plain
from rslogic.logic import sets
from rslogic.logic.problem import UNBOUNDED, Bounds
from rslogic.reducts.approximate.evidence import Evidence
from rslogic.reducts.approximate.extensions import losses_of, losses_with_each
from rslogic.reducts.approximate.memo import new_memo, note_words
from rslogic.reducts.approximate.trail import Trail, new_trail
from rslogic.reducts.approximate.walk import Allowance, explore
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import Task, spread

FIRST_WORK = 1 << 17  # clashes read; about a third of a millisecond
MOST_WORK = 1 << 22
MEMO_WORDS = 1 << 22
SPARE_WORDS = 1 << 14  # for the answers of a slice, and for the sets that wait
FIRST_DEPTH = 16


class Walker:
    """Sets are in the evidence's own numbering here. Any thread may call it, and it pickles."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.variables = evidence, evidence.table.variables
        self._local = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return Walker, (self.evidence,)

    def trail(self, depth: int) -> Trail:
        """This thread's, with room for sets of that size."""
        trail: Trail | None = getattr(self._local, "trail", None)
        if trail is None or len(trail.levels) <= depth:
            depth = min(self.variables, max(FIRST_DEPTH, 2 * depth))
            trail = self._local.trail = new_trail(self.evidence, depth)
        return trail

    def losses(self, family: Words) -> Ints:
        losses, trail = (
            np.empty(len(family), np.int64),
            self.trail(sets.sizes(family).max(initial=0)),
        )
        losses_of(self.evidence.table, trail, plain(family), losses)
        return losses

    def loss(self, chosen: Iterable[int]) -> int:
        return int(self.losses(sets.pack([chosen], self.variables))[0])

    def best_addition(self, chosen: list[int], prices: Any = 1) -> tuple[int, int]:
        """The other attribute that saves the most for its price, and what is then still lost.

        Of equals, it is the strongest.
        """
        packed, losses = sets.pack([chosen], self.variables), np.empty(self.variables, np.int64)
        table = self.evidence.table._replace(repetitive=0)
        losses_with_each(table, self.trail(len(chosen)), packed[0], losses)
        gains = (self.losses(packed) - losses) / prices
        gains[chosen] = -1
        best = self.variables - 1 - int(gains[::-1].argmax())
        return best, int(losses[best])


@dataclass
class Walk:
    """For the minimal sets that lose no more than `allowed`, which the empty set must not."""

    walker: Walker
    allowed: int
    bounds: Bounds
    forced: int = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Walk, (self.walker, self.allowed, self.bounds, self.forced)

    def __post_init__(self) -> None:
        # Without the test of minimality, notes are wanted only from sets that were just visited.
        words = MEMO_WORDS >> 6 if self.bounds.none_smaller else MEMO_WORDS
        self.memo = new_memo(self.walker.variables, words)

    def batches(self, run: Run) -> Iterator[Words]:
        """Some are empty, so that the caller gets a turn every few milliseconds."""
        return spread(self.start(), run, remote=True)

    def start(self) -> list[Task[Words]]:
        root = sets.pack([[]], self.walker.variables)
        return [Slice(self, root, FIRST_WORK)] if self.goal.max_size > 0 else []

    @cached_property
    def goal(self) -> Allowance:
        bounds, order = self.bounds, self.walker.evidence.order
        return Allowance(
            int(self.allowed),
            int(len(order) if bounds.max_size is None else min(bounds.max_size, len(order))),
            np.array([] if bounds.costs is None else bounds.costs[order], np.int64),
            UNBOUNDED if bounds.costs is None else int(bounds.budget),
            self.forced,
            bounds.none_smaller,
        )

    def goal_from(self, chosen: Words) -> Allowance:
        """The goal for a slice whose first set is this one."""
        return self.goal


@dataclass
class Slice:
    """A task: visit some sets and their branches for a while, and hand back those that wait."""

    search: Walk
    pending: Words
    work: int

    def __call__(self) -> tuple[Words, list[Task[Words]]]:
        search, walker, words = self.search, self.search.walker, self.pending.shape[1]
        room = 2 * walker.variables + 64 + SPARE_WORDS // words
        pending = np.empty((len(self.pending) + room, words), np.uint64)
        pending[: len(self.pending)], found = self.pending, np.empty((room, words), np.uint64)
        waiting, made = explore(
            walker.evidence.table,
            search.goal_from(self.pending[-1]),
            walker.trail(sets.sizes(self.pending[-1:])[0]),
            search.memo,
            np.zeros((6, note_words(walker.variables)), np.uint64),
            pending,
            len(self.pending),
            found,
            self.work,
        )
        # Two halves, so that an idle worker finds something to take; the later one waits longer.
        halves = pending[: waiting // 2], pending[waiting // 2 : waiting]
        work = min(2 * self.work, MOST_WORK)
        return found[:made].copy(), [
            Slice(search, each.copy(), work) for each in halves if len(each)
        ]
