"""Where the table is in a grid of cells: titles, the header, and empty rows and columns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np

from rslogic.errors import InputError
from rslogic.table.limits import check_limit
from rslogic.table.numerals import parse_either_mark
from rslogic.table.readers.raw import Attribute, Line, Options, RawColumn, RawTable, ragged
from rslogic.table.roles import repeated, tidy
from rslogic.table.source import listed

SAMPLE = 200  # the lines from which the layout is told


@dataclass(frozen=True)
class Layout:
    names: list[str]  # empty for a column with no name
    has_header: bool
    titles: tuple[int, ...]
    sample: list[Line]  # the first rows of data
    least: int  # a row may stop after this many cells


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
    if not body:
        raise InputError("the file has a header but no rows; if that line is data, use --no-header")
    names = [tidy(cell) for cell in cells[: _span(cells)]]
    titles = tuple(number for number, _ in sample[:top])
    return Layout(names, True, titles, body, len(names)), chain(body, lines)


def _count_titles(sample: list[Line]) -> int:
    """How many lines stand above the header. A header that is merely too short is not one."""
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in sample]
    spans = [_span(cells) for _, cells in sample]
    usual = Counter([each for each in spans if each > 1] or spans)
    span = max(usual, key=lambda each: (usual[each], each))
    full = next(at for at in range(len(sample)) if spans[at] >= span)
    top = 0
    for at, (number, cells) in enumerate(sample[:full]):
        comment = cells[0].lstrip().startswith("#") and spans[at] != span - 1
        sparse = filled[at] == 1 or 2 * filled[at] <= filled[full]
        # A gap sets a title off, unless the file is double-spaced.
        gap = sample[at + 1][0] > number + 1 and sample[-1][0] - sample[-2][0] == 1
        if (at == top and (comment or sparse)) or (gap and filled[at] < filled[full] - 1):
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
    layout: Layout, columns: list[RawColumn], options: Options, decimal: str | None, **facts: Any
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
    if options.header is None and layout.has_header and _is_data(names, columns, options.marks()):
        raise InputError(
            f"the header ({listed([repr(name)[:40] for name in names], 4)}) looks like a row of "
            "data, or is repeated further down; use --no-header if it is data, else --header"
        )
    if options.header is None and _starts_with_names(columns, options.marks()):
        raise InputError(
            f"line {layout.sample[0][0]} has words where all later lines have numbers, as a header "
            "or a row of units does; leave one header line, or use --header if this one is data"
        )
    taken = set(names)
    for at, name in enumerate(names):
        if not name:
            names[at] = f"a{at + 1}"
            while names[at] in taken:
                names[at] += "_"
    facts |= {"header": layout.has_header, "title_lines": layout.titles}
    attributes = [Attribute(name) for name in names]
    return RawTable(attributes, columns, options.marks(), decimal=decimal, facts=facts)


def _is_data(names: list[str], columns: list[RawColumn], marks: frozenset[str]) -> bool:
    """Whether the names would fit in their columns as one more row."""
    fit = new = 0
    for name, column in zip(names, columns, strict=True):
        texts = {tidy(text) for text in column.texts[:1000]}
        if name in texts and name:
            fit += 1
        elif name not in marks and (texts - marks or column.numbers):
            if all(parse_either_mark(text) is not None for text in texts - marks):
                if parse_either_mark(name) is None:
                    return False
                fit += 1
            elif 2 * len(column.texts) <= len(column.index):  # values recur, but not this one
                new += 1
    return fit >= min(2, len(names)) and 2 * fit >= len(names) and 4 * new < fit


def _starts_with_names(columns: list[RawColumn], marks: frozenset[str]) -> bool:
    """Whether the first row has no number, and is all that keeps columns from being numeric."""
    spoilt = 0
    for column in columns:
        slot = int(column.index[0])
        if slot < 0 or parse_either_mark(first := tidy(column.texts[slot])) is not None:
            return False
        others = {tidy(text) for text in column.texts[:1000]} - marks - {first}
        numeric = len(others) > 1 and all(parse_either_mark(text) is not None for text in others)
        if numeric and first not in marks and np.count_nonzero(column.index == slot) == 1:
            spoilt += len(others)
    return spoilt >= 6
