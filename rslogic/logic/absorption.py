"""Absorption: a clause that holds another says nothing more, and goes."""

import numpy as np

from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets
from rslogic.logic.sets import Ints, Words
from rslogic.run import Run

WORK = 1 << 24  # index words read between two looks at the clock
_BLOCK = 64 * LANES  # clauses


def absorb(clauses: Words, variables: int, run: Run, known: Words | None = None) -> Words:
    """The minimal sets among `clauses` and the absorbed `known`, each once, smallest first."""
    if known is not None:
        clauses = np.concatenate([known, clauses])
    clauses = _distinct(sets.sort(clauses.copy(), variables))
    used = np.flatnonzero(sets.to_flags(np.bitwise_or.reduce(clauses)[None], variables)[0])
    # index[block, variable] marks the kept clauses of that block which hold the variable.
    index = np.zeros((len(clauses) // _BLOCK + 1, LANES * max(1, variables)), np.uint64)
    absent = np.empty(len(used), np.int64)
    seen = kept = 0
    while seen < len(clauses):
        run.check()
        seen, kept = _keep_minimal(clauses, seen, kept, used, absent, index, WORK)
    return clauses[:kept].copy()


def _distinct(ordered: Words) -> Words:
    is_new = np.ones(len(ordered), np.bool_)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    return ordered[is_new]


@kernel
def _keep_minimal(
    clauses: Words, seen: int, kept: int, used: Ints, absent: Ints, index: Words, work: int
) -> tuple[int, int]:
    """Move to the front each further clause that no kept one absorbs.

    A kept clause lies inside a new one unless it holds a variable that the new one lacks, and the
    index answers that for 512 kept clauses at a time.
    """
    while seen < len(clauses) and work > 0:
        lacking = 0
        for variable in used:
            absent[lacking] = LANES * variable
            lacking += clauses[seen, variable >> 6] & bit_of(variable) == NONE
        absorbed = False
        for block in range((kept + _BLOCK - 1) // _BLOCK):
            work -= lacking + 1
            if _any_inside(index, block, min(_BLOCK, kept - block * _BLOCK), absent, lacking):
                absorbed = True
                break
        if not absorbed:
            for w in range(clauses.shape[1]):
                word = clauses[kept, w] = clauses[seen, w]
                while word != NONE:
                    column = LANES * (64 * w + lowest(word)) + kept % _BLOCK // 64
                    index[kept // _BLOCK, column] |= bit_of(kept)
                    word &= word - ONE
            kept += 1
        seen, work = seen + 1, work - len(used)
    return seen, kept


@inline
def _any_inside(index: Words, block: int, filled: int, absent: Ints, lacking: int) -> bool:
    outside = v.splat(NONE)
    for i in range(lacking):
        outside = outside | v.load(index, block, absent[i])
        if i & 15 == 15 and v.as_word(~v.is_zero(~outside)) == NONE:
            return False
    if filled == _BLOCK:
        return bool(v.as_word(~v.is_zero(~outside)) != NONE)
    return bool(v.sum_of(v.popcounts(outside)) < filled)


@inline
def strike(arena: Words, words: int, start: int, end: int, by: Words, row: int) -> int:
    """Remove from a list of clauses those that hold all of `by[row]`; return its new end."""
    to = start
    while start < end:
        missed = v.splat(NONE)
        for w in range(words):
            missed = missed | (~v.load(arena, w, start) & v.splat(by[row, w]))
        keep = ~v.is_zero(missed) & v.first(end - start)
        for w in range(words):
            v.pack(arena, w, to, v.load(arena, w, start), keep)
        to += v.count(keep)
        start += LANES
    return to
