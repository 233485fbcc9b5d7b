"""`rslogic blocks`."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from rslogic.blocks import Block, Blocks, find_blocks
from rslogic.cli.options import File, Missing, Reading, Searching
from rslogic.cli.output import Output, exit_code
from rslogic.cli.terminal import note
from rslogic.errors import OptionError
from rslogic.output.grids import Grid
from rslogic.output.phrases import counted, listed

DIFFERENT = 1
_ROWS_SHOWN = 12  # of one block, on a terminal


def blocks(
    file: File,
    /,
    *,
    missing: Missing = "tolerance",
    cross_check: bool = False,
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """List the maximal consistent blocks: the largest sets of rows that are pairwise tolerant.

    Args:
        cross_check: Find them with NetworkX too, and exit with 1 if the two lists differ.
    """
    if cross_check and searching.limit is not None:
        raise OptionError("--cross-check compares whole lists, so it cannot go with --limit")
    output.check(file)
    table = reading.read(file, missing, searching)
    with searching.options() as options:
        found = find_blocks(table, missing=missing, **options)
    if not cross_check:
        return output.show(_grid(found, {}, output))
    if not found.complete:
        note("no cross-check is made of a partial list")
        return output.show(_grid(found, {"cross_check": None}, output))
    other = "search" if searching.engine == "networkx" else "networkx"
    again: dict[str, Any] = {"engine": other, "max_size": searching.max_size, **searching.effort()}
    second = find_blocks(table, missing=missing, **again)
    differences = list(_differences({searching.engine: found, other: second}))
    agreed = not differences if second.complete else None
    output.write_grid(_grid(found, {"cross_check": agreed}, output))
    if not second.complete:
        note(f"the list is whole, but the cross-check by {other} was cut short")
        return exit_code(second.status)
    verdict = "disagree" if differences else f"agree on {counted(len(found), 'block')}"
    for line in [f"cross-check: {searching.engine} and {other} {verdict}", *differences]:
        note(line)
    return DIFFERENT if differences else 0


def _differences(by_engine: dict[str, Blocks]) -> Iterator[str]:
    one, other = (Counter(each.rows()) for each in by_engine.values())
    for engine, extra in zip(by_engine, (one - other, other - one), strict=True):
        for rows in extra.elements():
            yield f"only {engine} has the block of rows {', '.join(str(x + 1) for x in rows)}"


def _grid(found: Blocks, facts: dict[str, Any], output: Output) -> Grid:
    table = found.table
    classes = () if table.target is None else table.target.values
    most = _ROWS_SHOWN if output.abridged else len(table)

    def shares(block: Block) -> dict[str, Fraction]:
        return {str(label): share for label, share in block.distribution.items()}

    def record(block: Block) -> list[Any]:
        return [len(block), [x + 1 for x in block.rows], block.description, shares(block)]

    def start(block: Block) -> list[Any]:
        # Values go as text, so that 0.00012 is not rounded as a share would be.
        cells = ("?" if cell is None else str(cell) for cell in block.description.values())
        return [len(block), listed([x + 1 for x in block.rows], most), *cells]

    rows: Iterator[list[Any]]
    columns = ["block_size", "block_rows", *table.attributes]
    if output.chosen.startswith("json"):
        columns, rows = ["size", "rows", "description", "distribution"], map(record, found)
    elif output.chosen == "csv" or table.decision is None:
        columns += [f"{table.decision}={label}" for label in classes]
        rows = (start(each) + [each.distribution.get(c, 0.0) for c in classes] for each in found)
    else:
        columns.append(table.decision)
        rows = ([*start(each), shares(each)] for each in found)
    facts = {**found.subject.facts, "count": len(found), **facts}
    return Grid(columns, rows, [repr(found)], facts, "blocks", found.status, len(found))
