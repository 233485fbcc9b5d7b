"""A depth-first search as tasks. A cube is two sets: what is chosen, and what still may be."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import Task, spread


def in_slices(
    step: Callable[[Words], tuple[Words, Words]], variables: int, run: Run
) -> Iterator[Words]:
    """`step` searches a stack of cubes for a while, and gives its answers and the cubes left."""

    def task(cubes: Words) -> tuple[Words, list[Task[Words]]]:
        answers, left = step(cubes)
        shares = [left] if run.jobs == 1 else [left[-2::-2][::-1], left[::-2][::-1]]
        return answers, [partial(task, share) for share in shares if len(share)]

    return spread([partial(task, sets.pack([[], range(variables)], variables)[None])], run)


def with_room(cubes: Words, more: int) -> Words:
    return np.concatenate([cubes, np.empty((more, *cubes.shape[1:]), np.uint64)])
