"""Spreading short tasks over threads or a cluster.

A task runs for a few milliseconds and returns its result with the tasks that remain of it. Tasks
change nothing outside themselves, so one that a lost worker held can simply run again.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from functools import partial
from time import monotonic
from typing import Any, Protocol, TypeVar

from rslogic.runtime.run import Run

Yield = TypeVar("Yield", covariant=True)
Piece = TypeVar("Piece")
Value = TypeVar("Value")

ALONE_SECONDS = 0.001  # most questions end sooner than threads would start
REMOTE_SECONDS = 0.5  # long enough to hide a round trip to a worker
_POLL_SECONDS = 0.05


class Task(Protocol[Yield]):
    def __call__(self) -> "tuple[Yield, Sequence[Task[Yield]]]": ...


def spread(tasks: Iterable[Task[Value]], run: Run, *, remote: bool = False) -> Iterator[Value]:
    """Yield the result of every task and of all that remains of it, in any order.

    With `remote`, the tasks can be pickled and go to the run's executor if it has one.
    """
    fresh, remaining = iter(tasks), list[Task[Value]]()

    def take() -> Task[Value] | None:
        # Remainders come first, newest first: that keeps the pile of waiting work small.
        return remaining.pop() if remaining else next(fresh, None)

    if remote and run.executor is not None:
        executor, workers = _as_executor(run.executor, run.jobs)
        yield from _in_parallel(take, remaining, executor, workers, REMOTE_SECONDS, run)
        return
    alone_until = run.seconds + ALONE_SECONDS
    while run.jobs == 1 or run.seconds < alone_until:
        if (task := take()) is None:
            return
        run.check()
        result, rest = task()
        remaining += rest
        yield result
    threads = ThreadPoolExecutor(run.jobs)
    try:
        yield from _in_parallel(take, remaining, threads, run.jobs, 0.0, run)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def each(work: Callable[[Piece], Value], pieces: Iterable[Piece], run: Run) -> Iterator[Value]:
    """Yield `work(piece)` for every piece, in any order, on the run's threads."""
    return spread((partial(_once, work, piece) for piece in pieces), run)


def _once(work: Callable[[Piece], Value], piece: Piece) -> tuple[Value, list[Task[Value]]]:
    return work(piece), []


def _in_parallel(
    take: Callable[[], Task[Value] | None],
    remaining: list[Task[Value]],
    executor: Executor,
    workers: int,
    seconds: float,
    run: Run,
) -> Iterator[Value]:
    running: set[Future[tuple[list[Value], list[Task[Value]]]]] = set()
    try:
        while True:
            # Two tasks a worker, so that none idles while its last result is handled.
            while (free := 2 * workers - len(running)) and (task := take()) is not None:
                bundle = [task]
                if seconds:  # most remainders are too small to be worth a trip of their own
                    bundle[:0] = remaining[free - 1 :: free]
                    del remaining[free - 1 :: free]
                # While workers idle, come back at once with the pieces to share out.
                busy = len(running) + len(remaining) + 1 >= workers
                running.add(executor.submit(_work_for, bundle, seconds if busy else 0.0))
            if not running:
                return
            run.check()
            done, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
            for future in done:
                results, rest = future.result()
                remaining += rest
                yield from results
    finally:
        for future in running:
            future.cancel()


def _work_for(tasks: list[Task[Value]], seconds: float) -> tuple[list[Value], list[Task[Value]]]:
    """Run the last task, and then more of what remains for as long as `seconds` last."""
    results, remaining, until = [], list(tasks), monotonic() + seconds
    while remaining:
        result, rest = remaining.pop()()
        results.append(result)
        remaining += rest
        if monotonic() >= until:
            break
    return results, remaining


def _as_executor(executor: Any, jobs: int) -> tuple[Executor, int]:
    """A standard executor and how many tasks it runs at once."""
    if not hasattr(executor, "get_executor"):
        return executor, jobs
    # Dask's own futures do not work with `wait`, and a pure task would be hashed on every submit.
    return executor.get_executor(pure=False), max(1, sum(executor.nthreads().values()))
