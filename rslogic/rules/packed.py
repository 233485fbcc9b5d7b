"""Rules as arrays of numbers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes, Floats, Ints, Words
from rslogic.compiled import kernel
from rslogic.logic.lists import Lists
from rslogic.logic.where.tree import Formula
from rslogic.rules.vocabulary import Vocabulary

MEASURES = ("support", "confidence", "coverage", "lift")
_LEAST_GAIN = 0.001
_UNPACKED_AT_ONCE = 4096  # rules


def compacted(lists: Lists, count: int) -> tuple[Lists, Ints]:
    """The lists with only those of `count` members that they use numbered; and those members."""
    is_used, members = np.zeros(count, np.bool_), lists.members.copy()
    # Indexing makes a copy twice as wide, so take a piece at a time.
    pieces = np.array_split(members, len(members) // (1 << 16) + 1)
    for piece in pieces:
        is_used[piece] = True
    numbers = np.cumsum(is_used, dtype=np.int32) - 1
    for piece in pieces:
        piece[:] = numbers[piece]
    return Lists(members, lists.starts), np.flatnonzero(is_used)


def satisfying(where: Formula, premises: Lists, owners: Ints, attributes: int) -> Bools:
    """Whether each premise's attributes satisfy a formula. Condition c is on `owners[c]`."""
    flags = np.zeros((premises.number, attributes), np.bool_)
    flags[np.repeat(np.arange(premises.number), premises.sizes), owners[premises.members]] = True
    return where.holds(flags)


class Packed(NamedTuple):
    """Rules and their counts. A rule's conditions ascend."""

    conditions: Lists
    conclusions: Codes
    hits: Lists
    """Its matching rows in each class that it concludes."""
    matched: Codes
    having: Codes
    """How many of its matching rows have its values: they lean on no lost cell."""
    backed: Codes
    """How many of those have a concluded decision. This is its support."""

    @classmethod
    def room(cls, conditions: Lists, conclusions: Codes, hits: Lists) -> "Packed":
        """With the counts still to be written."""
        return cls(conditions, conclusions, hits, *np.empty((3, len(conclusions)), np.int32))

    @property
    def number(self) -> int:
        return len(self.matched)

    @property
    def right(self) -> Ints:
        """How many matching rows have a concluded decision."""
        return np.add.reduceat(self.hits.members, self.hits.starts[:-1], dtype=np.int64)

    def take(self, which: Ints) -> "Packed":
        parts: list[Any] = [part.take(which) for part in self]
        return Packed(*parts)

    def in_chunks(self) -> Iterator["Packed"]:
        for start in range(0, self.number, _UNPACKED_AT_ONCE):
            yield self.take(np.arange(start, min(start + _UNPACKED_AT_ONCE, self.number)))

    def strongest_first(self) -> Ints:
        """The order by how many classes are concluded; then by support, confidence and size.

        Conclusion and conditions settle ties.
        """
        order = places = np.arange(self.number)
        # A radix sort, 32 bits a pass: sorting plain numbers is several times quicker than lexsort.
        for line in self._keys()[::-1] if self.number else ():
            for digits in line.view(np.uint32).reshape(-1, 2).T:
                numbers = digits[order].astype(np.uint64) << 32
                numbers |= places.view(np.uint64)
                numbers.sort()
                order = order[numbers.astype(np.uint32)]
        return order

    def _keys(self) -> Words:
        sizes, doubt = self.conditions.sizes, -self.right / self.matched
        ranks = np.unique(doubt).searchsorted(doubt)
        fields = self.hits.sizes, self.backed.max() - self.backed, ranks, sizes, self.conclusions
        leading = np.array(fields, np.int32)
        widths = np.array([int(line.max()).bit_length() for line in leading])
        width = int(self.conditions.members.max(initial=0)).bit_length()
        keys = np.zeros(((widths.sum() + width * sizes.max()) // 64 + 1, self.number), np.uint64)
        _write_keys(leading, widths, self.conditions, width, keys)
        return keys


class Pile:
    """Batches of rules, gathered so that no second copy is needed to join them."""

    def __init__(self) -> None:
        self.parts = [bytearray() for _ in range(8)]

    @property
    def nbytes(self) -> int:
        return sum(map(len, self.parts))

    def add(self, rules: Packed) -> None:
        conditions, conclusions, hits, *counts = rules
        lists = conditions.members, conditions.sizes, hits.members, hits.sizes
        arrays = *lists, conclusions, *counts
        for part, array in zip(self.parts, arrays, strict=True):
            part += np.ascontiguousarray(array, np.int32).data

    def take_all(self) -> Packed:
        members, sizes, hits, widths, conclusions, *counts = (
            np.frombuffer(part, np.int32) for part in self.parts
        )
        self.parts = []
        return Packed(Lists.of(members, sizes), conclusions, Lists.of(hits, widths), *counts)


def measures(words: Vocabulary, rules: Packed) -> dict[str, tuple[Ints | Codes, Ints]]:
    """Each measure's numerators and denominators."""
    right, matched, backed = rules.right, rules.matched.astype(np.int64), rules.backed
    concluded, rows = words.concluded[rules.conclusions], sum(words.class_sizes)
    return {
        "support": (backed, np.full_like(right, rows)),
        "confidence": (right, matched),
        "coverage": (backed, concluded),
        "lift": (right * rows, matched * concluded),
    }


def gains(words: Vocabulary, rules: Packed) -> Floats:
    """How far each rule moves a class from its usual share to certainty: 1 for a certain rule.

    This keeps a broad rule that says little from outvoting the sharp ones. Under an order, the
    classes of a conclusion count as one.
    """
    sizes, (hits, starts) = np.array(words.class_sizes), rules.hits
    usual = sizes[Lists.holding(words.conclusions).take(rules.conclusions).members] / sizes.sum()
    shares = hits / np.repeat(rules.matched, rules.hits.sizes)
    if words.graded:
        usual, shares = (
            words.concluded[rules.conclusions] / sizes.sum(),
            rules.right / rules.matched,
        )
        starts = np.arange(rules.number + 1)
    return np.maximum.reduceat(gain(shares, usual), starts[:-1])


def gain(shares: Floats, usual: Floats) -> Floats:
    moved = np.divide(shares - usual, 1 - usual, out=np.ones_like(usual), where=usual < 1)
    return np.maximum(moved, _LEAST_GAIN)


@kernel
def _write_keys(leading: Codes, widths: Ints, conditions: Lists, width: int, keys: Words) -> None:
    """Put each rule's fields side by side in one long number, to leave few keys to sort."""
    for rule in range(keys.shape[1]):
        used, first = 0, conditions.starts[rule] - len(widths)
        for at in range(conditions.starts[rule + 1] - first):
            value = leading[at, rule] if at < len(widths) else conditions.members[first + at]
            bits = widths[at] if at < len(widths) else width
            top = np.uint64(value) << np.uint64(63 - bits) << np.uint64(1)
            keys[used >> 6, rule] |= top >> np.uint64(used & 63)
            if (used & 63) + bits > 64:
                keys[(used >> 6) + 1, rule] |= top << np.uint64(64 - (used & 63))
            used += bits
