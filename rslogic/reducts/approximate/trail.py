"""What each set on the path of the walk leaves together, and which extensions of it suffice.

A level holds groups of rows while they are large, and their clashes once those are few. A relation
that is no partition has clashes from the start.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Int32s, Ints, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, counters, inline, kernel, lowest, popcount, quads
from rslogic.logic import sets
from rslogic.logic.problem import UNBOUNDED
from rslogic.reducts.approximate import groups
from rslogic.reducts.approximate.clashes import (
    LOW,
    PREFIXES,
    SINGLES,
    SUBSETS,
    Clashes,
    lanes_within,
    list_clashes,
    sift,
)
from rslogic.reducts.approximate.evidence import Evidence, Table, prefix_line, subset_line
from rslogic.reducts.approximate.few_values import RUN_COST, losses_by_value
from rslogic.reducts.approximate.groups import as_int

CLASHES_A_MEMBER = 4  # groups with more are cheaper to keep as they are
MOST_CLASH_WORDS = 1 << 21
_CLASH_COST = 4  # of listing one, in members read
_LAST_EPOCH = (1 << 31) - 1

# What is known of a level: the attribute that led to it, how many members it has (-1 if it has
# clashes instead), how many clashes, and how many runs.
_ATTRIBUTE, _MEMBERS, _CLASHES, _RUNS = range(4)
# The state: the deepest level (-1 before the first is made), the start of `cells`, the work done.
_DEPTH, _EPOCH, WORK = range(3)

_SUPERSETS = np.array([sum(1 << j for j in range(64) if j & i == i) for i in range(64)], np.uint64)


class Trail(NamedTuple):
    """One thread's room. The fields after `left` are scratch."""

    state: Ints
    levels: Ints
    members: Int32s
    clashes: Clashes
    clashes_a_member: int
    left: Int32s
    """For each level, the numbers of the clashes that are left."""
    cells: Int32s
    places: Ints
    rows: Int32s
    matched: Words
    tallies: Ints
    totals: Ints


def new_trail(evidence: Evidence, depth: int) -> Trail:
    """For sets of up to `depth` attributes. Memory that no level reaches is never touched."""
    table, clashes = evidence.table, evidence.clashes
    words, rows = sets.words_for(table.variables), len(table.members)
    values = int(table.columns.max(initial=0)) + 1
    ratio = CLASHES_A_MEMBER + CLASHES_A_MEMBER * min(table.variables, 64) // 32
    if clashes is None:
        room = min(ratio * rows, MOST_CLASH_WORDS // words)
        clashes = Clashes(
            np.empty((words, room), np.uint64),
            np.ones(room, np.int64),
            np.empty(room, np.int32),
            np.empty((room, 2), np.int32),
        )
    room = len(clashes.weights)
    listable = 2 * room if rows else 0  # rows in groups: each has a clash
    return Trail(
        np.array([-1, 0, 0], np.int64),
        np.zeros((depth + 1, 4), np.int64),
        np.empty((depth + 1, rows + 1, 4), np.int32),
        clashes,
        ratio,
        np.empty((depth + 1, room), np.int32),
        np.zeros((values, 4), np.int32),
        np.zeros((values, 3), np.int64),
        np.empty(max(values + 1, listable), np.int32),
        np.zeros(2 * listable, np.uint64),
        np.zeros((4, 64), np.int64),
        np.zeros(64, np.int64),
    )


@inline
def move_to(table: Table, trail: Trail, chosen: Words) -> int:
    """Make the trail end at a set, keeping the levels that lead there. Returns its clashes."""
    if trail.state[_DEPTH] < 0:
        _descend(table, trail, as_int(0), as_int(-1))
    level = 0
    for w in range(len(chosen) - 1, -1, -1):
        word = chosen[w]
        while word != NONE:
            attribute, level = 64 * w + _highest(word), level + 1
            if level > trail.state[_DEPTH] or trail.levels[level, _ATTRIBUTE] != attribute:
                _descend(table, trail, level, attribute)
            word ^= bit_of(attribute)
    trail.state[_DEPTH] = level
    return int(trail.levels[level, _CLASHES])


@inline
def _highest(word: Word) -> int:
    while word & (word - ONE) != NONE:
        word &= word - ONE
    return int(lowest(word))


@kernel
def _descend(table: Table, trail: Trail, level: int, attribute: int) -> None:
    """Make a level from the one above it; level 0 from the table."""
    above, own = trail.levels[max(level - 1, 0)], trail.levels[level]
    if level and _has_clashes(table, trail, level - 1):
        left = trail.left[level - 1, : above[_CLASHES]]
        own[_MEMBERS], own[_CLASHES] = -1, sift(trail.clashes, left, attribute, trail.left[level])
        trail.state[WORK] += len(left) // 2
    elif len(table.members):
        source = trail.members[level - 1, : above[_MEMBERS]] if level else table.members
        column = table.columns[attribute if level else prefix_line(table, 0)]
        out = trail.members[level]
        size = groups.split(source, column, trail.places, trail.rows, out)
        if 0 <= attribute < table.repetitive:  # only lower attributes are still to come
            size = groups.merge(
                out[:size], table.columns[prefix_line(table, attribute)], trail.rows
            )
        pairs, own[_RUNS] = groups.number(out[:size])
        own[_MEMBERS], own[_CLASHES] = size, 2 * pairs if table.loss == groups.ROWS else pairs
        trail.state[WORK] += 4 * len(source)
    else:
        own[_CLASHES] = len(trail.clashes.weights)
        _leave_all(trail, level)
    own[_ATTRIBUTE], trail.state[_DEPTH] = attribute, level


@kernel
def _has_clashes(table: Table, trail: Trail, level: int) -> bool:
    """Whether a level has its clashes in place of groups. If they are few, it gets them now."""
    size, clashes = trail.levels[level, _MEMBERS], trail.levels[level, _CLASHES]
    if size >= 0 and clashes <= min(len(trail.clashes.weights), trail.clashes_a_member * size):
        members = trail.members[level, :size]
        list_clashes(members, table.planes, table.loss, trail.rows, trail.clashes)
        trail.state[WORK] += 2 * clashes * len(trail.clashes.clauses)
        _leave_all(trail, level)
    return bool(trail.levels[level, _MEMBERS] < 0)


@inline
def _leave_all(trail: Trail, level: int) -> None:
    trail.levels[level, _MEMBERS] = -1
    for i in range(trail.levels[level, _CLASHES]):
        trail.left[level, i] = i


@kernel
def sufficient(table: Table, trail: Trail, lanes: int, w: int, wanted: Word, allowed: int) -> Word:
    """Which of the wanted lanes make the trail's last set lose no more than allowed.

    Of singles, the losses are then in `trail.totals`.
    """
    level = trail.state[_DEPTH]
    found, asked = _by_value(table, trail, lanes, w, wanted, allowed)
    size, clashes = trail.levels[level, _MEMBERS], trail.levels[level, _CLASHES]
    # A few questions do not pay for listing the clashes.
    if size < 0 or (clashes <= size * popcount(asked) and _has_clashes(table, trail, level)):
        left, matched = trail.left[level, :clashes], trail.matched
        more, read = lanes_within(
            trail.clashes, left, table.loss, lanes, w, asked, allowed, matched, trail.totals
        )
        trail.state[WORK] += read + 32
        return (found | more) & wanted
    members = trail.members[level, :size]
    while asked != NONE:
        # Falling short shows early, so small subsets go first. Only one prefix need fall short.
        lane = _highest(asked) if lanes == PREFIXES else lowest(asked)
        line = subset_line(table, lane) if lanes == SUBSETS else 64 * w + lane
        column = table.columns[prefix_line(table, line) if lanes == PREFIXES else line]
        lost, read = groups.loss_after(
            members, column, table.loss, allowed, trail.cells, _new_epoch(table, trail)
        )
        trail.totals[lane], trail.state[WORK] = lost, trail.state[WORK] + read + 8
        if lost <= allowed:
            found |= _SUPERSETS[lane] if lanes == SUBSETS else bit_of(lane)
        elif lanes == PREFIXES:
            break
        asked &= ~(found | bit_of(lane))
    return found & wanted


@inline
def _by_value(
    table: Table, trail: Trail, lanes: int, w: int, wanted: Word, allowed: int
) -> tuple[Word, Word]:
    """Settle the lanes that add one attribute of few values, if that is the cheapest way.

    Returns the lanes found sufficient, and the wanted ones that are still open.
    """
    level, singles = trail.levels[trail.state[_DEPTH]], wanted if lanes == SINGLES else NONE
    size, values = level[_MEMBERS], table.values
    if size < 0:
        return NONE, wanted
    for low in range(LOW if lanes == SUBSETS else 0):
        singles |= bit_of(low) if wanted & bit_of(1 << low) else NONE
    singles &= values.few[w]
    if singles == NONE:
        return NONE, wanted
    first, end = 64 * w + lowest(singles), 64 * w + _highest(singles) + 1
    words = (values.starts[end] + 63 >> 6) - (values.starts[first] >> 6)
    work = words * (size + RUN_COST * level[_RUNS])
    if work > min(size * popcount(singles), _CLASH_COST * level[_CLASHES]):
        return NONE, wanted
    members = trail.members[trail.state[_DEPTH], :size]
    losses_by_value(members, values, first, end, table.loss, trail.tallies, trail.totals)
    trail.state[WORK] += work // 2
    closers = counters.at_most(trail.totals, allowed) & singles
    if lanes == SINGLES:
        return closers, wanted & ~singles
    found = NONE
    for low in range(LOW):
        found |= _SUPERSETS[1 << low] if closers & bit_of(low) else NONE
        wanted &= ~bit_of(1 << low) if singles & bit_of(low) else ~NONE
    return found, wanted & ~found


@inline
def _new_epoch(table: Table, trail: Trail) -> int:
    trail.state[_EPOCH] += table.rows
    if trail.state[_EPOCH] + table.rows > _LAST_EPOCH:
        trail.state[_EPOCH] = 0
        for value in range(len(trail.cells)):
            quads.store(trail.cells, value, quads.splat(0))
    return int(trail.state[_EPOCH])


@inline
def below(end: int, w: int) -> Word:
    """Word w of the set of all attributes before `end`."""
    return ~NONE if end >= 64 * w + 64 else NONE if end <= 64 * w else bit_of(end) - ONE


@inline
def least_prefix(table: Table, trail: Trail, enough: int, allowed: int) -> int:
    """How many of the first attributes the last set needs, if `enough` do; no less than LOW."""
    while enough > LOW:
        w = (enough - 1) >> 6
        wanted = below(enough, w) & ~below(LOW, w)
        found = sufficient(table, trail, as_int(PREFIXES), w, wanted, allowed)
        enough = 64 * w + lowest(found) if found != NONE else enough
        if found != wanted:
            break
    return enough


@kernel
def losses_with_each(table: Table, trail: Trail, chosen: Words, losses: Ints) -> None:
    """What a set loses with each attribute in turn. The table must let no rows merge."""
    trail.state[_DEPTH] = -1
    move_to(table, trail, chosen)
    for w in range(len(chosen)):
        wanted = below(table.variables, w)
        sufficient(table, trail, as_int(SINGLES), w, wanted, as_int(UNBOUNDED))
        for attribute in range(64 * w, min(64 * w + 64, table.variables)):
            losses[attribute] = trail.totals[attribute & 63]


@kernel
def losses_of(table: Table, trail: Trail, family: Words, losses: Ints) -> None:
    for at in range(len(family)):
        move_to(table, trail, family[at])
        sufficient(table, trail, as_int(SUBSETS), as_int(0), ONE, as_int(UNBOUNDED))
        losses[at] = trail.totals[0]
