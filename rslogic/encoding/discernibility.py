"""The absorbed clauses of all demanded pairs, without comparing most pairs of a tall table.

A pair can give a new clause only if it agrees on some attribute of every known clause. So take a
known clause, split the rows by each of its attributes in turn, and look only inside the cells,
where the same holds again. Small cells are compared pair by pair, and what they give sharpens the
choices that follow. Every pair is thus either compared or absorbed: the formula is exact, and no
search ever runs on part of it.
"""

from functools import partial
from math import comb

import numpy as np

from rslogic.logic import sets
from rslogic.logic.absorption import absorb
from rslogic.logic.cnf import check_size
from rslogic.logic.sets import Words
from rslogic.relations.cells import Cells, codes_of, first_equal
from rslogic.relations.pairs import Demand, pair_clauses, stretches
from rslogic.relations.planes import planes_of
from rslogic.relations.relation import Relation
from rslogic.run import Run
from rslogic.tasks import each

# What the steps cost, in comparisons of one pair.
SPLIT_COST = 12  # for each row in a cell
GATHER_COST = 30  # for each row in a cell that is compared
STEP_COST = 400_000  # of Python around one split
SMALL_CELL = 8  # pairs a row

FIRST_PAIRS = 1 << 12
MOST_PAIR_WORDS = 1 << 22
SIEVE = 256  # the smallest known clauses, which the pair kernel itself tries
MOST_DEPTH = 48
MOST_ENTRIES = 1 << 23


def discernibility(
    relation: Relation, demand: Demand, run: Run, widest: int | None = None
) -> Words:
    """The minimal sets sep(x, y) over the demanded pairs, of up to `widest` attributes."""
    run.stage = "building clauses"
    run.check()
    labels = demand.labels
    first = first_equal(len(relation), [*codes_of(relation.separators), (labels, labels.max() + 1)])
    rows = np.flatnonzero(first == np.arange(len(relation)))
    if labels.any():
        rows = rows[
            np.argsort(labels[rows].astype(np.min_scalar_type(labels.max())), kind="stable")
        ]
    collector = _Collector(relation, demand, run, widest)
    collector.collect(Cells.among(rows), frozenset(), frozenset(), np.inf)
    return collector.clauses()


class _Collector:
    def __init__(self, relation: Relation, demand: Demand, run: Run, widest: int | None) -> None:
        self.relation, self.demand, self.run = relation, demand, run
        self.variables = len(relation.names)
        self.widest = self.variables if widest is None else widest
        self.once = demand.mutual and relation.symmetric
        self.known, self.pending = sets.no_sets(self.variables), list[Words]()
        self.spent = 0.0
        # An attribute with several separators cannot be split by in one step.
        self.splitters = relation.separators if len(relation.separators) == self.variables else ()

    def clauses(self) -> Words:
        if self.pending:
            self.known = absorb(np.concatenate(self.pending), self.variables, self.run, self.known)
            self.pending = []
        return self.known

    def collect(
        self, cells: Cells, agreed: frozenset[int], done: frozenset[int], allowance: float
    ) -> bool:
        """See to the pairs of `cells`, which agree on `agreed`, that differ on all of `done`.

        Returns False, with the work unfinished, once more than `allowance` is spent in all: the
        caller then compares its own pairs, so a poor guess at most doubles the time.
        """
        if cells.entries > MOST_ENTRIES and cells.number > 1:
            return all(self.collect(half, agreed, done, allowance) for half in cells.halves())
        small, cells = self._mixed(cells).peel(SMALL_CELL)
        self._compare(small)
        limit = min(allowance, self.spent + self._cost(cells))
        while cells.number and len(done) <= self.widest and not self._absorbed(done):
            self.run.check()
            attribute = self._next_split(cells, agreed, done)
            if attribute is not None and self.spent <= limit:
                self.spent += SPLIT_COST * cells.entries + STEP_COST
                inside = cells.refine(self.splitters[attribute])
                if self.collect(inside, agreed | {attribute}, done, limit):
                    done |= {attribute}
                    continue
            if self.spent > allowance:
                return False
            self._compare(cells)
            break
        return True

    def _mixed(self, cells: Cells) -> Cells:
        """Without the cells of one label, if rows with one label never need a clause."""
        if not len(self.demand.exempt) or not cells.number:
            return cells
        ends = [
            self.demand.labels[side.rows[at]]
            for side in cells
            for at in (side.starts[:-1], side.starts[1:] - 1)
        ]
        return cells.select(np.ptp(ends, axis=0) > 0)

    def _absorbed(self, done: frozenset[int]) -> bool:
        outside = ~sets.pack([done], self.variables)
        return bool(done) and not (self.clauses() & outside).any(axis=1).all()

    def _next_split(self, cells: Cells, agreed: frozenset[int], done: frozenset[int]) -> int | None:
        """The attribute to split by, or None if comparing all these pairs looks cheaper."""
        cost = self._cost(cells)
        if cost < 8 * STEP_COST or len(agreed) >= MOST_DEPTH:
            return None
        free = [each for each in self.splitters if each.attribute not in agreed | done]
        known = self.clauses()
        rests = known[~(known & sets.pack([agreed], self.variables)).any(axis=1)]
        rests &= ~sets.pack([done], self.variables)
        # With no clause to go by, hope for a small one: the first split will tell.
        branches, votes = min(2, self.widest + 1 - len(done)), np.ones(self.variables)
        if len(rests) and sets.sizes(rests).min() <= self.widest - len(done):
            sizes = sets.sizes(rests)
            branches, flags = (
                int(sizes.min()),
                sets.to_flags(rests[sizes <= sizes.min() + 1], self.variables),
            )
            narrow = flags.sum(axis=1) == branches
            votes = np.where(narrow, 4, 1) @ flags * flags[narrow].any(axis=0)
        elif self.widest < self.variables:
            branches = self.widest + 1 - len(done)
        free = [each for each in free if votes[each.attribute]]
        if not free:
            return None
        best = max(free, key=lambda each: votes[each.attribute] * (1 - each.agreement))
        pairs, agreement = cost - GATHER_COST * cells.entries, best.agreement
        overhead = (SPLIT_COST + GATHER_COST) * cells.entries + STEP_COST
        # Each later branch forbids the earlier ones, so d levels make this many, not branches ** d.
        hopes = (
            comb(branches + d - 1, d) * (overhead + pairs * agreement**d) for d in range(1, 16)
        )
        return best.attribute if min(hopes) < cost else None

    def _cost(self, cells: Cells) -> float:
        return float(cells.pairs.sum() / (1 + self.once) + GATHER_COST * cells.entries)

    def _compare(self, cells: Cells) -> None:
        if not cells.number:
            return
        self.spent += self._cost(cells)
        planes, total, seen = planes_of(self.relation), int(cells.pairs.sum()), 0
        compare = partial(pair_clauses, planes, cells, self.demand, self.once)
        most = MOST_PAIR_WORDS // self.known.shape[1]
        pieces = stretches(cells, most if len(self.known) else FIRST_PAIRS, most)
        for pairs, found in each(
            lambda piece: (piece.pairs, compare(self.known[:SIEVE], self.widest, piece)),
            pieces,
            self.run,
        ):
            seen += pairs
            self.run.check(seen / total if total > 64 * most else None)
            if len(found):
                self.pending.append(found)
            waiting = sum(map(len, self.pending))
            check_size(waiting + len(self.known), self.variables)
            if waiting > 4 * len(self.known):
                self.clauses()
