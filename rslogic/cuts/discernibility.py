"""Nguyen and Skowron's heuristic: take the cut that separates the most pairs still in conflict.

A conflict is a pair of rows with different decisions that nothing chosen so far tells apart. A
missing cell tells no pair apart, so the cuts keep discernibility however missing cells are read.
"""

import heapq
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Codes, Ints
from rslogic.errors import TooLargeError
from rslogic.relations.cells import Cells, Rows
from rslogic.relations.relation import Separator, frozen
from rslogic.table.cuts import Scale, scales
from rslogic.table.decision_table import DecisionTable
from rslogic.table.interval import Cuts

MOST_COPIES = 10_000_000


class Conflicts(NamedTuple):
    """The conflicts, without listing them: each cell's pairs of rows of different classes.

    A row with a missing value stays in conflict with both halves of a split, in separate cells.
    """

    cells: Cells
    rows: Rows
    """Those of all cells, with the side or sides that each is on."""
    left: Bools
    right: Bools
    groups: Ints
    """The cell of each."""
    alike: Ints
    """One number for each cell and class."""


def maximal_discernibility(
    table: DecisionTable, names: Iterable[str], bins: int | None = None
) -> Cuts:
    """Few cuts that, with the other attributes as they are, separate all that the numbers did.

    Without a decision, every two rows are to be separated.
    """
    numeric = scales(table, names)
    gaps: dict[str, list[int]] = {scale.name: [] for scale in numeric}
    rows = np.arange(len(table), dtype=np.int32)
    classes = rows if table.target is None else table.target.codes
    conflicts = _conflicts(Cells.among(rows), classes)
    for column in table.conditions:
        if column.name not in gaps:
            conflicts = _split(conflicts, column.codes, classes)
    # A cut's score only falls, so a column's last best score bounds its next.
    bounds = [(-np.inf, at) for at, scale in enumerate(numeric) if len(scale.points) > 1]
    while bounds and len(conflicts.rows):
        _, at = heapq.heappop(bounds)
        scale = numeric[at]
        scores = _score(conflicts, scale)
        gap = int(scores.argmax())
        if scores[gap] > 0:
            heapq.heappush(bounds, (-float(scores[gap]), at))
            if bounds[0][1] == at:
                gaps[scale.name].append(gap)
                sides = np.where(scale.ranks < 0, -1, scale.ranks > gap).astype(np.int32)
                conflicts = _split(conflicts, sides, classes)
    return {scale.name: scale.cuts(gaps[scale.name]) for scale in numeric}


def _split(conflicts: Conflicts, codes: Codes, classes: Codes) -> Conflicts:
    """The conflicts that are left once rows with different known codes are told apart."""
    codes, values = frozen(codes), int(codes.max(initial=0)) + 1
    cells = conflicts.cells.refine(Separator(0, codes, codes, values, bool((codes < 0).any())))
    if cells.entries > 2 * (len(classes) + MOST_COPIES):
        raise TooLargeError(
            "the table has too many rows with missing cells to discretise by discernibility; "
            "use mdl, frequency or width"
        )
    return _conflicts(cells, classes)


def _conflicts(cells: Cells, classes: Codes) -> Conflicts:
    """Those of the cells that hold more than one class."""
    sides = cells[: 1 if cells.right is cells.left else 2]
    rows = np.concatenate([side.rows for side in sides])
    left = np.arange(len(rows)) < len(cells.left.rows)
    right = left if len(sides) == 1 else ~left
    groups = np.concatenate([np.repeat(np.arange(cells.number), side.sizes) for side in sides])
    keys, alike = np.unique(groups << 32 | classes[rows], return_inverse=True)
    mixed = np.bincount(keys >> 32, minlength=cells.number) > 1
    kept = mixed[groups]
    return Conflicts(cells.select(mixed), *(a[kept] for a in (rows, left, right, groups, alike)))


def _score(conflicts: Conflicts, scale: Scale) -> NDArray[Any]:
    """For each gap, how many conflicts a cut there separates (each counted in both directions)."""
    ranks = scale.ranks[conflicts.rows]
    known = ranks >= 0
    ranks, left, right = ranks[known], conflicts.left[known], conflicts.right[known]
    change = np.zeros(len(scale.points))
    # As a cut moves up past a row, it gains the row's pairs above and loses its pairs below.
    for sign, groups in ((1, conflicts.groups[known]), (-1, conflicts.alike[known])):
        order = np.argsort(groups << 32 | ranks)
        groups, is_left, is_right = groups[order], left[order], right[order]
        gain = is_left * _above_less_below(is_right, groups)
        gain += is_right * _above_less_below(is_left, groups)
        change += sign * np.bincount(ranks[order], gain, len(change))
    return np.cumsum(change[:-1])


def _above_less_below(side: Bools, groups: Ints) -> NDArray[Any]:
    """For each row in sorted groups, the rows of that side after it, less those before it."""
    totals = np.bincount(groups, side)
    result: NDArray[Any] = (2 * np.cumsum(totals) - totals)[groups] - 2 * np.cumsum(side) + side
    return result
