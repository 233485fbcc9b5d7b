"""Formulas whose clauses all have two variables, held without writing the clauses down.

Such a formula is a graph, and its prime implicants are what the maximal independent sets leave
out. Those sets are far smaller than the implicants, so they are what is listed, as plain lists.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Bools, Int32s, Ints, Words
from rslogic.compiled import bit_of, kernel, plain
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets

CHUNK = 64 * LANES  # variables tested at once


class Graph(NamedTuple):
    """There is a clause (u or v), and u and v *clash*, if they lie in different parts, or if on
    some line of `marks` they have different marks and neither is 0.

    The part of v is the variables from `parts[0, v]` up to `parts[1, v]`.
    """

    marks: Int32s
    parts: Int32s
    slices: Words
    """The marks as bitsets over the variables. Line a has the rows from `first_slice[a]` up to
    `first_slice[a + 1]`: who has a mark at all, and then each bit of the mark less one."""
    outline: Words
    """The same over chunks of variables. A chunk has only marks that all its variables share."""
    first_slice: Ints
    bound: int
    """Every mark is below this."""

    @classmethod
    def of(cls, marks: Int32s, parts: Int32s) -> "Graph":
        highest = marks.max(axis=1, initial=1).tolist()
        heights = [1 + (mark - 1).bit_length() for mark in highest]
        first_slice = np.array([0, *heights], np.int64).cumsum()
        slices = _sliced(marks, first_slice)
        if marks.shape[1] <= CHUNK:
            outline = np.zeros(slices.shape, np.uint64)
        else:
            chunks = np.arange(0, marks.shape[1], CHUNK)
            shared = np.minimum.reduceat(marks, chunks, axis=1)
            shared *= shared == np.maximum.reduceat(marks, chunks, axis=1)
            outline = _sliced(shared, first_slice)
        return cls(marks, parts, slices, outline, first_slice, max(highest, default=0) + 1)

    @property
    def variables(self) -> int:
        return len(self.parts[0])

    def friends(self, v: int) -> Ints:
        """The variables that do not clash with v, itself included."""
        part: Ints = np.arange(*self.parts[:, v], dtype=np.int64)
        return part.compress(~self.clashing(np.array([v]), part)[0])

    def clashing(self, us: Ints, vs: Ints) -> Bools:
        """For variables of one part, the matrix of which clash."""
        clashes = np.zeros((len(us), len(vs)), np.bool_)
        for line in self.marks:
            ours, theirs = line[us, None], line[vs]
            clashes |= (ours != theirs) & (ours > 0) & (theirs > 0)
        return clashes


def _sliced(marks: Int32s, first_slice: Ints) -> Words:
    slices = np.zeros((first_slice[-1], sets.words_for(marks.shape[1]) + LANES), np.uint64)
    _slice(plain(marks), first_slice, slices)
    return slices


@kernel
def _slice(marks: Int32s, first_slice: Ints, slices: Words) -> None:
    for a in range(len(marks)):
        first = first_slice[a]
        for v in range(marks.shape[1]):
            digits = 2 * marks[a, v] - 1 if marks[a, v] else 0
            for p in range(first_slice[a + 1] - first):
                slices[first + p, v >> 6] |= bit_of(v) * np.uint64(digits >> p & 1)
