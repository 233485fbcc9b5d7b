"""Class counts under ranges, 512 rows at a time.

A range is two tests of the form `key[y] <= bound[x]`. Among rows in the order of their keys, those
that pass are the first few. So a test is one look-up in a table of such prefixes, as bitsets, and a
tolerance class is the intersection of its tests'.
"""

from collections.abc import Iterator

import numpy as np

from rslogic.arrays import Codes, Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, kernel, lowest, popcount
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.relations.separators import Separator
from rslogic.relations.totals import Ledger, Totals, enter
from rslogic.runtime.run import Run

TILE = 64 * LANES  # rows
MOST_ENTRIES = 1 << 22


def across_ranges(
    separators: list[Separator], xs: Ints, labels: Codes, run: Run, converse: bool = False
) -> Totals:
    """Count by label, for each x, the rows that it tolerates; or those that tolerate it."""
    ys, totals = np.argsort(labels, kind="stable"), Totals(len(xs), int(labels.max()) + 1)
    tests = [test for each in separators for test in _tests(each, xs, ys, converse)]
    keys = np.array([key for key, _ in tests], np.int32).reshape(-1, len(ys))
    bounds = np.array([bound for _, bound in tests], np.int32).reshape(-1, len(xs)).T.copy()
    firsts = np.cumsum([0, *np.maximum(keys.max(axis=1), bounds.max(axis=0)) + 2], dtype=np.int64)
    passing = np.empty(firsts[-1], np.int32)
    prefixes = np.empty((len(tests) * (min(TILE, len(ys)) + 1) + 1, LANES), np.uint64)
    step = len(xs) if totals.dense else MOST_ENTRIES // TILE
    for start in range(0, len(ys), TILE):
        tile = labels[ys[start : start + TILE]]
        _index(keys, start, len(tile), firsts, passing, prefixes)
        for first in range(0, len(xs), step):
            run.check()
            ledger, some = totals.ledger(step * len(tile)), bounds[first : first + step]
            _count(some, first, tile, firsts, passing, prefixes, ledger)
    return totals


def _tests(each: Separator, xs: Ints, ys: Ints, converse: bool) -> Iterator[tuple[Codes, Codes]]:
    """The keys of the ys and the bounds of the xs. A wildcard has the least key, or no bound."""
    if converse:
        pairs = (each.left, each.right), (each.upper, each.right)
    else:
        pairs = (each.right, each.upper), (each.right, each.left)
    for (keys, bounds), reverse in zip(pairs, (False, True), strict=True):
        key, bound = (
            np.where(codes < 0, wild, each.values - codes if reverse else codes + 1)
            for codes, wild in ((keys[ys], 0), (bounds[xs], each.values))
        )
        if key.max() > bound.min():  # an order needs only one of the two
            yield key, bound


@kernel
def _index(
    keys: Codes, start: int, size: int, firsts: Ints, passing: Codes, prefixes: Words
) -> None:
    """Make `prefixes[passing[firsts[t] + bound]]` the tile's rows that pass test t."""
    for t in range(len(keys)):
        own, base = passing[firsts[t] : firsts[t + 1]], t * (size + 1)
        for key in range(len(own)):
            own[key] = 0
        own[0] = base
        for j in range(size):
            own[keys[t, start + j] + 1] += 1
        for key in range(1, len(own)):
            own[key] += own[key - 1]
        for line in range(base, base + size + 1):
            v.pack(prefixes, line, 0, v.splat(NONE), v.first(LANES))
        for j in range(size):
            own[keys[t, start + j]] += 1
            prefixes[own[keys[t, start + j]], j >> 6] = bit_of(j)
        for line in range(base + 1, base + size + 1):
            both = v.load(prefixes, line - 1, 0) | v.load(prefixes, line, 0)
            v.pack(prefixes, line, 0, both, v.first(LANES))


@kernel
def _count(
    bounds: Codes,
    first: int,
    labels: Codes,
    firsts: Ints,
    passing: Codes,
    prefixes: Words,
    ledger: Ledger,
) -> None:
    """The tile's `labels` ascend. The last line of `prefixes` is scratch."""
    size, spare = len(labels), len(prefixes) - 1
    for x in range(len(bounds)):
        rows = v.splat(~NONE)
        for t in range(bounds.shape[1]):
            rows = rows & v.load(prefixes, np.int64(passing[firsts[t] + bounds[x, t]]), 0)
            if t & 7 == 7 and v.as_word(~v.is_zero(rows)) == NONE:
                break
        if v.as_word(~v.is_zero(rows)) == NONE:
            continue
        if bounds.shape[1] and labels[0] == labels[size - 1]:
            enter(ledger, first + x, labels[0], v.sum_of(v.popcounts(rows)))
            continue
        v.pack(prefixes, spare, 0, rows, v.first(LANES))
        for w in range((size + 63) >> 6):
            end = min(64 * w + 64, size)
            word = prefixes[spare, w] & ~NONE >> np.uint64(64 * w + 64 - end)
            while word != NONE:
                label = labels[64 * w + lowest(word)]
                whole = label == labels[end - 1]
                enter(ledger, first + x, label, popcount(word) if whole else 1)
                word = NONE if whole else word & (word - ONE)
