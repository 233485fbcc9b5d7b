"""The pair kernel: sep(x, y) for one left row and eight right rows at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes, Ints, Words
from rslogic.compiled import NONE, bit_of, inline, kernel, popcount
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.errors import TooLargeError
from rslogic.logic.absorption import strike
from rslogic.relations.cells import Cells, Rows
from rslogic.relations.planes import Planes, carry
from rslogic.relations.separators import frozen

TILE = 512  # right rows
TOP_GRADE = (1 << 15) - 1
_GUARDS = np.uint64(1 << 15 | 1 << 31)  # a bit above each key, which a subtraction may borrow


class Demand(NamedTuple):
    """Which pairs must stay apart: x from each y whose label is not exempt for x's group.

    Group g exempts the labels `exempt[starts[g]:starts[g + 1]]`; a row of group -1 demands nothing.
    With `mutual`, x demands y just when y demands x.
    """

    labels: Codes
    groups: Codes
    starts: Ints
    exempt: Codes
    mutual: bool

    @classmethod
    def graded(cls, keys: Sequence[Codes], bars: Sequence[Codes]) -> "Demand":
        """x demands each y that has a key below x's bar for it. There are one or two of each.

        The keys share a label and the bars a group, and there are no `starts`.
        """
        if max(int(each.max()) for each in bars) >= TOP_GRADE:
            raise TooLargeError(f"an ordered decision may have at most {TOP_GRADE:,} classes")
        labels, groups = (
            frozen(each[0] | each[1] << 16 if each[1:] else each[0]) for each in (keys, bars)
        )
        return cls(labels, groups, np.zeros(0, np.int64), labels[:0], mutual=False)

    @property
    def spares_equal_labels(self) -> bool:
        return bool(len(self.exempt)) or not len(self.starts)

    def halves(self) -> "tuple[Demand, Demand | None]":
        """The pairs (x, y) that are demanded for the sake of x, and any for the sake of y."""
        if len(self.starts) or not (self.groups >> 16).any():
            return self, None
        low, high = frozen(self.groups & 0xFFFF), frozen(self.groups >> 16 << 16)
        return self._replace(groups=low), self._replace(groups=high)

    def wants(self, xs: Any, ys: Any) -> Bools:
        """Whether each x demands each y. The two indexes are broadcast."""
        groups, labels = self.groups[xs].astype(np.int64), self.labels[ys]
        if not len(self.starts):
            return np.asarray(
                ((labels & 0xFFFF) < (groups & 0xFFFF)) | (labels >> 16 < groups >> 16)
            )
        owners = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        is_exempt = np.isin(groups << 32 | labels, owners << 32 | self.exempt)
        return np.asarray((groups >= 0) & ~is_exempt)


class Stretch(NamedTuple):
    """The left entries from `start` to `end`, the first of them in `cell`, and their pairs."""

    cell: int
    start: int
    end: int
    pairs: int


class _Sieve(NamedTuple):
    clauses: Words
    bitmap: Words


def stretches(cells: Cells, first: int, most: int) -> Iterator[Stretch]:
    """Cut the cells' pairs into pieces that grow from about `first` pairs to about `most`."""
    widths, starts = cells.right.sizes, cells.left.starts
    before = np.concatenate([[0], np.cumsum(cells.pairs)])
    cell = start = done = 0
    while start < starts[-1]:
        goal = min(done + first, before[-1])
        last = min(int(before.searchsorted(goal, "right")) - 1, cells.number - 1)
        rows = -(-(goal - before[last]) // widths[last])
        end, reached = int(starts[last] + rows), int(before[last] + rows * widths[last])
        yield Stretch(cell, start, end, reached - done)
        cell, start, done, first = last, end, reached, min(4 * first, most)


def pair_clauses(
    planes: Planes,
    cells: Cells,
    demand: Demand,
    once: bool,
    known: Words,
    widest: int,
    stretch: Stretch,
) -> Words:
    """The clauses of the demanded pairs, but for empty ones and those that `known` absorbs.

    With `once`, each side is sorted by label and row, and a pair is taken in that order only.
    Clauses of more than `widest` attributes are left out. `known` is a list of clauses, or a
    flat bitmap with a bit for every set of attributes.
    """
    words = planes.right.shape[1]
    found = np.empty((stretch.pairs, words), np.uint64)
    buffer = np.empty((words, 5 * TILE + LANES), np.uint64)
    tile = new_tile(planes, TILE)
    sieve = _Sieve(known, known[:0, 0].copy()) if known.ndim == 2 else _Sieve(found[:0], known)
    made = _pair_clauses(planes, cells, demand, once, sieve, widest, stretch, tile, buffer, found)
    return found[:made].copy()


def new_tile(planes: Planes, rows: int) -> Words:
    """Room for right records, transposed: a line for each plane of each word, and one of labels."""
    return np.zeros((planes.right[0].size + 1, rows + LANES), np.uint64)


@kernel
def _pair_clauses(
    planes: Planes,
    cells: Cells,
    demand: Demand,
    once: bool,
    known: _Sieve,
    widest: int,
    stretch: Stretch,
    tile: Words,
    buffer: Words,
    found: Words,
) -> int:
    left, right, labels = cells.left, cells.right, demand.labels
    cell, made, filled = stretch.cell, 0, 0
    base = top = 0  # the tile holds these right entries: many small cells at once
    while cell + 1 < len(left.starts) and left.starts[cell] < stretch.end:
        first, last = max(left.starts[cell], stretch.start), min(left.starts[cell + 1], stretch.end)
        start, end = right.starts[cell], right.starts[cell + 1]
        while start < end and first < last:
            if start >= top:
                base, top = start, min(start + TILE, len(right.rows))
                fill_tile(tile, planes, right.rows[base:top], labels)
            stop = min(end, top)
            for x in left.rows[first:last]:
                while once and start < stop and not _precedes(x, right.rows[start], labels):
                    start += 1
                if start == stop:
                    break
                filled = append_clauses(
                    planes, x, tile, start - base, stop - base, demand, buffer, filled
                )
                if filled > 4 * TILE:
                    made, filled = _flush(buffer, filled, known, widest, found, made), 0
            start = stop
        cell += 1
    return _flush(buffer, filled, known, widest, found, made)


@inline
def _precedes(x: int, y: int, labels: Codes) -> bool:
    own, other = np.int64(labels[np.uint32(x)]), np.int64(labels[np.uint32(y)])
    return bool(own << 32 | x < other << 32 | y)


@inline
def fill_tile(tile: Words, planes: Planes, ys: Rows, labels: Codes) -> None:
    words, lines = planes.right.shape[1], planes.right.shape[2]
    for j in range(len(ys)):
        y = np.uint32(ys[j])
        for w in range(words):
            for p in range(lines):
                tile[w * lines + p, j] = planes.right[y, w, p]
        tile[words * lines, j] = labels[y]


@inline
def separating(planes: Planes, x: int, w: int, tile: Words, j: int) -> Any:
    """Word w of sep(x, y) for the eight rows y at column j of the tile."""
    left, depth = planes.left, planes.right.shape[2] - 1
    line, step = w * (depth + 1), left.shape[2] > depth + 1
    row, differ = np.uint32(x), v.splat(NONE)
    for p in range(depth):
        mask = v.splat(left[row, np.uint32(w), np.uint32(depth + p * step)])
        differ = differ | (v.load(tile, line + p, j) ^ v.splat(left[row, np.uint32(w), p])) & mask
    if left.shape[2] > 2 * depth:
        below = above = v.splat(NONE)
        for p in range(depth):
            codes = v.load(tile, line + p, j)
            below = carry(~codes, v.splat(left[row, np.uint32(w), np.uint32(2 * depth + p)]), below)
            above = carry(codes, v.splat(left[row, np.uint32(w), np.uint32(3 * depth + p)]), above)
        differ = differ | below | above
    return differ & v.load(tile, line + depth, j)


@inline
def below_bar(labels: Any, bar: int) -> Any:
    """Of a graded demand: the lanes in which either key is below its half of the bar."""
    return ~v.is_zero(~v.add(labels, v.splat(_GUARDS - np.uint64(bar))) & v.splat(_GUARDS))


@inline
def append_clauses(
    planes: Planes,
    x: int,
    tile: Words,
    start: int,
    end: int,
    demand: Demand,
    buffer: Words,
    filled: int,
) -> int:
    """Add to a list the non-empty sep(x, y) for the demanded y in a stretch of the tile."""
    group, words = demand.groups[x], len(buffer)
    if group < 0:
        return filled
    graded = len(demand.starts) == 0
    first, last = (0, 0) if graded else (demand.starts[group], demand.starts[group + 1])
    exempt = demand.exempt[first:last]
    for j in range(start, end, LANES):
        keep = v.first(end - j)
        if graded:
            keep = keep & below_bar(v.load(tile, len(tile) - 1, j), group)
        for label in exempt:
            keep = keep & ~v.is_zero(v.load(tile, len(tile) - 1, j) ^ v.splat(np.uint64(label)))
        if v.as_word(keep) == NONE:
            continue
        clauses = anywhere = separating(planes, x, 0, tile, j)
        for w in range(1, words):
            anywhere = anywhere | separating(planes, x, w, tile, j)
        keep = keep & ~v.is_zero(anywhere)
        for w in range(1, words):
            v.pack(buffer, w, filled, separating(planes, x, w, tile, j), keep)
        filled += v.pack(buffer, 0, filled, clauses, keep)
    return filled


@inline
def _flush(buffer: Words, filled: int, known: _Sieve, widest: int, found: Words, made: int) -> int:
    words = len(buffer)
    if len(known.bitmap):
        fresh = 0
        for i in range(filled):
            clause = buffer[0, np.uint32(fresh)] = buffer[0, i]
            fresh += known.bitmap[clause >> np.uint64(6)] & bit_of(clause) == NONE
        filled = fresh
    for row in range(len(known.clauses)):
        if words == 1:  # a constant lets the compiler drop the loops over words
            filled = strike(buffer, 1, 0, filled, known.clauses, row)
        else:
            filled = strike(buffer, words, 0, filled, known.clauses, row)
    for i in range(filled):
        size = 0
        for w in range(words):
            found[made, w] = buffer[w, i]
            size += popcount(buffer[w, i])
        made += size <= widest
    return made
