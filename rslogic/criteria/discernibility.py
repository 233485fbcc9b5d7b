"""The absorbed clauses of all demanded pairs, without comparing most pairs of a tall table.

A pair can give a new clause only if it agrees on some attribute of every known clause. So take a
known clause, split the rows by each of its attributes in turn, and look only inside the cells,
where the same holds again. Small cells are compared pair by pair, and what they give sharpens the
choices that follow. Every pair is thus either compared or absorbed, and the formula is exact.
"""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from math import comb, inf

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.criteria.known_clauses import KnownClauses, TooManyClauses
from rslogic.logic import sets
from rslogic.relations.cells import Cells
from rslogic.relations.classes import first_twins
from rslogic.relations.pairs import Demand
from rslogic.relations.relation import Relation, Separator, frozen
from rslogic.runtime.run import Run

# What the steps cost, in comparisons of one pair.
SPLIT_COST = 3  # for each row in a cell
GATHER_COST = 10  # for each row in a cell that is compared
STEP_COST = 800_000  # of Python around one split
SMALL_CELL = 8  # pairs a row
FEW_ROWS = 1000  # comparing all their pairs takes less time than planning to spare some

MOST_DEPTH = 48
MOST_ENTRIES = 1 << 23
MISSED_CLAUSES = 2000  # kept from one failed test

Attributes = frozenset[int]


class Discerner:
    """Gathers the minimal sets sep(x, y) over the demanded pairs, of up to `widest` attributes."""

    def __init__(
        self, relation: Relation, demand: Demand, run: Run, widest: int | None = None
    ) -> None:
        run.stage = "building clauses"
        run.check()
        self.demand, self.run, self.variables = demand, run, len(relation.names)
        self.rows = _distinct_by_label(relation, demand)
        self.known = KnownClauses(relation, demand, run, widest)
        self.exact = False
        self._spent = 0.0
        self._separators = relation.separators
        self._ranged = {each.attribute for each in relation.separators if each.high is not None}

    @cached_property
    def _splitters(self) -> list[Separator]:
        """An order, or an attribute with several separators, cannot be split by in one step."""
        times = Counter(each.attribute for each in self._separators)
        return [each for each in self._separators if times[each.attribute] == 1 and each.splits]

    def clauses(self) -> Words:
        """Those gathered so far: all of them, if `exact`."""
        return self.known.absorbed()

    def collect_all(self, most: float = inf) -> Words:
        """Gather every clause, or give up once more than `most` are known."""
        self.run.stage, self.known.most = "building clauses", most
        cells = Cells.among(self.rows)
        with suppress(TooManyClauses):
            if len(self.rows) > FEW_ROWS:
                self._collect(cells, frozenset(), frozenset(), inf)
            else:
                self.known.add_pairs(cells, sets.pack([[]], self.variables))
            self.exact = True
        return self.clauses()

    def is_sufficient(self, attributes: Words) -> bool:
        """Whether one packed set hits every clause. If not, some that it misses become known."""
        chosen = next(sets.unpack(attributes, range(self.variables)))
        singles = sets.pack(([each] for each in chosen), self.variables)
        order = [
            each for each in self._splitters if each.attribute in chosen and each.agreement < 1
        ]
        order.sort(key=lambda each: each.agreement)
        pending = [(Cells.among(self.rows), 0)]
        while pending:
            self.run.check()
            cells, done = pending.pop()
            if done < len(order):
                cells, large = self._mixed(cells).peel(SMALL_CELL / 4)
                if large.number:
                    parts = large.halves() if _too_large(large) else [large]
                    pending += [
                        (part.refine(by), done + 1) for part in parts for by in order[done].splits
                    ]
            for missed in self.known.sifted(cells, lambda: singles):
                if len(missed):
                    self.known.add(sets.sort(missed, self.variables)[:MISSED_CLAUSES])
                    return False
        return True

    def _collect(
        self, cells: Cells, agreed: Attributes, done: Attributes, allowance: float
    ) -> bool:
        """See to the pairs of `cells`, which agree on `agreed`, that differ on all of `done`.

        Returns False, with the work unfinished, once more than `allowance` is spent in all: the
        caller then compares its own pairs, so a poor guess at most doubles the time.
        """
        if _too_large(cells):
            return all(self._collect(half, agreed, done, allowance) for half in cells.halves())
        small, cells = self._mixed(cells).peel(SMALL_CELL)
        self._compare(small, agreed)
        limit = min(allowance, self._spent + self._cost(cells))
        while cells.number and len(done) <= self.known.widest and not self._absorbed(done):
            self.run.check()
            by = self._next_split(cells, agreed, done)
            if by is not None and self._spent <= limit:
                self._spent += (SPLIT_COST * cells.entries + STEP_COST) * len(by.splits)
                inside = (cells.refine(each) for each in by.splits)
                if all(
                    self._collect(part, agreed | {by.attribute}, done, limit) for part in inside
                ):
                    done |= {by.attribute}
                    continue
            if self._spent > allowance:
                return False
            self._compare(cells, agreed)
            break
        return True

    def _compare(self, cells: Cells, agreed: Attributes) -> None:
        self._spent += self._cost(cells)
        # A cell of a range's splits also holds pairs that the range tells apart.
        self.known.add_pairs(cells, sets.pack([agreed - self._ranged], self.variables))

    def _cost(self, cells: Cells) -> float:
        return float(cells.pairs.sum() / (1 + self.known.once) + GATHER_COST * cells.entries)

    def _mixed(self, cells: Cells) -> Cells:
        """Without the cells of one label, if rows with one label never need a clause."""
        if not self.demand.spares_equal_labels or not cells.number:
            return cells
        ends = [
            self.demand.labels[side.rows[at]]
            for side in cells
            for at in (side.starts[:-1], side.starts[1:] - 1)
        ]
        return cells.select((ends[0] != ends[1]) | (ends[0] != ends[2]) | (ends[0] != ends[3]))

    def _absorbed(self, done: Attributes) -> bool:
        outside = ~sets.pack([done], self.variables)
        return bool(done) and not (self.clauses() & outside).any(axis=1).all()

    def _next_split(self, cells: Cells, agreed: Attributes, done: Attributes) -> Separator | None:
        """What to split by, or None if comparing all these pairs looks cheaper."""
        cost = self._cost(cells)
        if cost < 8 * STEP_COST or len(agreed) >= MOST_DEPTH:
            return None
        branches, votes = self._narrowest(agreed, done)
        votes[list(agreed | done)] = 0
        free = [each for each in self._splitters if votes[each.attribute]]
        if not free:
            return None
        best = max(free, key=lambda each: votes[each.attribute] * (1 - each.agreement))
        pairs = cost - GATHER_COST * cells.entries
        overhead, ways = (SPLIT_COST + GATHER_COST) * cells.entries + STEP_COST, len(best.splits)
        # Each branch forbids the ones before it, so d levels make this many, not branches ** d.
        hope = min(
            comb(branches + d - 1, d) * (overhead * ways**d + pairs * best.agreement**d)
            for d in range(1, 16)
        )
        return best if hope < cost else None

    def _narrowest(self, agreed: Attributes, done: Attributes) -> tuple[int, Ints]:
        """How few more splits would end this node, and how much each attribute helps to that."""
        known, to_widest = self.clauses(), self.known.widest + 1 - len(done)
        rests = sets.missed_by(known, sets.pack([agreed], self.variables))
        rests &= ~sets.pack([done], self.variables)
        if len(self._splitters) < self.variables:
            others = ~sets.pack([[each.attribute for each in self._splitters]], self.variables)
            if len(rests) and not len(rests := sets.missed_by(rests, others)):
                return 0, np.zeros(self.variables, np.int64)
        sizes = sets.sizes(rests)
        if not len(rests) or sizes.min() >= to_widest:
            # With no clause to go by, hope for a small one: the first split will tell.
            return min(2, to_widest), np.ones(self.variables, np.int64)
        narrowest, near = (
            sets.occurrences(rests[sizes == sizes.min() + more], self.variables) for more in (0, 1)
        )
        return int(sizes.min()), np.where(narrowest, 4 * narrowest + near, 0)


def _too_large(cells: Cells) -> bool:
    return cells.entries > MOST_ENTRIES and cells.number > 1


def _distinct_by_label(relation: Relation, demand: Demand) -> Ints:
    """The rows sorted by label; unless they are few, only one of each group of equal ones."""
    labels = demand.labels
    if labels.max() > len(labels):
        labels = frozen(np.unique(labels, return_inverse=True)[1])
    classes = int(labels.max()) + 1
    rows = np.arange(len(relation))
    if len(rows) > FEW_ROWS:
        rows = rows[first_twins(relation, labels) == rows]
    rows = rows[labels[rows].astype(np.min_scalar_type(classes)).argsort(kind="stable")]
    # Under an order the best rows demand the most, and their clauses must fill the sieve early.
    return rows if len(demand.starts) else rows[::-1].copy()
