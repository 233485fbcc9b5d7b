"""A result as rows and columns, and the formats that it is written in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial
from itertools import chain, islice
from textwrap import wrap
from typing import Any

from rslogic.errors import import_extra
from rslogic.output import latex
from rslogic.output.escaping import csv_cell, quoted, visible
from rslogic.output.strict_json import SCHEMA, to_json

Columns = list[tuple[Any, ...]]
Row = tuple[str, ...]

_ROWS_AT_ONCE = 4096
_BATCHES_FOR_WIDTHS = 16
_WIDEST_CELL = 200
_NARROWEST_CELL = 24
_ROOMY_CELL = 40
_FORMULAS = ("if", "then", "formula")


@dataclass
class Grid:
    """A cell is text, a number, a Fraction, a truth value, None, or a tuple or dict of those.

    `rows` is gone through once, so it may be a generator.
    """

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    summary: Sequence[str] = ()
    """Lines above the table, in text and LaTeX."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """The same for programs: keys of the JSON object, beside the rows under `key`."""
    key: str = "rows"
    status: str = "complete"
    count: int | None = None
    """How many rows there are, if a terminal should get only the start of a long list."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """What LaTeX heads a column with, in place of its name in words. Users' names go here."""
    spare: Sequence[str] = ()
    """Columns that LaTeX and a terminal leave out, one by one, while there is too little room."""

    def lines(self, format: str) -> Iterator[str]:
        return FORMATS[format](self)

    def to_frame(self) -> Any:
        return frame_of(list(self.rows), self.status, columns=self.columns)


def frame_of(cells: Any, status: str, **keywords: Any) -> Any:
    """A pandas frame, with the status in its `attrs`."""
    frame = import_extra("pandas", "pandas").DataFrame(cells, **keywords)
    frame.attrs["status"] = status
    return frame


def shown(cell: Any) -> str:
    """A cell for people."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return "-"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, Fraction | float):
        number = float(cell)
        return f"{number:.1e}" if 0 < abs(number) < 0.00005 else f"{number:.4f}"
    if isinstance(cell, Mapping):
        return ", ".join(f"{quoted(str(k))}: {shown(value)}" for k, value in cell.items())
    if isinstance(cell, tuple | list):
        return ", ".join(quoted(str(each)) for each in cell) or "{}"
    return str(cell)


def partial_mark(format: str, status: str) -> str:
    """The last line that tells a partial list from a whole one, where no heading can."""
    if status == "complete":
        return ""
    return to_json({"status": status}) + "\n" if format == "jsonl" else f"# partial: {status}\n"


def _batches(rows: Iterable[Sequence[Any]]) -> Iterator[Columns]:
    """Some rows at a time, as columns: one repeats few values, and each need be spelled once."""
    rows = iter(rows)
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        yield list(zip(*some, strict=True))


def _spelled(cells: Sequence[Any], spell: Callable[[Any], str]) -> Sequence[str]:
    types = set(map(type, cells))
    if types in ({str}, {float}):  # in a mixed column, True and 1 would be one key
        spell = {cell: spell(cell) for cell in set(cells)}.__getitem__
    elif types == {int} and min(cells) >= 0:
        spell = str
    return list(map(spell, cells))


def _readable(cells: Sequence[Any]) -> Sequence[str]:
    texts = cells if set(map(type, cells)) == {str} else _spelled(cells, shown)
    return texts if "".join(texts).isprintable() else list(map(visible, texts))


def _longest(texts: Iterable[str]) -> int:
    return max(map(len, texts), default=0)


def text_lines(grid: Grid, width: int | None = None) -> Iterator[str]:
    """Columns that line up. A cell too long for that, or for a terminal's `width`, is wrapped."""
    yield from (visible(line) + "\n" for line in grid.summary)
    batches, header = _batches(grid.rows), tuple(_readable(grid.columns))
    widths, gap = list(map(len, header)), bool(grid.summary)
    before: list[int] = []
    for first in batches:
        right, following = list(map(is_numeric, first)), islice(batches, _BATCHES_FOR_WIDTHS - 1)
        spelled = [list(map(_readable, batch)) for batch in chain([first], following)]
        longest = [max(map(_longest, pieces)) for pieces in zip(*spelled, strict=True)]
        widths = [max(w, min(n, _WIDEST_CELL)) for w, n in zip(widths, longest, strict=True)]
        if width is not None:
            at, excess = widths.index(max(widths)), sum(widths) + 2 * (len(widths) - 1) - width
            if excess > 0 and widths[at] - excess >= max(_NARROWEST_CELL, len(header[at])):
                widths[at] -= excess
        layout = "  ".join(f"%{w if r else -w}s" for r, w in zip(right, widths, strict=True))
        if widths != before:  # a very long list gets a new header if its columns must widen
            yield "\n" * (gap or bool(before)) + (layout % header).rstrip() + "\n"
            before = widths
        rows: Iterable[Row] = chain.from_iterable(zip(*each, strict=True) for each in spelled)
        # Nothing comes after the last column, so that one may run on.
        for at in (at for at in range(len(widths) - 1) if longest[at] > widths[at]):
            rows = _folded(rows, at, widths[at])
        for row in rows:
            yield (layout % row).rstrip() + "\n"


def _folded(rows: Iterable[Row], at: int, width: int) -> Iterator[Row]:
    """With what is too long in one column carried over to further lines."""
    for row in rows:
        if len(row[at]) <= width:
            yield row
            continue
        others = row
        for part in wrap(row[at], width, subsequent_indent="  ", break_on_hyphens=False) or [""]:
            yield (*others[:at], part, *others[at + 1 :])
            others = ("",) * len(row)


def fitted(grid: Grid, width: int) -> Grid:
    """A short grid, without the spare columns that a terminal has no room for."""
    rows = [grid.columns, *grid.rows]
    widths = {
        name: min(_ROOMY_CELL, _longest(_readable(cells)))
        for name, cells in zip(grid.columns, zip(*rows, strict=True), strict=True)
    }
    gone = list[str]()
    for name in filter(widths.__contains__, grid.spare):
        if sum(widths.values()) + 2 * (len(widths) - 1) > width:
            gone.append(name)
            del widths[name]
    columns, *cells = (
        [x for x, n in zip(r, grid.columns, strict=True) if n not in gone] for r in rows
    )
    note = [f"no room here for {', '.join(gone)}; a pipe or -o FILE gets every column"] * bool(gone)
    return replace(grid, columns=columns, rows=cells, summary=[*grid.summary, *note])


def _is_number(cell: Any) -> bool:
    return cell is None or (isinstance(cell, int | float | Fraction) and type(cell) is not bool)


def is_numeric(column: Iterable[Any]) -> bool:
    return all(map(_is_number, column))


def _csv(grid: Grid) -> Iterator[str]:
    def written(cell: Any) -> str:
        if isinstance(cell, str):
            return csv_cell(cell)
        if cell is None:
            return ""
        if isinstance(cell, bool):
            return str(cell).lower()
        if isinstance(cell, int | float | Fraction):
            return str(cell if isinstance(cell, int) else float(cell))
        return csv_cell(shown(cell))

    yield ",".join(map(written, grid.columns)) + "\n"
    for batch in _batches(grid.rows):
        for row in zip(*(_spelled(cells, written) for cells in batch), strict=True):
            yield ",".join(row) + "\n"
    yield partial_mark("csv", grid.status)


def _latex(grid: Grid) -> Iterator[str]:
    def size(name: str, cells: Sequence[Any]) -> latex.ColumnSize:
        texts, heading = set(_spelled(cells, shown)), grid.headings.get(name) or latex.heading(name)
        words = (word for text in texts for word in text.split())
        numeric = bool(cells) and is_numeric(cells)
        return latex.ColumnSize(heading, numeric, _longest(texts), _longest(words))

    def typeset(name: str, cell: Any) -> str:
        if isinstance(cell, str):
            is_formula = name in _FORMULAS and name not in grid.headings
            return latex.formula(cell) if is_formula else latex.text(cell)
        if _is_number(cell):
            return latex.number(shown(cell))
        return "$\\emptyset$" if cell in ((), []) else latex.text(shown(cell))

    def lines(batch: Columns) -> Iterator[tuple[str, int]]:
        cells = (_spelled(batch[at], partial(typeset, grid.columns[at])) for at in kept)
        lengths = (map(len, _spelled(batch[at], shown)) for at in kept)
        rows = (" & ".join(row) + " \\\\\n" for row in zip(*cells, strict=True))
        return zip(rows, map(cache(layout.height), zip(*lengths, strict=True)), strict=True)

    yield from (f"% {visible(each)}\n" for each in grid.summary)
    batches = _batches(grid.rows)
    first = next(batches, [()] * len(grid.columns))
    kept = dict(enumerate(map(size, grid.columns, first)))
    for at in (grid.columns.index(name) for name in grid.spare if name in grid.columns):
        if not latex.Tabular(list(kept.values())).legible:
            del kept[at]
    layout = latex.Tabular(list(kept.values()))
    yield layout.opening()
    yield from layout.paged(chain.from_iterable(map(lines, chain([first], batches))))
    yield layout.closing(grid.status)


def _records(grid: Grid) -> Iterator[str]:
    return (to_json(dict(zip(grid.columns, row, strict=True))) for row in grid.rows)


def json_object(head: Mapping[str, Any], key: str, records: Iterable[str]) -> Iterator[str]:
    """The head's keys on the first line; then, as the list under `key`, a record a line."""
    yield f"{to_json({'schema': SCHEMA, **head})[:-1]}, {to_json(key)}: ["
    for at, record in enumerate(records):
        yield (",\n" if at else "\n") + record
    yield "]}\n"


def json_lines(records: Iterable[str], status: str) -> Iterator[str]:
    yield from (record + "\n" for record in records)
    yield partial_mark("jsonl", status)


def _json(grid: Grid) -> Iterator[str]:
    head = {"status": grid.status, **grid.facts}
    if grid.key in head:  # the facts already hold the rows, in a shape of their own
        return iter([to_json({"schema": SCHEMA, **head}) + "\n"])
    return json_object(head, grid.key, _records(grid))


FORMATS: dict[str, Callable[[Grid], Iterator[str]]] = {
    "text": text_lines,
    "json": _json,
    "jsonl": lambda grid: json_lines(_records(grid), grid.status),
    "csv": _csv,
    "latex": _latex,
}
