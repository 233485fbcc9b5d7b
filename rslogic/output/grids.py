"""A result as rows and columns, and the formats that it is written in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from rslogic.errors import import_extra
from rslogic.output.escaping import csv_cell, latex, quoted, visible
from rslogic.output.strict_json import SCHEMA as SCHEMA
from rslogic.output.strict_json import to_json as to_json

_ROWS_FOR_WIDTHS = 1000
_ROWS_AT_ONCE = 4096
_WIDEST_PADDING = 60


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
    """What LaTeX heads a column with, where its name with spaces for underscores will not do."""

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


def _text(grid: Grid) -> Iterator[str]:
    yield from (visible(line) + "\n" for line in grid.summary)
    rows = iter(grid.rows)
    first = list(islice(rows, _ROWS_FOR_WIDTHS))
    if not first:
        return
    texts = [tuple(map(_readable, grid.columns)), *_spelled(first, _readable)]
    layout = "  ".join(
        f"{{:{'>' if right else '<'}{min(max(map(len, column)), _WIDEST_PADDING)}}}"
        for column, right in zip(zip(*texts, strict=True), numeric_columns(first), strict=True)
    )
    yield "\n" * bool(grid.summary)
    for row in chain(texts, _spelled(rows, _readable)):
        yield layout.format(*row).rstrip() + "\n"


def numeric_columns(rows: Sequence[Sequence[Any]]) -> list[bool]:
    def is_number(cell: Any) -> bool:
        return cell is None or (isinstance(cell, int | float | Fraction) and type(cell) is not bool)

    return [all(map(is_number, column)) for column in zip(*rows, strict=True)]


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
    yield from (f"% {visible(line)}\n" for line in grid.summary)
    rows = iter(grid.rows)
    first = list(islice(rows, _ROWS_FOR_WIDTHS))
    right = numeric_columns(first) or [False] * len(grid.columns)
    yield latex_opening(grid.columns, "".join("r" if each else "l" for each in right))
    for row in _spelled(chain(first, rows), lambda cell: latex(shown(cell))):
        yield " & ".join(row) + " \\\\\n"
    yield latex_closing(len(grid.columns), grid.status)


def latex_opening(columns: Sequence[str], alignment: str) -> str:
    header = " & ".join(map(latex, columns))
    return f"\\begin{{tabular}}{{{alignment}}}\n\\hline\n{header} \\\\\n\\hline\n"


def latex_closing(columns: int, status: str) -> str:
    mark = f"\\multicolumn{{{columns}}}{{l}}{{partial: {status}}} \\\\\n" * (status != "complete")
    return f"\\hline\n{mark}\\end{{tabular}}\n"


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
    "text": _text,
    "json": _json,
    "jsonl": _jsonl,
    "csv": _csv,
    "latex": _latex,
}
