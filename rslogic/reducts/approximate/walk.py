"""The compiled search for the minimal sets that lose no more than is allowed.

It walks the sets that fall short, each reached from the one without its lowest attribute, and in
the order of their value as binary numbers, so that a set's subsets come before it. At each it asks
three things, of 64 extensions at a time:

- How many of the first attributes does it need? A branch with fewer leads nowhere.
- Which single attributes complete it? Those are answers, and no branches.
- Which subsets of the six low attributes complete it? So the walk never branches on those.

An answer is minimal unless the same extension completes the set less one attribute. The notes on
those smaller sets are mostly still in the memo, and they spare many of the questions too.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest, popcount
from rslogic.reducts.approximate.clashes import LOW, SINGLES, SUBSETS
from rslogic.reducts.approximate.evidence import Partitions
from rslogic.reducts.approximate.extensions import below, least_prefix, sufficient
from rslogic.reducts.approximate.groups import as_int
from rslogic.reducts.approximate.memo import (
    CLASHES,
    CLOSERS,
    COMPLETIONS,
    NEED,
    Memo,
    recall,
    remember,
)
from rslogic.reducts.approximate.trail import WORK, Trail, move_to

_SET_WORK = 100  # a visit costs about as much as reading this many clashes

# The lanes of the subsets that have up to so many low attributes, and that lack each of them.
_UP_TO = np.array(
    [sum(1 << j for j in range(64) if j.bit_count() <= size) for size in range(LOW + 1)], np.uint64
)
_LACKING = np.array(
    [sum(1 << j for j in range(64) if not j >> low & 1) for low in range(LOW)], np.uint64
)


class Allowance(NamedTuple):
    allowed: int
    max_size: int
    costs: Ints
    budget: int
    forced: int
    """Only sets that have this many of the highest attributes are wanted; others may come too."""
    none_smaller: bool
    """A promise that no set smaller than `max_size` is sufficient."""
    first_only: bool = False
    """Return as soon as there is an answer, for the caller to ask for a better one."""


@kernel
def explore(
    table: Partitions,
    goal: Allowance,
    trail: Trail,
    memo: Memo,
    notes: Words,
    pending: Words,
    waiting: int,
    found: Words,
    work: int,
) -> tuple[int, int]:
    """Visit the pending sets, the last first, and their branches, until work or room runs out.

    Returns how many are then pending, and how many answers were found. `notes` is six lines of
    scratch.
    """
    words, made, until = pending.shape[1], 0, trail.state[WORK] + work
    chosen, own, fresh, other = notes[0, :words], notes[1], notes[2], notes[3]
    while waiting:
        size = 0
        for w in range(words):
            chosen[w] = pending[waiting - 1, w]
            size += popcount(chosen[w])
        if size >= len(trail.levels):
            break
        waiting -= 1
        all_known = _judge(table, goal, trail, memo, chosen, own, fresh, other)
        if fresh[CLASHES] != NONE:
            if not all_known and not goal.none_smaller:
                _keep_minimal(table, goal, trail, memo, chosen, fresh, notes)
            made = _write_answers(chosen, fresh, found, made)
            if size + 1 < goal.max_size:
                waiting = _push_branches(table, goal, chosen, size, own, pending, waiting)
        room = min(len(pending) - waiting, len(found) - made)
        if trail.state[WORK] >= until or room < table.variables + 64 or (made and goal.first_only):
            break
    return waiting, made


@kernel
def _judge(
    table: Partitions,
    goal: Allowance,
    trail: Trail,
    memo: Memo,
    chosen: Words,
    own: Words,
    fresh: Words,
    other: Words,
) -> bool:
    """Write a set's note to `own`, and to `fresh` the completions that no subset is known to have.

    `fresh[CLASHES]` is 0 if an attribute parts no clash of its own, as it then never will. Returns
    whether the memo knew every subset with one attribute less.
    """
    words, allowed, end, room = len(chosen), goal.allowed, _lowest(table, chosen), goal.max_size
    for w in range(words):
        own[CLOSERS + w], room = NONE, room - popcount(chosen[w])
    own[CLASHES], own[COMPLETIONS], fresh[CLASHES] = move_to(table, trail, chosen), NONE, ONE
    trail.state[WORK] += _SET_WORK
    need, all_known = end, True
    for at in range(words if room > 1 or not goal.none_smaller else 0):
        rest = chosen[at]
        while rest != NONE:
            bit, rest = rest & ~(rest - ONE), rest & (rest - ONE)
            chosen[at] ^= bit
            if recall(memo, chosen, allowed, other):
                need = min(need, as_int(other[NEED]))
                fresh[CLASHES] &= np.uint64(other[CLASHES] != own[CLASHES])
                for i in range(COMPLETIONS, CLOSERS + words):
                    own[i] |= other[i]
            else:
                all_known = False
            chosen[at] ^= bit
    own[NEED] = need = least_prefix(table, trail, need, allowed) if room > 1 else 0
    for w in range(words):
        wanted = below(end, w) & ~below(need - 1 if need > LOW else 0, w) & ~own[CLOSERS + w]
        if room > 1:  # the low ones come with their subsets
            wanted &= ~below(LOW, w)
        if wanted != NONE:
            wanted = sufficient(table, trail, as_int(SINGLES), w, wanted, allowed)
        fresh[CLOSERS + w] = wanted
        own[CLOSERS + w] |= wanted
    wanted = NONE
    if room > 1 and need <= LOW:
        wanted = _UP_TO[min(room, LOW)] & below(1 << min(end, LOW), 0) & ~own[COMPLETIONS] & ~ONE
        if wanted != NONE:
            wanted = sufficient(table, trail, as_int(SUBSETS), as_int(0), wanted, allowed)
        own[COMPLETIONS] |= wanted
        for low in range(LOW):
            own[CLOSERS] |= (own[COMPLETIONS] >> np.uint64(1 << low) & ONE) << np.uint64(low)
            wanted &= ~((own[COMPLETIONS] & _LACKING[low]) << np.uint64(1 << low))
    fresh[COMPLETIONS] = wanted
    if room > 1:
        remember(memo, chosen, allowed, own)
    return all_known


@inline
def _lowest(table: Partitions, chosen: Words) -> int:
    for w in range(len(chosen)):
        if chosen[w] != NONE:
            return int(64 * w + lowest(chosen[w]))
    return table.variables


@inline
def _keep_minimal(
    table: Partitions,
    goal: Allowance,
    trail: Trail,
    memo: Memo,
    chosen: Words,
    fresh: Words,
    notes: Words,
) -> None:
    """Strike the completions that the set has without one of its attributes."""
    other = notes[3]
    for at in range(len(chosen)):
        rest = chosen[at]
        while rest != NONE and _any(fresh, len(chosen)):
            bit, rest = rest & ~(rest - ONE), rest & (rest - ONE)
            chosen[at] ^= bit
            if not recall(memo, chosen, goal.allowed, other):
                _judge(table, goal, trail, memo, chosen, other, notes[4], notes[5])
            chosen[at] ^= bit
            for i in range(COMPLETIONS, CLOSERS + len(chosen)):
                fresh[i] &= ~other[i]


@inline
def _any(fresh: Words, words: int) -> bool:
    union = NONE
    for i in range(COMPLETIONS, CLOSERS + words):
        union |= fresh[i]
    return bool(union != NONE)


@inline
def _write_answers(chosen: Words, fresh: Words, found: Words, made: int) -> int:
    for i in range(COMPLETIONS, CLOSERS + len(chosen)):
        rest = fresh[i]
        while rest != NONE:
            lane, rest = lowest(rest), rest & (rest - ONE)
            added = np.uint64(lane) if i == COMPLETIONS else bit_of(lane)
            _write(chosen, max(i - CLOSERS, 0), added, found[made])
            made += 1
    return made


@inline
def _push_branches(
    table: Partitions,
    goal: Allowance,
    chosen: Words,
    size: int,
    own: Words,
    pending: Words,
    waiting: int,
) -> int:
    end, money = _lowest(table, chosen), goal.budget
    for attribute in range(end, len(goal.costs)):
        money -= goal.costs[attribute] if chosen[attribute >> 6] & bit_of(attribute) else 0
    first = max(LOW, end - 1 if size < goal.forced else as_int(own[NEED]) - 1)
    for attribute in range(end - 1, first - 1, -1):
        at, bit = attribute >> 6, bit_of(attribute)
        affordable = not len(goal.costs) or goal.costs[attribute] <= money
        if affordable and own[CLOSERS + at] & bit == NONE:
            _write(chosen, at, bit, pending[waiting])
            waiting += 1
    return waiting


@inline
def _write(chosen: Words, at: int, added: Word, to: Words) -> None:
    for w in range(len(chosen)):
        to[w] = chosen[w]
    to[at] |= added
