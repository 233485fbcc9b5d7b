"""How many rows of each decision class lie in each tolerance class S(x).

Regions, generalized decisions, measures and the test of a reduct all follow from these counts.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Codes, Ints, places_in_runs, tally
from rslogic.relations.across_cells import across_cells
from rslogic.relations.across_ranges import across_ranges
from rslogic.relations.cells import codes_of, first_equal
from rslogic.relations.planes import as_mask, separations
from rslogic.relations.relation import Relation, Separator, frozen
from rslogic.runtime.run import Run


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
        return replace(self, groups=frozen(self.groups[rows]))

    def allows(self, label: int) -> Bools:
        """For each row, whether the label is in gd(x)."""
        return self.count_of(label) > 0

    def allowed_weight(self, weights: Ints) -> Ints:
        """For each row, the sum of the labels' weights over gd(x)."""
        return np.add.reduceat(weights[self.labels], self.starts[:-1])[self.groups]

    def rows_allowing(self, classes: int) -> Ints:
        """For each label, how many rows have it in gd(x)."""
        members = np.bincount(self.groups, minlength=len(self.starts) - 1)
        weights = np.repeat(members, np.diff(self.starts))
        return np.bincount(self.labels, weights, classes).astype(np.int64)

    def conflicts(self, own: Codes) -> Ints:
        """For each row, how many of S(x) contradict its own label."""
        return self.sizes - self.count_of(own)

    def count_of(self, labels: Codes | int) -> Ints:
        """For each row, how many of S(x) have the given label: one for all, or one a row."""
        bound = int(max(self.labels.max(), np.max(labels))) + 1
        wanted = self.groups.astype(np.int64) * bound + labels
        return _look_up(self._keys(bound), self.counts, wanted, (len(self.starts) - 1) * bound)

    def _keys(self, bound: int) -> Ints:
        owners = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        return np.asarray(owners * bound + self.labels)

    def same_shares(self, wider: "ClassCounts") -> Bools:
        """For each row, whether mu(x) is the same in the counts of a subset of the attributes."""
        same = self.variety == wider.variety
        mixed = np.flatnonzero(same & (self.variety > 1))
        lengths = self.variety[mixed]
        row = np.repeat(mixed, lengths)
        offset = places_in_runs(lengths)
        ours, theirs = (
            each.counts[each.starts[each.groups[row]] + offset] for each in (self, wider)
        )
        same[row[ours * wider.sizes[row] != theirs * self.sizes[row]]] = False
        return np.asarray(same)


@dataclass(frozen=True)
class GradedCounts(ClassCounts):
    """Under an ordered decision, gd(x) is the classes from l(x), the worst in S(x), up to u(x),
    the best among the rows that tolerate x."""

    best: Codes
    """u, by group."""

    @cached_property
    def lowest(self) -> Codes:
        """l(x) for each row."""
        return self.labels[self.starts[:-1]][self.groups]

    @cached_property
    def highest(self) -> Codes:
        """u(x) for each row."""
        return self.best[self.groups]

    @cached_property
    def variety(self) -> Ints:
        return (self.highest - self.lowest + 1).astype(np.int64)

    def allows(self, label: int) -> Bools:
        return (self.lowest <= label) & (label <= self.highest)

    def allowed_weight(self, weights: Ints) -> Ints:
        below = np.cumsum(np.append(0, weights))
        return np.asarray(below[self.highest + 1] - below[self.lowest])

    def rows_allowing(self, classes: int) -> Ints:
        opened = np.bincount(self.lowest, minlength=classes + 1)
        return np.cumsum(opened - np.bincount(self.highest + 1, minlength=classes + 1))[:-1]

    def conflicts(self, own: Codes) -> Ints:
        """Only a worse class among the rows that are at least as good is a contradiction."""
        bound = int(max(self.labels.max(), own.max())) + 1
        ends = self._keys(bound).searchsorted(self.groups.astype(np.int64) * bound + own)
        before = np.cumsum(np.append(0, self.counts))
        return np.asarray(before[ends] - before[self.starts[self.groups]])


def class_counts(
    relation: Relation,
    attributes: Iterable[int] | None,
    run: Run,
    labels: Codes | None = None,
    of: NDArray[np.integer] | None = None,
) -> ClassCounts:
    """The counts under some attributes (None for all), by decision or by other `labels`.

    With `of`, only those rows are asked about, and they are the rows of the result. By an ordered
    decision, the result is `GradedCounts`.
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
    graded = relation.graded and labels is None
    labels = relation.labels if labels is None else frozen(labels)
    classes = int(labels.max()) + 1
    first = first_equal(len(relation), codes_of(separators))
    is_first = first == np.arange(len(relation))
    leaders, groups = np.flatnonzero(is_first), (np.cumsum(is_first, dtype=np.int32) - 1)[first]
    all_keys, bound = groups.astype(np.int64) * classes + labels, len(leaders) * classes
    keys, counts = tally(all_keys, bound)
    if of is not None:
        groups = groups[of]
    partition = all(each.is_partition for each in separators)
    if of is not None and not partition:
        asked = np.zeros(len(leaders), np.bool_)
        asked[groups] = True
        leaders, groups = leaders[asked], (np.cumsum(asked, dtype=np.int32) - 1)[groups]
    if any(each.high is not None for each in separators):
        keys, counts = across_ranges(separators, leaders, labels, run).sums()
    elif not partition:
        # Equal rows with equal labels go as one row, which has their number as its weight.
        ys, weights = np.empty(len(keys), np.int64), np.zeros(len(relation), np.int64)
        ys[_look_up(keys, np.arange(len(keys)), all_keys, bound)] = np.arange(len(relation))
        weights[ys] = counts
        keys, counts = across_cells(relation, separators, leaders, ys, labels, weights, run).sums()
    fields = frozen(groups), _starts(keys // classes), frozen(keys % classes), counts
    if not graded:
        return ClassCounts(*fields)
    if not all(each.symmetric for each in separators):
        keys, _ = across_ranges(separators, leaders, labels, run, converse=True).sums()
    return GradedCounts(*fields, frozen(keys[_starts(keys // classes)[1:] - 1] % classes))


def _starts(groups: Ints) -> Ints:
    return np.flatnonzero(np.diff(groups, prepend=-1, append=-1))


def _look_up(keys: Ints, values: Ints, wanted: Ints, bound: int) -> Ints:
    """The value of each wanted key, or 0 if it is absent. The keys ascend, below `bound`."""
    if bound > 8 * len(wanted):
        at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return np.where(keys[at] == wanted, values[at], 0)
    dense = np.zeros(bound, np.int64)
    dense[keys] = values
    return dense[wanted]


def first_twins(relation: Relation, labels: Codes) -> Codes:
    """For each row, the first that has its label and its code in every separator."""
    columns = [*codes_of(relation.separators), (labels, int(labels.max()) + 1)]
    return first_equal(len(relation), columns)


def tolerance_class(relation: Relation, x: int, attributes: Iterable[int] | None = None) -> Ints:
    """The rows of S(x)."""
    return np.flatnonzero(~(separations(relation, x) & as_mask(relation, attributes)).any(axis=1))


def is_equivalence(relation: Relation, attributes: Iterable[int] | None, run: Run) -> bool:
    """Whether the tolerance classes under these attributes happen to be a partition."""
    separators = relation.separators_of(attributes)
    if all(each.is_partition for each in separators):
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
    """Whether it tells any two of the rows apart."""
    xs, ys = rows[separator.left[rows] >= 0], rows[separator.right[rows] >= 0]
    if not len(xs) or not len(ys):
        return False
    codes = separator.right[ys]
    return bool(separator.apart(xs[:, None], ys[[codes.argmin(), codes.argmax()]]).any())
