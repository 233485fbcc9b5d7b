"""The largest inputs that are read."""

import re
from collections.abc import Iterator
from typing import IO

import numpy as np

from rslogic.errors import TooLargeError

LIMITS = {
    "rows": 50_000_000,
    "columns": 100_000,
    "cells": 500_000_000,
    "characters in a cell": 100_000,
    "bytes in a line": 10_000_000,
    "empty cells in a sheet": 1_000_000,
    "bytes": 2_000_000_000,
}
PIECE = 1 << 20  # bytes

# Workbooks, Parquet, MATLAB and JSON, whose lines are no rows.
_UNLINED = re.compile(
    rb'PK\x03|\xd0\xcf|PAR1|MATLAB|\x1f\x8b|(?:\xef\xbb\xbf)?\s*+(?:\{\s*+"|\[\s*+[\["])'
)


def check_limit(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise TooLargeError(
            f"the table has more than {LIMITS[what]:,} {what}, the most that rslogic reads"
        )


def check_shape(rows: int, columns: int) -> None:
    check_limit("rows", rows)
    check_limit("columns", columns)
    check_limit("cells", rows * columns)


def within_limits(stream: IO[bytes]) -> Iterator[bytes]:
    """The pieces of a stream, until they show that it is too large, however much is left."""
    piece = stream.read(PIECE)
    lined = not _UNLINED.match(piece)
    end = b"\r" if b"\r" in piece and b"\n" not in piece else b"\n"
    gap = max(b",", b";", b"\t", b"|", key=piece[-10_000:].count)
    size = lines = gaps = open_line = 0
    while piece:
        check_limit("bytes", size := size + len(piece))
        if lined:
            chars = np.frombuffer(piece, np.uint8)
            check_limit("rows", (lines := lines + int(np.count_nonzero(chars == ord(end)))) - 1)
            gaps += int(np.count_nonzero(chars == ord(gap)))
            check_limit("cells", gaps + lines)
            last = piece.rfind(end)
            check_limit(
                "bytes in a line", open_line + (len(piece) if last < 0 else piece.find(end))
            )
            open_line = open_line + len(piece) if last < 0 else len(piece) - last - 1
        yield piece
        piece = stream.read(PIECE)
