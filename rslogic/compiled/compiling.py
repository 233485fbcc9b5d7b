"""Knowing when numba compiles, to tell the user and to keep that time off the clock."""

from collections.abc import Callable
from time import monotonic
from typing import Any

from numba.core import event

seconds = 0.0
"""The time that this process has spent compiling."""

is_saved = True
"""Whether numba found a writable folder for what it compiles."""

watchers: list[Callable[[bool], None]] = []
"""Each is called with True when a kernel starts to compile, and with False when it is done."""


class _Listener(event.Listener):  # type: ignore[misc]
    """Compilations nest, and numba's lock lets only one thread compile at a time."""

    depth = 0
    since = 0.0

    def on_start(self, _: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            self.since = monotonic()
            for watcher in watchers:
                watcher(True)

    def on_end(self, _: Any) -> None:
        global seconds
        self.depth -= 1
        if self.depth == 0:
            seconds += monotonic() - self.since
            for watcher in watchers:
                watcher(False)


event.register("numba:compile", _Listener())
