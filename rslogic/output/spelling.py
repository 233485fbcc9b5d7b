"""Spelling out packed sets as text, without making a Python object of any."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Ints, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest, plain
from rslogic.compiled.words import copy_16_bytes

Bytes = NDArray[np.uint8]

_BUFFER = 1 << 20


class Speller:
    """Writes each set as `before`, its names with `between` them, and `after`; or as `empty`."""

    def __init__(
        self, names: Sequence[str], before: str, between: str, after: str, empty: str
    ) -> None:
        pieces = [
            each.encode() for each in (*(name + between for name in names), before, after, empty)
        ]
        self._text = np.frombuffer(bytearray(b"".join(pieces) + bytes(16)), np.uint8)
        self._starts = np.cumsum([0, *map(len, pieces)], dtype=np.int64)
        self._trim = len(between.encode())

    def __call__(self, sets: Words) -> Iterator[bytes]:
        sets = plain(sets)
        buffer = np.empty(_BUFFER + len(self._text), np.uint8)
        while len(sets):
            done, length = _spell(sets, self._text, self._starts, self._trim, buffer)
            yield buffer[:length].tobytes()
            sets = sets[done:]


@kernel
def _spell(sets: Words, text: Bytes, starts: Ints, trim: int, buffer: Bytes) -> tuple[int, int]:
    before, after, empty = len(starts) - 4, len(starts) - 3, len(starts) - 2
    length = 0
    for i in range(len(sets)):
        if length >= _BUFFER:
            return i, length
        opened = _put(text, starts, before, buffer, length)
        end = opened
        for w in range(sets.shape[1]):
            word = sets[i, w]
            while word != NONE:
                end = _put(text, starts, 64 * w + lowest(word), buffer, end)
                word &= word - ONE
        if end == opened:
            length = _put(text, starts, empty, buffer, length)
        else:
            length = _put(text, starts, after, buffer, end - trim)
    return len(sets), length


@inline
def _put(text: Bytes, starts: Ints, piece: int, buffer: Bytes, at: int) -> int:
    start, size = starts[piece], starts[piece + 1] - starts[piece]
    for done in range(0, size, 16):
        copy_16_bytes(buffer, at + done, text, start + done)
    return int(at + size)
