"""Overlapping blocks as a few families of disjoint ones, each of which one column can code."""

from collections.abc import Iterable

import numpy as np

from rslogic.arrays import Codes


def layers(blocks: Iterable[int]) -> list[list[int]]:
    """Each block, a bitset, goes to the first layer in which it meets no other."""
    made: list[list[int]] = []
    filled: list[int] = []
    for block in blocks:
        at = next((at for at, members in enumerate(filled) if not members & block), len(made))
        if at == len(made):
            made.append([])
            filled.append(0)
        made[at].append(block)
        filled[at] |= block
    return made


def places_in(layer: list[int], size: int) -> Codes:
    """For each of `size` members, the block that holds it; len(layer) if there is none."""
    codes = np.full(size, len(layer), np.int32)
    for code, block in enumerate(layer):
        octets = np.frombuffer(block.to_bytes((size + 7) // 8, "little"), np.uint8)
        codes[np.unpackbits(octets, bitorder="little").view(np.bool_).nonzero()] = code
    return codes
