"""The loss of a set of attributes, from the groups of equal rows that it leaves.

Only groups with several labels are kept, since the others can lose nothing. They lie end to end
as members, and within a group the members of one label lie together, as a run.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from rslogic.arrays import Int32s, Ints
from rslogic.compiled import NONE, ONE, inline, kernel
from rslogic.compiled import quads as q

ERRORS, PAIRS, ROWS = range(3)

# A member is a row, how many equal rows it stands for, and the weight of all the members that come
# before its run and before its group.
ROW, WEIGHT, RUN, GROUP = range(4)

# numba would compile a kernel once more for each constant that it is called with.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]

_GLANCE = 64  # members between two looks at whether too much is lost


@kernel
def loss_after(
    members: Int32s, column: Int32s, loss: int, allowed: int, cells: Int32s, epoch: int
) -> tuple[int, int]:
    """The loss once a column has split the groups, or some of it that is more than allowed.

    Also returns how many members were read. `cells` has a quad of counters for each value. They
    count upward from the start of the run or group, so what an earlier one left in them is below
    that start and needs no clearing. `epoch` must be no less than any that earlier calls left.
    """
    lost = 0
    for start in range(0, len(members), _GLANCE):
        end = min(start + _GLANCE, len(members))
        for i in range(np.uint64(start), np.uint64(end)):
            value, member = np.uint32(column[np.uint32(members[i, ROW])]), q.load(members, i)
            run, group = q.at(member, RUN), q.at(member, GROUP)
            starts = q.add(q.of(run, group, group, group), q.splat(epoch))
            counts = q.subtract(q.larger(q.load(cells, value), starts), starts)
            counts, more = _counted(counts, members[i, WEIGHT], loss)
            q.store(cells, value, q.add(counts, starts))
            lost += more
        if lost > allowed:
            return lost, end
    return lost, len(members)


@inline
def _counted(before: Any, weight: Any, loss: int) -> tuple[Any, int]:
    """A value's counters with one more member, and what is lost by it.

    They are the rows of this run; those of the group, or for errors of its largest run; and for
    rows, those already lost.
    """
    after = q.add(before, q.splat(weight))
    if loss == ERRORS:
        after = q.larger(before, q.splat(q.at(after, 0)))
        return after, weight - q.at(q.subtract(after, before), 1)
    if loss == PAIRS:
        return after, weight * np.uint32(q.at(before, 1) - q.at(before, 0))
    alike, size = q.at(after, 0), q.at(after, 1)
    after = q.of(alike, size, size, size)
    after = q.if_positive(q.subtract(after, q.of(0, 0, alike, alike)), after)
    return after, q.at(q.subtract(after, before), 2)


@kernel
def split(members: Int32s, column: Int32s, cells: Ints, values: Int32s, out: Int32s) -> int:
    """Split the groups by a column; return how many members are left, to be numbered.

    `cells` has three counters for each value, of which two are 0 before and after.
    The last member of `out` is a bin.
    """
    made, start, total = 0, NONE, np.uint64(len(members))
    while start < total:
        end, distinct, group = start, NONE, members[start, GROUP]
        while end < total and members[end, GROUP] == group:
            value, run = np.uint32(column[np.uint32(members[end, ROW])]), members[end, RUN]
            values[distinct], seen = value, cells[value, 0]
            cells[value, 0], cells[value, 1], cells[value, 2] = seen + 1, cells[value, 1] + run, run
            distinct, end = distinct + np.uint64(seen == 0), end + ONE
        for at in range(distinct):  # the counts become places to write at, marks and steps
            value = np.uint32(values[at])
            # Runs ascend, so their sum is the count times the last only if there is but one.
            size, mixed = cells[value, 0], cells[value, 1] != cells[value, 0] * cells[value, 2]
            cells[value, 0] = cells[value, 1] = made if mixed else len(out) - 1
            cells[value, 2] = mixed
            made += size * mixed
        for i in range(start, end):
            value, member = np.uint32(column[np.uint32(members[i, ROW])]), q.load(members, i)
            to, row, weight = cells[value, 0], q.at(member, ROW), q.at(member, WEIGHT)
            q.store(out, to, q.of(row, weight, q.at(member, RUN), cells[value, 1]))
            cells[value, 0] = to + cells[value, 2]
        for at in range(distinct):
            cells[np.uint32(values[at]), 0] = cells[np.uint32(values[at]), 1] = 0
        start = end
    return made


@inline
def merge(members: Int32s, column: Int32s, places: Int32s) -> int:
    """Make one of the members of a run that are equal in a column; return how many are left.

    `places` may hold anything: a place counts only if it is in this run and has the value.
    """
    made = first = 0
    run_mark = group_mark = -1
    for i in range(len(members)):
        member, value = q.load(members, i), np.uint32(column[np.uint32(members[i, ROW])])
        is_new = (members[i, RUN] != run_mark) | (members[i, GROUP] != group_mark)
        first, run_mark, group_mark = made if is_new else first, members[i, RUN], members[i, GROUP]
        to = places[value]
        if first <= to < made and column[np.uint32(members[np.uint32(to), ROW])] == value:
            members[np.uint32(to), WEIGHT] += q.at(member, WEIGHT)
        else:
            q.store(members, made, member)
            places[value], made = made, made + 1
    return made


@inline
def number(members: Int32s) -> tuple[int, int]:
    """Turn any marks of runs and groups into weights before them.

    Returns how many pairs of rows have one group and different labels, and how many runs.
    """
    before = run = group = pairs = runs = 0
    run_mark = group_mark = -1
    for i in range(len(members)):
        new_group = members[i, GROUP] != group_mark
        run = before if new_group | (members[i, RUN] != run_mark) else run
        group = before if new_group else group
        run_mark, group_mark = members[i, RUN], members[i, GROUP]
        members[i, RUN], members[i, GROUP] = run, group
        runs += run == before
        before += members[i, WEIGHT]
        pairs += members[i, WEIGHT] * (run - group)
    return pairs, runs
