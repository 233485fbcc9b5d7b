"""Long columns of mostly distinct numbers, parsed in bulk so that their texts are never kept."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rslogic.table.numerals import EXACT, parse_either_mark
from rslogic.table.readers.raw import RawColumn
from rslogic.table.roles import tidy


def find(rows: Sequence[Sequence[str]], marks: frozenset[str]) -> frozenset[int]:
    """The columns that, in these first rows, are numbers of which most occur once."""

    def is_measured(cells: Sequence[str]) -> bool:
        known = [text for cell in cells if (text := tidy(cell)) not in marks]
        return (
            len(set(known)) > 0.7 * len(known)
            and any(len(text) > _short(marks) for text in known)
            and all(parse_either_mark(text) is not None for text in known)
        )

    columns = enumerate(zip(*rows, strict=False))
    return frozenset(at for at, cells in columns if is_measured(cells))


def view(array: Any, dtype: Any, extra: int = 0) -> NDArray[Any]:
    """The numbers of an Arrow array, or with `extra` = 1 the offsets of its strings."""
    return np.frombuffer(array.buffers()[1], dtype)[array.offset :][: len(array) + extra]


def _short(marks: frozenset[str]) -> int:
    return max((len(mark.encode()) for mark in marks), default=0)


def parse(cells: Any, marks: frozenset[str], decimal: str | None) -> RawColumn | None:
    """The raw column of an Arrow array of strings; None unless floats stand exactly for them.

    Cells as short as a missing mark stay text, for `cells` to judge as it does all others.
    """
    import pyarrow as pa
    import pyarrow.compute as pc

    chars = cells.buffers()[2].to_pybytes()
    if b" " in chars:
        cells = pc.ascii_trim_whitespace(cells)
    if (b"." if decimal == "," else b",") in chars:
        return None
    if decimal == ",":
        cells = pc.replace_substring(cells, ",", ".")
    short = np.diff(view(cells, np.int32, 1)) <= _short(marks)
    index, texts = np.full(len(cells), -1, np.int8), []
    if short.any():
        coded = _where(cells, short).dictionary_encode()
        texts = [text.replace(".", decimal or ".") for text in coded.dictionary.to_pylist()]
        index = index.astype(np.min_scalar_type(-1 - len(texts)))
        index[short] = view(coded.indices, np.int32)
        cells = _where(cells, ~short)
    odd = [parse_either_mark(tidy(text)) for text in texts if tidy(text) not in marks]
    if not all(number is not None and abs(number) < EXACT for number in odd):
        return None
    try:
        numbers = view(cells.cast(pa.float64()), np.float64).copy() if len(cells) else np.empty(0)
    except pa.ArrowInvalid:
        return None
    if len(cells) and (not np.abs(numbers).max() < EXACT or _has_zero_padding(cells)):
        return None
    return RawColumn(texts, index, numbers)


def _where(cells: Any, mask: NDArray[np.bool_]) -> Any:
    import pyarrow as pa

    bits = pa.py_buffer(np.packbits(mask, bitorder="little"))
    return cells.filter(pa.Array.from_buffers(pa.bool_(), len(mask), [None, bits]))


def _has_zero_padding(cells: Any) -> bool:
    """Whether any of these numerals is like 007."""
    chars, offsets = np.frombuffer(cells.buffers()[2], np.uint8), view(cells, np.int32, 1)
    first = offsets[:-1] + (chars.take(offsets[:-1]) < ord("."))  # after a sign
    second = chars.take(first + 1, mode="clip")
    is_digit = (second >= ord("0")) & (second <= ord("9")) & (first + 1 < offsets[1:])
    return bool((is_digit & (chars.take(first) == ord("0"))).any())
