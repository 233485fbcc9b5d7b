"""What an engine is asked, and the form in which it answers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from rslogic.arrays import Bools, Ints, Words
from rslogic.compiled import NONE, ONE, kernel
from rslogic.logic import sets
from rslogic.logic.where.tree import Formula
from rslogic.runtime.run import Run

Value = TypeVar("Value")

UNBOUNDED = 1 << 62


@dataclass(frozen=True)
class Bounds:
    """Which of a formula's prime implicants are wanted."""

    max_size: int | None = None
    costs: Ints | None = None
    """With `budget`: only those whose variables cost that much or less."""
    budget: int = UNBOUNDED
    least_spared: int = 0
    """An engine may skip one that misses fewer than so many of the problem's `spare` sets."""
    none_smaller: bool = False
    """A promise that no set smaller than `max_size` hits every clause."""

    def no_larger(self, size: int | None) -> "Bounds":
        sizes = [each for each in (self.max_size, size) if each is not None]
        return replace(self, max_size=min(sizes, default=None))


NO_BOUNDS = Bounds()


@dataclass(frozen=True)
class Problem:
    """One or more positive CNFs over the same variables.

    Formula f is `clauses[starts[f]:starts[f + 1]]`, absorbed or not. Many small formulas go in one
    problem so that the engine runs through them without returning to Python.
    """

    variables: int
    clauses: Words
    starts: Ints
    where: Formula | None = None
    spare: Ints | None = None
    """The last `spare[f]` rows of formula f are no clauses but sets for an implicant to miss."""
    label: Any = None
    """The caller's own notes, for its digest."""

    @classmethod
    def single(
        cls, variables: int, clauses: Words, where: Formula | None = None, label: Any = None
    ) -> "Problem":
        return cls(variables, clauses, np.array([0, len(clauses)], np.int64), where, label=label)

    def itself(self) -> "Problem":
        """A `Maker` that pickles."""
        return self

    @property
    def formulas(self) -> int:
        return len(self.starts) - 1

    def clauses_of(self, formula: int) -> Words:
        spare = 0 if self.spare is None else self.spare[formula]
        return self.clauses[self.starts[formula] : self.starts[formula + 1] - spare]

    def allows(self, implicants: Words, bounds: Bounds = NO_BOUNDS) -> Bools:
        """Which of these keep to the constraint, the size and the budget."""
        flags = sets.to_flags(implicants, self.variables)
        allowed = np.ones(len(implicants), np.bool_)
        if bounds.max_size is not None:
            allowed &= sets.sizes(implicants) <= bounds.max_size
        if bounds.costs is not None:
            allowed &= flags @ bounds.costs <= bounds.budget
        if self.where is not None:
            allowed &= self.where.holds(flags)
        return allowed


Maker = Callable[[], Problem]
"""Problems come as functions that make them, so that making them is spread over the workers too."""


class Found(NamedTuple):
    """A batch of implicants, as leaves of the search tree.

    `leaves[i, 0]` is a set, and each variable of `leaves[i, 1]` completes it to one implicant. If
    there is no such variable, the set itself is the implicant.
    """

    leaves: Words
    formulas: Ints
    """With `ends`: the leaves up to `ends[j]` belong to formula `formulas[j]`."""
    ends: Ints

    @classmethod
    def of(cls, implicants: Words, formula: int) -> "Found":
        leaves = np.stack([implicants, np.zeros_like(implicants)], axis=1)
        return cls(leaves, np.array([formula], np.int64), np.array([len(leaves)], np.int64))

    def implicants(self) -> Words:
        implicants = np.empty((self._multiplicities().sum(), self.leaves.shape[2]), np.uint64)
        _expand(self.leaves, implicants)
        return implicants

    def owners(self) -> Ints:
        """The formula of each of `implicants()`."""
        of_leaf = np.repeat(self.formulas, np.diff(self.ends, prepend=0))
        return np.repeat(of_leaf, self._multiplicities())

    def _multiplicities(self) -> Ints:
        return np.maximum(sets.sizes(self.leaves[:, 1]), 1)


Digest = Callable[[Problem, Found], Value]
"""Turns a batch into what the caller wants. It runs in the worker that found the batch, and
must keep no view of the leaves, which the next batch overwrites."""


class Solver(Protocol):
    def __call__(
        self, problems: Iterable[Maker], bounds: Bounds, digest: Digest[Value], run: Run, /
    ) -> Iterator[Value]: ...


@kernel
def _expand(leaves: Words, implicants: Words) -> None:
    words, made = leaves.shape[2], 0
    for leaf in range(len(leaves)):
        first = made
        for at in range(words):
            closers = leaves[leaf, 1, at]
            while closers != NONE:
                for w in range(words):
                    implicants[made, w] = leaves[leaf, 0, w]
                implicants[made, at] |= closers & ~(closers - ONE)
                closers &= closers - ONE
                made += 1
        if made == first:
            for w in range(words):
                implicants[made, w] = leaves[leaf, 0, w]
            made += 1
