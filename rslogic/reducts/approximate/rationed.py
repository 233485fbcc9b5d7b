"""The shortest reducts, as far as a fixed amount of work can tell.

Work is counted in steps and done on one thread, so unlike a time-out it ends in the same place on
every machine. That lets the same search be put to many tables, and the answers be compared.
"""

from collections.abc import Iterator

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.problem import Bounds
from rslogic.reducts.approximate.family import ApproximateReducts
from rslogic.reducts.approximate.trail import WORK
from rslogic.reducts.approximate.walker import Walk


class Rationed:
    """`size` is that of the shortest reduct found, and `proven` says that none is shorter."""

    def __init__(self, family: ApproximateReducts, work: float) -> None:
        self.family, self.evidence = family, family.walker.evidence
        _, self.best = family.first_bounds([1] * family.variables)
        self.size, self.proven = int(sets.sizes(self.best)[0]), True
        if self.size <= len(family.core) + 1:
            return
        # A set's subsets come before it, so the smallest found is minimal without any test.
        search = family.search(Bounds(self.size - 1, none_smaller=True))
        for batch in self._batches(search, work):
            if batch is None:
                self.proven = False
            elif len(batch) and (sizes := sets.sizes(batch)).min() < self.size:
                self.size, self.best = (
                    int(sizes.min()),
                    self.evidence.restored(batch[[sizes.argmin()]]),
                )
                search.goal = search.goal._replace(max_size=self.size - 1)

    def ties(self, work: float) -> Iterator[Words | None]:
        """Every reduct of that size, in batches; the last is None if the work was too little."""
        if self.size == len(self.family.core):
            yield self.best
        elif not self.proven:
            yield None
        else:
            search = self.family.search(Bounds(self.size, none_smaller=True))
            for batch in self._batches(search, work):
                yield batch if batch is None else self.evidence.restored(batch)

    def _batches(self, search: Walk, work: float) -> Iterator[Words | None]:
        state = search.walker.trail(self.size).state
        tasks, until = search.start(), state[WORK] + work
        while tasks and state[WORK] < until:
            self.family.run.check()
            batch, rest = tasks.pop()()
            tasks += rest
            yield batch
        if tasks:
            yield None
