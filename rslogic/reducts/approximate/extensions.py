"""Which extensions of the trail's last set suffice, by whichever count is the cheapest there."""

import numpy as np

from rslogic.arrays import Ints, Word, Words
from rslogic.compiled import NONE, ONE, bit_of, counters, inline, kernel, lowest, popcount, quads
from rslogic.logic.problem import UNBOUNDED
from rslogic.reducts.approximate import groups
from rslogic.reducts.approximate.clashes import (
    LOW,
    PREFIXES,
    SINGLES,
    SUBSETS,
    lanes_within,
)
from rslogic.reducts.approximate.evidence import Partitions, prefix_line, subset_line
from rslogic.reducts.approximate.few_values import RUN_COST, losses_by_value
from rslogic.reducts.approximate.groups import as_int
from rslogic.reducts.approximate.trail import (
    CLASHES,
    DEPTH,
    EPOCH,
    LEAN,
    MEMBERS,
    RUNS,
    WORK,
    Trail,
    has_clashes,
    highest,
    move_to,
)

_CLASH_COST = 4  # of listing one, in members read
_LAST_EPOCH = (1 << 31) - 1

_SUPERSETS = np.array([sum(1 << j for j in range(64) if j & i == i) for i in range(64)], np.uint64)
_SUBSETS = np.array([sum(1 << j for j in range(64) if j & i == j) for i in range(64)], np.uint64)


@kernel
def sufficient(
    table: Partitions, trail: Trail, lanes: int, w: int, wanted: Word, allowed: int
) -> Word:
    """Which of the wanted lanes make the trail's last set lose no more than allowed.

    Of singles, the losses are then in `trail.totals`.
    """
    level = trail.state[DEPTH]
    found, asked = _by_value(table, trail, lanes, w, wanted, allowed)
    size, clashes = trail.levels[level, MEMBERS], trail.levels[level, CLASHES]
    # A few questions do not pay for listing the clashes.
    if size < 0 or (clashes <= size * popcount(asked) and has_clashes(table, trail, level)):
        left, matched = trail.left[level, :clashes], trail.matched
        more, read = lanes_within(
            trail.clashes, left, table.loss, lanes, w, asked, allowed, matched, trail.totals
        )
        trail.state[WORK] += read + 32
        return (found | more) & wanted
    return (found | _one_by_one(table, trail, lanes, w, asked, allowed)) & wanted


@inline
def _one_by_one(
    table: Partitions, trail: Trail, lanes: int, w: int, wanted: Word, allowed: int
) -> Word:
    """A pass over the groups for each lane.

    A lane that suffices settles those above it, and one that falls short those within it. So the
    large subsets go first while most fall short, and else the small ones.
    """
    level, found, asked = trail.state[DEPTH], NONE, wanted
    members = trail.members[level, : trail.levels[level, MEMBERS]]
    while asked != NONE:
        lane = highest(asked) if lanes == PREFIXES or trail.state[LEAN] > 0 else lowest(asked)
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
        elif lanes == SUBSETS:
            asked &= ~_SUBSETS[lane]
        asked &= ~(found | bit_of(lane))
    if lanes == SUBSETS:  # to prove a lane sufficient takes longer, a whole pass
        lean = popcount(wanted & ~found) - 2 * popcount(wanted & found)
        trail.state[LEAN] = trail.state[LEAN] * 3 // 4 + lean
    return found


@inline
def _by_value(
    table: Partitions, trail: Trail, lanes: int, w: int, wanted: Word, allowed: int
) -> tuple[Word, Word]:
    """Settle the lanes that add one attribute of few values, if that is the cheapest way.

    Returns the lanes found sufficient, and the wanted ones that are still open.
    """
    level, singles = trail.levels[trail.state[DEPTH]], wanted if lanes == SINGLES else NONE
    size, values = level[MEMBERS], table.values
    if size < 0:
        return NONE, wanted
    for low in range(LOW if lanes == SUBSETS else 0):
        singles |= bit_of(low) if wanted & bit_of(1 << low) else NONE
    singles &= values.few[w]
    if singles == NONE:
        return NONE, wanted
    first, end = 64 * w + lowest(singles), 64 * w + highest(singles) + 1
    words = (values.starts[end] + 63 >> 6) - (values.starts[first] >> 6)
    work = words * (size + RUN_COST * level[RUNS])
    if work > min(size * popcount(singles), _CLASH_COST * level[CLASHES]):
        return NONE, wanted
    members = trail.members[trail.state[DEPTH], :size]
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
def _new_epoch(table: Partitions, trail: Trail) -> int:
    trail.state[EPOCH] += table.rows
    if trail.state[EPOCH] + table.rows > _LAST_EPOCH:
        trail.state[EPOCH] = 0
        for value in range(len(trail.cells)):
            quads.store(trail.cells, value, quads.splat(0))
    return int(trail.state[EPOCH])


@inline
def below(end: int, w: int) -> Word:
    """Word w of the set of all attributes before `end`."""
    return ~NONE if end >= 64 * w + 64 else NONE if end <= 64 * w else bit_of(end) - ONE


@inline
def least_prefix(table: Partitions, trail: Trail, enough: int, allowed: int) -> int:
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
def losses_with_each(table: Partitions, trail: Trail, chosen: Words, losses: Ints) -> None:
    """What a set loses with each attribute in turn. The table must let no rows merge."""
    trail.state[DEPTH] = -1
    move_to(table, trail, chosen)
    for w in range(len(chosen)):
        wanted = below(table.variables, w)
        sufficient(table, trail, as_int(SINGLES), w, wanted, as_int(UNBOUNDED))
        for attribute in range(64 * w, min(64 * w + 64, table.variables)):
            losses[attribute] = trail.totals[attribute & 63]


@kernel
def losses_of(table: Partitions, trail: Trail, family: Words, losses: Ints) -> None:
    for at in range(len(family)):
        move_to(table, trail, family[at])
        sufficient(table, trail, as_int(SUBSETS), as_int(0), ONE, as_int(UNBOUNDED))
        losses[at] = trail.totals[0]
