"""The exact rule methods. Each says which rows to shorten, and what their rules may not match."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes, Ints
from rslogic.relations.cells import first_equal
from rslogic.relations.classes import class_counts
from rslogic.relations.pairs import Demand
from rslogic.relations.relation import SEMANTICS, Relation, Separator, frozen
from rslogic.runtime.run import Run

Classes = tuple[int, ...]


@dataclass(frozen=True)
class Seeds:
    """A seed is a row of `relation` with a goal, and each seed is one formula.

    The rules of goal g conclude the classes `conclusions[g]`, and may match only rows whose label
    is in `exempt[g]`. So seed x has the clause sep(x, y) for every other row y.
    """

    relation: Relation
    rows: Ints
    goals: Ints
    labels: Codes
    exempt: Sequence[Classes]
    conclusions: Sequence[Classes]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: NDArray[np.integer] | NDArray[np.bool_]) -> "Seeds":
        return replace(self, rows=self.rows[which], goals=self.goals[which])

    def codes(self) -> Codes:
        """A line for each seed, negative where it can give no condition."""
        codes = np.empty((len(self), len(self.relation.names)), np.int32)
        for each in self.relation.separators:
            codes[:, each.attribute] = each.left[self.rows]
        return codes

    def in_sample_order(self) -> "Seeds":
        """Each distinct seed once, so ordered that any first few are a stratified sample."""
        columns = [
            (np.maximum(each.left[self.rows] + 1, 0), each.values + 1)
            for each in self.relation.separators
        ]
        first = first_equal(len(self), [*columns, (frozen(self.goals), len(self.exempt))])
        distinct = np.flatnonzero(first == np.arange(len(self)))
        # Multiples of the golden ratio scatter the rows, with no random generator to load.
        scattered = distinct[np.argsort(distinct * 0.6180339887 % 1)]
        goals = self.goals[scattered]
        return self.take(scattered[in_proportion(goals, np.bincount(goals))])

    def demand(self, labels: Codes, exempt: Sequence[Classes]) -> Demand:
        """For the pair kernel, whose left rows are then the seeds."""
        starts = np.cumsum([0, *map(len, exempt)], dtype=np.int64)
        flat = np.fromiter(chain.from_iterable(exempt), np.int32)
        return Demand(labels, frozen(self.goals), starts, flat, mutual=False)


def in_proportion(groups: NDArray[np.integer], weights: Ints) -> Ints:
    """An order that starts with one of each group, and then draws on them by their weights."""
    order = np.argsort(groups, kind="stable")
    ascending = groups[order]
    rank = np.arange(len(order)) - ascending.searchsorted(ascending)
    return order[np.argsort(rank / weights[ascending], kind="stable")]


def generalized_decisions(relation: Relation, run: Run) -> tuple[Ints, list[Classes]]:
    """The distinct sets gd(x), and each row's place among them. Set c is class c alone."""
    run.stage = "finding tolerance classes"
    counts = class_counts(relation, None, run)
    found: list[Classes] = [(each,) for each in range(int(relation.labels.max()) + 1)]
    starts, lengths = counts.starts[:-1], np.diff(counts.starts)
    places = counts.labels[starts].astype(np.int64)
    for length in sorted(set(lengths[lengths > 1].tolist())):
        groups = np.flatnonzero(lengths == length)
        members = counts.labels[starts[groups, None] + np.arange(length)]
        distinct, inverse = np.unique(members, axis=0, return_inverse=True)
        places[groups] = len(found) + inverse.ravel()
        found += map(tuple, distinct.tolist())
    return places[counts.groups], found


def minimal(relation: Relation, run: Run) -> Seeds:
    places, found = generalized_decisions(relation, run)
    itself = [(each,) for each in range(len(found))]
    return Seeds(relation, np.arange(len(relation)), places, frozen(places), itself, found)


def generalized(relation: Relation, run: Run) -> Seeds:
    places, found = generalized_decisions(relation, run)
    return Seeds(relation, np.arange(len(relation)), places, relation.labels, found, found)


def certain(relation: Relation, run: Run) -> Seeds:
    seeds = generalized(relation, run)
    return seeds.take(seeds.goals <= relation.labels.max())


def possible(relation: Relation, run: Run) -> Seeds:
    """A row is in the upper approximation of c when c is in its generalized decision."""
    places, found = generalized_decisions(relation, run)
    classes = int(relation.labels.max()) + 1
    holding: list[list[int]] = [[] for _ in range(classes)]
    for place, members in enumerate(found):
        for each in members:
            holding[each].append(place)
    # A clause is empty unless all of S(x) lies in the upper approximation.
    near = class_counts(relation, None, run, labels=frozen(places))
    rows = []
    for places_of_class in holding:
        inside = np.logical_and.reduceat(np.isin(near.labels, places_of_class), near.starts[:-1])
        rows.append(np.flatnonzero(inside[near.groups]))
    goals = np.repeat(np.arange(classes), list(map(len, rows)))
    exempt = list(map(tuple, holding))
    return Seeds(relation, np.concatenate(rows), goals, frozen(places), exempt, found[:classes])


def credible(relation: Relation, descriptions: Codes, counts: NDArray[np.integer]) -> Seeds:
    """The rows are the blocks' descriptions, and a goal is a class with its share of a block."""
    # Equal fractions of whole numbers this small are equal floats, and unequal ones are not.
    shares = counts / counts.sum(axis=1, keepdims=True)
    as_bytes = np.ascontiguousarray(shares).view(f"V{shares[0].nbytes}")  # quick for many classes
    _, first, labels = np.unique(as_bytes, return_index=True, return_inverse=True)
    vectors = shares[first]
    rows, top = np.nonzero(shares == shares.max(axis=1, keepdims=True))
    aims, goals = np.unique(np.stack([top, shares[rows, top]], 1), axis=0, return_inverse=True)
    described = Relation(
        relation.names,
        tuple(_described(each, descriptions, relation.missing) for each in relation.separators),
        np.arange(len(descriptions)),
        None,
        relation.missing,
    )
    exempt = [tuple(np.flatnonzero(vectors[:, int(c)] >= share).tolist()) for c, share in aims]
    conclusions = [(int(c),) for c, _ in aims]
    return Seeds(described, rows, goals.ravel(), frozen(labels.ravel()), exempt, conclusions)


def _described(column: Separator, descriptions: Codes, missing: str | None) -> Separator:
    """The column of the descriptions, in the codes of the table's relation."""
    codes = descriptions[:, column.attribute]
    if column.values == 1:
        codes = np.zeros_like(codes)
    codes = frozen(SEMANTICS[str(missing)](codes, column.values - 1)[0])
    return replace(column, left=codes, right=codes, wild=bool(codes.min() < 0))


ROW_METHODS: dict[str, Callable[[Relation, Run], Seeds]] = {
    "minimal": minimal,
    "generalized": generalized,
    "certain": certain,
    "possible": possible,
}
