"""The one way out: from its `to_grid`, a result has five formats, a frame and a notebook view."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from rslogic.errors import check_choice
from rslogic.files.writing import PathLike, replacing
from rslogic.output import notebook
from rslogic.output.grids import FORMATS, Grid, fitted, text_lines

SHOWN = 20  # rows of a long list that a terminal gets
FOR_PEOPLE = "text", "latex", "html"

_BY_SUFFIX = {".json": "json", ".jsonl": "jsonl", ".csv": "csv", ".tex": "latex"}


class Result:
    def to_grid(self) -> Grid:
        """The result as rows and columns, with the lines that go above them."""
        return self.grid_for("frame")

    def grid_for(self, format: str) -> Grid:
        """To override instead, where the five formats, a "frame" and a notebook's "html" differ."""
        return self.to_grid()

    def prose(self) -> Iterable[str] | None:
        """To override where the text format is no table: its lines, without their ends."""
        return None

    def lines(self, format: str = "text") -> Iterator[str]:
        """The result as the command writes it: text, json, jsonl, csv or latex."""
        check_choice("format", format, FORMATS)
        if format == "text" and (prose := self.prose()) is not None:
            return (line + "\n" for line in prose)
        return self.grid_for(format).lines(format)

    def write(self, path: PathLike, format: str | None = None) -> None:
        """Write a file: in the format that its ending names, else as text."""
        pieces = self.encoded(format or format_of(path))
        with replacing(path) as stream:
            stream.writelines(pieces)

    def encoded(self, format: str) -> Iterator[bytes]:
        """The same as `lines`, in UTF-8 and in large pieces."""
        return encoded(self.lines(format))

    def preview(self, width: int | None = None) -> Iterator[str]:
        """The text for a terminal, which gets only the start of a long list."""
        return abridged(self.grid_for("text"), width) if self.prose() is None else self.lines()

    def to_frame(self) -> Any:
        """A pandas frame. `attrs` has the status."""
        return self.to_grid().to_frame()

    def __repr__(self) -> str:
        return "".join(self.lines()).rstrip()

    def _repr_html_(self) -> str:
        return notebook.display(self.grid_for("html"))


def abridged(grid: Grid, width: int | None) -> Iterator[str]:
    is_long = grid.count is not None and grid.count > SHOWN
    start = replace(grid, rows=islice(grid.rows, SHOWN)) if is_long else grid
    yield from text_lines(fitted(start, width) if width and grid.spare else start, width)
    if is_long:
        yield the_rest(grid.count or 0)


def the_rest(count: int) -> str:
    return f"... and {count - SHOWN:,} more: add -o FILE, or a pipe, to get them all\n"


def format_of(path: PathLike) -> str:
    return _BY_SUFFIX.get(Path(path).suffix.lower(), "text")


def encoded(lines: Iterable[str]) -> Iterator[bytes]:
    lines = iter(lines)
    while some := list(islice(lines, 1024)):
        yield "".join(some).encode(errors="backslashreplace")
