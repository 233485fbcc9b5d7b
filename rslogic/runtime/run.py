"""One question's options, and the one owner of its stopping and its final status."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

from rslogic.errors import OptionError, OutOfTimeError, whole_or_none
from rslogic.runtime.clock import Clock, Watcher, now

Status = Literal["complete", "limit", "timeout", "interrupted"]
"""From the best to the worst."""

MAX_JOBS = 1024


class Effort(TypedDict, total=False):
    """The keywords of every long computation."""

    timeout: float | Clock | None
    jobs: int | None
    progress: Watcher


class Options(Effort, total=False):
    """The keywords of every search."""

    engine: str
    max_size: int | None
    limit: int | None
    executor: Any


@dataclass(frozen=True)
class Scope:
    """What a search lists, and by what means."""

    engine: str = "search"
    max_size: int | None = None
    limit: int | None = None
    executor: Any = None

    def __post_init__(self) -> None:
        for name in ("max_size", "limit"):
            object.__setattr__(self, name, whole_or_none(name, getattr(self, name), 0))
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise OptionError("executor must be a Dask client or a concurrent.futures executor")


class Stopped(BaseException):
    """Unwinds a computation to its `Run.partial` block. The reason is in `Run.status`."""


class Run:
    """`Run(**effort)`, or `Run.searching(**options)`. Long loops call `check` between steps."""

    def __init__(
        self,
        scope: Scope = Scope(),
        /,
        *,
        timeout: float | Clock | None = None,
        jobs: int | None = None,
        progress: Watcher = None,
        **others: object,
    ) -> None:
        if others:
            raise OptionError(f"this call takes no keyword {next(iter(others))!r}")
        self._scope = scope
        self.clock = timeout if isinstance(timeout, Clock) else Clock(timeout, progress)
        self.jobs = whole_or_none("jobs", jobs, 1, MAX_JOBS) or cores()
        self.status: Status = "complete"
        self.stage = "starting"
        self.found = 0
        self._started = now()

    @classmethod
    def searching(cls, *refused: str, **options: Any) -> "Run":
        """The run of a search, to which the `refused` keywords do not apply."""
        for name in refused:
            if options.get(name) not in (None, getattr(Scope, name)):
                flag = "scheduler" if name == "executor" else name.replace("_", "-")
                raise OptionError(f"{name} (--{flag}) has no meaning for this question; omit it")
        scope = {name: options.pop(name) for name in Scope.__match_args__ if name in options}
        return cls(Scope(**scope), **options)

    def share(self, share: float = 1) -> Effort:
        """The keywords for a nested call that may use this share of the time left."""
        return Effort(timeout=self.clock.child(share), jobs=self.jobs)

    @property
    def engine(self) -> str:
        return self._scope.engine

    @property
    def max_size(self) -> int | None:
        return self._scope.max_size

    @property
    def limit(self) -> int | None:
        return self._scope.limit

    @property
    def executor(self) -> Any:
        return self._scope.executor

    @property
    def seconds(self) -> float:
        return now() - self._started

    def check(self, fraction: float | None = None) -> None:
        """Report progress, and stop the computation if time is up or Ctrl-C was pressed."""
        self.clock.report(self.stage, self.found, fraction)
        if self.clock.interrupted:
            self.stop("interrupted")
        if not self.clock.left:
            self.stop("timeout")

    def admit(self, answers: int) -> int:
        """Count new answers; return how many of them the limit leaves room for.

        Only an answer that is turned away shows that the list is incomplete, so a family of
        exactly `limit` answers is complete.
        """
        room = answers if self.limit is None else min(answers, self.limit - self.found)
        self.found += room
        if room < answers:
            self.status = "limit"
        return room

    def keepable(self, answers: int, per_second: int) -> int:
        """How many answers to keep, if so many can be put in order and written in a second.

        All, unless the run was cut short: it must then end within a moment and a tenth of its time.
        """
        if self.status not in ("timeout", "interrupted"):
            return answers
        return min(answers, int(per_second * (0.2 + 0.1 * self.seconds)))

    def stop(self, status: Status) -> None:
        self.status = status
        raise Stopped

    @contextmanager
    def partial(self) -> Iterator[None]:
        """Run a block that may be cut short: it then ends quietly, with `status` set."""
        try:
            with self.clock.deferring_interrupts():
                yield
        except Stopped:
            pass
        except KeyboardInterrupt:
            self.status = "interrupted"
            self.clock.interrupt()
        finally:
            self.clock.clear_progress()

    @contextmanager
    def whole(self) -> Iterator[None]:
        """Run a block that has no partial answer: being cut short raises."""
        with self.partial():
            yield
        if self.status == "interrupted" or self.clock.interrupted:
            raise KeyboardInterrupt
        if self.status == "timeout":
            raise OutOfTimeError(f"out of time while {self.stage}; allow a longer timeout")


def worst(statuses: Iterable[str]) -> Status:
    """The status of a whole whose parts ended so."""
    order: tuple[Status, ...] = get_args(Status)
    return order[max(map(order.index, statuses), default=0)]


def pass_on_interrupt(status: str) -> None:
    """For a caller with no use for a partial answer: raise the Ctrl-C that the search noted."""
    if status == "interrupted":
        raise KeyboardInterrupt


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
