"""Counting a rule's rows, on bitsets in which the rows stand class by class."""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Ints, Word, Words
from rslogic.compiled import NONE, inline, kernel, popcount
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic.lists import Lists
from rslogic.rules.meeting import Sliced, Spans
from rslogic.rules.packed import Packed, compacted

MOST_WORDS = 1 << 23  # of conditions' bitsets, at once


class ByClass(NamedTuple):
    """A table's rows, of which class c has those from `starts[c]` to `starts[c + 1]`."""

    rows: Sliced
    starts: Ints

    @classmethod
    def of(cls, codes: Codes, labels: Codes, classes: int) -> "ByClass":
        starts = Lists.of(labels, np.bincount(labels, minlength=classes)).starts
        return cls(Sliced.of(codes.take(np.argsort(labels), axis=1)), starts)


def measure(
    table: ByClass, spans: Spans, conditions: Lists, conclusions: Codes, classes: Lists
) -> Packed:
    """The rules with their counts. Conclusion c is the list c of `classes`."""
    voted, words = classes.take(conclusions), table.rows.lines.shape[1]
    hits = Lists(np.empty_like(voted.members), voted.starts)
    rules = Packed(conditions, conclusions, hits, np.empty_like(conclusions))
    step = max(1, rules.number)
    if len(spans.columns) * words > MOST_WORDS:
        step = max(1, MOST_WORDS // words // int(conditions.sizes.max(initial=1)))
    for first in range(0, rules.number, step):
        some = conditions.take(np.arange(first, min(first + step, rules.number)))
        some, used = compacted(some, len(spans.columns))
        lines, common = table.rows.meeting(spans, used), np.empty((1, words), np.uint64)
        _measure(lines, some, first, classes, table.starts, common, rules)
    return rules


@kernel
def _measure(
    lines: Words, some: Lists, first: int, classes: Lists, starts: Ints, common: Words, out: Packed
) -> None:
    for i in range(len(some.starts) - 1):
        own = some.members[some.starts[i] : some.starts[i + 1]]
        count_rows(lines, own, classes, starts, common, out, first + i)


@inline
def count_rows(
    lines: Words, own: Codes, classes: Lists, starts: Ints, common: Words, out: Packed, rule: int
) -> int:
    """Write the counts of a rule whose conditions are the lines `own`; return the right rows."""
    total = v.splat(NONE)
    for w in range(0, lines.shape[1], LANES):
        rows = v.load(lines, len(lines) - 1, w)
        for line in own:
            rows = rows & v.load(lines, np.int64(line), w)
        v.pack(common, 0, w, rows, v.first(LANES))
        total = v.add(total, v.popcounts(rows))
    out.matched[rule] = v.sum_of(total)
    conclusion, at, right = out.conclusions[rule], out.hits.starts[rule], 0
    for each in classes.members[classes.starts[conclusion] : classes.starts[conclusion + 1]]:
        hits = _count_between(common[0], starts[each], starts[each + 1])
        out.hits.members[at] = hits
        at, right = at + 1, right + hits
    out.hits.starts[rule + 1] = at
    return right


@inline
def _count_between(line: Words, start: int, end: int) -> int:
    """How many numbers from `start` to `end` the line holds."""
    if start == end:
        return 0
    first, last = start >> 6, (end - 1) >> 6
    total = popcount(line[first] & word_between(first, start, end))
    for w in range(first + 1, last):
        total += popcount(line[np.uint64(w)])
    return int(total + (last > first) * popcount(line[last] & word_between(last, start, end)))


@inline
def word_between(w: int, start: int, end: int) -> Word:
    """Word w of the set of the numbers from `start` to `end`."""
    below, above = max(start - 64 * w, 0), max(64 * w + 64 - end, 0)
    if below + above >= 64:
        return NONE
    return ~NONE << np.uint64(below) & ~NONE >> np.uint64(above)
