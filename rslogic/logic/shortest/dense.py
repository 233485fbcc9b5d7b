"""The shortest hitting sets of very many long clauses, once it is known that none is shorter.

Such sets are minimal, so nothing needs to be tracked but the unhit clauses; and as a few dozen of
those refute nearly any choice, a node copies only the first few. With them it notes where in its
ancestors' lists the rest begin, and only a choice that survives the first few reads on from there.
A node's cost thus depends on how many variables it may still take, not on the size of the formula.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest, popcount
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets
from rslogic.logic.clause_lists import narrowest, shared_by_rest
from rslogic.logic.engines.nodes import scratch_room
from rslogic.logic.problem import Found
from rslogic.logic.shortest.slices import in_slices, with_room
from rslogic.runtime.run import Run

WORK = 1 << 26  # clause words read in a slice
MOST_LEAVES = 1 << 10
LAST_LIST = 16  # clauses for a node with one variable to go
_GENEROSITY = 1.3  # nodes higher up are few, and can afford longer lists than they need
_MOST_LIST_WORDS = 1 << 18
_NODE_WORK = 100
_START, _END, _LIMIT, _REST_LEVEL, _REST_AT = range(5)


class _Levels(NamedTuple):
    """Level r is the node that may take r more variables. The last level is the formula."""

    formula: Words
    arena: Words
    lists: Ints
    chosen: Words
    candidates: Words
    branches: Words
    misses: Words
    """For `_drop_lonely`: which of the first clauses each candidate misses; and the candidates."""


def shortest_sets(clauses: Words, variables: int, size: int, run: Run) -> Iterator[Words]:
    """Each hitting set of this size, which is at least 2, given that there is no smaller one."""
    count, words = clauses.shape
    formula = np.zeros((words, count + LANES), np.uint64)
    formula[:, :count] = clauses.T
    # Each variable taken leaves one in so many clauses unhit.
    thinning = max(2.5, variables / max(1, variables - sets.sizes(clauses).mean()))
    room = np.arange(size + 1.0)
    last = LAST_LIST if words == 1 else 3 * LAST_LIST  # more candidates take more refuting
    ample = last * thinning ** (room - 1) * _GENEROSITY ** np.maximum(0, room - 2)
    lengths = np.minimum(ample, min(count, _MOST_LIST_WORDS // words)).astype(np.int64) + 1
    ends = np.cumsum(lengths + 2 * LANES)
    lists = np.zeros((size + 2, 5), np.int64)
    lists[1:-1, _START] = ends[:-1]
    lists[:-1, _LIMIT] = lists[:-1, _START] + lengths
    lists[-1] = 0, count, count, size + 2, 0

    def step(cubes: Words) -> tuple[Words, Words]:
        chosen, candidates, branches = np.zeros((3, size + 1, words), np.uint64)
        arena = scratch_room("arena", words, int(ends[-1]))
        misses = np.zeros((3, variables + LANES), np.uint64)
        levels = _Levels(formula, arena, lists.copy(), chosen, candidates, branches, misses)
        stack, leaves = with_room(cubes, size), np.empty((MOST_LEAVES, 2, words), np.uint64)
        left, found = _explore(levels, stack, len(cubes), leaves, WORK)
        return Found.of(leaves[:0, 0], 0)._replace(leaves=leaves[:found]).implicants(), stack[:left]

    return in_slices(step, variables, run)


@kernel
def _explore(levels: _Levels, cubes: Words, left: int, leaves: Words, work: int) -> tuple[int, int]:
    """Search the stack of `left` cubes. Returns how many it then holds, and the leaves found."""
    words, top, found = cubes.shape[2], len(levels.lists) - 1, 0
    chosen, candidates, branches = levels.chosen, levels.candidates, levels.branches
    while left:
        left, root = left - 1, top - 1
        for w in range(words):
            root -= popcount(cubes[left, 0, w])
        for w in range(words):
            chosen[root, w], candidates[root, w] = cubes[left, 0, w], cubes[left, 1, w]
        work -= _open(levels, root, top, words)
        level = root
        while level <= root:
            at = 0
            while at < words and branches[level, at] == NONE:
                at += 1
            if at == words:
                level += 1
                continue
            bit = branches[level, at] & ~(branches[level, at] - ONE)
            branches[level, at] ^= bit
            candidates[level, at] ^= bit
            for w in range(words):
                chosen[level - 1, w] = chosen[level, w] | (bit if w == at else NONE)
                candidates[level - 1, w] = candidates[level, w]
            if level > 2:
                level -= 1
                work -= _open(levels, level, level + 1, words)
            else:
                work -= _close(levels, words)
                closing = NONE
                for w in range(words):
                    leaves[found, 0, w], leaves[found, 1, w] = chosen[1, w], candidates[1, w]
                    closing |= candidates[1, w]
                found += closing != NONE
            if work < 0 or found == len(leaves):
                for unfinished in range(root, level - 1, -1):
                    untried = NONE
                    for w in range(words):
                        cubes[left, 0, w] = chosen[unfinished, w]
                        cubes[left, 1, w] = candidates[unfinished, w]
                        untried |= branches[unfinished, w]
                    left += untried != NONE
                return left, found
    return 0, found


@inline
def _open(levels: _Levels, level: int, parent: int, words: int) -> int:
    """Give a node its list, and as branches the candidates of its narrowest clause."""
    arena, lists = levels.arena, levels.lists
    lists[level, _REST_LEVEL], lists[level, _REST_AT] = parent, lists[parent, _START]
    work = _read_on(levels, level, words)
    start, end = lists[level, _START], lists[level, _END]
    _, place = narrowest(arena, words, start, end, 0, NONE, levels.candidates, level)
    for w in range(words):
        levels.branches[level, w] = arena[w, place] & levels.candidates[level, w]
    if level == 2 and words == 1:
        work += _drop_hopeless(levels)
    elif level == 2:
        work += _drop_lonely(levels, words)
    return work + (int(end - start) + _NODE_WORK) * words


@inline
def _read_on(levels: _Levels, level: int, words: int) -> int:
    """Fill a node's list with the next clauses that its choice misses. Returns the work done."""
    arena, lists, read = levels.arena, levels.lists, 0
    to, limit = lists[level, _START], lists[level, _LIMIT]
    above, at = lists[level, _REST_LEVEL], lists[level, _REST_AT]
    while above < len(lists) and to < limit:
        source = levels.formula if above == len(lists) - 1 else arena
        end, first, chosen = lists[above, _END], at, v.splat(levels.chosen[level, 0])
        while at < end and to < limit:
            clauses = v.load(source, 0, at)
            met = clauses & chosen
            for w in range(1, words):
                met = met | (v.load(source, w, at) & v.splat(levels.chosen[level, w]))
            keep = v.is_zero(met) & v.first(end - at)
            for w in range(1, words):
                v.pack(arena, w, to, v.load(source, w, at), keep)
            to, at = to + v.pack(arena, 0, to, clauses, keep), at + LANES
        read += at - first
        if at >= end:
            above, at = lists[above, _REST_LEVEL], lists[above, _REST_AT]
    lists[level, _END], lists[level, _REST_LEVEL], lists[level, _REST_AT] = to, above, at
    return read * words


@inline
def _close(levels: _Levels, words: int) -> int:
    """Leave level 1 only the candidates that lie in every unhit clause. Returns the work done."""
    lists, work, closing = levels.lists, _NODE_WORK, ONE
    lists[1, _REST_LEVEL], lists[1, _REST_AT] = 2, lists[2, _START]
    while closing != NONE and lists[1, _REST_LEVEL] < len(lists):
        work, closing = work + _read_on(levels, 1, words), NONE
        for w in range(words):
            shared = shared_by_rest(levels.arena, w, lists[1, _START], lists[1, _END], 0, NONE)
            levels.candidates[1, w] &= shared
            closing |= levels.candidates[1, w]
    return work


@inline
def _drop_hopeless(levels: _Levels) -> int:
    """With two to go and one word: drop the branches whose listed clauses share no candidate."""
    start, end = levels.lists[2, _START], levels.lists[2, _END]
    untried, candidates = levels.branches[2, 0], levels.candidates[2, 0]
    work, hopeful = popcount(untried) * (end - start), NONE
    while untried != NONE:
        bit = untried & ~(untried - ONE)
        untried, candidates = untried ^ bit, candidates ^ bit
        closers = shared_by_rest(levels.arena, 0, start, end, 0, bit) & candidates
        hopeful |= bit if closers != NONE else NONE
    levels.branches[2, 0] = hopeful
    return int(work)


@inline
def _drop_lonely(levels: _Levels, words: int) -> int:
    """The same for many words: a branch needs a later candidate that misses none of its misses.

    The first 128 clauses make two words for each candidate, so eight pairs are tried at a time.
    """
    misses, start, end = levels.misses, levels.lists[2, _START], levels.lists[2, _END]
    count = branching = 0
    for others in range(2):
        branching = count
        for w in range(words):
            members = levels.branches[2, w] ^ (levels.candidates[2, w] if others else NONE)
            while members != NONE:
                bit = members & ~(members - ONE)
                misses[0, count] = _missed(levels.arena, w, start, end, bit)
                misses[1, count] = _missed(levels.arena, w, start + 64, end, bit)
                misses[2, count] = 64 * w + lowest(bit)
                members, count = members ^ bit, count + 1
    for one in range(branching):
        first, second, other = v.splat(misses[0, one]), v.splat(misses[1, one]), one + 1
        while other < count:
            both = v.load(misses, 0, other) & first
            if v.as_word(v.is_zero(both)) and v.as_word(
                v.is_zero(both | (v.load(misses, 1, other) & second)) & v.first(count - other)
            ):
                break
            other += LANES
        if other >= count:
            variable = np.int64(misses[2, one])
            levels.branches[2, variable >> 6] ^= bit_of(variable)
    return count * (128 + branching)


@inline
def _missed(arena: Words, w: int, start: int, end: int, bit: np.uint64) -> np.uint64:
    """A bit for each of up to 64 clauses: whether it lacks the variable."""
    missed = NONE
    for at in range(start, min(end, start + 64), LANES):
        lacking = v.is_zero(v.load(arena, w, at) & v.splat(bit)) & v.first(end - at)
        missed |= v.as_word(lacking) << np.uint64(at - start)
    return missed
