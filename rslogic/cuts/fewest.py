"""Discretisation as reduction: each possible cut is an attribute, with a value for each side."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from rslogic.errors import TooLargeError
from rslogic.table import Column, DecisionTable
from rslogic.table.cuts import scales

MAX_CUTS = 20_000
MAX_CELLS = 100_000_000


def cut_table(
    table: DecisionTable, numeric: Collection[str]
) -> tuple[DecisionTable, dict[str, tuple[str, float]]]:
    """A table with a column for each cut, and then the attributes that are not to be cut.

    Beside it: for each cut's column, the attribute and the number that it stands for. A cut is
    ordered as its attribute is.
    """
    every = scales(table, numeric)
    total = sum(max(0, len(scale.points) - 1) for scale in every)
    if total > MAX_CUTS or total * len(table) > MAX_CELLS:
        raise TooLargeError(
            f"{total:,} possible cuts in {len(table):,} rows are too many for the exact method, "
            f"which takes {MAX_CUTS:,} cuts and {MAX_CELLS:,} cuts times rows; use 'discernibility'"
        )
    columns, meanings = [], {}
    for scale in every:
        for gap, cut in enumerate(scale.cuts(range(len(scale.points) - 1))):
            sides = np.where(scale.ranks < 0, scale.ranks, scale.ranks > gap)
            columns.append(Column(f"{scale.name!r} >= {cut}", sides, (False, True)))
            meanings[columns[-1].name] = scale.name, cut
    # Quoted like the cuts' attributes, so that no two names can meet.
    rest = [
        replace(each, name=repr(each.name)) for each in table.conditions if each.name not in numeric
    ]
    # Under some semantics a gap differs from a number wherever the cuts lie.
    rest += [Column(f"{each.name!r} known", np.minimum(each.ranks, 0), (True,)) for each in every]
    target = table.target and replace(table.target, name="decision")
    origins: dict[str, str | None] = {
        repr(name): name for name in table.attributes if name not in numeric
    }
    origins |= {cut: name for cut, (name, _) in meanings.items()} | {"decision": table.decision}
    declared = {
        new: how for new, old in origins.items() if (how := table.comparisons.get(old or ""))
    }
    return DecisionTable((*columns, *rest), target, size=len(table), comparisons=declared), meanings
