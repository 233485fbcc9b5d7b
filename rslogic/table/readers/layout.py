"""Where the table is in a grid of cells: titles, the header, and empty rows and columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.output.phrases import listed
from rslogic.table.numerals import parse_either_mark
from rslogic.table.readers.raw import Attribute, Hints, Line, RawColumn, RawTable, ragged
from rslogic.table.roles import repeated, tidy

SAMPLE = 200  # the lines from which the layout is told

_UNDERLINE = re.compile(r"\s*+(:?-{3,}:?)?\s*")  # of a header, as in Markdown


@dataclass(frozen=True)
class Layout:
    names: list[str]  # empty for a column with no name
    has_header: bool
    titles: tuple[int, ...]
    sample: list[Line]  # the first rows of data
    least: int  # a row may stop after this many cells
    doubtful: bool = False  # the header is set off like a title or a comment


def _span(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that is not blank."""
    return next((at + 1 for at in reversed(range(len(cells))) if cells[at].strip()), 0)


def find_layout(lines: Iterator[Line], header: bool | None) -> tuple[Layout, Iterator[Line]]:
    """The layout, and the lines of data."""
    lines = (line for line in lines if "".join(line[1]).strip())
    sample = list(islice(lines, SAMPLE))
    if not sample:
        raise InputError("the file is empty")
    check_limit("columns", len(sample[0][1]))
    if header is False:
        width = len(sample[0][1])
        least = min(width, max(_span(cells) for _, cells in sample))
        return Layout([""] * width, False, (), sample, least), chain(sample, lines)
    top = _count_titles(sample)
    cells, body = sample[top][1], sample[top + 1 :]
    if body and all(map(_UNDERLINE.fullmatch, body[0][1])):
        body = body[1:]
    if not body:
        raise InputError("the file has a header but no rows; if that line is data, use --no-header")
    names = [tidy(cell) for cell in cells[: _span(cells)]]
    titles = tuple(number for number, _ in sample[:top])
    doubtful = names[0].startswith("# ") or _has_gap_after(sample, top)
    return Layout(names, True, titles, body, len(names), doubtful), chain(body, lines)


def _has_gap_after(sample: list[Line], at: int) -> bool:
    """Whether an empty line follows, in a file that is not double-spaced."""
    return sample[at + 1][0] > sample[at][0] + 1 and sample[-1][0] == sample[-2][0] + 1


def _count_titles(sample: list[Line]) -> int:
    """How many lines stand above the header. A header that is merely too short is not one."""
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in sample]
    spans = [_span(cells) for _, cells in sample]
    usual = Counter([each for each in spans if each > 1] or spans)
    span = max(usual, key=lambda each: (usual[each], each))
    full = next(at for at in range(len(sample)) if spans[at] >= span)
    top = 0
    for at, (_, cells) in enumerate(sample[:full]):
        comment = cells[0].lstrip().startswith("#") and spans[at] != span - 1
        sparse = filled[at] == 1 or 2 * filled[at] <= filled[full]
        gap = _has_gap_after(sample, at)
        if (at == top and (comment or sparse)) or (gap and filled[at] < filled[full]):
            top = at + 1
    return top


def even_rows(lines: Iterable[Line], layout: Layout, hint: str) -> Iterator[list[str]]:
    """Rows of the table's width. Only blank cells past its last column may come or go."""
    width = len(layout.names)
    for number, cells in lines:
        if len(cells) == width:
            yield cells
        elif len(cells) >= layout.least and _span(cells) <= width:
            yield cells[:width] + [""] * (width - len(cells))
        else:
            raise ragged(number, len(cells), width, hint)


def is_blank(column: RawColumn) -> bool:
    return not column.numbers and not any(map(str.strip, column.texts))


def name_columns(
    layout: Layout, columns: list[RawColumn], hints: Hints, decimal: str | None, **facts: Any
) -> RawTable:
    """The table, without its unnamed blank columns; other unnamed ones are called a1, a2, ..."""
    used = [at for at, name in enumerate(layout.names) if name or not is_blank(columns[at])]
    if not layout.has_header:  # a blank column between others still has its number
        used = list(range(used[0], used[-1] + 1))
    names, columns = [layout.names[at] for at in used], [columns[at] for at in used]
    if twice := repeated(filter(None, names)):
        raise InputError(
            f"the header repeats {twice[0]!r:.60}; rename a column or, if the first line is "
            "data, use --no-header"
        )
    if hints.header is None and layout.has_header and _is_data(names, columns, hints.marks()):
        raise InputError(
            f"the header ({listed([repr(name)[:40] for name in names], 4)}) looks like a row of "
            "data, or is repeated further down; use --no-header if it is data, else --header"
        )
    if hints.header is None and _starts_with_names(columns, hints.marks(), layout.doubtful):
        raise InputError(
            f"line {layout.sample[0][0]} is unlike all later lines, as a header or a row of units "
            "is; leave one line above the data, or use --header if this one is data"
        )
    taken = set(names)
    for at, name in enumerate(names):
        if not name:
            names[at] = f"a{at + 1}"
            while names[at] in taken:
                names[at] += "_"
    facts |= {"header": layout.has_header, "title_lines": layout.titles}
    attributes = [Attribute(name) for name in names]
    return RawTable(attributes, columns, hints.marks(), decimal=decimal, facts=facts)


def _is_data(names: list[str], columns: list[RawColumn], marks: frozenset[str]) -> bool:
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


def _starts_with_names(columns: list[RawColumn], marks: frozenset[str], doubtful: bool) -> bool:
    """Whether the first row has no number, and its words are alone among numbers.

    Under a doubtful header it is enough that none of its words recurs, where others do.
    """
    spoilt, all_alone, some_recur = 0, True, False
    for column in columns:
        slot = int(column.index[0])
        if slot < 0 or _are_numbers([first := tidy(column.texts[slot])]):
            return False
        alone = first not in marks and np.count_nonzero(column.index == slot) == 1
        others = _some_texts(column) - marks - {first}
        if alone and len(others) > 1 and _are_numbers(others):
            spoilt += len(others)
        all_alone = all_alone and bool(alone)
        some_recur = some_recur or 3 * len(others) < len(column.index)
    return spoilt >= (1 if doubtful else 4) or (doubtful and all_alone and some_recur)


def _some_texts(column: RawColumn) -> set[str]:
    return set(map(tidy, column.texts[:1000]))


def _are_numbers(texts: Iterable[str]) -> bool:
    return all(parse_either_mark(text) is not None for text in texts)
