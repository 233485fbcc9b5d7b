"""Huang's clique normal form: a clause (u or v) for each two rows that are not tolerant.

A prime implicant is a least set of rows to remove so that the others are pairwise tolerant, and
those others are a maximal consistent block. Equal rows share one variable, unless
the table is very short.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Int32s, Ints
from rslogic.errors import TooLargeError
from rslogic.logic.cliques.graph import Graph
from rslogic.relations.cells import codes_of, first_equal
from rslogic.relations.relation import Relation
from rslogic.relations.separators import Separator
from rslogic.runtime.run import Run

SHORT = 256  # rows; so few are searched sooner than they are merged and sorted
MAX_MARKS = 100_000_000
TALL = 8192  # rows; from here on it pays to put like rows together


class CliqueForm(NamedTuple):
    """A group is some equal rows. Groups are numbered in the order of their first rows."""

    graph: Graph
    first: Int32s
    """For each row of the relation, the first of its group."""
    groups: Int32s
    """For each variable, the group that it stands for."""
    weights: Ints
    """For each group, how many rows it has."""


def clique_form(relation: Relation, run: Run) -> CliqueForm:
    """The formula of a table's relation. Under a one-way relation, rows must tolerate each other.

    That is so just when their right codes do not clash: a gap that is a value on the right tells
    its row apart from one that knows the cell, in one direction or the other.
    """
    size, tall = len(relation), len(relation) > TALL
    declared = [each for each in relation.separators if each.high is not None or each.is_layer]
    if size <= SHORT and not declared:
        return row_by_row(relation)
    complete, gapped = [], [(line, 3) for line in _clash_lines(size, declared, run)]
    plain = (each for each in relation.separators if each.high is None and not each.is_layer)
    for each in sorted(plain, key=lambda each: each.agreement if tall else 0):
        if each.wild and (each.left is each.right or each.right.min() < 0):
            gapped.append((np.maximum(each.right + 1, 0), each.values + 1))
        else:
            complete.append((each.right, each.values))
    # The complete columns split the rows into parts, and no block reaches across two.
    part = first_equal(size, complete)
    first = first_equal(size, [(part, size), *gapped]) if gapped else part
    leaders = np.flatnonzero(first == np.arange(size))
    marks = np.array([codes for codes, _ in gapped], np.int32).reshape(-1, size)
    # A row with few gaps has few friends, and its search has few columns to settle.
    gaps = (marks == 0).sum(axis=0)
    keys = [_leading_marks(gapped, size), gaps, part] if tall and gapped else [gaps, part]
    groups = np.lexsort([key[leaders] for key in keys])
    part = part[leaders[groups]]
    parts = np.array([part.searchsorted(part), part.searchsorted(part, "right")], np.int32)
    graph = Graph.of(marks.take(leaders[groups], axis=1), parts)
    return CliqueForm(graph, first, groups.astype(np.int32), np.bincount(first)[leaders])


def _clash_lines(size: int, separators: list[Separator], run: Run) -> Iterator[Codes]:
    """Any relation as marks: a line has 1 for some equal rows, and 2 for those they clash with.

    It takes a line for each value of each attribute, or for each distinct row if those are fewer.
    """
    by_attribute = [list(own) for _, own in groupby(separators, lambda each: each.attribute)]
    plans = [
        [
            (own, first, np.unique(first))
            for own in plan
            for first in [first_equal(size, codes_of(own))]
        ]
        for plan in (by_attribute, [separators] if separators else [])
    ]
    lines, at = min(
        (sum(len(leaders) for *_, leaders in plan), at) for at, plan in enumerate(plans)
    )
    if lines * size > MAX_MARKS:
        raise TooLargeError(
            f"{size:,} rows of {lines:,} kinds are too many for blocks under a tolerance: the "
            f"product may be {MAX_MARKS:,}; round the numbers, or take fewer rows"
        )
    for own, first, leaders in plans[at]:
        for some in np.array_split(leaders[:, None], len(leaders) * size // (1 << 18) + 1):
            run.check()
            clashing = np.zeros((len(some), size), np.bool_)
            for each in own:
                clashing |= each.apart(some, slice(None))
                if not each.symmetric:
                    clashing |= each.apart(slice(None), some)
            yield from (2 * clashing + (first == some)).astype(np.int32)[clashing.any(axis=1)]


def row_by_row(relation: Relation) -> CliqueForm:
    size = len(relation)
    codes = np.array([each.right for each in relation.separators], np.int32).reshape(-1, size)
    rows, one_part = np.arange(size, dtype=np.int32), np.zeros((2, size), np.int32)
    one_part[1] = size
    graph = Graph.of(np.maximum(codes + 1, 0), one_part)
    return CliqueForm(graph, rows, rows, np.ones(size, np.int64))


def _leading_marks(columns: list[tuple[Codes, int]], size: int) -> Ints:
    """A number for each row that sorts as its marks in the first columns do."""
    key, bound = np.zeros(size, np.int64), 1
    for marks, values in columns:
        if (bound := bound * values) >> 62:
            break
        key *= values
        key += marks
    return key
