"""Results as HTML, for a notebook and for the report. It needs only the standard library."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any

from rslogic.output.escaping import visible
from rslogic.output.grids import Grid, is_numeric, shown

ROWS_SHOWN = 20
COLUMNS_SHOWN = 40
_LONGEST_CELL = 300

# Without these classes, a notebook's MathJax would typeset a name such as $x$.
_OPENING = '<div class="rslogic tex2jax_ignore mathjax_ignore">'
_PARTIAL = "border-left: 4px solid #d98e04; padding-left: 0.6em"


def text(cell: Any) -> str:
    """A cell for people, safe in an element or in an attribute."""
    return escape(visible(shown(cell)))


def html_table(grid: Grid, most: int | None = None, longest: int | None = None) -> str:
    """The first `most` rows, with cells cut at `longest` characters, and what was left out."""
    rows = list(islice(grid.rows, most))
    if not rows:
        return ""
    sides = ["right" if is_numeric(each) else "left" for each in zip(*rows, strict=True)]
    head = "".join(
        f'<th scope="col" style="text-align: {side}">{text(name)}</th>'
        for name, side in zip(grid.columns, sides, strict=True)
    )
    lines = [f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>"]
    for row in rows:
        cells = (_cell(cell, side, longest) for cell, side in zip(row, sides, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    lines.append("</tbody>\n</table>")
    if grid.count is not None and grid.count > len(rows):
        lines.append(f'<p class="rest">&hellip; and {grid.count - len(rows):,} more</p>')
    return "\n".join(lines)


def _cell(cell: Any, side: str, longest: int | None) -> str:
    words, value = shown(cell), ""
    if longest is not None and len(words) > longest:
        words = words[:longest] + "..."
    if side == "right" and cell is not None:  # to sort by, since the text is rounded
        value = f' data-value="{float(cell) if abs(cell) < 1e308 else math.inf}"'
    return f'<td style="text-align: {side}"{value}>{text(words)}</td>'


def display(*grids: Grid) -> str:
    """What `_repr_html_` returns: each grid's summary, marked if partial, and its first rows."""
    parts = []
    for grid in grids:
        if grid.summary:
            first, *others = map(text, grid.summary)
            mark = "" if grid.status == "complete" else f' class="partial" style="{_PARTIAL}"'
            parts.append(f"<p{mark}>{'<br>'.join([f'<strong>{first}</strong>', *others])}</p>")
        parts.append(html_table(grid, ROWS_SHOWN, _LONGEST_CELL))
    return "\n".join([_OPENING, *filter(None, parts), "</div>"])


def listing(
    result: Any, columns: Sequence[str], rows: Iterable[Sequence[Any]], count: int | None = None
) -> str:
    """A result's own first line, above some rows."""
    status = getattr(result, "status", "complete")
    line = repr(result)
    heading = line[1:-1] if line.startswith("<") else line
    return display(Grid(columns, rows, [heading], status=status, count=count))
