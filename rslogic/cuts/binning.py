"""Equal width and equal frequency: the methods that ignore the decision."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Codes, Ints
from rslogic.errors import OptionError
from rslogic.table.cuts import Scale, midpoint, scales
from rslogic.table.decision_table import DecisionTable
from rslogic.table.interval import Cuts

MOST_BINS = 100_000


def equal_width(table: DecisionTable, names: Iterable[str], bins: int) -> Cuts:
    """Cut each attribute's range into `bins` equal parts.

    A cut that would fall on a value moves halfway down to the value below, which leaves every row
    in the same bin.
    """
    shares = _steps(bins) / bins
    return {scale.name: _divide_range(scale, shares.tolist()) for scale in scales(table, names)}


def _divide_range(scale: Scale, shares: list[float]) -> tuple[float, ...]:
    points = scale.points[np.isfinite(scale.points)]
    if len(points) < 2:
        return ()
    low, high = points[[0, -1]].tolist()
    cuts = set()
    for share in shares:
        exact = low * (1 - share) + high * share
        # Rounding error must not decide on which side of 0.3 the cut at 3/10 lies.
        cut = round(exact, 12 - int(np.log10(max(abs(low), abs(high))))) + 0.0
        cut = cut if abs(cut - exact) < 1e-6 * (high - low) else exact
        above = min(max(int(np.searchsorted(points, cut)), 1), len(points) - 1)
        before, after = points[above - 1 : above + 1].tolist()
        cuts.add(cut if before < cut < after else midpoint(before, after))
    return tuple(sorted(cuts))


def equal_frequency(table: DecisionTable, names: Iterable[str], bins: int) -> Cuts:
    """Cut each attribute into at most `bins` parts of as nearly equal row counts as ties allow."""
    return _by_frequency(table, names, bins, keep_apart=1)


def automatic(table: DecisionTable, names: Iterable[str], bins: int) -> Cuts:
    """As `equal_frequency`, but an attribute of `bins` or fewer values keeps them all apart."""
    return _by_frequency(table, names, bins, keep_apart=bins)


def _by_frequency(table: DecisionTable, names: Iterable[str], bins: int, keep_apart: int) -> Cuts:
    _steps(bins)
    cuts = {}
    for scale in scales(table, names):
        gaps: Iterable[int] = range(len(scale.points) - 1)
        if len(scale.points) > keep_apart:
            gaps = quantile_gaps(scale.ranks, bins).tolist()
        cuts[scale.name] = scale.cuts(gaps)
    return cuts


def quantile_gaps(ranks: Codes, bins: int) -> Ints:
    """The gap nearest to each quantile of the known ranks. Gap i lies above rank i."""
    known = ranks[ranks >= 0]
    below = np.cumsum(np.bincount(known))[:-1]  # the rows below each gap
    # Both sides are scaled to stay whole numbers.
    return np.searchsorted((below[:-1] + below[1:]) * bins, 2 * len(known) * _steps(bins))


def _steps(bins: int) -> NDArray[np.int64]:
    if not isinstance(bins, Integral) or not 2 <= bins <= MOST_BINS:
        raise OptionError(f"bins must be a whole number from 2 to {MOST_BINS:,}, not {bins!r}")
    return np.arange(1, bins)
