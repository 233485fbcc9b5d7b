"""A deadline that can be shared out, with the Ctrl-C and the progress that go with it."""

import math
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from numbers import Real
from time import monotonic
from typing import NamedTuple

from rslogic.compiled import compiling
from rslogic.errors import OptionError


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


Watcher = bool | Callable[[Progress], None] | None


class Clock:
    """It starts when it is made, and can be given to any call as its `timeout`."""

    def __init__(self, timeout: float | None = None, progress: Watcher = None) -> None:
        if timeout is not None and not (isinstance(timeout, Real) and float(timeout) >= 0):
            raise OptionError(f"timeout must be a number of seconds, 0 or more, not {timeout!r}")
        self.allowed = None if timeout is None else float(timeout)
        """The seconds that were asked for at the start, which children only share."""
        self._started = now()
        self._deadline = self._started + (math.inf if timeout is None else float(timeout))
        self._progress = ProgressLine() if progress is True else progress
        self._next_report = [0.0]  # in lists, so that a clock's children share them
        self._interrupted, self._deferring = [False], [False]

    def child(self, share: float = 1) -> "Clock":
        """The clock of a step that may use this share of the time left."""
        child = copy(self)
        child._deadline = min(self._deadline, now() + share * self.left)
        return child

    @property
    def left(self) -> float:
        """The seconds until the deadline; infinite if there is none."""
        return max(0.0, self._deadline - now())

    @property
    def interrupted(self) -> bool:
        return self._interrupted[0]

    def interrupt(self) -> None:
        self._interrupted[0] = True

    def report(self, stage: str, found: int, fraction: float | None) -> None:
        if self._progress and (seconds := now() - self._started) >= self._next_report[0]:
            self._next_report[0] = seconds + 0.1
            self._progress(Progress(stage, found, fraction, seconds))

    def clear_progress(self) -> None:
        if isinstance(self._progress, ProgressLine):
            self._progress.clear()

    @contextmanager
    def deferring_interrupts(self) -> Iterator[None]:
        """Only take note of the first Ctrl-C, so that no answer is left half counted."""

        def defer(*_: object) -> None:
            if self.interrupted:
                raise KeyboardInterrupt
            self.interrupt()

        if (
            self._deferring[0]  # asking for the handler is slow
            or threading.current_thread() is not threading.main_thread()
            or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
        ):
            yield
            return
        signal.signal(signal.SIGINT, defer)
        self._deferring[0] = True
        try:
            yield
        finally:
            self._deferring[0] = False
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
        if sys.stderr is not None:
            with suppress(OSError, ValueError):  # nobody watching is no reason to lose the answer
                print("\r" + text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(text)


def now() -> float:
    """Seconds that stand still while kernels compile, so a first run finds as much as any."""
    return monotonic() - compiling.seconds
