"""The shortest reducts of several kinds, with no search that an earlier one makes needless.

What is sufficient for a kind is so for the weaker ones too. So a lower bound carries over to the
stronger kinds, and a sufficient set to the weaker; on a consistent table one search settles all.
"""

from collections.abc import Iterable
from typing import NamedTuple

from rslogic.criteria.kinds import KINDS
from rslogic.logic.answers import Names
from rslogic.output.grids import shown


class Optimum(NamedTuple):
    """What is known of the shortest reducts of one kind."""

    lower_bound: int = 0
    best: Names | None = None
    """The smallest sufficient set that was seen."""

    @property
    def size(self) -> int | None:
        """The size of a shortest reduct, if it is proven."""
        proven = self.best is not None and len(self.best) == self.lower_bound
        return self.lower_bound if proven else None

    def beaten_by(self, attributes: Names) -> bool:
        return self.best is None or len(attributes) < len(self.best)

    def __str__(self) -> str:
        if self.best is None:
            return f"size at least {self.lower_bound}"
        if self.size is None:
            return f"size {self.lower_bound} to {len(self.best)}, best found: {shown(self.best)}"
        return f"size {self.size}, such as {shown(self.best)}"


class Optima(dict[str, Optimum]):
    """By kind, the weakest first."""

    def __init__(self, kinds: Iterable[str]) -> None:
        wanted = sorted(filter(set(kinds).__contains__, KINDS), key=lambda k: len(KINDS[k].weaker))
        super().__init__(dict.fromkeys(wanted, Optimum()))

    def note_sufficient(self, kind: str, attributes: Names) -> None:
        for other, optimum in self.items():
            if other in (kind, *KINDS[kind].weaker) and optimum.beaten_by(attributes):
                self[other] = optimum._replace(best=attributes)

    def note_bound(self, kind: str, bound: int) -> None:
        for other, optimum in self.items():
            if kind in (other, *KINDS[other].weaker) and bound > optimum.lower_bound:
                self[other] = optimum._replace(lower_bound=bound)
