"""Which attributes stand in for each other: the exchanges that turn one reduct into another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.errors import OptionError, unknown
from rslogic.logic import sets
from rslogic.logic.answers import Implicants, Names
from rslogic.output.grids import Grid
from rslogic.output.outcome import Outcome, Subject

MOST_ATTRIBUTES = 1000  # the answer has a cell for each two
NO_SHARES = "a partial list has no shares: the order of the search would bias them"


class Exchange(NamedTuple):
    """In `reducts` of the reducts that hold `attribute`, `stand_in` can take its place."""

    attribute: str
    stand_in: str
    reducts: int
    share: Fraction | None
    """None among the reducts of a partial list."""


@dataclass(eq=False, repr=False)
class StandIns(Outcome):
    """`swaps[i, j]` counts the reducts in which `names[j]` can take the place of `names[i]`.

    `held[i]` of all `count` reducts hold `names[i]`. The commonest attribute comes first, unless
    the list was partial: that has no shares and no ranking, since the search order biases them.
    """

    names: Names
    swaps: Ints
    held: Ints
    count: int
    subject: Subject
    status: str

    def share(self, attribute: str, stand_in: str) -> Fraction:
        """Of the reducts that hold `attribute`, the share in which `stand_in` can replace it."""
        if not self.complete:
            raise OptionError(f"{NO_SHARES}; list all reducts, or all up to a max_size")
        for name in (attribute, stand_in):
            if name not in self.names:
                raise unknown("attribute of some but not all reducts", name, self.names)
        i, j = self.names.index(attribute), self.names.index(stand_in)
        return Fraction(int(self.swaps[i, j]), int(self.held[i]))

    def exchanges(self) -> Iterator[Exchange]:
        """Each possible exchange; by share, then by number of reducts."""
        old, new = np.nonzero(self.swaps)
        times = self.swaps[old, new]
        ranked = np.lexsort((-times, -times / self.held[old]))
        for at in ranked.tolist() if self.complete else range(len(times)):
            share = Fraction(int(times[at]), int(self.held[old[at]])) if self.complete else None
            yield Exchange(self.names[old[at]], self.names[new[at]], int(times[at]), share)

    def to_grid(self) -> Grid:
        count, why = int(np.count_nonzero(self.swaps)), [NO_SHARES] * (not self.complete)
        rows = self.exchanges()
        return self.make_grid("exchanges", Exchange._fields, rows, count=count, notes=why)

    def __repr__(self) -> str:
        return f"stand-ins among {self.subject.headline(self.count, self.status)}"


def find_stand_ins(reducts: Implicants) -> StandIns:
    """Count, for each two attributes, the reducts in which one can take the other's place.

    b stands in for a in a reduct R if R without a and with b is in the list too. An exchange keeps
    the size, so the reducts up to a `max_size` give exact figures for those sizes; in a partial
    list, counts are lower bounds and there are no shares. Only attributes in some but
    not all reducts take part, and of those the commonest `MOST_ATTRIBUTES`.
    """
    if not isinstance(reducts, Implicants):
        raise OptionError("stand-ins are found in a list of reducts; pass find_reducts(table)")
    family, variables = reducts.packed, len(reducts.names)
    held = sets.occurrences(family, variables)
    commonest = np.argsort(-held, kind="stable").tolist()
    chosen = [at for at in commonest if 0 < held[at] < len(family)][:MOST_ATTRIBUTES]
    if not reducts.complete:
        chosen.sort()
    swaps = np.zeros((len(chosen), len(chosen)), np.int64)
    if chosen:
        for same_size in np.split(family, np.flatnonzero(np.diff(sets.sizes(family))) + 1):
            _add_swaps(same_size, chosen, variables, swaps)
    names = tuple(reducts.names[at] for at in chosen)
    return StandIns(names, swaps, held[chosen], len(family), reducts.subject, reducts.status)


def _add_swaps(family: Words, chosen: Sequence[int], variables: int, swaps: Ints) -> None:
    """Take each attribute out of each set. Where two leave the same rest, they can be exchanged."""
    pieces = [family[sets.holding(family, at)] ^ sets.pack([[at]], variables) for at in chosen]
    rests = np.concatenate(pieces)
    order = np.lexsort(rests.T)
    taken = np.repeat(np.arange(len(chosen)), list(map(len, pieces)))[order]
    rests = rests[order]
    repeats = np.append((rests[1:] == rests[:-1]).all(axis=1), False)
    # Equal rests now lie side by side: pair each with the next, then with the one after, and so on.
    first, gap = np.flatnonzero(repeats), 1
    while len(first):
        one, other = taken[first], taken[first + gap]
        np.add.at(swaps, (one, other), 1)
        np.add.at(swaps, (other, one), 1)
        first, gap = first[repeats[first + gap]], gap + 1
