"""The losses of 64 sets of attributes at once, from the pairs of rows that are left together.

A clash is a pair that should be apart, with its clause: the attributes that would part it. The
sets all extend the one at hand, and each has one bit of a word, its lane. So a word says in which
sets a clash remains, and a loss is a count of bits:

- pairs: every clash that remains;
- rows: for each row, the first of its own clashes that remains;
- errors: each row that can be matched with a row of an earlier label that is no error itself.
  A row of each label matches any row once, so as many stay unmatched as the largest class has.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Int32s, Ints, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, counters, inline, kernel
from rslogic.compiled import lanes as v
from rslogic.reducts.approximate.groups import ERRORS, GROUP, ROW, ROWS, RUN, WEIGHT

LOW = 6  # attributes, whose subsets fill a word

# What lane j of word w adds to the set: attribute 64 w + j, all the attributes below that one, or
# the low attributes whose bits make up j.
SINGLES, PREFIXES, SUBSETS = range(3)

_MISSING = np.array([sum(1 << j for j in range(64) if not j & low) for low in range(64)], np.uint64)


class Clashes(NamedTuple):
    """Clash i has the clause `clauses[:, i]`. Those of one owner lie together."""

    clauses: Words
    weights: Ints
    owners: Int32s
    rivals: Int32s
    """For errors: the other row, and a number for that row together with the owner's label."""


@kernel
def lanes_within(
    clashes: Clashes,
    left: Int32s,
    loss: int,
    lanes: int,
    w: int,
    wanted: Word,
    allowed: int,
    matched: Words,
    totals: Ints,
) -> tuple[Word, int]:
    """The wanted lanes that lose no more than allowed, and how many of the clashes left were read.

    Their losses are in `totals`. `matched` is all zeros before and after.
    """
    for lane in range(64):
        totals[lane] = 0
    counts, room, read = v.splat(NONE), counters.MOST, 0
    owner, charged = -1, NONE
    while read < len(left):
        i, read = np.uint32(left[np.uint32(read)]), read + 1
        remains, weight = _remains(clashes.clauses, i, lanes, w), clashes.weights[i]
        if loss == ERRORS:
            y, x, x_for_label = _parties(clashes, i)
            remains &= ~(matched[y] | matched[x] | matched[x_for_label])
            matched[y] |= remains
            matched[x_for_label] |= remains
        elif loss == ROWS:
            charged, owner = charged if clashes.owners[i] == owner else NONE, clashes.owners[i]
            remains, charged = remains & ~charged, remains | charged
        if weight > room:
            counters.spill(counts, totals)
            counts, room = v.splat(NONE), counters.MOST
            if counters.at_most(totals, allowed) & wanted == NONE:
                break
            if weight > room:
                counters.count_many(totals, remains, weight)
                continue
        counts, room = counters.count(counts, remains, weight), room - weight
    counters.spill(counts, totals)
    for i in left[: read if loss == ERRORS else 0]:
        y, _, x_for_label = _parties(clashes, np.uint32(i))
        matched[y] = matched[x_for_label] = NONE
    return counters.at_most(totals, allowed) & wanted, read


@inline
def _parties(clashes: Clashes, i: np.uint32) -> tuple[np.uint32, np.uint32, np.uint32]:
    rivals = clashes.rivals
    return np.uint32(clashes.owners[i]), np.uint32(rivals[i, 0]), np.uint32(rivals[i, 1])


@inline
def _remains(clauses: Words, i: np.uint32, lanes: int, w: int) -> Word:
    """The lanes in which a clash remains."""
    clause: Word = clauses[np.uint32(w), i]
    if lanes == SINGLES:
        return ~clause
    if lanes == SUBSETS:
        return np.uint64(_MISSING[clause & np.uint64(63)])
    for lower in range(w):
        if clauses[lower, i] != NONE:
            return NONE
    return clause ^ (clause - ONE)


@inline
def sift(clashes: Clashes, left: Int32s, attribute: int, out: Int32s) -> int:
    """Copy the clashes that an attribute does not part; return how many they are."""
    clauses, bit, made = clashes.clauses[attribute >> 6], bit_of(attribute), 0
    for i in left:
        out[np.uint32(made)] = i
        made += clauses[np.uint32(i)] & bit == NONE
    return made


@kernel
def list_clashes(members: Int32s, planes: Words, loss: int, rows: Int32s, out: Clashes) -> int:
    """Write the clashes of some groups, of weight 1; return how many they are.

    A member counts as often as its weight says, so the weight before a row is a number for it.
    """
    total = made = 0
    for i in range(len(members)):
        for _ in range(members[i, WEIGHT]):
            rows[total], total = i, total + 1
    spare = total  # numbers from here on are free for the rivals
    for y in range(total):
        run, group = members[rows[y], RUN], members[rows[y], GROUP]
        spare += run - group if y == run else 0
        own = planes[members[rows[y], ROW]]
        for x in range(group, run):
            _write_clause(own, planes[members[rows[x], ROW]], out.clauses, made)
            out.owners[made], out.rivals[made, 0], out.rivals[made, 1] = y, x, spare - run + x
            made += 1
        for x in range(y + 1, total if loss == ROWS else 0):  # both rows of a pair are lost
            if members[rows[x], GROUP] != group:
                break
            if members[rows[x], RUN] != run:
                _write_clause(own, planes[members[rows[x], ROW]], out.clauses, made)
                out.owners[made], made = y, made + 1
    return made


@inline
def _write_clause(own: Words, other: Words, clauses: Words, to: int) -> None:
    for w in range(len(own)):
        clause = NONE
        for plane in range(own.shape[1]):
            clause |= own[w, plane] ^ other[w, plane]
        clauses[w, np.uint32(to)] = clause
