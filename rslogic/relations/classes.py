"""How many rows of each decision class lie in each tolerance class S(x).

Regions, generalized decisions, measures and the test of a reduct all follow from these counts.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Codes, Ints, Words
from rslogic.compiled import NONE, ONE, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.relations.cells import Cells, Rows, Side, codes_of, first_equal
from rslogic.relations.pairs import TILE, Stretch, fill_tile, new_tile, separating, stretches
from rslogic.relations.planes import Planes, as_mask, planes_of, separations
from rslogic.relations.relation import Relation, Separator, frozen
from rslogic.runtime.run import Run

PAIRS_PER_ROW = 64  # a cell with fewer is not worth splitting
MOST_ENTRIES = 1 << 22  # rows in cells, and counts, held at once
_PAIRS_AT_ONCE = 1 << 24


@dataclass(frozen=True)
class ClassCounts:
    """Row x is in group g = `groups[x]`. For i from `starts[g]` to `starts[g + 1]`, its tolerance
    class has `counts[i]` rows with the label `labels[i]`. A group's labels ascend."""

    groups: Codes
    starts: Ints
    labels: Codes
    counts: Ints

    @cached_property
    def sizes(self) -> Ints:
        """|S(x)| for each row."""
        return np.add.reduceat(self.counts, self.starts[:-1])[self.groups]

    @cached_property
    def variety(self) -> Ints:
        """|gd(x)| for each row."""
        return np.diff(self.starts)[self.groups]

    def of(self, rows: NDArray[np.integer]) -> "ClassCounts":
        """The counts of some rows only."""
        return ClassCounts(frozen(self.groups[rows]), self.starts, self.labels, self.counts)

    def count_of(self, labels: Codes | int) -> Ints:
        """For each row, how many of S(x) have the given label: one for all, or one a row."""
        bound = int(max(self.labels.max(), np.max(labels))) + 1
        owners = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        keys, wanted = owners * bound + self.labels, self.groups.astype(np.int64) * bound + labels
        return _look_up(keys, self.counts, wanted, (len(self.starts) - 1) * bound)

    def same_shares(self, wider: "ClassCounts") -> Bools:
        """For each row, whether mu(x) is the same in the counts of a subset of the attributes."""
        same = self.variety == wider.variety
        mixed = np.flatnonzero(same & (self.variety > 1))
        lengths = self.variety[mixed]
        row = np.repeat(mixed, lengths)
        offset = np.arange(len(row)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        ours, theirs = (
            each.counts[each.starts[each.groups[row]] + offset] for each in (self, wider)
        )
        same[row[ours * wider.sizes[row] != theirs * self.sizes[row]]] = False
        return np.asarray(same)


def class_counts(
    relation: Relation,
    attributes: Iterable[int] | None,
    run: Run,
    labels: Codes | None = None,
    of: NDArray[np.integer] | None = None,
) -> ClassCounts:
    """The counts under some attributes (None for all), by decision or by other `labels`.

    With `of`, only those rows are asked about, and they are the rows of the result.
    """
    return counts_under(relation, relation.separators_of(attributes), run, labels, of)


def counts_under(
    relation: Relation,
    separators: list[Separator],
    run: Run,
    labels: Codes | None = None,
    of: NDArray[np.integer] | None = None,
) -> ClassCounts:
    """The same from the attributes' separators, for a caller that has them at hand."""
    run.check()
    labels = relation.labels if labels is None else frozen(labels)
    classes = int(labels.max()) + 1
    first = first_equal(len(relation), codes_of(separators))
    is_first = first == np.arange(len(relation))
    leaders, groups = np.flatnonzero(is_first), (np.cumsum(is_first, dtype=np.int32) - 1)[first]
    all_keys, bound = groups.astype(np.int64) * classes + labels, len(leaders) * classes
    keys, counts = _tally(all_keys, bound)
    if of is not None:
        groups = groups[of]
    if any(each.wild for each in separators):
        # Equal rows with equal labels go as one row, which has their number as its weight.
        example = np.empty(len(keys), np.int64)
        example[_look_up(keys, np.arange(len(keys)), all_keys, bound)] = np.arange(len(relation))
        weights = np.zeros(len(relation), np.int64)
        weights[example] = counts
        if of is not None:
            asked = np.zeros(len(leaders), np.bool_)
            asked[groups] = True
            leaders, groups = leaders[asked], (np.cumsum(asked, dtype=np.int32) - 1)[groups]
        keys, counts = _across(relation, separators, leaders, example, labels, weights, run)
    starts = np.flatnonzero(np.diff(keys // classes, prepend=-1, append=-1))
    return ClassCounts(frozen(groups), starts, frozen(keys % classes), counts)


def _tally(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    if bound > 4 * len(keys):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys)
    return (distinct := np.flatnonzero(counts)), counts[distinct]


def _look_up(keys: Ints, values: Ints, wanted: Ints, bound: int) -> Ints:
    """The value of each wanted key, or 0 if it is absent. The keys ascend, below `bound`."""
    if bound > 8 * len(wanted):
        at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return np.where(keys[at] == wanted, values[at], 0)
    dense = np.zeros(bound, np.int64)
    dense[keys] = values
    return dense[wanted]


def _across(
    relation: Relation,
    separators: list[Separator],
    xs: Ints,
    ys: Ints,
    labels: Codes,
    weights: Ints,
    run: Run,
) -> tuple[Ints, Ints]:
    """Add up, for each x, the weights of the ys that it tolerates. A key is (x's place, label)."""
    planes, classes = planes_of(relation), int(labels.max()) + 1
    separators = sorted(separators, key=lambda each: each.agreement)
    everything = as_mask(relation, {each.attribute for each in separators})[0]
    tile, places = new_tile(planes, TILE), np.zeros(len(relation), np.int32)
    keys, counts = [], []
    step = max(1, 4 * MOST_ENTRIES // classes)
    for start in range(0, len(xs), step):
        some = xs[start : start + step]
        places[some] = np.arange(len(some))
        totals = np.zeros((len(some) + 1, classes), np.int64)
        pending = [(Cells(Side.of(some), Side.of(ys)), 0)]
        while pending:
            cells, done = pending.pop()
            run.check()
            if done == len(separators):
                _add_whole_cells(cells, labels, weights, places, totals)
            elif cells.entries > MOST_ENTRIES and cells.number > 1:
                pending += [(half, done) for half in cells.halves()]
            else:
                small, large = cells.peel(PAIRS_PER_ROW)
                for stretch in stretches(small, _PAIRS_AT_ONCE, _PAIRS_AT_ONCE):
                    run.check()
                    _add_pairs(
                        planes, small, stretch, everything, labels, weights, places, tile, totals
                    )
                if large.number:
                    pending.append((large.refine(separators[done]), done + 1))
        found = np.flatnonzero(totals)
        keys.append(found + start * classes)
        counts.append(totals.ravel()[found])
    return np.concatenate(keys), np.concatenate(counts)


@kernel
def _add_whole_cells(
    cells: Cells, labels: Codes, weights: Ints, places: Rows, totals: Ints
) -> None:
    """Every pair of these cells is tolerant. The last line of `totals` is scratch, left zero."""
    left, right, of_cell = cells.left, cells.right, totals[-1]
    for cell in range(len(left.starts) - 1):
        ys = right.rows[right.starts[cell] : right.starts[cell + 1]]
        for y in ys:
            of_cell[labels[y]] += weights[y]
        for y in ys:
            if of_cell[labels[y]]:
                for x in left.rows[left.starts[cell] : left.starts[cell + 1]]:
                    totals[places[x], labels[y]] += of_cell[labels[y]]
                of_cell[labels[y]] = 0


@kernel
def _add_pairs(
    planes: Planes,
    cells: Cells,
    stretch: Stretch,
    attributes: Words,
    labels: Codes,
    weights: Ints,
    places: Rows,
    tile: Words,
    totals: Ints,
) -> None:
    left, right, cell = cells.left, cells.right, stretch.cell
    while cell + 1 < len(left.starts) and left.starts[cell] < stretch.end:
        xs = left.rows[
            max(left.starts[cell], stretch.start) : min(left.starts[cell + 1], stretch.end)
        ]
        for at in range(right.starts[cell], right.starts[cell + 1] if len(xs) else 0, TILE):
            ys = right.rows[at : min(at + TILE, right.starts[cell + 1])]
            fill_tile(tile, planes, ys, labels)
            for x in xs:
                for j in range(0, len(ys), LANES):
                    apart = v.splat(NONE)
                    for w in range(len(attributes)):
                        apart = apart | separating(planes, x, w, tile, j) & v.splat(attributes[w])
                    tolerant = v.as_word(v.is_zero(apart) & v.first(len(ys) - j))
                    while tolerant != NONE:
                        y = ys[j + lowest(tolerant)]
                        totals[places[x], labels[y]] += weights[y]
                        tolerant &= tolerant - ONE
        cell += 1


def tolerance_class(relation: Relation, x: int, attributes: Iterable[int] | None = None) -> Ints:
    """The rows of S(x)."""
    return np.flatnonzero(~(separations(relation, x) & as_mask(relation, attributes)).any(axis=1))


def is_equivalence(relation: Relation, attributes: Iterable[int] | None, run: Run) -> bool:
    """Whether the tolerance classes under these attributes happen to be a partition."""
    separators = relation.separators_of(attributes)
    if not any(each.wild for each in separators):
        return True
    attributes = {each.attribute for each in separators}
    sizes = class_counts(relation, attributes, run).sizes
    first = first_equal(len(relation), codes_of(separators))
    unsettled = sizes > np.bincount(first)[first]
    for x in np.flatnonzero(unsettled).tolist():
        if unsettled[x]:
            run.check()
            # If S(x) is a clique and none of its rows tolerates more, it is their class too.
            rows = tolerance_class(relation, x, attributes)
            if (sizes[rows] != len(rows)).any() or any(_splits(each, rows) for each in separators):
                return False
            unsettled[rows] = False
    return True


def _splits(separator: Separator, rows: Ints) -> bool:
    left, right = (codes[codes >= 0] for codes in (separator.left[rows], separator.right[rows]))
    return bool(len(left) and len(right) and np.ptp(np.concatenate([left, right])))
