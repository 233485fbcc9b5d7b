"""Families of small sets over many variables, as lists laid end to end."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Int32s, Ints, starts_of
from rslogic.compiled import inline, kernel


class Lists(NamedTuple):
    """A family of sets: set i is `members[starts[i]:starts[i + 1]]`. None is empty."""

    members: Int32s
    starts: Ints

    @classmethod
    def of(cls, members: NDArray[np.integer], sizes: NDArray[np.integer]) -> "Lists":
        return cls(members.astype(np.int32, copy=False), starts_of(sizes))

    @classmethod
    def holding(cls, family: Sequence[Sequence[int] | Int32s]) -> "Lists":
        members = np.fromiter(chain.from_iterable(family), np.int32)
        return cls.of(members, np.fromiter(map(len, family), np.int64))

    @property
    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @property
    def number(self) -> int:
        return len(self.starts) - 1

    def take(self, chosen: NDArray[np.integer]) -> "Lists":
        """The sets at these positions."""
        begins = self.starts[chosen]
        sizes = self.starts[chosen + 1] - begins
        taken = Lists.of(np.empty(sizes.sum(), np.int32), sizes)
        _gather(self.members, begins, taken)
        return taken

    def unpacked(self, words: Sequence[Any] | None = None) -> Iterator[list[Any]]:
        """As Python lists, with `words[member]` for each member if words are given."""
        members = self.members.tolist()
        if words is not None:
            members = list(map(words.__getitem__, members))
        return (members[start:end] for start, end in pairwise(self.starts.tolist()))

    def ascending(self) -> "Lists":
        """With each set's members in order."""
        keys = np.repeat(np.arange(self.number, dtype=np.int64) << 32, self.sizes)
        keys |= self.members
        keys.sort()
        return Lists(keys.astype(np.int32), self.starts)

    def dictionary_order(self) -> Ints:
        """The positions of the sets, sorted as words whose letters are their members."""
        order = np.arange(self.number, dtype=np.int64)
        spare, width = np.empty_like(order), 1
        while width < len(order):
            _merge(self, order, width, spare)
            order, spare, width = spare, order, 2 * width
        return order


@kernel
def _gather(members: Int32s, begins: Ints, taken: Lists) -> None:
    for i in range(len(begins)):
        for at in range(taken.starts[i + 1] - taken.starts[i]):
            taken.members[taken.starts[i] + at] = members[begins[i] + at]


@kernel
def _merge(lists: Lists, order: Ints, width: int, merged: Ints) -> None:
    """One pass of a merge sort: sorted runs of `width` become runs twice as long."""
    for start in range(0, len(order), 2 * width):
        middle, end = min(start + width, len(order)), min(start + 2 * width, len(order))
        i, j = start, middle
        for at in range(start, end):
            if j == end or (i < middle and _precedes(lists, order[i], order[j])):
                merged[at] = order[i]
                i += 1
            else:
                merged[at] = order[j]
                j += 1


@inline
def _precedes(lists: Lists, one: int, other: int) -> bool:
    members, starts = lists.members, lists.starts
    i, j = starts[one], starts[other]
    while i < starts[one + 1] and j < starts[other + 1]:
        if members[i] != members[j]:
            return bool(members[i] < members[j])
        i, j = i + 1, j + 1
    return bool(i == starts[one + 1])
