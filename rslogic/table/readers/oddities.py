"""Whether a header is really data, and whether the first rows of data are really a header."""

from collections.abc import Iterable

import numpy as np

from rslogic.table.numerals import parse_either_mark
from rslogic.table.readers.raw import RawColumn
from rslogic.table.roles import tidy

# What programs write in a line of types under the names.
_TYPE_WORDS = frozenset(
    """string str text char character discrete nominal categorical factor ordinal continuous numeric
    number real float double int integer bool boolean logical date""".split()  # noqa: SIM905
)


def is_data(names: list[str], columns: list[RawColumn], marks: frozenset[str]) -> bool:
    """Whether the names would fit in their columns as one more row."""
    numbers = words = unlike = unclear = 0
    for name, column in zip(names, columns, strict=True):
        texts = _some_texts(column) - marks
        if name in marks or not (texts or column.numbers):
            continue
        if _are_numbers(texts):
            if not _are_numbers([name]):
                return False
            numbers += 1
        elif name in texts:
            words += 1
        elif 2 * len(column.texts) <= len(column.index):  # values recur, but not this one
            unlike += 1
        elif len(column.index) < 10:
            unclear += 1
    fit = numbers + words
    against = unlike if numbers else unlike + unclear
    return fit >= min(2, len(names)) and 2 * fit >= len(names) and 4 * against < fit


def odd_rows(columns: list[RawColumn], marks: frozenset[str], doubtful: bool) -> int:
    """How many rows at the top are unlike all below. Under a `doubtful` header, less will do."""
    count, most = 0, min(4, len(columns[0].index) - 1)
    while count < most and _is_odd(columns, count, marks, doubtful or count > 0):
        count += 1
    return count


def _is_odd(columns: list[RawColumn], row: int, marks: frozenset[str], doubtful: bool) -> bool:
    """Whether the row's words occur nowhere else, in columns where that is unlikely by chance."""
    alone: list[tuple[str, RawColumn]] = []
    usual, has_number = 0, False
    for column in columns:
        slot = int(column.index[row])
        text = tidy(column.texts[slot]) if slot >= 0 else "0"
        is_number = _are_numbers([text])
        has_number = has_number or is_number
        if slot < 0 or (text and text in marks):
            continue
        if np.count_nonzero(column.index == slot) > 1 or _is_respelt(text, column):
            usual += bool(text)
        elif not is_number:
            alone.append((text, column))
        if has_number and 4 * usual > len(columns):
            return False
    words = [text.lower() for text, _ in alone if text]
    if not words:
        return False
    chance, numbers_below = 1.0, 0
    for text, column in alone:
        others = _some_texts(column) - marks - {text}
        if text and len(others) > 1 and _are_numbers(others):
            numbers_below += len(others)
        chance *= _share_of_loners(column)
    if not has_number and numbers_below >= (1 if doubtful else 4):
        return True
    if usual or has_number:
        return len(words) >= max(2, 3 * usual) and chance < 1e-4
    if _TYPE_WORDS.issuperset(words) and len(words) == len(columns) > 1:
        return True
    return chance < (0.15 if doubtful else 0.01) and len(alone) > 1 and len(columns[0].index) > 3


def _is_respelt(text: str, column: RawColumn) -> bool:
    return [tidy(each).lower() for each in column.texts[:1000]].count(text.lower()) > 1


def _share_of_loners(column: RawColumn) -> float:
    """The chance that a row's cell is a word that no other row has."""
    counts = np.bincount(column.index[column.index >= 0])
    loners = np.flatnonzero(counts == 1).tolist()
    if len(loners) > 1000:
        return len(loners) / len(column.index)
    return sum(not _are_numbers([tidy(column.texts[at])]) for at in loners) / len(column.index)


def _some_texts(column: RawColumn) -> set[str]:
    return set(map(tidy, column.texts[:1000]))


def _are_numbers(texts: Iterable[str]) -> bool:
    return all(parse_either_mark(text) is not None for text in texts)
