"""The standard streams and the exit codes. That nobody reads the notes never costs the result."""

import os
import sys
from contextlib import suppress
from typing import TextIO

from rslogic.output.escaping import visible

BAD_INPUT, OUT_OF_TIME, INTERRUPTED = 2, 3, 130


def note(text: str) -> None:
    flush_notes(visible(text) + "\n")


def warn(*doubts: str) -> None:
    for each in doubts:
        note(f"note: {each}")


def flush_notes(text: str = "") -> None:
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """Give up a stream that has failed. Python would fail again as it ends, and exit with 120."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


def open_closed() -> None:
    """Stand in for streams that the shell has closed, before a result's file takes their number."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            # Opened for reading, so that a result written there fails, as it should.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDONLY), mode))
