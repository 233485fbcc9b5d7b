"""What each set on the path of the walk leaves together.

A level holds groups of rows while they are large, and their clashes once those are few. A relation
that is no partition has clashes from the start.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Int32s, Ints, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest
from rslogic.logic import sets
from rslogic.reducts.approximate import groups
from rslogic.reducts.approximate.clashes import (
    Clashes,
    list_clashes,
    sift,
)
from rslogic.reducts.approximate.evidence import Evidence, Partitions, prefix_line
from rslogic.reducts.approximate.groups import as_int

CLASHES_A_MEMBER = 4  # groups with more are cheaper to keep as they are
MOST_CLASH_WORDS = 1 << 21

# What is known of a level: the attribute that led to it, how many members it has (-1 if it has
# clashes instead), how many clashes, and how many runs.
ATTRIBUTE, MEMBERS, CLASHES, RUNS = range(4)
# The state: the deepest level (-1 before the first is made), the start of `cells`, the work done,
# and how far the subsets that lately fell short outweigh those that sufficed.
DEPTH, EPOCH, WORK, LEAN = range(4)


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
        np.array([-1, 0, 0, 0], np.int64),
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
def move_to(table: Partitions, trail: Trail, chosen: Words) -> int:
    """Make the trail end at a set, keeping the levels that lead there. Returns its clashes."""
    if trail.state[DEPTH] < 0:
        _descend(table, trail, as_int(0), as_int(-1))
    level = 0
    for w in range(len(chosen) - 1, -1, -1):
        word = chosen[w]
        while word != NONE:
            attribute, level = 64 * w + highest(word), level + 1
            if level > trail.state[DEPTH] or trail.levels[level, ATTRIBUTE] != attribute:
                _descend(table, trail, level, attribute)
            word ^= bit_of(attribute)
    trail.state[DEPTH] = level
    return int(trail.levels[level, CLASHES])


@inline
def highest(word: Word) -> int:
    while word & (word - ONE) != NONE:
        word &= word - ONE
    return int(lowest(word))


@kernel
def _descend(table: Partitions, trail: Trail, level: int, attribute: int) -> None:
    """Make a level from the one above it; level 0 from the table."""
    above, own = trail.levels[max(level - 1, 0)], trail.levels[level]
    if level and has_clashes(table, trail, level - 1):
        left = trail.left[level - 1, : above[CLASHES]]
        own[MEMBERS], own[CLASHES] = -1, sift(trail.clashes, left, attribute, trail.left[level])
        trail.state[WORK] += len(left) // 2
    elif len(table.members):
        source = trail.members[level - 1, : above[MEMBERS]] if level else table.members
        column = table.columns[attribute if level else prefix_line(table, 0)]
        out = trail.members[level]
        size = groups.split(source, column, trail.places, trail.rows, out)
        if 0 <= attribute < table.repetitive:  # only lower attributes are still to come
            size = groups.merge(
                out[:size], table.columns[prefix_line(table, attribute)], trail.rows
            )
        pairs, own[RUNS] = groups.number(out[:size])
        own[MEMBERS], own[CLASHES] = size, 2 * pairs if table.loss == groups.ROWS else pairs
        trail.state[WORK] += 4 * len(source)
    else:
        own[CLASHES] = len(trail.clashes.weights)
        _leave_all(trail, level)
    own[ATTRIBUTE], trail.state[DEPTH] = attribute, level


@kernel
def has_clashes(table: Partitions, trail: Trail, level: int) -> bool:
    """Whether a level has its clashes in place of groups. If they are few, it gets them now."""
    size, clashes = trail.levels[level, MEMBERS], trail.levels[level, CLASHES]
    if size >= 0 and clashes <= min(len(trail.clashes.weights), trail.clashes_a_member * size):
        members = trail.members[level, :size]
        list_clashes(members, table.planes, table.loss, trail.rows, trail.clashes)
        trail.state[WORK] += 2 * clashes * len(trail.clashes.clauses)
        _leave_all(trail, level)
    return bool(trail.levels[level, MEMBERS] < 0)


@inline
def _leave_all(trail: Trail, level: int) -> None:
    trail.levels[level, MEMBERS] = -1
    for i in range(trail.levels[level, CLASHES]):
        trail.left[level, i] = i
