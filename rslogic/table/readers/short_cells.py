"""Splitting unquoted text whose cells are short and few in kind, as a coded table's are.

Six bytes of a cell are read as one integer and looked up in a hash table, all cells at once. Most
of Arrow's time goes into numbering such cells: with it alone, a tall table takes a third longer to
read, and its reducts an eighth longer to find (tests/benchmarks/tall.py).
"""

import numpy as np
from numpy.typing import NDArray

from rslogic.table.readers.raw import RawColumn, index_type

STEP = 6  # bytes of a cell in one key; the other two hold the number of the text before them
LONGEST = 4 * STEP
MOST_TEXTS = 2000
PIECE = 1 << 18  # bytes at a time, so that the work stays in the processor's cache

_MASKS = np.array([(1 << 8 * min(length, STEP)) - 1 for length in range(LONGEST + 1)], np.uint64)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


class Texts:
    """Numbers the texts seen so far. Text holds no zero byte, so a key's padding is unambiguous."""

    def __init__(self) -> None:
        self.texts = [b""]
        self.known = {0: 0}
        self.keys = np.zeros(1 << 16, np.uint64)
        self.numbers = np.zeros(1 << 16, np.int16)

    def number(self, keys: NDArray[np.uint64]) -> NDArray[np.int16] | None:
        slots = keys * _SCATTER
        slots >>= np.uint64(48)
        slots = slots.view(np.int64)
        numbers = self.numbers.take(slots)
        missed = np.flatnonzero(self.keys.take(slots) != keys)
        if len(missed):
            new, first, inverse = np.unique(keys[missed], return_index=True, return_inverse=True)
            if max(len(new), len(self.texts)) > MOST_TEXTS:
                return None
            found = np.array([self._add(key) for key in new.tolist()], np.int16)
            numbers[missed] = found[inverse]
            free, winners = np.unique(slots[missed[first]], return_index=True)
            self.keys[free], self.numbers[free] = new[winners], found[winners]
        return numbers

    def _add(self, key: int) -> int:
        if key not in self.known:
            self.known[key] = len(self.texts)
            self.texts.append(
                self.texts[key >> 48] + key.to_bytes(8, "little")[:STEP].rstrip(b"\0")
            )
        return self.known[key]


def split(data: bytes, span: tuple[int, int], delimiter: str, width: int) -> list[RawColumn] | None:
    """The raw columns of the lines in that span, or None if the text is not of this kind."""
    start, end = span
    seen, pieces = Texts(), []
    while start < end:
        stop = data.find(b"\n", start + PIECE, end) + 1 or end
        numbers = _number_cells(data[start:stop], ord(delimiter), width, seen)
        if numbers is None:
            return None
        pieces.append(numbers.reshape(-1, width).T.copy())
        start = stop
    columns = []
    for at, column in enumerate(np.concatenate(pieces, axis=1)):
        index = column.astype(np.intp)
        used = np.zeros(len(seen.texts), bool)
        used[index] = True
        texts = [seen.texts[number].decode() for number in np.flatnonzero(used).tolist()]
        if any("\r" in (text[:-1] if at == width - 1 else text) for text in texts):
            return None
        columns.append(RawColumn(texts, (used.cumsum() - 1).astype(index_type(texts)).take(index)))
    return columns


def _number_cells(
    lines: bytes, delimiter: int, width: int, seen: Texts
) -> NDArray[np.int16] | None:
    text = b"".join([b"\n", lines, b"" if lines.endswith(b"\n") else b"\n", bytes(8)])
    chars = np.frombuffer(text, np.uint8)
    newlines = chars == ord("\n")
    edges = np.flatnonzero(newlines | (chars == delimiter))
    rows = np.count_nonzero(newlines) - 1
    if len(edges) != rows * width + 1 or not newlines.take(edges[::width]).all():
        return None
    starts, lengths = edges[:-1], np.diff(edges)
    lengths -= 1
    longest = int(lengths.max())
    if longest > LONGEST:
        return None
    words = np.ndarray(len(text) - 8, "<u8", text, offset=1, strides=1)  # one at every byte
    keys = words[starts]
    keys &= _MASKS.take(lengths)
    numbers = seen.number(keys)
    for done in range(STEP, longest, STEP):
        if numbers is None:
            break
        longer = np.flatnonzero(lengths > done)
        keys = words[starts.take(longer) + done] & _MASKS.take(lengths.take(longer) - done)
        more = seen.number(keys | numbers.take(longer).astype(np.uint64) << np.uint64(48))
        if more is None:
            return None
        numbers[longer] = more
    return numbers
