"""Reading exact counts off a diagram: by size on the way up, by variable on the way down.

The kernels count modulo 2 ** 64. Where that is too little they count again under other moduli, and
the Chinese remainder theorem puts the results together.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Floats, Int32s, Ints, Word, Words
from rslogic.compiled import NONE, ONE, inline, kernel
from rslogic.logic.counting.diagram import DEAD

Counted = tuple[NDArray[Any], NDArray[Any]]
"""By size and by variable, as Python's integers."""

_LEAST, _MOST, _START = range(3)
"""A node's span: its least and most size, and where its counts by size begin."""


def evaluate(arms: Int32s, items: Int32s, weights: list[int]) -> Iterator[Counted | None]:
    """Yield None after each step that leaves more to do, and then the last node's completions.

    A variable can be taken in as many ways as its weight.
    """
    nodes, ways = len(arms), np.array(weights, np.uint64)
    spans, bits = np.empty((nodes, 3), np.int64), np.empty(nodes)
    sizes = np.empty(_measure(arms, items, np.log2(ways), spans, bits), np.uint64)
    totals, shares = np.empty((2, nodes), np.uint64)
    scratch = np.empty((2, len(weights) + 2), np.uint64)
    exact, known = np.zeros(2 * len(weights) + 1, object), 1
    for modulus in _moduli():
        counts, wrapping = np.zeros(len(exact), np.uint64), np.uint64(modulus % (1 << 64))
        _up(arms, items, ways, spans, sizes, totals, scratch, wrapping)
        _down(arms, items, ways, totals, shares, scratch[0], counts[len(weights) + 1 :], wrapping)
        least, most, start = spans[-1].tolist()
        counts[least : most + 1] = sizes[start:]
        exact += known * ((counts.astype(object) - exact) * pow(known, -1, modulus) % modulus)
        known *= modulus
        if math.log2(known) > bits[-1] + 1:
            break
        yield None
    yield exact[: len(weights) + 1], exact[len(weights) + 1 :]


def _moduli() -> Iterator[int]:
    """Coprime, and after the first so small that a product fits in a word."""
    yield (used := 1 << 64)
    for modulus in range((1 << 32) - 1, 0, -2):
        if math.gcd(used, modulus) == 1:
            used *= modulus
            yield modulus


@inline
def _reduced(number: Word, modulus: Word) -> Word:
    return number if modulus == NONE else number % modulus


@kernel
def _measure(arms: Int32s, items: Int32s, own_bits: Floats, spans: Ints, bits: Floats) -> int:
    """Find each node's span and the logarithm of its count. Returns the room for all the sizes."""
    room = 0
    for node in range(len(arms)):
        spans[node, _LEAST], spans[node, _MOST], bits[node] = len(own_bits) + 1, -1, -np.inf
        for arm in range(2):
            if arms[node, arm, 0] != DEAD:
                least, most, logarithm = 0, 0, 0.0
                for item in items[arms[node, arm, 0] : arms[node, arm, 1]]:
                    least += 1 if item < 0 else spans[item, _LEAST]
                    most += 1 if item < 0 else spans[item, _MOST]
                    logarithm += own_bits[~item] if item < 0 else bits[item]
                spans[node, _LEAST] = min(spans[node, _LEAST], least)
                spans[node, _MOST] = max(spans[node, _MOST], most)
                bits[node] = np.logaddexp2(bits[node], logarithm)
        spans[node, _START] = room
        room += max(0, spans[node, _MOST] - spans[node, _LEAST] + 1)
    return room


@kernel
def _up(
    arms: Int32s,
    items: Int32s,
    ways: Words,
    spans: Ints,
    sizes: Words,
    totals: Words,
    scratch: Words,
    modulus: Word,
) -> None:
    """An arm's counts by size are the product of its items', as polynomials."""
    sizes[:], totals[:] = NONE, NONE
    for node in range(len(arms)):
        for arm in range(2):
            if arms[node, arm, 0] == DEAD:
                continue
            product, spare, least, length, factor = scratch[0], scratch[1], 0, 1, ONE
            product[0] = ONE
            for item in items[arms[node, arm, 0] : arms[node, arm, 1]]:
                if item < 0:
                    least, factor = least + 1, _reduced(factor * ways[~item], modulus)
                    continue
                more = spans[item, _MOST] - spans[item, _LEAST]
                spare[: length + more] = NONE
                for i in range(length):
                    for j in range(more + 1):
                        term = product[i] * sizes[spans[item, _START] + j]
                        spare[i + j] = _reduced(spare[i + j] + term, modulus)
                product, spare = spare, product
                least, length = least + spans[item, _LEAST], length + more
            start = spans[node, _START] + least - spans[node, _LEAST]
            for i in range(length):
                sizes[start + i] = _reduced(sizes[start + i] + factor * product[i], modulus)
                totals[node] = _reduced(totals[node] + factor * product[i], modulus)


@kernel
def _down(
    arms: Int32s,
    items: Int32s,
    ways: Words,
    totals: Words,
    uses: Words,
    before: Words,
    by_variable: Words,
    modulus: Word,
) -> None:
    """`uses` is in how many ways the rest of an answer goes with a completion of the node."""
    uses[:] = NONE
    uses[-1] = ONE
    for node in range(len(arms) - 1, -1, -1):
        for arm in range(2):
            if arms[node, arm, 0] == DEAD:
                continue
            own = items[arms[node, arm, 0] : arms[node, arm, 1]]
            before[0], after = uses[node], ONE
            for i in range(len(own)):
                factor = ways[~own[i]] if own[i] < 0 else totals[own[i]]
                before[i + 1] = _reduced(before[i] * factor, modulus)
            for i in range(len(own) - 1, -1, -1):
                item = own[i]
                if item < 0:
                    by_variable[~item] = _reduced(by_variable[~item] + before[len(own)], modulus)
                else:
                    uses[item] = _reduced(uses[item] + before[i] * after, modulus)
                after = _reduced(after * (ways[~item] if item < 0 else totals[item]), modulus)
