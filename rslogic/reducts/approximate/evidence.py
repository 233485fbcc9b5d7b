"""What a loss is counted on, laid out for the kernels.

Attributes are renumbered from the weakest up. The walk takes the strong ones first, which leave
little together, and settles the weakest six by lanes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Int32s, Ints, Words
from rslogic.compiled import inline, kernel, lowest, quads
from rslogic.logic import sets
from rslogic.logic.problem import UNBOUNDED
from rslogic.reducts.approximate import groups
from rslogic.reducts.approximate.clashes import LOW, Clashes
from rslogic.reducts.approximate.few_values import Values, values_of
from rslogic.relations.cells import first_equal

LOSSES = {"errors": groups.ERRORS, "pairs": groups.PAIRS, "rows": groups.ROWS}
MERGED_BELOW = 0.5  # the share of the rows that are distinct


class Partitions(NamedTuple):
    """Distinct rows whose attributes are partitions; none if the clashes are listed instead."""

    loss: int
    variables: int
    rows: int
    """How many they stand for."""
    columns: Int32s
    """A line of codes for each attribute, each prefix of them, and each subset of the low ones."""
    planes: Words
    """Bit p of the codes of word w's attributes is `planes[row, w, p]`."""
    members: Int32s
    """All the rows as one group, marked by label."""
    values: Values
    repetitive: int = 0
    """On fewer of the first attributes than this, enough rows are equal to be worth merging."""


@dataclass(frozen=True)
class Evidence:
    table: Partitions
    clashes: Clashes | None
    order: Ints
    """The caller's number for each attribute."""
    outside: int
    """The caller's number of attributes, of which `order` may leave some out."""

    def restored(self, found: Words) -> Words:
        return sets.rename(found, self.order, self.outside)

    def renumbered(self, chosen: Words) -> Words:
        new_of_old = np.full(self.outside, -1)
        new_of_old[self.order] = np.arange(len(self.order))
        return sets.rename(chosen, new_of_old, len(self.order))


@inline
def prefix_line(table: Partitions, length: int) -> int:
    return table.variables + length


@inline
def subset_line(table: Partitions, lane: int) -> int:
    return 2 * table.variables + 1 + lane


def of_columns(
    columns: Sequence[Codes],
    labels: Codes,
    loss: str,
    first: Sequence[int] = (),
    without: Sequence[int] = (),
) -> Evidence:
    """Rows clash when their labels differ. No code is negative.

    The walk will take the attributes `first` before any other, and never those `without`.
    """
    rows, weights = _distinct(columns, labels)
    codes = np.array([each[rows] for each in columns], np.int32).reshape(len(columns), len(rows))
    members = np.zeros((len(rows), 4), np.int32)
    members[:, groups.ROW], members[:, groups.WEIGHT] = np.arange(len(rows)), weights
    members[:, groups.RUN] = labels[rows]
    left = np.empty(len(columns), np.int64)
    _pairs_left(members, codes, np.zeros((codes.max(initial=0) + 1, 4), np.int32), left)
    order = _order(-left, first, without)
    codes = codes[order]
    depth = max(1, int(codes.max(initial=0)).bit_length())
    by_row = np.ascontiguousarray(codes.T)
    planes = np.stack([sets.from_flags(by_row & 1 << p != 0) for p in range(depth)], axis=2)
    lines = np.zeros((2 * len(order) + 1 + (1 << min(LOW, len(order))), len(rows)), np.int32)
    lines[: len(order)] = codes
    table = Partitions(
        LOSSES[loss], len(order), len(labels), lines, planes, members, values_of(codes)
    )
    _join_columns(table, np.empty(2 << len(rows).bit_length(), np.int32))
    distinct = lines[len(order) : 2 * len(order)].max(axis=1)
    table = table._replace(repetitive=int((distinct < MERGED_BELOW * len(rows)).sum()))
    return Evidence(table, None, order, len(columns))


def of_clauses(
    clauses: Words,
    weights: Ints,
    owners: Int32s | None,
    variables: int,
    first: Sequence[int] = (),
    without: Sequence[int] = (),
) -> Evidence:
    """An unhit clause loses its weight; with `owners`, which ascend, only one of each owner's."""
    order = _order(sets.occurrences(clauses, variables), first, without)
    table = Partitions(
        groups.PAIRS if owners is None else groups.ROWS,
        len(order),
        0,
        np.zeros((0, 0), np.int32),
        np.zeros((0, 0, 0), np.uint64),
        np.zeros((0, 4), np.int32),
        values_of(np.zeros((0, 0), np.int32)),
    )
    renumbered = Evidence(table, None, order, variables).renumbered(clauses)
    clashes = Clashes(
        np.ascontiguousarray(renumbered.T),
        np.array(weights, np.int64),
        np.array([] if owners is None else owners, np.int32),
        np.zeros((0, 2), np.int32),
    )
    return Evidence(table, clashes, order, variables)


def _order(strength: Ints, first: Sequence[int], without: Sequence[int]) -> Ints:
    """From the weakest up; of equally strong attributes, the leftmost counts as the stronger."""
    order = np.argsort(-strength, kind="stable")[::-1]
    return np.array([*order[~np.isin(order, [*first, *without])], *first], np.int64)


def _distinct(columns: Sequence[Codes], labels: Codes) -> tuple[Ints, Ints]:
    """One of each group of equal rows, by label, and the size of its group."""
    first = first_equal(len(labels), ((each, int(each.max()) + 1) for each in [*columns, labels]))
    sizes = np.bincount(first)
    rows = np.flatnonzero(sizes)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    return rows, sizes[rows]


@kernel
def _pairs_left(members: Int32s, columns: Int32s, cells: Int32s, left: Ints) -> None:
    """Number the members, and find how many pairs each column alone leaves together."""
    groups.number(members)
    for at in range(len(columns)):
        loss, allowed = groups.as_int(groups.PAIRS), groups.as_int(UNBOUNDED)
        left[at], _ = groups.loss_after(
            members, columns[at], loss, allowed, cells, groups.as_int(0)
        )
        for value in columns[at]:
            quads.store(cells, value, quads.splat(0))


@kernel
def _join_columns(table: Partitions, places: Int32s) -> None:
    """Fill the lines of the prefixes and subsets, each from a shorter one and one attribute."""
    lines, variables = table.columns, table.variables
    for line in range(variables + 1, len(lines)):
        lane = line - subset_line(table, 0)
        if lane < 0:
            _join(lines[line - 1], lines[line - 1 - variables], places, lines[line])
        elif lane > 0:
            rest = subset_line(table, lane & lane - 1)
            _join(lines[rest], lines[lowest(np.uint64(lane))], places, lines[line])


@inline
def _join(one: Int32s, other: Int32s, places: Int32s, joint: Int32s) -> None:
    """Number the distinct pairs of codes, by a hash table of rows whose size is a power of two."""
    for place in range(len(places)):
        places[place] = -1
    made = 0
    for row in range(len(joint)):
        at = np.uint32((one[row] * 40503 + other[row] * 2654435761) & len(places) - 1)
        while places[at] >= 0:
            first = np.uint32(places[at])
            if one[first] == one[row] and other[first] == other[row]:
                joint[row] = joint[first]
                break
            at = np.uint32(at + 1 & len(places) - 1)
        else:
            places[at], joint[row], made = row, made, made + 1
