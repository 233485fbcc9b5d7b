"""One block, and how each format lays blocks out."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from rslogic.output.grids import shown
from rslogic.output.phrases import listed
from rslogic.table import DecisionTable
from rslogic.table.comparisons import Within

_ROWS_SHOWN = 12  # of one block, on a terminal


@dataclass(frozen=True)
class Block:
    """A maximal set of rows that are pairwise tolerant."""

    rows: tuple[int, ...]
    """Positions from 0, ascending."""
    description: dict[str, Any] = field(hash=False)
    """For each attribute, the value that some row of the block knows, else None.

    Where they know several, it is a tuple: the least and the greatest under `within`, and all of
    them under `alike`.
    """
    distribution: dict[Hashable, Fraction] = field(hash=False)
    """The share of each class that occurs in the block; empty if the table has no decision."""

    def __len__(self) -> int:
        return len(self.rows)


def tabulated(
    blocks: Iterable[Block], table: DecisionTable, format: str
) -> tuple[list[str], Iterator[list[Any]]]:
    """The columns, and a row for each block."""
    classes = () if table.target is None else table.target.values
    most = _ROWS_SHOWN if format == "preview" else len(table)

    def shares(block: Block) -> dict[str, Fraction]:
        return {str(label): share for label, share in block.distribution.items()}

    def several(name: str, values: tuple[Any, ...]) -> str:
        ends_only = isinstance(table.comparisons[name], Within)
        return f"[{shown(values)}]" if ends_only else f"{{{shown(values)}}}"

    def start(block: Block) -> list[Any]:
        known = block.description
        if table.comparisons:
            spread = [name for name in table.comparisons if type(known.get(name)) is tuple]
            known = known | {name: several(name, known[name]) for name in spread}
        # Values go as text, so that 0.00012 is not rounded as a share would be.
        cells = ["?" if cell is None else str(cell) for cell in known.values()]
        return [len(block), listed([x + 1 for x in block.rows], most), *cells]

    nested = [
        "size",
        "rows (from 0)" if format == "html" else "rows",
        "description",
        "distribution",
    ]
    if format in ("frame", "html"):
        return nested, ([len(b), b.rows, b.description, b.distribution] for b in blocks)
    if format in ("json", "jsonl"):
        return nested, ([len(b), [x + 1 for x in b.rows], b.description, shares(b)] for b in blocks)
    columns = ["block_size", "block_rows", *table.attributes]
    if format == "csv" or table.decision is None:
        columns += [f"{table.decision}={label}" for label in classes]
        return columns, (start(b) + [b.distribution.get(c, 0.0) for c in classes] for b in blocks)
    return [*columns, table.decision], ([*start(b), shares(b)] for b in blocks)
