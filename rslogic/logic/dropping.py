"""The pass that makes a sufficient set minimal: drop, in turn, each member that can be spared.

`spare` asks a test. `irredundant` serves where the test is that everything stays covered, which
counting settles without going over the other members again.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.logic import sets
from rslogic.runtime.run import Run


def spare(
    order: Sequence[int],
    enough: Callable[[Sequence[int]], bool],
    run: Run,
    monotone: bool = True,
    stop: bool = False,
) -> Iterator[int]:
    """Go through the attributes once, and drop each without which the others are `enough`.

    With `stop`, end at the first that must stay. Under a monotone test, a stretch that can go at
    once could also go one by one, so a wide table takes a few tests for each attribute that stays.
    """
    run.stage = "dropping attributes"
    kept, at, stretch = list[int](), 0, 1
    while at < len(order):
        run.check()
        if enough([*kept, *order[at + stretch :]]):
            yield from order[at : at + stretch]
            at += stretch
            stretch *= 2 if monotone else 1
        elif stretch > 1:
            stretch //= 2
        elif stop:
            return
        else:
            kept.append(order[at])
            at += 1


def indispensable(
    members: Sequence[int], enough: Callable[[Sequence[int]], bool], run: Run
) -> list[int]:
    """Each member without which all the others are not `enough`, by a monotone test.

    A stretch that can go at once holds none of them.
    """
    needed, stretches = list[int](), [(0, len(members))] * bool(members)
    while stretches:
        run.check()
        start, end = stretches.pop()
        if enough([*members[:start], *members[end:]]):
            continue
        if end - start == 1:
            needed.append(members[start])
        else:
            stretches += [((start + end) // 2, end), (start, (start + end) // 2)]
    return needed


def irredundant(covers: Sequence[Ints], rows: int) -> list[int]:
    """Which to keep, when each that the others make needless is dropped, from the last back."""
    times = np.zeros(rows, np.int64)
    for cover in covers:
        times[cover] += 1
    kept = []
    for at in reversed(range(len(covers))):
        if (times[covers[at]] == 1).any():
            kept.append(at)
        else:
            times[covers[at]] -= 1
    return kept[::-1]


def shrink(hitting: Sequence[int], clauses: Words) -> list[int]:
    """What stays of a set that hits every clause."""
    hits = [np.flatnonzero(sets.holding(clauses, each)) for each in hitting]
    return [hitting[at] for at in irredundant(hits, len(clauses))]
