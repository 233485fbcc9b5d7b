"""Distribution reducts with missing values, where no formula exists: a search by size.

Every such reduct holds a generalized one. A set that fails at a row can only be mended by an
attribute that tells that row from one of the rows it wrongly takes in. So start from the
generalized reducts, grow each failing set by those attributes, and test smaller sets first: a set
that passes and holds no earlier answer is a reduct.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rslogic.arrays import Words
from rslogic.criteria.criterion import Criterion
from rslogic.logic import sets
from rslogic.logic.listing import Lister
from rslogic.logic.problem import NO_BOUNDS, Bounds, Problem
from rslogic.logic.shortest.bounds import packing_bound
from rslogic.logic.where.tree import Formula
from rslogic.output.outcome import Subject, check_room
from rslogic.relations.classes import class_counts
from rslogic.relations.planes import as_mask

_CANDIDATES = Subject("candidate set")
_BYTES_A_SET = 200
_ROWS_TRIED = 4  # for the one with the fewest ways to mend it

Positions = tuple[int, ...]


class ReductsBySize:
    """The family of reducts, or of those that lie `within` some attributes."""

    def __init__(
        self,
        criterion: Criterion,
        where: Formula | None = None,
        within: Iterable[int] | None = None,
    ) -> None:
        self.criterion, self.run, self.variables = criterion, criterion.run, len(criterion.names)
        self.within = as_mask(criterion.relation, within)
        self.filter = Problem.single(self.variables, criterion.clauses() & self.within, where=where)
        self.shared = self.within.copy()
        """What all the reducts found so far have in common, wanted or not."""
        self._generalized = Lister(replace(self.filter, where=None), self.run)
        # A candidate keeps the generalized decision, so only rows with several classes can fail.
        self._mixed = np.flatnonzero(criterion.full.variety > 1)
        self._goal = replace(criterion.full, groups=criterion.full.groups[self._mixed])
        self._options: dict[Positions, Positions | None] = {}

    def first_bounds(self, weights: Sequence[int]) -> tuple[int, Words]:
        return packing_bound(self.filter.clauses, weights, self.run), sets.no_sets(self.variables)

    def batches(self, bounds: Bounds = NO_BOUNDS) -> Iterator[Words]:
        """Shorter ones first. A budget is left for the caller to apply."""
        largest = bounds.no_larger(self.run.max_size).no_larger(self.variables).max_size or 0
        found, grown = sets.no_sets(self.variables), set[Positions]()
        for size in range(largest + 1):
            candidates, grown = self._candidates(size, grown), set()
            for candidate in candidates:
                self.run.check()
                packed = sets.pack([candidate], self.variables)
                if not (found & ~packed).any(axis=1).all():
                    continue
                if (options := self._mend(candidate)) is None:
                    found, self.shared = np.concatenate([found, packed]), self.shared & packed
                    yield packed[self.filter.allows(packed)]
                else:
                    grown.update(tuple(sorted((*candidate, each))) for each in options)
                held = len(grown) + len(self._options)
                check_room(held, _BYTES_A_SET * held, _CANDIDATES, "set a limit or max_size")

    def _candidates(self, size: int, grown: set[Positions]) -> Iterator[Positions]:
        for batch in self._generalized.batches(Bounds(size)):
            yield from sets.unpack(batch[sets.sizes(batch) == size], range(self.variables))
        yield from sorted(grown)

    def _mend(self, attributes: Positions) -> Positions | None:
        """None if the set keeps the distribution; else attributes of which it needs one more."""
        if attributes not in self._options:
            criterion = self.criterion
            counts = class_counts(criterion.relation, attributes, self.run, of=self._mixed)
            failing = self._mixed[~self._goal.same_shares(counts)][:_ROWS_TRIED]
            ways = [np.bitwise_or.reduce(criterion.clashes(x, attributes)[1]) for x in failing]
            options = (
                sets.unpack(np.array(ways) & self.within, range(self.variables)) if ways else []
            )
            self._options[attributes] = min(options, key=len, default=None)
        return self._options[attributes]
