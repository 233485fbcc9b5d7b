"""The largest inputs that are read."""

from rslogic.errors import TooLargeError

LIMITS = {
    "rows": 50_000_000,
    "columns": 100_000,
    "cells": 500_000_000,
    "characters in a cell": 100_000,
    "empty cells in a sheet": 1_000_000,
    "bytes": 2_000_000_000,
}


def check_limit(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise TooLargeError(
            f"the table has more than {LIMITS[what]:,} {what}, the most that rslogic reads"
        )


def check_shape(rows: int, columns: int) -> None:
    check_limit("rows", rows)
    check_limit("columns", columns)
    check_limit("cells", rows * columns)
