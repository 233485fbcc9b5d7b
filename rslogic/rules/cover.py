"""A few rules that match the same rows as many."""

import numpy as np

from rslogic.arrays import Ints, Words, grouped
from rslogic.compiled import inline, kernel
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.errors import TooLargeError
from rslogic.logic.dropping import irredundant
from rslogic.logic.lists import Lists
from rslogic.output.outcome import MAX_ANSWER_BYTES
from rslogic.rules.matching import Matcher
from rslogic.rules.meeting import rows_matching
from rslogic.rules.packed import Packed

_ROWS_AT_ONCE = 2048


def covering(rules: Packed, matcher: Matcher, rows: Ints) -> Ints:
    """The positions of rules that, for each conclusion, match every row that its rules match."""
    if matcher.count * len(rows) // 8 > MAX_ANSWER_BYTES:
        raise TooLargeError(
            f"{matcher.count:,} distinct conditions on {len(rows):,} rows are too many to "
            "choose a cover from; discretise the table, or set min_support"
        )
    lines, conditions = matcher.bitsets(rows), matcher.conditions
    chosen = [np.zeros(0, np.int64)]
    for rivals in grouped(rules.conclusions):
        gains, level, taken = np.full(len(rivals), len(rows)), len(rows), np.empty_like(rivals)
        uncovered, count = lines[-1:].copy(), 0
        while level:
            level, count = _take(lines, conditions, rivals, gains, level, uncovered, taken, count)
        covers = [rows_matching(lines, conditions, rule) for rule in taken[:count]]
        chosen.append(taken[irredundant(covers, len(rows))])
    return np.sort(np.concatenate(chosen))


def count_uncovered(matcher: Matcher, rows: Ints) -> int:
    """How many of the rows match no rule."""
    left = 0
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        lines = matcher.bitsets(rows[start : start + _ROWS_AT_ONCE])
        size = int(np.bitwise_count(lines[-1]).sum())
        left += _strike(lines, matcher.conditions, lines[-1:], size)
    return left


@kernel
def _strike(lines: Words, conditions: Lists, rows: Words, left: int) -> int:
    for rule in range(len(conditions.starts) - 1):
        left -= _gain(lines, conditions, rule, rows, True)
        if not left:
            break
    return left


@kernel
def _take(
    lines: Words,
    conditions: Lists,
    rivals: Ints,
    gains: Ints,
    level: int,
    uncovered: Words,
    taken: Ints,
    count: int,
) -> tuple[int, int]:
    """Take each rule that still covers `level` new rows; return the next level and the count.

    Gains only fall, so a rule whose last known gain is lower needs no second look.
    """
    below = 0
    for i in range(len(rivals)):
        if gains[i] == level:
            gains[i] = _gain(lines, conditions, rivals[i], uncovered, False)
            if gains[i] == level:
                _gain(lines, conditions, rivals[i], uncovered, True)
                taken[count], gains[i] = rivals[i], 0
                count += 1
        below = max(below, gains[i])
    return below, count


@inline
def _gain(lines: Words, conditions: Lists, rule: int, uncovered: Words, covering: bool) -> int:
    total = 0
    for w in range(0, lines.shape[1], LANES):
        before = new = v.load(uncovered, 0, w)
        for at in range(conditions.starts[rule], conditions.starts[rule + 1]):
            new = new & v.load(lines, np.int64(conditions.members[at]), w)
        total += v.sum_of(v.popcounts(new))
        if covering:
            v.pack(uncovered, 0, w, before ^ new, v.first(LANES))
    return total
