"""Counting a sparse formula by a diagram, in which equal components are worked out once.

A step of it costs some thirty of the plain search, so it is used only where the formula falls
apart readily. A diagram that fills its memory is closed and counted; what it has not reached is
handed on as cubes, each to get a diagram of its own.
"""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np

from rslogic.arrays import Floats, Int32s, Words
from rslogic.logic import sets
from rslogic.logic.counting import diagram as d
from rslogic.logic.counting.elimination import eliminate
from rslogic.logic.counting.evaluation import Counted, evaluate
from rslogic.logic.counting.residues import Incidence, Workbench
from rslogic.logic.structure import holders
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import Task, spread

MOST_BYTES = 1 << 29  # for the diagrams of all threads together
FIRST_NODES = 1 << 10
SLICE_WORDS = 1 << 15  # arms opened between two looks at the clock, times the words of a residue
MOST_VARIABLES = 1 << 13
CLAUSES_A_VARIABLE = 16
LEAST_SLACK = 18  # variables beyond 1.75 widths: about where the two searches break even

_ITEMS_A_NODE = 8


def priorities(clauses: Words, variables: int) -> Floats | None:
    """For the choice of branches; None if sharing would not pay."""
    if not LEAST_SLACK <= variables <= MOST_VARIABLES:
        return None
    if len(clauses) > CLAUSES_A_VARIABLE * variables:
        return None
    width, turns = eliminate(clauses, variables)
    if variables - 1.75 * width < LEAST_SLACK:
        return None
    # The narrower the formula, the more it pays to keep to the order of elimination.
    return turns.astype(np.float64) * (variables / (6 * width**2))


def count(
    clauses: Words, weights: list[int], priority: Floats, add: Callable[[Counted], None], run: Run
) -> None:
    """`add` the counts of each diagram; of the unfinished ones too, if the run is cut short."""
    job = _Job(Incidence(clauses, holders(clauses, len(weights))), weights, priority, add, run)
    try:
        for _ in spread([partial(_Builder.start, job, [], [])], run):
            pass
        if not job.whole:
            run.check()
    finally:
        job.stopped = True
        for builder in list(job.open):
            with builder.lock:
                builder.close()


@dataclass
class _Job:
    formula: Incidence
    weights: list[int]
    priority: Floats
    add: Callable[[Counted], None]
    run: Run
    open: set["_Builder"] = field(default_factory=set)
    lock: threading.Lock = field(default_factory=threading.Lock)
    stopped: bool = False
    whole: bool = True

    def evaluate(self, arms: Int32s, items: Int32s) -> None:
        """Counts of thousands of digits take a while, which a run that is over allows briefly."""
        clock, until = self.run.clock, 1.1 * self.run.seconds + 0.2
        for counted in evaluate(arms, items, self.weights):
            if counted is not None:
                with self.lock:
                    self.add(counted)
            elif (clock.interrupted or not clock.left) and self.run.seconds > until:
                self.whole = False
                return


class _Builder:
    """A task that extends one cube's diagram for a moment."""

    @classmethod
    def start(
        cls, job: _Job, chosen: list[int], forbidden: list[int]
    ) -> tuple[None, list[Task[None]]]:
        return cls(job, chosen, forbidden)()

    def __init__(self, job: _Job, chosen: list[int], forbidden: list[int]) -> None:
        self.job, self.decided, self.lock = job, (chosen, forbidden), threading.Lock()
        variables, clauses = len(job.weights), len(job.formula.clauses)
        self.forced, barred, everything = sets.pack(
            [chosen, forbidden, range(variables)], variables
        )
        every_clause = sets.pack([range(clauses)], clauses)[0]
        root = np.concatenate([everything & ~barred, np.zeros_like(barred), every_clause])
        (free, owners, _), some_variables = np.zeros((2, 3, len(barred)), np.uint64)
        (held, private, shrunk), some_clauses = np.zeros((2, 3, len(every_clause)), np.uint64)
        self.bench = Workbench(free, owners, held, private, shrunk, some_clauses, some_variables)
        self.trail = d.Trail(
            np.zeros((variables + 1, d.END + 1), np.int64),
            np.empty((variables + 2, len(root)), np.uint64),
            np.empty(variables + 2, np.int32),
            np.zeros(d.INDEXED + 1, np.int64),
        )
        # The root has the one arm, in which the cube's own variables are chosen.
        self.trail.residues[0], self.trail.frames[0, [d.ARM, d.START]] = root, (d.FORBIDDEN, d.DEAD)
        # A node's residue, arms, items and slots; then what evaluating it takes.
        node_bytes = 8 * len(root) + 32 + 4 * _ITEMS_A_NODE + 48 + variables // 2
        self.most_nodes = max(1, MOST_BYTES // min(job.run.jobs, 16) // node_bytes)
        self.room = min(FIRST_NODES, self.most_nodes)
        self.diagram = self._blank()
        job.open.add(self)

    def __call__(self) -> tuple[None, list[Task[None]]]:
        with self.lock:
            if self.job.stopped:
                return None, []
            self._extend(max(1, SLICE_WORDS // self.trail.residues.shape[1]))
            depth, nodes, items, _ = self.trail.counters.tolist()
            full = nodes >= self.room or items + 2 * len(self.trail.draft) > len(self.diagram.items)
            if depth >= 0 and not (full and self.room == self.most_nodes):
                if full:
                    self._grow(nodes, items)
                return None, [self]
            rest = [partial(self.start, self.job, *cube) for cube in self._unreached(depth)]
            self.close()
            return None, [*rest]

    def close(self) -> None:
        if self in self.job.open:
            self._extend(0)
            arms = self.diagram.arms[: self.trail.counters[d.NODES]]
            self.job.evaluate(arms, self.diagram.items)
            self.job.open.remove(self)

    def _extend(self, arms: int) -> None:
        formula, priority = self.job.formula, self.job.priority
        d.extend(
            formula, priority, self.forced, self.bench, self.trail, self.diagram, self.room, arms
        )

    def _blank(self) -> d.Diagram:
        rows, words = self.trail.residues.shape
        nodes = self.room + 2 * rows  # the open nodes can always be closed
        return d.Diagram(
            np.empty((nodes, 2, 2), np.int32),
            np.empty(_ITEMS_A_NODE * nodes, np.int32),
            np.empty((nodes, words), np.uint64),
            np.zeros(1 << (2 * nodes).bit_length(), np.int32),
        )

    def _grow(self, nodes: int, items: int) -> None:
        self.room = min(4 * self.room, self.most_nodes)
        old, new = self.diagram, self._blank()
        new.arms[:nodes], new.residues[:nodes] = old.arms[:nodes], old.residues[:nodes]
        new.items[:items] = old.items[:items]
        self.diagram, self.trail.counters[d.INDEXED] = new, 0

    def _unreached(self, depth: int) -> Iterator[tuple[list[int], list[int]]]:
        """The cubes that closing leaves uncounted, as their chosen and forbidden variables."""
        (chosen, forbidden), counted = self.decided, True
        frames = self.trail.frames[: depth + 1].tolist()
        for parent, frame in pairwise(frames):
            # A finished arm counts for nothing while some component beside its node still waits.
            counted &= frame[d.ROW] == parent[d.ROW] + 1
            arms = [
                ([*chosen, frame[d.VARIABLE]], forbidden),
                (chosen, [*forbidden, frame[d.VARIABLE]]),
            ]
            chosen, forbidden = arms.pop(frame[d.ARM])
            if frame[d.ARM] == d.CHOSEN or not counted:
                yield arms[0]
        if frames:
            yield chosen, forbidden
