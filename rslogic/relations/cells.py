"""The partition kernel: the pairs of rows that some columns fail to tell apart, held as cells.

A cell is some left rows and some right rows, and stands for every pair of one and the other. A
column splits it into a cell for each value, one for the right wildcards and one for the left
wildcards. Each pair lies in at most one cell, and rows keep their order within a cell.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Codes, Ints
from rslogic.compiled import inline, kernel
from rslogic.relations.relation import Separator, frozen

Rows = NDArray[np.int32]

_MOST_JOINT_VALUES = 1 << 12


class Side(NamedTuple):
    """Cell c has the rows `rows[starts[c]:starts[c + 1]]` on this side."""

    rows: Rows
    starts: Ints

    @classmethod
    def of(cls, rows: NDArray[np.integer]) -> "Side":
        return cls(np.array(rows, np.int32), np.array([0, len(rows)], np.int64))

    @property
    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def select(self, wanted: Bools) -> "Side":
        sizes = self.sizes
        starts = np.concatenate([[0], np.cumsum(sizes[wanted])]).astype(np.int64)
        return Side(self.rows[np.repeat(wanted, sizes)], starts)


class Cells(NamedTuple):
    """When `right is left`, the cells are classes, and a class of one row is left out."""

    left: Side
    right: Side

    @classmethod
    def among(cls, rows: NDArray[np.integer]) -> "Cells":
        side = Side.of(rows)
        return cls(side, side)

    @property
    def number(self) -> int:
        return len(self.left.starts) - 1

    @property
    def entries(self) -> int:
        return len(self.left.rows) + len(self.right.rows)

    @property
    def pairs(self) -> Ints:
        """How many each cell stands for."""
        return self.left.sizes * self.right.sizes

    def select(self, wanted: Bools) -> "Cells":
        if wanted.all():
            return self
        left = self.left.select(wanted)
        return Cells(left, left if self.right is self.left else self.right.select(wanted))

    def peel(self, pairs_per_row: float) -> tuple["Cells", "Cells"]:
        """The cells that are cheaper to go through pair by pair than to split; and the others."""
        small = self.pairs <= pairs_per_row * (self.left.sizes + self.right.sizes)
        return self.select(small), self.select(~small)

    def halves(self) -> tuple["Cells", "Cells"]:
        first = np.arange(self.number) < self.number // 2
        return self.select(first), self.select(~first)

    def refine(self, by: Separator) -> "Cells":
        """Keep the pairs that a column of equality does not tell apart."""
        classes = self.right is self.left and by.is_partition
        left = _room(self.left, by.wild)
        right = left if classes else _room(self.right, by.wild)
        scratch = np.empty((3, max(len(self.left.rows), len(self.right.rows)) + 1), np.int32)
        places = np.zeros((2, by.values + 1), np.int64)
        made = _refine(self, by.left, by.right, classes, places, scratch, Cells(left, right))
        left = _trimmed(left, made)
        return Cells(left, left if classes else _trimmed(right, made))


def _room(side: Side, wild: bool) -> Side:
    rows = len(side.rows) * (2 if wild else 1)
    return Side(np.empty(rows + 1, np.int32), np.empty(rows + 1, np.int64))


def _trimmed(side: Side, cells: int) -> Side:
    return Side(side.rows[: side.starts[cells]], side.starts[: cells + 1].copy())


@kernel
def _refine(
    cells: Cells,
    left_codes: Codes,
    right_codes: Codes,
    classes: bool,
    places: Ints,
    scratch: Rows,
    out: Cells,
) -> int:
    """Slot 0 is the wildcard and slot v + 1 the value v. `places` is all zeros between cells."""
    made = out.left.starts[0] = out.right.starts[0] = 0
    lefts, rights, left_slots, right_slots, seen = places[0], places[1], *_rows_of(scratch)
    for cell in range(len(cells.left.starts) - 1):
        left = cells.left.rows[cells.left.starts[cell] : cells.left.starts[cell + 1]]
        right = cells.right.rows[cells.right.starts[cell] : cells.right.starts[cell + 1]]
        if not classes:
            _count_slots(right, right_codes, right_slots, rights, seen)
        distinct = _count_slots(left, left_codes, left_slots, lefts, seen)
        wild_lefts, wild_rights = lefts[0], rights[0]
        # Turn counts into negated places to write at, so that what is not negative is dropped.
        for slot in seen[:distinct]:
            if slot and (lefts[slot] > 1 if classes else rights[slot] > 0):
                at, right_at = out.left.starts[made], out.right.starts[made]
                made += 1
                out.right.starts[made] = right_at + rights[slot]
                out.left.starts[made] = at + lefts[slot]
                lefts[slot], rights[slot] = ~at, 0 if classes else ~right_at
        _scatter(left, left_slots, lefts, out.left.rows)
        if not classes:
            _scatter(right, right_slots, rights, out.right.rows)
            for slot in right_slots[: len(right)]:
                rights[slot] = 0
        for slot in seen[:distinct]:
            lefts[slot] = 0
        if wild_rights and wild_lefts < len(left):
            _append(left, left_slots, False, True, out.left, made)
            _append(right, right_slots, True, False, out.right, made)
            made += 1
        if wild_lefts:
            _append(left, left_slots, True, False, out.left, made)
            _append(right, right_slots, True, True, out.right, made)
            made += 1
    return made


@inline
def _rows_of(scratch: Rows) -> tuple[Rows, Rows, Rows]:
    return scratch[0], scratch[1], scratch[2]


@inline
def _count_slots(rows: Rows, codes: Codes, slots: Rows, counts: Ints, seen: Rows) -> int:
    """Note each row's slot and count them; list the slots that occur, and return how many."""
    for i in range(len(rows)):  # a loop of its own, so that many cache misses overlap
        slots[i] = max(codes[np.uint32(rows[i])] + 1, 0)
    distinct = 0
    for i in range(len(rows)):
        slot = np.uint32(slots[i])
        seen[np.uint32(distinct)] = slot
        distinct += counts[slot] == 0
        counts[slot] += 1
    return distinct


@inline
def _scatter(rows: Rows, slots: Rows, places: Ints, out: Rows) -> None:
    for i in range(len(rows)):
        slot = np.uint32(slots[i])
        place = places[slot]
        out[np.uint64(~place if place < 0 else len(out) - 1)] = rows[i]  # the last is a bin
        places[slot] = place - (place < 0)


@inline
def _append(rows: Rows, slots: Rows, wild: bool, known: bool, out: Side, cell: int) -> None:
    at = out.starts[cell]
    for i in range(len(rows)):
        out.rows[at] = rows[i]
        at += known if slots[i] else wild
    out.starts[cell + 1] = at


def first_equal(rows: int, columns: Iterable[tuple[Codes, int]]) -> Rows:
    """For each row, the first that has the same codes. A column is its codes and their bound."""
    first = np.arange(rows, dtype=np.int32)
    cells = Cells.among(first)
    for joint in _joined(columns):
        cells = cells.refine(joint)
        if not cells.number:
            break
    side = cells.left
    first[side.rows] = np.repeat(side.rows[side.starts[:-1]], side.sizes)
    return first


def codes_of(separators: Iterable[Separator]) -> Iterator[tuple[Codes, int]]:
    """Columns on which two rows are equal just when they behave alike on both sides."""
    for each in separators:
        for codes in (each.left, each.right)[: 1 if each.left is each.right else 2]:
            yield (np.maximum(codes + 1, 0), each.values + 1) if each.wild else (codes, each.values)


def _joined(columns: Iterable[tuple[Codes, int]]) -> Iterator[Separator]:
    """Several narrow columns as one, since arithmetic is cheaper than splitting."""

    def separator() -> Separator:
        codes = frozen(joint)
        return Separator(0, codes, codes, values, wild=False)

    joint, values = np.zeros(0, np.int32), 0
    for codes, more in columns:
        if values * more > _MOST_JOINT_VALUES:
            yield separator()
            values = 0
        joint, values = (joint * more + codes, values * more) if values else (codes, more)
    if values:
        yield separator()
