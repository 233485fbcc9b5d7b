"""Long columns of mostly distinct numbers, parsed in bulk so that their texts are never kept."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rslogic.table.numerals import EXACT, parse_either_mark
from rslogic.table.readers.raw import RawColumn, index_type
from rslogic.table.roles import tidy


def find(rows: Sequence[Sequence[str]], marks: frozenset[str]) -> frozenset[int]:
    """The columns that, in these first rows, are numbers with many distinct values."""

    def is_measured(cells: Sequence[str]) -> bool:
        known = [text for cell in cells if (text := tidy(cell)) not in marks]
        share = 0.9 if all(map(str.isdigit, known)) else 0.25  # whole numbers tend to recur later
        return len(set(known)) > share * len(known) and all(
            parse_either_mark(text) is not None for text in known[:10]
        )

    columns = enumerate(zip(*rows, strict=False))
    return frozenset(at for at, cells in columns if is_measured(cells))


def view(array: Any, dtype: Any, extra: int = 0) -> NDArray[Any]:
    """The numbers of an Arrow array, or with `extra` = 1 the offsets of its strings."""
    return np.frombuffer(array.buffers()[1], dtype)[array.offset :][: len(array) + extra]


def parse(cells: Any, marks: frozenset[str], decimal: str | None) -> RawColumn | None:
    """The raw column of an Arrow array of strings; None unless floats stand exactly for them.

    Cells that may be missing marks stay text, to be judged as the cells of any other column are.
    """
    import pyarrow as pa

    if not len(cells):
        return RawColumn([], np.empty(0, np.int8))
    chars = cells.buffers()[2].to_pybytes() + b"\0\0"
    if (b"." if decimal == "," else b",") in chars:
        return None
    if b" " in chars or b"," in chars:
        import pyarrow.compute as pc

        cells = pc.replace_substring(pc.ascii_trim_whitespace(cells), ",", ".")
        chars = cells.buffers()[2].to_pybytes() + b"\0\0"
    odd = _are_odd(np.frombuffer(chars, np.uint8), view(cells, np.int32, 1).astype(np.intp), marks)
    index, texts = np.full(len(cells), -1, np.int8), []
    if odd.any():
        coded = _where(cells, odd).dictionary_encode()
        texts = [text.replace(".", decimal or ".") for text in coded.dictionary.to_pylist()]
        numbers = [parse_either_mark(text) for text in map(tidy, texts) if text not in marks]
        if not all(number is not None and abs(number) < EXACT for number in numbers):
            return None
        index = index.astype(index_type(texts))
        index[odd] = view(coded.indices, np.int32)
        if odd.all():
            return RawColumn(texts, index)
        cells = _where(cells, ~odd)
    try:
        floats = view(cells.cast(pa.float64()), np.float64)
    except pa.ArrowInvalid:
        return None
    return RawColumn(texts, index, [floats]) if np.abs(floats).max() < EXACT else None


def _are_odd(chars: NDArray[np.uint8], offsets: NDArray[np.intp], marks: frozenset[str]) -> Any:
    """Which cells do not end in a digit, are padded like 007, or are as long as a mark like -99."""
    starts, ends = offsets[:-1], offsets[1:]
    first = starts + (chars.take(starts) < ord("."))  # after a sign
    padded = (chars.take(first) == ord("0")) & _are_digits(chars[1:].take(first, mode="clip"))
    odd = (padded & (first + 1 < ends)) | (starts == ends) | ~_are_digits(chars.take(ends - 1))
    for length in {len(mark) for mark in marks if mark[-1:].isdigit()}:
        odd |= ends - starts == length
    return odd


def _are_digits(chars: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return chars - ord("0") < 10  # what is below "0" wraps round


def _where(cells: Any, mask: NDArray[np.bool_]) -> Any:
    import pyarrow as pa

    bits = pa.py_buffer(np.packbits(mask, bitorder="little"))
    return cells.filter(pa.Array.from_buffers(pa.bool_(), len(mask), [None, bits]))
