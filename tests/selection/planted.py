"""Made-up tables in which it is known what matters."""

from dataclasses import replace

import numpy as np

import rslogic as rs
from rslogic.table.objects import column_from_cells


def table_of(cells, decisions):
    names = [f"x{at}" for at in range(cells.shape[1])]
    rows = [[*row, each] for row, each in zip(cells.tolist(), decisions.tolist(), strict=True)]
    return rs.DecisionTable.from_rows(rows, [*names, "class"])


def parity(seed, rows=300, width=32, together=(3, 17)):
    """Some attributes that matter only together, with a tenth of the decisions flipped."""
    random = np.random.default_rng(seed)
    cells = random.integers(0, 2, (rows, width))
    return table_of(cells, (cells[:, together].sum(axis=1) + (random.random(rows) < 0.1)) % 2)


def with_columns(table, **cells):
    more = (column_from_cells(name, list(each)) for name, each in cells.items())
    return replace(table, conditions=(*table.conditions, *more))


def words(seed, values, rows):
    return [f"v{each}" for each in np.random.default_rng(seed).integers(0, values, rows)]
