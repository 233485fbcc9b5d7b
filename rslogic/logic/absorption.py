"""Absorption: a clause that holds another says nothing more, and goes."""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets
from rslogic.logic.containment import absorbed
from rslogic.runtime.run import Run

WORK = 1 << 24  # index words read between two looks at the clock
ABSORBERS = 1 << 13  # indexed, for each word of a clause up to eight
FEW_KNOWN = 512  # clauses, which cost less to go over again than to keep apart
_BLOCK = 64 * LANES  # clauses


class _Index(NamedTuple):
    """Clauses in blocks of 512, stored by variable, to ask at once whether any lies in a clause."""

    holders: Words
    """Eight words for each block and variable: the block's clauses that hold the variable."""
    shared: Words
    """What all of a block share in the first word: being sorted, they share much."""
    used: Ints
    absent: Ints


def absorb(clauses: Words, variables: int, run: Run) -> Words:
    """The minimal sets among the clauses, each once, smallest first."""
    return _unabsorbed(_in_order(clauses.copy(), variables), None, variables, run)


def merge(known: Words, clauses: Words, variables: int, run: Run) -> Words:
    """`absorb` for both together, where the `known` are absorbed already."""
    if len(known) <= FEW_KNOWN:
        return absorb(np.concatenate([known, clauses]), variables, run)
    new = _unabsorbed(_in_order(clauses.copy(), variables), known, variables, run)
    if not len(new):
        return known
    new = _unabsorbed(new, None, variables, run)
    return _in_order(np.concatenate([_unabsorbed(known, new, variables, run), new]), variables)


def _in_order(clauses: Words, variables: int) -> Words:
    ordered = sets.sort(clauses, variables)
    is_new = np.ones(len(ordered), np.bool_)
    differs = ordered[1:] != ordered[:-1]
    is_new[1:] = differs[:, 0] if ordered.shape[1] == 1 else differs.any(axis=1)
    return ordered.compress(is_new, axis=0)


def _unabsorbed(clauses: Words, by: Words | None, variables: int, run: Run) -> Words:
    """The clauses that hold none of `by`, or else no other of themselves.

    The smallest absorbers do nearly all the absorbing, and get an index. Only a formula that has
    more needs the second step.
    """
    if not len(clauses) or (by is not None and not len(by)):
        return clauses
    most = ABSORBERS * min(clauses.shape[1], 8)
    kept = _sifted(clauses, by, most, variables, run)
    rest = (kept if by is None else by)[most:]
    if not len(rest) or not len(kept):
        return kept
    return kept[~absorbed(kept, rest, variables, by is None, run)]


def _sifted(clauses: Words, by: Words | None, most: int, variables: int, run: Run) -> Words:
    """The clauses that hold none of the first `most` of `by`, or else of those that are kept."""
    queue = clauses.copy() if by is None else np.concatenate([by[:most], clauses])
    # No clause absorbs another of its own size.
    sizes = sets.sizes(clauses)
    absorbers = min(most, int(sizes.searchsorted(sizes[-1])) if by is None else len(by))
    blocks = absorbers // _BLOCK + 1
    used = sets.to_flags(np.bitwise_or.reduce(queue)[None], variables)[0].nonzero()[0]
    index = _Index(
        np.zeros((blocks, LANES * max(1, variables)), np.uint64),
        np.full(blocks, ~NONE),
        used,
        np.empty_like(used),
    )
    trusted, seen, kept = len(queue) - len(clauses), 0, 0
    while seen < len(queue):
        run.check()
        seen, kept = _sift(queue, seen, kept, trusted, absorbers, index, WORK)
    return queue[trusted:kept].copy()


@kernel
def _sift(
    queue: Words, seen: int, kept: int, trusted: int, absorbers: int, index: _Index, work: int
) -> tuple[int, int]:
    """Move to the front each further clause that no indexed one absorbs.

    The first `trusted` are kept untested, and the first `absorbers` that are kept are indexed.
    """
    while seen < len(queue) and work > 0:
        indexed = 0 if seen < trusted else min(kept, absorbers)
        work -= len(index.used) + indexed // 64
        if not _is_absorbed(queue, seen, index, indexed):
            for w in range(queue.shape[1]):
                word = queue[kept, w] = queue[seen, w]
                if kept < absorbers and w == 0:
                    index.shared[kept // _BLOCK] &= word
                while kept < absorbers and word != NONE:
                    column = LANES * (64 * w + lowest(word)) + kept % _BLOCK // 64
                    index.holders[kept // _BLOCK, column] |= bit_of(kept)
                    word &= word - ONE
            kept += 1
        seen += 1
    return seen, kept


@inline
def _is_absorbed(queue: Words, at: int, index: _Index, indexed: int) -> bool:
    """An indexed clause lies inside this one unless it holds a variable that this one lacks."""
    lacking = -1
    for block in range((indexed + _BLOCK - 1) // _BLOCK):
        if index.shared[block] & ~queue[at, 0] != NONE:
            continue
        if lacking < 0:
            lacking = 0
            for variable in index.used:
                index.absent[lacking] = LANES * variable
                lacking += queue[at, variable >> 6] & bit_of(variable) == NONE
        filled = min(_BLOCK, indexed - block * _BLOCK)
        if _any_inside(index.holders, block, filled, index.absent, lacking):
            return True
    return False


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
