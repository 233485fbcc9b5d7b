"""Rows as bit planes, so that comparing two rows costs a few XORs whatever the number of columns.

Plane p of a row has, at each attribute's bit, bit p of that attribute's code. Masks follow the
planes and mark what is no wildcard. A record is `records[row, word]`: its planes, then its masks.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rslogic.arrays import Codes, Words
from rslogic.compiled import NONE, ONE, inline, kernel
from rslogic.logic import sets
from rslogic.relations.relation import Relation

_ROWS_AT_ONCE = 1 << 14  # their planes stay in the cache while the columns go by


class Planes(NamedTuple):
    """A right record has one mask. A left one has one too, or one for each plane.

    If there are ranges, the left masks leave those out, and are followed by the planes of the low
    ends and the inverted planes of the high ends.
    """

    left: Words
    right: Words


_made: WeakKeyDictionary[Relation, Planes] = WeakKeyDictionary()


def planes_of(relation: Relation) -> Planes:
    if relation not in _made:
        _made[relation] = _make_planes(relation)
    return _made[relation]


def separations(relation: Relation, x: int, converse: bool = False) -> Words:
    """sep(x, y) for every row y; or, conversely, sep(y, x)."""
    left, right = planes_of(relation)
    left, right = (left, right[x, None]) if converse else (left[x, None], right)
    depth = right.shape[2] - 1
    differences = (right[..., :depth] ^ left[..., :depth]) & left[..., depth : 2 * depth]
    apart, below, above = np.bitwise_or.reduce(differences, axis=2), NONE, NONE
    for p in range(depth if left.shape[2] > 2 * depth else 0):
        below = carry.py_func(~right[..., p], left[..., 2 * depth + p], below)  # type: ignore[attr-defined]
        above = carry.py_func(right[..., p], left[..., 3 * depth + p], above)  # type: ignore[attr-defined]
    return np.asarray((apart | below | above) & right[..., depth])


@inline
def carry(one: Any, other: Any, carried: Any) -> Any:
    """A step of bitwise addition. a > b just when a + ~b carries out of its last plane."""
    return one & other | (one | other) & carried


def as_mask(relation: Relation, attributes: Iterable[int] | None) -> Words:
    """One packed set; None means all attributes."""
    count = len(relation.names)
    return sets.pack([range(count) if attributes is None else attributes], count)


def _make_planes(relation: Relation) -> Planes:
    depths = [0] * len(relation.names)
    spans = []
    for each in relation.separators:
        first = depths[each.attribute]
        depths[each.attribute] += max(1, (each.values - 1).bit_length())
        spans.append((first, depths[each.attribute]))
    depth, words = max(depths, default=1), sets.words_for(len(relation.names))

    def records(on_left: bool, masks: int) -> Words:
        made = np.empty((len(relation), words, depth + masks), np.uint64)
        for start in range(0, len(relation), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            block = np.zeros((words, depth + masks, len(made[rows])), np.uint64)
            for each, span in zip(relation.separators, spans, strict=True):
                codes = (each.left if on_left else each.right)[rows]
                bit, word = each.attribute & 63, block[each.attribute >> 6]
                if on_left and each.high is not None:
                    _add_range(codes, each.high[rows], bit, word[2 * depth :])
                else:
                    _add_column(codes, *span, depth, bit, word)
            made[rows] = block.transpose(2, 0, 1)
        return made

    right = records(False, 1)
    if any(each.high is not None for each in relation.separators):
        return Planes(records(True, 3 * depth), right)
    if len(relation.separators) > len(relation.names):
        return Planes(records(True, depth), right)
    is_shared = all(each.left is each.right for each in relation.separators)
    return Planes(right if is_shared else records(True, 1), right)


@kernel
def _add_column(codes: Codes, first: int, end: int, depth: int, bit: int, block: Words) -> None:
    flag = ONE << np.uint64(bit)
    for p in range(first, end):
        plane, mask = block[p], block[min(depth + p, len(block) - 1)]
        for row in range(len(codes)):
            plane[row] |= flag if codes[row] >> (p - first) & 1 else NONE
            mask[row] |= flag if codes[row] >= 0 else NONE


@kernel
def _add_range(low: Codes, high: Codes, bit: int, block: Words) -> None:
    """A wildcard stays all zeros, which is the range of every code."""
    flag, depth = ONE << np.uint64(bit), len(block) // 2
    for p in range(depth):
        for row in range(len(low)):
            if low[row] >= 0:
                block[p, row] |= flag if np.int64(low[row]) >> min(p, 63) & 1 else NONE
                block[depth + p, row] |= NONE if np.int64(high[row]) >> min(p, 63) & 1 else flag
