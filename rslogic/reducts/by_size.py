"""Distribution reducts with missing values, where no formula exists: a search by size.

Every such reduct holds a generalized one. A set that fails at a row can only be mended by an
attribute that tells that row from one of the rows it wrongly takes in. So start from the
generalized reducts, grow each failing set by those attributes, and test smaller sets first: a set
that passes and holds no earlier answer is a reduct.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rslogic.encoding.criterion import Criterion
from rslogic.logic import listing, sets
from rslogic.logic.problem import Problem
from rslogic.logic.sets import Words
from rslogic.outcome import Subject, check_room
from rslogic.relations.classes import class_counts

_CANDIDATES = Subject("candidate set")
_BYTES_A_SET = 200
_ROWS_TRIED = 4  # for the one with the fewest ways to mend it


def reducts_by_size(criterion: Criterion) -> Iterator[Words]:
    """Each reduct, shorter ones first, up to the run's `max_size`."""
    run, variables = criterion.run, len(criterion.names)
    generalized = Problem.single(variables, criterion.clauses())
    found = sets.no_sets(variables)
    mend = _Mender(criterion)
    waiting = defaultdict[int, set[tuple[int, ...]]](set)
    for size in range(variables + 1 if run.max_size is None else min(variables, run.max_size) + 1):
        for candidate in _candidates(
            replace(generalized, max_size=size), waiting.pop(size, set()), criterion
        ):
            run.check()
            packed = sets.pack([candidate], variables)
            if not (found & ~packed).any(axis=1).all():
                continue
            if (options := mend(candidate)) is None:
                found = np.concatenate([found, packed])
                yield packed
            else:
                grown = waiting[size + 1]
                grown.update(tuple(sorted((*candidate, each))) for each in options)
                check_room(len(grown), _BYTES_A_SET * len(grown), _CANDIDATES, "set max_size")


def _candidates(
    generalized: Problem, grown: set[tuple[int, ...]], criterion: Criterion
) -> Iterator[tuple[int, ...]]:
    for batch in listing.batches(generalized, criterion.run):
        of_size = batch[sets.sizes(batch) == generalized.max_size]
        yield from sets.unpack(of_size, range(generalized.variables))
    yield from sorted(grown)


class _Mender:
    """Tests sets that keep the generalized decision, so only rows with several classes matter."""

    def __init__(self, criterion: Criterion) -> None:
        self.criterion = criterion
        self.mixed = np.flatnonzero(criterion.full.variety > 1)
        self.goal = replace(criterion.full, groups=criterion.full.groups[self.mixed])

    def __call__(self, attributes: tuple[int, ...]) -> tuple[int, ...] | None:
        """None if the set keeps the distribution; else attributes of which it needs one more."""
        criterion = self.criterion
        counts = class_counts(criterion.relation, attributes, criterion.run, of=self.mixed)
        failing = self.mixed[~self.goal.same_shares(counts)][:_ROWS_TRIED]
        if not len(failing):
            return None
        ways = np.array(
            [np.bitwise_or.reduce(criterion.clashes(x, attributes)[1]) for x in failing]
        )
        return min(sets.unpack(ways, range(len(criterion.names))), key=len)
