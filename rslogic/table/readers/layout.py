"""Where the table is in a grid of cells: titles, the header, and empty rows and columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, repeat
from operator import not_
from typing import Any

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.output.phrases import listed
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.oddities import is_data, odd_rows
from rslogic.table.readers.raw import Attribute, Line, RawColumn, RawTable, ragged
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
    doubtful: bool = False  # the header is set off like a title or a comment, or has holes
    row_names: bool = False  # the first column, which has no cell in the header


def _span(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that is not blank."""
    return next((at + 1 for at in reversed(range(len(cells))) if cells[at].strip()), 0)


def find_layout(
    lines: Iterator[Line], hints: Hints, above: Sequence[str] = (), quoted: bool = False
) -> tuple[Layout, Iterator[Line]]:
    """The layout, and the lines of data.

    `above` are the cells over a given header row, and `quoted` says that lines start with a quote.
    """
    lines = (line for line in lines if "".join(line[1]).strip())
    sample = list(islice(lines, SAMPLE))
    if hints.header_row and (not sample or sample[0][0] != hints.header_row):
        raise InputError(f"--header-row is {hints.header_row}, but that line is empty or skipped")
    if not sample:
        raise InputError("the file is empty")
    check_limit("columns", len(sample[0][1]))
    if not hints.has_header:
        width = len(sample[0][1])
        least = min(width, max(_span(cells) for _, cells in sample))
        return Layout([""] * width, False, (), sample, least), chain(sample, lines)
    top = 0 if hints.header_row else _count_titles(sample)
    cells, body = sample[top][1], sample[top + 1 :]
    if body and all(map(_UNDERLINE.fullmatch, body[0][1])):
        body = body[1:]
    if not body:
        raise InputError("the file has a header but no rows; if that line is data, use --no-header")
    if sum(map(bool, map(tidy, above))) > 1:  # in a band, a name may stand for both lines
        cells = [
            tidy(cell) or over for cell, over in zip(cells, chain(above, repeat("")), strict=False)
        ]
    names = [tidy(cell) for cell in cells[: _span(cells)]]
    titles = tuple(number for number, _ in sample[:top])
    set_off = names[0].startswith("# ") or (_has_gap_after(sample, top) and not hints.skip)
    holes = not all(dropwhile(not_, names))
    doubtful = set_off or holes or bool(repeated(filter(None, names)))
    row_names = _has_row_names(len(cells), [row for _, row in body], quoted)
    names = ["row names"] * row_names + names
    return Layout(names, True, titles, body, len(names), doubtful, row_names), chain(body, lines)


def _has_row_names(width: int, rows: list[list[str]], quoted: bool) -> bool:
    """Whether each row starts with a label that the header has no cell for, as R writes tables."""
    if any(len(row) != width + 1 for row in rows) or not any(row[-1].strip() for row in rows):
        return False
    labels = [row[0] for row in rows]
    numbered = labels == [str(number + 1) for number in range(len(rows))]
    return len(set(labels)) == len(labels) > 1 and (numbered or quoted)


def _has_gap_after(sample: list[Line], at: int) -> bool:
    """Whether an empty line follows, in a file that is not double-spaced."""
    return sample[at + 1][0] > sample[at][0] + 1 and sample[-1][0] == sample[-2][0] + 1


def _count_titles(sample: list[Line]) -> int:
    """How many lines stand above the header. A header that is merely too short is not one."""
    spans = [_span(cells) for _, cells in sample]
    usual = Counter([each for each in spans if each > 1] or spans)
    span = max(usual, key=lambda each: (usual[each], each))
    full = next(at for at in range(len(sample)) if spans[at] >= span)
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in sample[: full + 1]]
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
            raise ragged(number, len(cells), width, _advice(layout, number) or hint)


def _advice(layout: Layout, number: int) -> str:
    """For a line of the wrong width where all that follow agree with it: the fault is above."""
    before = [at for at, _ in layout.sample if at < number]
    widths = {len(cells) for at, cells in layout.sample if at >= number}
    if len(widths) > 1 or len(layout.sample) < 2 * len(before) + 2 or len(before) > 3:
        return ""
    if layout.has_header:
        return (
            f"so have all below it. If the names are on line {number}, use --header-row {number}; "
            "else give each column a name in the header, or check --delimiter"
        )
    return f"so have all below it. Leave out what is above with --skip-lines {_numbers(before)}"


def _numbers(lines: Iterable[int]) -> str:
    return ",".join(map(str, lines))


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
    if hints.header is None:
        _check_top(layout, names, columns, hints, facts.get("delimiter") == " ")
    if twice := repeated(filter(None, names)):
        raise InputError(
            f"the header repeats {twice[0]!r:.60}; rename a column, or use --header-row if the "
            "names are further down, or --no-header if the first line is data"
        )
    taken = set(names)
    for at, name in enumerate(names):
        if not name:
            names[at] = f"a{at + 1}"
            while names[at] in taken:
                names[at] += "_"
    facts |= {"header": layout.has_header, "title_lines": layout.titles}
    attributes = [Attribute(name) for name in names]
    ignored = [0] * layout.row_names
    return RawTable(attributes, columns, hints.marks(), "", decimal, ignored=ignored, facts=facts)


def _check_top(
    layout: Layout, names: list[str], columns: list[RawColumn], hints: Hints, prose: bool
) -> None:
    """Stop if the names and the data do not seem to start where they were taken to.

    `prose` says that spaces part the cells, so that any title might pass for a header.
    """
    named = layout.has_header and not hints.header_row and hints.types.keys().isdisjoint(names)
    if named and is_data(names, columns, hints.marks()):
        raise InputError(
            f"the header ({listed([repr(name)[:40] for name in names], 4)}) looks like a row of "
            "data, or is repeated further down; use --no-header if it is data, else --header"
        )
    if count := odd_rows(columns, hints.marks(), layout.doubtful):
        lines = [number for number, _ in layout.sample[:count]]
        words = list(filter(None, map(tidy, layout.sample[0][1])))
        cells = listed([repr(word)[:30] for word in words], 3)
        skipped = _numbers(sorted(hints.skip.union(lines)))
        ways = [
            f"--skip-lines {skipped} if it holds types, units or a note",
            f"--header-row {lines[0]} if it holds the names",
        ]
        if layout.doubtful or not layout.has_header or (prose and not repeated(words)):
            ways.reverse()
        raise InputError(
            f"line {lines[0]} ({cells}) is unlike all the rows below; use {ways[0]}, {ways[1]}, "
            f"or {'--header' if layout.has_header else '--no-header'} if it is data"
        )
