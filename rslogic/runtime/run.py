"""The one owner of stopping: limit, deadline, Ctrl-C, progress and the final status."""

import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from time import monotonic
from typing import Any, Literal, NamedTuple, TypedDict

from rslogic.compiled import compiling
from rslogic.errors import OptionError, OutOfTimeError

Status = Literal["complete", "limit", "timeout", "interrupted"]

MAX_JOBS = 1024
_PROGRESS_INTERVAL = 0.1  # seconds


class Progress(NamedTuple):
    """What a `progress=` callback is told, about ten times a second."""

    stage: str
    found: int
    fraction: float | None
    seconds: float

    def __str__(self) -> str:
        share = "" if self.fraction is None else f" {self.fraction:.0%}"
        found = f", {self.found:,} found" if self.found else ""
        return f"{self.stage}{share}{found}, {self.seconds:.0f} s"


class Effort(TypedDict, total=False):
    """The keywords of every long computation."""

    timeout: float | None
    jobs: int | None
    progress: bool | Callable[[Progress], None] | None


class Options(Effort, total=False):
    """The keywords of every search."""

    engine: str
    max_size: int | None
    limit: int | None
    executor: Any


class Stopped(BaseException):
    """Unwinds a computation to its `Run.partial` block. The reason is in `Run.status`."""


class Run:
    """One question's options and clock. Long loops call `check` between short steps."""

    def __init__(
        self,
        *,
        engine: str = "search",
        max_size: int | None = None,
        limit: int | None = None,
        timeout: float | None = None,
        jobs: int | None = None,
        executor: Any = None,
        progress: bool | Callable[[Progress], None] | None = None,
        **others: object,
    ) -> None:
        if others:
            raise OptionError(f"this call takes no keyword {next(iter(others))!r}")
        if timeout is not None and not (isinstance(timeout, Real) and float(timeout) >= 0):
            raise OptionError(f"timeout must be a number of seconds, 0 or more, not {timeout!r}")
        if executor is not None and not hasattr(executor, "submit"):
            raise OptionError("executor must be a Dask client or a concurrent.futures executor")
        self.engine = engine
        self.max_size = whole_number("max_size", max_size, 0)
        self.limit = whole_number("limit", limit, 0)
        self.jobs = whole_number("jobs", jobs, 1, MAX_JOBS) or _cores()
        self.executor = executor
        self.status: Status = "complete"
        self.stage = "starting"
        self.found = 0
        self._timeout = math.inf if timeout is None else timeout
        self._progress = ProgressLine() if progress is True else progress
        self._started = _clock()
        self._next_report = 0.0
        self._interrupted = False

    @property
    def seconds(self) -> float:
        return _clock() - self._started

    def check(self, fraction: float | None = None) -> None:
        """Report progress, and stop the computation if time is up or Ctrl-C was pressed."""
        seconds = self.seconds
        if self._progress and seconds >= self._next_report:
            self._next_report = seconds + _PROGRESS_INTERVAL
            self._progress(Progress(self.stage, self.found, fraction, seconds))
        if self._interrupted:
            self.stop("interrupted")
        if seconds >= self._timeout:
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
            with self.deferring_interrupts():
                yield
        except Stopped:
            pass
        except KeyboardInterrupt:
            self.status = "interrupted"
        finally:
            if isinstance(self._progress, ProgressLine):
                self._progress.clear()

    @contextmanager
    def whole(self) -> Iterator[None]:
        """Run a block that has no partial answer: being cut short raises."""
        with self.partial():
            yield
        if self.status == "interrupted" or self._interrupted:
            raise KeyboardInterrupt
        if self.status == "timeout":
            raise OutOfTimeError(f"out of time while {self.stage}; allow a longer timeout")

    @contextmanager
    def deferring_interrupts(self) -> Iterator[None]:
        """Hold the first Ctrl-C until the next `check`, so that no answer is left half counted."""

        def defer(*_: object) -> None:
            if self._interrupted:
                raise KeyboardInterrupt
            self._interrupted = True

        on_main_thread = threading.current_thread() is threading.main_thread()
        if not on_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, defer)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)


class ProgressLine:
    """What `progress=True` shows: one line on standard error, once a run has lasted a second."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        if progress.seconds >= 1:
            self._show(str(progress))

    def clear(self) -> None:
        if self._width:
            self._show("")

    def _show(self, text: str) -> None:
        print("\r" + text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(text)


def whole_number(name: str, value: int | None, least: int, most: float = math.inf) -> int | None:
    """`value` as an int, if it is a whole number in range; None stays None."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= value <= most:
        span = f"{least} or more" if most == math.inf else f"from {least} to {most}"
        raise OptionError(f"{name} must be a whole number, {span}, not {value!r}")
    return int(value)


def _clock() -> float:
    """Seconds that stand still while kernels compile, so a first run finds as much as any."""
    return monotonic() - compiling.seconds


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
