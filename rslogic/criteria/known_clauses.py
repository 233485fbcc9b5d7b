"""The clauses that comparing pairs has given so far, kept absorbed."""

from collections.abc import Callable, Iterator
from math import inf

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.absorption import merge
from rslogic.logic.cnf import check_formula_size
from rslogic.relations.cells import Cells
from rslogic.relations.pairs import Demand, Stretch, pair_clauses, stretches
from rslogic.relations.planes import planes_of
from rslogic.relations.relation import Relation
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import each

FIRST_PAIRS = 1 << 13
MOST_PAIR_WORDS = 1 << 22
UNMAPPED = 1 << 18  # pairs, too few to pay for any bitmap
MOST_MAPPED = 26  # attributes, for a bitmap of all their sets
MANY_CLAUSES = 30_000  # absorbing these takes longer than finding the core
SIEVE = 256  # the smallest known clauses, which the pair kernel itself tries


class TooManyClauses(Exception):
    """More than the caller's `most` are known, and pairs remain."""


class KnownClauses:
    def __init__(self, relation: Relation, demand: Demand, run: Run, widest: int | None) -> None:
        self.relation, self.demand, self.run = relation, demand, run
        self.variables = len(relation.names)
        self.widest = self.variables if widest is None else widest
        self.once = demand.mutual and relation.symmetric
        self.most = inf
        self.find_core: Callable[[], Words] | None = None
        """For when clauses pile up: a core whose pairs come late would absorb most of them."""
        self._absorbed, self._waiting = sets.no_sets(self.variables), list[Words]()
        self._pairs_seen, self._pairs_mapped = 0, UNMAPPED
        self._bitmap: Words | None = None

    def absorbed(self) -> Words:
        if self._waiting:
            waiting = np.concatenate(self._waiting)
            self._absorbed = merge(self._absorbed, waiting, self.variables, self.run)
            self._waiting = []
        return self._absorbed

    def add(self, clauses: Words) -> None:
        if len(clauses):
            self._waiting.append(clauses)
            waiting = sum(map(len, self._waiting))
            check_formula_size(waiting + len(self._absorbed), self.variables)
            # Absorbing goes over the known clauses too, so wait until it pays.
            if waiting > min(4 * len(self._absorbed), self.most):
                self.absorbed()

    def add_pairs(self, cells: Cells, agreed: Words) -> None:
        """The pairs agree on the packed set `agreed`, so no clause that meets it absorbs any."""

        def sieve() -> Words:
            if self._bitmap is not None:
                return self._bitmap
            return sets.missed_by(self._absorbed[: 16 * SIEVE], agreed)[:SIEVE]

        for clauses in self.sifted(cells, sieve):
            if len(self._absorbed) > self.most:
                raise TooManyClauses
            self.add(clauses)
            if self.find_core and len(self._absorbed) > MANY_CLAUSES:
                self.add(self.find_core())
                self.absorbed()
                self.find_core = None
            if (
                np.count_nonzero(sets.sizes(self._absorbed[: self.variables]) == 1)
                == self.variables
            ):
                return  # every attribute is a clause, and absorbs all that could follow
            # A look-up is quicker than any list, once the pairs have paid for making the bitmap.
            due = self._pairs_seen > self._pairs_mapped + (1 << self.variables) // 4
            if self.variables <= MOST_MAPPED and due and len(clauses):
                self._bitmap = sets.supersets(self.absorbed(), self.variables)
                self._pairs_mapped = self._pairs_seen

    def sifted(self, cells: Cells, sieve: Callable[[], Words]) -> Iterator[Words]:
        """In pieces, the clauses of the cells' pairs that hold no set of the current sieve."""
        if not cells.number:
            return
        planes, total, seen = planes_of(self.relation), int(cells.pairs.sum()), 0

        def compare(piece: Stretch) -> tuple[int, Words]:
            found = pair_clauses(planes, cells, self.demand, self.once, sieve(), self.widest, piece)
            return piece.pairs, found

        # Pieces start small, since nearly every clause passes the sieve until it has filled.
        most = MOST_PAIR_WORDS // self._absorbed.shape[1]
        pieces = stretches(cells, min(most, FIRST_PAIRS + self._pairs_seen), most)
        for pairs, found in each(compare, pieces, self.run):
            seen, self._pairs_seen = seen + pairs, self._pairs_seen + pairs
            self.run.check(seen / total if total > 64 * most else None)
            yield found
