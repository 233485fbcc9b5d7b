"""A result as rows and columns, and the formats that it is written in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, islice, tee
from textwrap import wrap
from typing import Any

from rslogic.errors import import_extra
from rslogic.output import latex
from rslogic.output.escaping import csv_cell, quoted, visible
from rslogic.output.strict_json import SCHEMA, to_json

_ROWS_FOR_WIDTHS = 1 << 16
_ROWS_AT_ONCE = 4096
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
        frame = import_extra("pandas", "pandas").DataFrame(list(self.rows), columns=self.columns)
        frame.attrs["status"] = self.status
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


def _spelled(rows: Iterable[Sequence[Any]], spell: Callable[[Any], str]) -> Iterator[Sequence[str]]:
    """The rows with each cell spelled: by columns, since a column repeats few values."""

    def of_column(cells: tuple[Any, ...]) -> Iterable[str]:
        types = set(map(type, cells))
        if types == {int}:
            return map(str, cells)
        if types in ({str}, {float}):  # in a mixed column, True and 1 would be one key
            return map({cell: spell(cell) for cell in set(cells)}.__getitem__, cells)
        return map(spell, cells)

    rows = iter(rows)
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        yield from zip(*map(of_column, zip(*some, strict=True)), strict=True)


def _readable(cell: Any) -> str:
    return visible(shown(cell))


def text_lines(grid: Grid, width: int | None = None) -> Iterator[str]:
    """Columns that line up. A cell too long for that, or for a terminal's `width`, is wrapped."""
    yield from (visible(line) + "\n" for line in grid.summary)
    rows, header = iter(grid.rows), tuple(map(_readable, grid.columns))
    widths, gap = list(map(len, header)), bool(grid.summary)
    before: list[int] = []
    while some := list(islice(rows, _ROWS_FOR_WIDTHS)):
        texts, right = list(_spelled(some, _readable)), numeric_columns(some[:_ROWS_AT_ONCE])
        longest = [max(map(len, column)) for column in zip(*texts, strict=True)]
        widths = [max(w, min(n, _WIDEST_CELL)) for w, n in zip(widths, longest, strict=True)]
        if width is not None:
            at, excess = widths.index(max(widths)), sum(widths) + 2 * (len(widths) - 1) - width
            if excess > 0 and widths[at] - excess >= max(_NARROWEST_CELL, len(header[at])):
                widths[at] -= excess
        layout = "  ".join(f"{{:{'<>'[r]}{w}}}" for r, w in zip(right, widths, strict=True))
        if widths != before:  # a very long list gets a new header if its columns must widen
            yield "\n" * (gap or bool(before)) + layout.format(*header).rstrip() + "\n"
            before = widths
        # Nothing comes after the last column, so that one may run on.
        for at in (at for at in range(len(widths) - 1) if longest[at] > widths[at]):
            texts = _folded(texts, at, widths[at])
        yield from (layout.format(*row).rstrip() + "\n" for row in texts)


def _folded(rows: Iterable[Sequence[str]], at: int, width: int) -> list[Sequence[str]]:
    """With what is too long in one column carried over to further lines."""
    lines = list[Sequence[str]]()
    for row in rows:
        if len(row[at]) <= width:
            lines.append(row)
            continue
        others = row
        for part in wrap(row[at], width, subsequent_indent="  ", break_on_hyphens=False) or [""]:
            lines.append((*others[:at], part, *others[at + 1 :]))
            others = [""] * len(row)
    return lines


def fitted(grid: Grid, width: int) -> Grid:
    """A short grid, without the spare columns that a terminal has no room for."""
    rows = [grid.columns, *grid.rows]
    widths = {
        name: min(_ROOMY_CELL, max(map(len, map(_readable, cells))))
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


def numeric_columns(rows: Sequence[Sequence[Any]]) -> list[bool]:
    return [all(map(_is_number, column)) for column in zip(*rows, strict=True)]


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

    for row in chain([map(written, grid.columns)], _spelled(grid.rows, written)):
        yield ",".join(row) + "\n"
    yield partial_mark("csv", grid.status)


def _latex(grid: Grid) -> Iterator[str]:
    def column(name: str, numeric: bool, *cells: str) -> latex.ColumnSize:
        words = {word for cell in set(cells) for word in cell.split()}
        longest = (max(map(len, each), default=0) for each in (cells, words))
        return latex.ColumnSize(grid.headings.get(name) or latex.heading(name), numeric, *longest)

    def typeset(name: str, cell: Any, words: str) -> str:
        if isinstance(cell, str):
            is_formula = name in _FORMULAS and name not in grid.headings
            return latex.formula(words) if is_formula else latex.text(words)
        if _is_number(cell):
            return latex.number(words)
        return "$\\emptyset$" if cell in ((), []) else latex.text(words)

    def line(row: Sequence[Any], texts: Sequence[str]) -> tuple[str, int]:
        cells = " & ".join(typeset(grid.columns[at], row[at], texts[at]) for at in kept)
        return cells + " \\\\\n", layout.height([len(texts[at]) for at in kept])

    yield from (f"% {visible(each)}\n" for each in grid.summary)
    rows = iter(grid.rows)
    first = list(islice(rows, _ROWS_AT_ONCE))
    right = numeric_columns(first) or [False] * len(grid.columns)
    kept = dict(enumerate(map(column, grid.columns, right, *_spelled(first, shown))))
    for at in (grid.columns.index(name) for name in grid.spare if name in grid.columns):
        if not latex.Tabular(list(kept.values())).legible:
            del kept[at]
    layout = latex.Tabular(list(kept.values()))
    cells, again = tee(chain(first, rows))
    yield layout.opening()
    yield from layout.paged(map(line, cells, _spelled(again, shown)))
    yield layout.closing(grid.status)


def _records(grid: Grid) -> Iterator[str]:
    return (to_json(dict(zip(grid.columns, row, strict=True))) for row in grid.rows)


def _json(grid: Grid) -> Iterator[str]:
    head = to_json({"schema": SCHEMA, "status": grid.status, **grid.facts})[:-1]
    if grid.key in grid.facts:  # the facts already hold the rows, in a shape of their own
        yield head + "}\n"
        return
    yield f"{head}, {to_json(grid.key)}: ["
    for at, record in enumerate(_records(grid)):
        yield (",\n" if at else "\n") + record
    yield "]}\n"


def _jsonl(grid: Grid) -> Iterator[str]:
    yield from (record + "\n" for record in _records(grid))
    yield partial_mark("jsonl", grid.status)


FORMATS: dict[str, Callable[[Grid], Iterator[str]]] = {
    "text": text_lines,
    "json": _json,
    "jsonl": _jsonl,
    "csv": _csv,
    "latex": _latex,
}
