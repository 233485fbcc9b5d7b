"""Seeded random tables, and the files that the peers read.

A workload is an integer matrix: a row an object, the decision last, and -1 for a missing cell.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from rslogic.table import LOST, DecisionTable
from rslogic.table.column import compact

FREE_COLUMNS = 14


def uniform(n, m, k, missing=0.0, seed=0):
    """n rows of m attributes drawn from k values, and two random classes."""
    rng = np.random.default_rng(seed)
    return _finish(
        rng, rng.integers(k, size=(m, n), dtype=np.int16), rng.integers(2, size=n), missing
    )


def tall(n, m, missing=0.0, seed=0):
    """n rows of m attributes: 14 free ones of 5 to 9 values, the rest functions of two of those.

    The two classes are a function of five free attributes. The rows are distinct before cells go
    missing, because a table with a repeated row has no key for a database tool to find.
    """
    if m < FREE_COLUMNS:
        raise ValueError(f"a tall table has at least {FREE_COLUMNS} attributes")
    rng = np.random.default_rng(seed)
    sizes = rng.integers(5, 10, size=FREE_COLUMNS)
    numbers = rng.choice(sizes.prod(), size=n, replace=False)
    free = [column.astype(np.int16) for column in np.unravel_index(numbers, sizes)]

    def function_of(count, values):
        chosen = rng.choice(FREE_COLUMNS, size=count, replace=False)
        outputs = rng.integers(values, size=sizes[chosen], dtype=np.int16)
        return outputs[tuple(free[a] for a in chosen)]

    derived = [function_of(2, rng.integers(5, 10)) for _ in range(m - FREE_COLUMNS)]
    return _finish(rng, free + derived, function_of(5, 2), missing)


def _finish(rng, columns, classes, missing):
    cells = np.array([*columns, classes], dtype=np.int16)
    if missing:
        for column in cells[:-1]:
            column[rng.random(len(column)) < missing] = LOST
    return cells.T


def _columns(cells, decision):
    names = [*(f"a{i}" for i in range(cells.shape[1] - 1)), "class"]
    return list(zip(names, cells.T, strict=True))[: None if decision else -1]


def as_table(cells, decision=True):
    """The DecisionTable, with attributes a0, a1, ... and the decision "class" or none."""
    columns = [
        compact(name, codes, tuple(range(codes.max() + 1)), numeric=True)
        for name, codes in _columns(cells, decision)
    ]
    return DecisionTable(columns[:-1], columns[-1]) if decision else DecisionTable(columns)


def write_csv(cells, path, decision=True):
    """The same table as a CSV file, with a missing cell left empty. Gives the path."""
    columns = {name: pa.array(codes, mask=codes < 0) for name, codes in _columns(cells, decision)}
    with Path(path).open("wb") as file:
        file.write(",".join(columns).encode() + b"\n")
        pyarrow.csv.write_csv(pa.table(columns), file, pa.csv.WriteOptions(include_header=False))
    return path


def write_arff(table, path):
    """Any DecisionTable as all-nominal ARFF: columns a0, a1, ... with values v0, v1, ...

    A missing cell is the ordinary value `gap`. Rseslib treats `?` the same way by default, but
    fails when it has to print a rule with `?` in it.
    """
    lines, columns = ["@relation table"], []
    for i, column in enumerate(table.columns):
        values = [f"v{code}" for code in range(len(column.values))] + ["gap"] * (column.missing > 0)
        lines.append(f"@attribute a{i} {{{','.join(values)}}}")
        columns.append(np.array(values)[np.maximum(column.codes, -1)].tolist())
    lines += ["@data", *map(",".join, zip(*columns, strict=True)), ""]
    Path(path).write_text("\n".join(lines))
    return path
