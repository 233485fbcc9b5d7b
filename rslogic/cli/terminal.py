"""What the command tells the person who runs it, on standard error."""

import signal
import sys
import threading
from functools import cache
from typing import Any

from rslogic.cli.streams import note
from rslogic.compiled import compiling

_held_handlers: list[Any] = []


def show_progress() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@cache
def _announce_compilation() -> None:
    later = "later runs reuse the result"
    if not compiling.is_saved:
        later = "to spare later runs this, set NUMBA_CACHE_DIR to a folder that you can write to"
    note(f"compiling for this machine, which takes some seconds; {later}")


def watch_compilation(starting: bool) -> None:
    """Say that the first run compiles. Python sees no signal meanwhile, so let Ctrl-C kill."""
    if starting:
        _announce_compilation()
    if threading.current_thread() is not threading.main_thread():
        return
    if starting and callable(signal.getsignal(signal.SIGINT)):
        _held_handlers.append(signal.signal(signal.SIGINT, signal.SIG_DFL))
    elif _held_handlers:
        signal.signal(signal.SIGINT, _held_handlers.pop())


compiling.watchers.append(watch_compilation)
