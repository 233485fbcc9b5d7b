"""Under an order: which minimal rules follow from others.

A rule with no condition to spare can follow only from one on the same attributes. So either its own
conditions give a stronger conclusion, or another row's looser ones give the same. Both are tested
on the table, and so need no other rule at hand.
"""

from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes, Ints, Words
from rslogic.compiled import NONE, inline, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic.lists import Lists
from rslogic.rules.conditions import OPEN
from rslogic.rules.induction import Induction
from rslogic.rules.measuring import ByClass, word_between
from rslogic.rules.meeting import Spans, between, first_row, meeting
from rslogic.rules.packed import Packed

_LOOSER = 0  # the concluded rows whose own cells give looser conditions, until they are refuted
_FOES = 1  # the other rows that meet the conditions with no order, which no loosening changes
_FOUND = 2


class Grades(NamedTuple):
    """The table and the conditions, as the test needs them. Rows stand class by class."""

    table: ByClass
    codes: Codes
    values: Ints
    """How many known values each attribute has."""
    ranges: Ints
    spans: Spans
    conclusions: Lists

    @classmethod
    def of(cls, induction: Induction, ranges: Ints, spans: Spans, conclusions: Lists) -> "Grades":
        codes = induction.codes.take(np.argsort(induction.labels, kind="stable"), axis=1)
        values = np.array([len(each.values) for each in induction.table.conditions], np.int64)
        return cls(induction.by_class, codes, values, ranges, spans, conclusions)


def is_implied(grades: Grades, rules: Packed) -> Bools:
    """For each rule, whether another has conditions no stricter and a conclusion no weaker."""
    hits, classes = rules.hits, grades.conclusions
    from_lowest = classes.members[classes.starts[rules.conclusions]] == 0
    weakest = np.where(from_lowest, hits.starts[1:] - 1, hits.starts[:-1])
    implied: Bools = hits.members[weakest] == 0
    work = np.empty((3, grades.table.rows.lines.shape[1]), np.uint64)
    _find_looser(grades, rules.conditions, rules.conclusions, work, implied)
    return implied


@kernel
def _find_looser(
    grades: Grades, conditions: Lists, conclusions: Codes, work: Words, implied: Bools
) -> None:
    """Try the looser rows in turn. A foe that refutes one refutes all that are looser still."""
    classes, starts = grades.conclusions, grades.table.starts
    for rule in range(len(implied)):
        if implied[rule]:
            continue
        own = conditions.members[conditions.starts[rule] : conditions.starts[rule + 1]]
        first, end = classes.starts[conclusions[rule]], classes.starts[conclusions[rule] + 1]
        low, high = starts[classes.members[first]], starts[classes.members[end - 1] + 1]
        _mark(grades, own, low, high, work)
        for w in range(low >> 6, (high + 63) >> 6):
            while work[_LOOSER, w] != NONE and not implied[rule]:
                foe = _refuting(grades, own, 64 * w + lowest(work[_LOOSER, w]), work)
                implied[rule] = foe < 0
                for at in range(w // LANES * LANES, 0 if foe < 0 else (high + 63) >> 6, LANES):
                    left = v.load(work, _LOOSER, at) & ~_compared(grades, own, foe, False, at)
                    v.pack(work, _LOOSER, at, left, v.first(LANES))


@inline
def _mark(grades: Grades, own: Codes, low: int, high: int, work: Words) -> None:
    """Fill the lines of `work`, for a rule that concludes the rows from `low` to `high`."""
    rows = grades.table.rows
    for w in range(work.shape[1]):
        work[_LOOSER, w] = word_between(w, low, high)
    for w in range(0, work.shape[1], LANES):
        looser = same = v.load(work, _LOOSER, w)
        foes = v.load(rows.lines, len(rows.lines) - 1, w) & ~looser
        for condition in own:
            a, first, last = grades.ranges[condition]
            code = max(first, last)
            equal = between(rows, a, code, code, w)
            same, looser = same & equal, looser & ~v.load(rows.lines, rows.starts[a], w)
            if first == last:
                looser, foes = looser & equal, foes & meeting(rows, grades.spans, condition, w)
            else:
                looser = looser & _beyond(grades, a, code, first == OPEN, w)
        v.pack(work, _LOOSER, w, looser & ~same, v.first(LANES))
        v.pack(work, _FOES, w, foes, v.first(LANES))


@inline
def _refuting(grades: Grades, own: Codes, x: int, work: Words) -> int:
    """A foe that matches row x's version of the conditions; -1 if there is none."""
    for w in range(0, work.shape[1], LANES):
        foes = v.load(work, _FOES, w)
        if v.as_word(~v.is_zero(foes)) == NONE:
            continue
        foe = first_row(foes & _compared(grades, own, x, True, w), w, work[_FOUND:])
        if foe >= 0:
            return foe
    return -1


@inline
def _compared(grades: Grades, own: Codes, x: int, stricter: bool, w: int) -> Any:
    """The rows that are at least, or at most, as strict as row x on each ordered condition."""
    rows = grades.table.rows
    found = v.splat(~NONE)
    for condition in own:
        a, first, last = grades.ranges[condition]
        if first != last and grades.codes[a, x] >= 0:
            beyond = _beyond(grades, a, grades.codes[a, x], stricter == (last == OPEN), w)
            found = found & (beyond | v.load(rows.lines, rows.starts[a], w))
    return found


@inline
def _beyond(grades: Grades, a: int, code: int, upward: bool, w: int) -> Any:
    first, last = (code, grades.values[a] - 1) if upward else (0, code)
    return between(grades.table.rows, a, first, last, w)
