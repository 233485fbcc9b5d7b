"""Finding the blocks twice, by searches that share no code."""

from collections import Counter
from dataclasses import replace
from typing import Unpack

from rslogic.blocks.family import Blocks
from rslogic.blocks.find import find_blocks
from rslogic.errors import OptionError
from rslogic.output.grids import Grid
from rslogic.output.outcome import Outcome
from rslogic.output.phrases import counted, listed
from rslogic.runtime.run import Options, Run
from rslogic.table import DecisionTable


class CrossCheck(Outcome):
    """It writes itself as the first engine's `blocks`. `agreed` is None if a list was partial."""

    def __init__(self, by_engine: dict[str, Blocks]) -> None:
        self.blocks, *_ = found = list(by_engine.values())
        self.subject, self.status = self.blocks.subject, found[-1].status
        self.only: dict[str, list[tuple[int, ...]]] = {}
        """By engine, the blocks that the other lacks."""
        if self.complete:
            one, other = (Counter(each.rows()) for each in found)
            extra = [*(one - other).elements()], [*(other - one).elements()]
            self.only = dict(zip(by_engine, extra, strict=True))
        self.agreed = not any(self.only.values()) if self.complete else None

    def __repr__(self) -> str:
        return f"{self.blocks!r}\n{self.finding}"

    @property
    def finding(self) -> str:
        if not self.blocks.complete:
            return "no cross-check is made of a partial list"
        if not self.complete:
            return "the list is whole, but the cross-check was cut short"
        verdict = f"agree on {counted(len(self.blocks), 'block')}" if self.agreed else "disagree"
        lines = [f"cross-check: {' and '.join(self.only)} {verdict}"]
        for engine, blocks in self.only.items():
            numbers = (listed([x + 1 for x in rows], len(rows)) for rows in blocks)
            lines += [f"only {engine} has the block of rows {each}" for each in numbers]
        return "\n".join(lines)

    def grid_for(self, format: str) -> Grid:
        grid = self.blocks.grid_for(format)
        return replace(grid, facts={**grid.facts, "cross_check": self.agreed})


def cross_check_blocks(
    table: DecisionTable, *, missing: str = "tolerance", **options: Unpack[Options]
) -> CrossCheck:
    """Find the blocks with `engine` and with NetworkX, and compare the two lists."""
    run = Run.searching(**options)
    if run.limit is not None:
        raise OptionError("--cross-check compares whole lists, so it cannot go with --limit")
    found = {}
    other = "search" if run.engine == "networkx" else "networkx"
    for engine, executor in (run.engine, run.executor), (other, None):
        found[engine] = find_blocks(
            table,
            missing=missing,
            engine=engine,
            executor=executor,
            max_size=run.max_size,
            **run.share(),
        )
        if not found[engine].complete:
            break
    return CrossCheck(found)
