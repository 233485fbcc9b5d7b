"""Passes over a list of clauses, eight clauses at a time and without branches.

A list is a range of columns in an arena of shape (words, room): word w of clause i is
`arena[w, i]`. A variable is given as its word `at` and its `bit` there. Each pass looks only at
the clauses that lack that variable, since those are the ones that choosing it leaves standing.
"""

from typing import Any

import numpy as np

from rslogic.arrays import Word, Words
from rslogic.compiled import NONE, inline
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES

_NO_CLAUSE = np.int64(1 << 62)


@inline
def shared_by_rest(arena: Words, w: int, start: int, end: int, at: int, bit: Word) -> Word:
    """Word w of the intersection of the clauses that lack the variable."""
    shared = v.splat(~NONE)
    while True:
        lacks = v.is_zero(v.load(arena, at, start) & v.splat(bit)) & v.first(end - start)
        shared = v.where(lacks, shared & v.load(arena, w, start), shared)
        start += LANES
        if start >= end:
            return np.uint64(v.and_of(shared))


@inline
def shared_by_both(
    arena: Words, w: int, start: int, end: int, at: int, bit: Word
) -> tuple[Word, Word, Word]:
    """The same, that of the clauses that hold the variable, and what none of the rest has."""
    rest = hit = unused = v.splat(~NONE)
    while True:
        lacks, inside = v.is_zero(v.load(arena, at, start) & v.splat(bit)), v.first(end - start)
        words = v.load(arena, w, start)
        rest = v.where(lacks & inside, rest & words, rest)
        unused = v.where(lacks & inside, unused & ~words, unused)
        hit = v.where(~lacks & inside, hit & words, hit)
        start += LANES
        if start >= end:
            return v.and_of(rest), v.and_of(hit), v.and_of(unused)


@inline
def count_rest(arena: Words, start: int, end: int, at: int, bit: Word) -> int:
    """How many clauses lack the variable."""
    lacking = 0
    for i in range(start, end, LANES):
        lacking += v.count(v.is_zero(v.load(arena, at, i) & v.splat(bit)) & v.first(end - i))
    return lacking


@inline
def narrowest(
    arena: Words, words: int, start: int, end: int, at: int, bit: Word, among: Words, row: int
) -> tuple[int, int]:
    """The fewest variables of `among[row]` in a clause that lacks the variable, and its place."""
    best = v.splat(_NO_CLAUSE)
    while True:
        lacks = v.is_zero(v.load(arena, at, start) & v.splat(bit)) & v.first(end - start)
        sizes = v.splat(NONE)
        for w in range(words):
            sizes = v.add(sizes, v.popcounts(v.load(arena, w, start) & v.splat(among[row, w])))
        best = v.where(lacks, v.minimum(best, v.shift_left(sizes, 40) | v.numbered(start)), best)
        start += LANES
        if start >= end:
            key = v.least_of(best)
            return key >> 40, key & ((1 << 40) - 1)


@inline
def copy_some(
    arena: Words,
    words: int,
    start: int,
    end: int,
    at: int,
    bit: Word,
    holding: bool,
    to: int,
    among: Words,
    row: int,
) -> tuple[int, bool]:
    """Copy the clauses that lack the variable (or, if `holding`, that hold it) to column `to`.

    Returns the end of the copy, and whether one of them has no variable of `among[row]`.
    """
    untouched = v.first(0)
    while True:
        lacks = v.is_zero(v.load(arena, at, start) & v.splat(bit))
        keep = (~lacks if holding else lacks) & v.first(end - start)
        touched = v.splat(NONE)
        for w in range(words):
            clauses = v.load(arena, w, start)
            touched = touched | (clauses & v.splat(among[row, w]))
            v.pack(arena, w, to, clauses, keep)
        untouched = untouched | (keep & v.is_zero(touched))
        to += v.count(keep)
        start += LANES
        if start >= end:
            return to, v.as_word(untouched) != NONE


@inline
def _meeting(arena: Words, start: int, end: int, members: Words, times: int) -> Any:
    """Which of the eight clauses from `start` have exactly so many of the members."""
    excess = v.splat(-times)
    for w in range(len(members)):
        excess = v.add(excess, v.popcounts(v.load(arena, w, start) & v.splat(members[w])))
    return v.is_zero(excess) & v.first(end - start)


@inline
def copy_meeting(arena: Words, start: int, end: int, members: Words, times: int, to: int) -> int:
    """Copy the clauses that have exactly so many of the members; return the end of the copy."""
    for i in range(start, end, LANES):
        keep = _meeting(arena, i, end, members, times)
        for w in range(len(members) if v.count(keep) else 0):
            v.pack(arena, w, to, v.load(arena, w, i), keep)
        to += v.count(keep)
    return to


@inline
def unite_meeting(
    arena: Words, start: int, end: int, members: Words, times: int, union: Words
) -> None:
    """Set `union` to that of the clauses that have exactly so many of the members."""
    union[:] = NONE
    for i in range(start, end, LANES):
        keep = _meeting(arena, i, end, members, times)
        for w in range(len(members) if v.count(keep) else 0):
            union[w] |= ~v.and_of(v.where(keep, ~v.load(arena, w, i), v.splat(~NONE)))


@inline
def may_share(
    arena: Words, words: int, start: int, end: int, at: int, bit: Word, among: Words, row: int
) -> bool:
    """False if a glance at the first clauses that lack the variable shows that they share no
    variable of `among[row]`, as they nearly always do."""
    shared, glance = NONE, min(end, start + 4 * LANES)
    for w in range(words):
        shared |= shared_by_rest(arena, w, start, glance, at, bit) & among[row, w]
    return bool(shared != NONE)
