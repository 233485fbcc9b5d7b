"""Names for the kinds of array that go between modules, and runs of items laid end to end."""

import numpy as np
from numpy.typing import NDArray

Word = np.uint64
Words = NDArray[np.uint64]
Ints = NDArray[np.int64]
Int32s = NDArray[np.int32]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Codes = NDArray[np.int32]
"""A small number for each row, which stands for its value; negative for a gap."""


def starts_of(sizes: NDArray[np.integer]) -> Ints:
    """Where each run starts, and last where they all end."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=starts[1:])
    return starts


def places_in_runs(sizes: NDArray[np.integer]) -> Ints:
    """Each item's place within its own run."""
    starts = starts_of(sizes)
    return np.arange(starts[-1]) - np.repeat(starts[:-1], sizes)


def grouped(codes: NDArray[np.integer]) -> list[Ints]:
    """For each code that occurs, from the lowest up, its positions."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1) if len(order) else []


def tally(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """The distinct keys, which are below `bound`, and how often each occurs."""
    if bound > 4 * len(keys):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys)
    return (distinct := np.flatnonzero(counts)), counts[distinct]
