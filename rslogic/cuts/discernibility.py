"""Nguyen and Skowron's heuristic: take the cut that separates the most pairs still in conflict.

A conflict is a pair of rows with different decisions that nothing chosen so far tells apart. A
missing cell tells no pair apart, so the cuts keep discernibility however missing cells are read.
"""

import heapq
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes
from rslogic.errors import TooLargeError
from rslogic.table.cuts import Scale, scales
from rslogic.table.decision_table import DecisionTable
from rslogic.table.interval import Cuts

MOST_COPIES = 10_000_000


class Conflicts(NamedTuple):
    """The conflicts, without listing them: in each group, every left row with every right row.

    Without missing cells the groups are a partition and each row is on both sides. A row with a
    missing cell stays in conflict with both halves of a split, so it is copied into more groups.
    """

    rows: NDArray[np.intp]
    left: NDArray[np.bool_]
    right: NDArray[np.bool_]
    groups: Codes
    alike: Codes  # one number for each group and decision


def maximal_discernibility(
    table: DecisionTable, names: Iterable[str], bins: int | None = None
) -> Cuts:
    """Few cuts that, with the other attributes as they are, separate all that the numbers did.

    Without a decision, every two rows are to be separated.
    """
    numeric = scales(table, names)
    gaps: dict[str, list[int]] = {scale.name: [] for scale in numeric}
    rows, both = np.arange(len(table)), np.ones(len(table), bool)
    classes = rows.astype(np.int32) if table.target is None else table.target.codes
    conflicts = _prune(rows, both, both, np.zeros(len(table), np.int64), classes)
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
    rows, left, right, groups, _ = conflicts
    cells = codes[rows]
    known, first = cells >= 0, groups.astype(np.int64) << 32
    parts = [(rows, left & known, right & known, first + cells + 2)]
    if not known.all():
        parts.append((rows, left & known, right & ~known, first))
        parts.append((rows, left & ~known, right, first + 1))
    rows, left, right, keys = (np.concatenate(each) for each in zip(*parts, strict=True))
    used = left | right
    if np.count_nonzero(used) > len(classes) + MOST_COPIES:
        raise TooLargeError(
            "the table has too many rows with missing cells to discretise by discernibility; "
            "use mdl, frequency or width"
        )
    return _prune(rows[used], left[used], right[used], keys[used], classes)


def _prune(
    rows: NDArray[np.intp],
    left: NDArray[np.bool_],
    right: NDArray[np.bool_],
    keys: NDArray[np.int64],
    classes: Codes,
) -> Conflicts:
    """Group the rows by key, and keep those that face a row with another decision."""
    groups = np.unique(keys, return_inverse=True)[1]
    alike = np.unique(groups.astype(np.int64) << 32 | classes[rows], return_inverse=True)[1]

    def faced_by(side: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(groups, side)[groups] > np.bincount(alike, side)[alike]

    left, right = left & faced_by(right), right & faced_by(left)
    kept = left | right
    return Conflicts(rows[kept], left[kept], right[kept], groups[kept], alike[kept])


def _score(conflicts: Conflicts, scale: Scale) -> NDArray[Any]:
    """For each gap, how many conflicts a cut there separates (each counted in both directions)."""
    ranks = scale.ranks[conflicts.rows]
    known = ranks >= 0
    ranks, left, right = ranks[known], conflicts.left[known], conflicts.right[known]
    change = np.zeros(len(scale.points))
    # As a cut moves up past a row, it gains the row's pairs above and loses its pairs below.
    for sign, groups in ((1, conflicts.groups[known]), (-1, conflicts.alike[known])):
        order = np.argsort(groups.astype(np.int64) << 32 | ranks)
        groups, is_left, is_right = groups[order], left[order], right[order]
        gain = is_left * _above_less_below(is_right, groups)
        gain += is_right * _above_less_below(is_left, groups)
        change += sign * np.bincount(ranks[order], gain, len(change))
    return np.cumsum(change[:-1])


def _above_less_below(side: NDArray[np.bool_], groups: Codes) -> NDArray[Any]:
    """For each row in sorted groups, the rows of that side after it, less those before it."""
    totals = np.bincount(groups, side)
    result: NDArray[Any] = (2 * np.cumsum(totals) - totals)[groups] - 2 * np.cumsum(side) + side
    return result
