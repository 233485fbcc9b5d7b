"""Counting a rule's rows, on bitsets in which the rows stand class by class."""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Ints, Word, Words, starts_of
from rslogic.compiled import NONE, inline, kernel, popcount
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets
from rslogic.logic.lists import Lists
from rslogic.rules.meeting import Sliced, Spans
from rslogic.rules.packed import Packed, compacted
from rslogic.table import LOST

MOST_WORDS = 1 << 23  # of conditions' bitsets, at once


class ByClass(NamedTuple):
    """A table's rows, of which class c has those from `starts[c]` to `starts[c + 1]`."""

    rows: Sliced
    starts: Ints
    known: Words
    """For each attribute, the rows that lean on no lost cell there. No lines if none does."""

    @classmethod
    def of(cls, codes: Codes, labels: Codes, classes: int) -> "ByClass":
        codes = codes.take(np.argsort(labels, kind="stable"), axis=1)
        rows, lost = Sliced.of(codes), codes == LOST
        known = np.zeros((len(codes) * bool(lost.any()), rows.lines.shape[1]), np.uint64)
        known[:, : sets.words_for(len(labels))] = sets.from_flags(~lost[: len(known)])
        return cls(rows, starts_of(np.bincount(labels, minlength=classes)), known)


def measure(
    table: ByClass, spans: Spans, conditions: Lists, conclusions: Codes, classes: Lists
) -> Packed:
    """The rules with their counts. Conclusion c is the list c of `classes`."""
    voted, words = classes.take(conclusions), table.rows.lines.shape[1]
    hits = Lists(np.empty_like(voted.members), voted.starts)
    rules = Packed.room(conditions, conclusions, hits)
    step = max(1, rules.number)
    if len(spans.columns) * words > MOST_WORDS:
        step = max(1, MOST_WORDS // words // int(conditions.sizes.max(initial=1)))
    for first in range(0, rules.number, step):
        some = conditions.take(np.arange(first, min(first + step, rules.number)))
        some, used = compacted(some, len(spans.columns))
        lines, common = table.rows.meeting(spans, used), np.empty((1, words), np.uint64)
        known = table.known[spans.columns[used]] if len(table.known) else table.known
        _measure(lines, table._replace(known=known), some, first, classes, common, rules)
    return rules


@kernel
def _measure(
    lines: Words,
    table: ByClass,
    some: Lists,
    first: int,
    classes: Lists,
    common: Words,
    out: Packed,
) -> None:
    for i in range(len(some.starts) - 1):
        own = some.members[some.starts[i] : some.starts[i + 1]]
        count_rows(lines, table, own, classes, common, out, first + i)


@inline
def count_rows(
    lines: Words, table: ByClass, own: Codes, classes: Lists, common: Words, out: Packed, rule: int
) -> int:
    """Write the counts of a rule that has its conclusion; return how many rows it is right on.

    Its conditions are the lines `own`, both of `lines` and of `table.known`.
    """
    conclusion, at, right = out.conclusions[rule], out.hits.starts[rule], 0
    concluded = classes.members[classes.starts[conclusion] : classes.starts[conclusion + 1]]
    out.matched[rule] = out.having[rule] = _intersect(lines[-1:], lines, own, common)
    for each in concluded:
        hits = _count_between(common[0], table.starts[each], table.starts[each + 1])
        out.hits.members[at] = hits
        at, right = at + 1, right + hits
    out.hits.starts[rule + 1], backed = at, right
    if len(table.known):
        out.having[rule], backed = _intersect(common, table.known, own, common), 0
        for each in concluded:
            backed += _count_between(common[0], table.starts[each], table.starts[each + 1])
    out.backed[rule] = backed
    return right


@inline
def _intersect(rows: Words, lines: Words, own: Codes, common: Words) -> int:
    """Put in `common` those of the rows that are in all lines `own`, and return their number."""
    total = v.splat(NONE)
    for w in range(0, lines.shape[1], LANES):
        left = v.load(rows, 0, w)
        for line in own:
            left = left & v.load(lines, np.int64(line), w)
        v.pack(common, 0, w, left, v.first(LANES))
        total = v.add(total, v.popcounts(left))
    return int(v.sum_of(total))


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
