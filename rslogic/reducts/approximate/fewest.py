"""For each size, the set of attributes with the fewest errors.

The best set of one size, with the best attribute added, is a guess at the next. The walk then looks
for a set with fewer errors, and allows fewer with each that it finds. No smaller set can have so
few, so every set that it finds has the size in question.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Words
from rslogic.logic import sets
from rslogic.logic.problem import Bounds
from rslogic.reducts.approximate.evidence import of_columns
from rslogic.reducts.approximate.walk import Allowance
from rslogic.reducts.approximate.walker import Walk, Walker
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import spread


class Fewest(NamedTuple):
    """A set, as ascending positions. It is proven best when `lower_bound` equals its `errors`."""

    attributes: tuple[int, ...]
    errors: int
    lower_bound: int


def fewest_errors(columns: Sequence[Codes], labels: Codes, max_size: int, run: Run) -> list[Fewest]:
    """The best set of 0, 1, ... `max_size` of the columns, in which no code is negative.

    Which of equally good sets it is depends on the data alone. If the run is cut short, there is
    still a set of each size: the best found, and from there on guesses.
    """
    walker = Walker(of_columns(columns, labels, "errors"))
    floor, chosen, errors = walker.loss(range(len(columns))), list[int](), walker.loss([])
    found = [Fewest((), errors, errors)]
    for size in range(1, min(max_size, len(columns)) + 1):
        added, errors = walker.best_addition(chosen)
        chosen, proven = [*chosen, added], size == 1 or errors == floor
        if not proven and run.status == "complete":
            run.stage = f"searching sets of {size}"
            search = _Improvement(walker, chosen, errors, floor)
            with run.partial():
                for batch in spread(search.start(), run):
                    search.offer(batch)
                proven = True
            errors, _, chosen = search.best
        attributes = tuple(sorted(walker.evidence.order[chosen].tolist()))
        found.append(Fewest(attributes, errors, errors if proven else floor))
    return found


class _Improvement(Walk):
    """Of equally good sets the guess wins, and then the one that comes first in the walk."""

    def __init__(self, walker: Walker, guess: list[int], errors: int, floor: int) -> None:
        super().__init__(walker, errors - 1, Bounds(len(guess), none_smaller=True))
        self.best, self.floor = (errors, -1, guess), floor

    def offer(self, batch: Words) -> None:
        for packed, chosen in zip(
            batch, sets.unpack(batch, range(self.walker.variables)), strict=True
        ):
            self.best = min(self.best, (self.walker.loss(chosen), _rank(packed), list(chosen)))

    def goal_from(self, chosen: Words) -> Allowance:
        errors, rank, _ = self.best
        allowed = errors - (rank < _rank(chosen))
        # Nothing beats all the attributes together: then no set has room for a branch.
        size = self.goal.max_size if allowed >= self.floor else 0
        return self.goal._replace(allowed=allowed, max_size=size, first_only=True)


def _rank(chosen: Words) -> int:
    """A set's place in the walk."""
    return int.from_bytes(chosen.astype(np.dtype("<u8")).tobytes(), "little")
