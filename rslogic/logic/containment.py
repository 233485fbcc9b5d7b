"""Which of very many clauses hold one of very many others, without trying every pair.

The clauses are split on one variable after another. Those that lack it can hold only absorbers
that lack it too, so their list of absorbers shrinks at each such step. On the clauses of a table
the work grows about as the 1.5th power of their number.
"""

import numpy as np

from rslogic.arrays import Bools, Ints, Words
from rslogic.compiled import NONE, bit_of, inline, kernel, lowest, plain
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets
from rslogic.logic.clause_lists import copy_some
from rslogic.runtime.run import Run

WORK = 1 << 25  # words read between two looks at the clock
FEW_CLAUSES, FEW_ABSORBERS = 6, 128  # not worth a split
ARENA_LISTS = 3
_SAMPLE = 1024

# A group is some clauses and their absorbers. All its clauses lack the variable before its turn.
_FIRST, _LAST, _START, _END, _TURN = range(5)


def absorbed(clauses: Words, absorbers: Words, variables: int, strictly: bool, run: Run) -> Bools:
    """Which clauses hold an absorber; if `strictly`, a smaller one. Both come smallest first."""
    if strictly:
        absorbers = absorbers[: np.searchsorted(sets.sizes(absorbers), sets.sizes(clauses[-1:])[0])]
    held = np.zeros(len(clauses), np.bool_)
    if not len(absorbers):
        return held
    ours, theirs = (each[:: len(each) // _SAMPLE + 1] for each in (clauses, absorbers))
    parted = (len(ours) - sets.occurrences(ours, variables)) * sets.occurrences(theirs, variables)
    turns = np.argsort(-parted, kind="stable")[: np.count_nonzero(parted)].astype(np.int64)
    arena = np.empty((clauses.shape[1], ARENA_LISTS * (len(absorbers) + LANES)), np.uint64)
    arena[:, : len(absorbers)] = absorbers.T
    groups, depth = np.zeros((len(turns) + 2, 5), np.int64), 1
    groups[0, [_LAST, _END]] = len(clauses), len(absorbers)
    queue, places = plain(clauses).copy(), np.arange(len(clauses), dtype=np.int64)
    limits = WORK, FEW_CLAUSES, FEW_ABSORBERS
    while depth:
        run.check(1 - groups[depth - 1, _LAST] / len(clauses))
        depth = _join(queue, places, arena, turns, groups, depth, strictly, held, limits)
    return held


@kernel
def _join(
    queue: Words,
    places: Ints,
    arena: Words,
    turns: Ints,
    groups: Ints,
    depth: int,
    strictly: bool,
    held: Bools,
    limits: tuple[int, int, int],
) -> int:
    """Work on the pile of groups for a while; return how many are left.

    A turn is negative while the group's absorbers have still to be narrowed.
    """
    (work, few_clauses, few_absorbers), words = limits, queue.shape[1]
    while depth and work > 0:
        group = groups[depth - 1]
        first, last, start, end, turn = group[0], group[1], group[2], group[3], group[4]
        work -= (end - start + LANES) * words
        if first == last:
            depth, work = depth - 1, work + (end - start) * words
        elif turn < 0:
            # The last group to use a list may narrow it where it lies.
            to = end + LANES if depth > 1 and groups[depth - 2, _START] == start else start
            if last - first > 1 and to + end - start + LANES <= arena.shape[1]:
                at, bit = turns[~turn] >> 6, bit_of(turns[~turn])
                group[_START] = to
                group[_END], _ = copy_some(arena, words, start, end, at, bit, False, to, queue, 0)
            group[_TURN] = -turn
        elif last - first <= few_clauses or end - start <= few_absorbers or turn == len(turns):
            held[places[last - 1]] = _holds_one(queue[last - 1], arena, start, end, strictly)
            group[_LAST] -= 1
        else:
            middle = _lacking_first(queue, places, first, last, turns[turn])
            group[_LAST], group[_TURN], having = middle, ~turn, groups[depth]
            having[_FIRST], having[_LAST], having[_TURN] = middle, last, turn + 1
            having[_START], having[_END] = start, end
            depth, work = depth + 1, work - (last - first) * words
    return depth


@inline
def _lacking_first(queue: Words, places: Ints, first: int, last: int, variable: int) -> int:
    """Move the clauses that lack the variable to the front; return where they end."""
    for i in range(first, last):
        lacks = queue[i, variable >> 6] & bit_of(variable) == NONE
        places[i], places[first] = places[first], places[i]
        for w in range(queue.shape[1]):
            queue[i, w], queue[first, w] = queue[first, w], queue[i, w]
        first += lacks
    return first


@inline
def _holds_one(clause: Words, arena: Words, start: int, end: int, strictly: bool) -> bool:
    """Smaller absorbers come first, so the first that lies inside the clause settles it."""
    outside = v.splat(~clause[0])
    for i in range(start, end, LANES):
        inside = v.is_zero(v.load(arena, 0, i) & outside)
        if v.as_word(inside) == NONE:
            continue
        for w in range(1, len(clause)):
            inside = inside & v.is_zero(v.load(arena, w, i) & v.splat(~clause[w]))
        found = v.as_word(inside & v.first(end - i))
        if found != NONE:
            differ = NONE
            for w in range(len(clause)):
                differ |= arena[w, i + lowest(found)] ^ clause[w]
            return bool(differ != NONE or not strictly)
    return False
