"""The loss of a set of attributes, from the groups of equal rows that it leaves.

Only groups with several labels are kept, since the others can lose nothing. They lie end to end
as members, and within a group the members of one label lie together, as a run.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from rslogic.arrays import Int32s, Ints
from rslogic.compiled import inline, kernel

ERRORS, PAIRS, ROWS = range(3)

# A member is a row, how many equal rows it stands for, and the weight of all the members that come
# before its run and before its group.
ROW, WEIGHT, RUN, GROUP = range(4)

# numba would compile a kernel once more for each constant that it is called with.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]

_GLANCE = 32  # members between two looks at whether too much is lost


@kernel
def loss_after(
    members: Int32s, column: Int32s, loss: int, allowed: int, cells: Ints, epoch: int
) -> tuple[int, int]:
    """The loss once a column has split the groups, or some of it that is more than allowed.

    Also returns how many members were read. `cells` has three counters for each value. They count
    upward from the start of the run or group, so what an earlier one left in them is below that
    start and needs no clearing. `epoch` must exceed all that earlier calls left.
    """
    lost = 0
    for start in range(0, len(members), _GLANCE):
        end = min(start + _GLANCE, len(members))
        for i in range(np.uint64(start), np.uint64(end)):
            value, weight = np.uint32(column[np.uint32(members[i, ROW])]), members[i, WEIGHT]
            run, group = epoch + members[i, RUN], epoch + members[i, GROUP]
            cells[value, 0] = max(cells[value, 0], run) + weight
            alike, before = cells[value, 0] - run + group, max(cells[value, 1], group)
            if loss == ERRORS:  # the second counter is the largest run
                cells[value, 1] = max(before, alike)
                lost += weight - (cells[value, 1] - before)
                continue
            cells[value, 1] = size = before + weight
            if loss == PAIRS:
                lost += weight * (size - alike)
            else:  # the third counter is the rows already lost
                charged = max(cells[value, 2], group)
                cells[value, 2] = size if size > alike else group
                lost += cells[value, 2] - charged
        if lost > allowed:
            return lost, end
    return lost, len(members)


@kernel
def split(
    members: Int32s, column: Int32s, cells: Int32s, values: Int32s, out: Int32s
) -> tuple[int, int]:
    """Split the groups by a column. Returns what `number` does.

    `cells` is all zeros before and after. The last member of `out` is a bin.
    """
    made = start = 0
    while start < len(members):
        end, distinct = start, 0
        while end < len(members) and members[end, GROUP] == members[start, GROUP]:
            value, run = np.uint32(column[np.uint32(members[end, ROW])]), members[end, RUN]
            fresh = cells[value, 0] == 0
            values[np.uint32(distinct)] = value
            cells[value, 0] += 1
            cells[value, 1], cells[value, 2] = run if fresh else cells[value, 1], run
            distinct, end = distinct + fresh, end + 1
        for value in values[:distinct]:  # the counts become places to write at, and steps
            size, mixed = cells[value, 0], cells[value, 1] != cells[value, 2]
            cells[value, 0] = cells[value, 1] = made if mixed else len(out) - 1
            cells[value, 2] = mixed
            made += size * mixed
        for i in range(np.uint64(start), np.uint64(end)):
            value = np.uint32(column[np.uint32(members[i, ROW])])
            to = np.uint32(cells[value, 0])
            out[to, ROW], out[to, WEIGHT] = members[i, ROW], members[i, WEIGHT]
            out[to, RUN], out[to, GROUP] = members[i, RUN], cells[value, 1]
            cells[value, 0] += cells[value, 2]
        for value in values[:distinct]:
            cells[value, 0] = 0
        start = end
    return made, number(out[:made])


@inline
def number(members: Int32s) -> int:
    """Turn any marks of runs and groups into weights before them.

    Returns how many pairs of rows have one group and different labels.
    """
    before = run = group = pairs = 0
    run_mark = group_mark = -1
    for i in range(len(members)):
        new_group = members[i, GROUP] != group_mark
        run = before if new_group | (members[i, RUN] != run_mark) else run
        group = before if new_group else group
        run_mark, group_mark = members[i, RUN], members[i, GROUP]
        members[i, RUN], members[i, GROUP] = run, group
        before += members[i, WEIGHT]
        pairs += members[i, WEIGHT] * (run - group)
    return pairs
