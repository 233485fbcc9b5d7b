"""Encoding a covering system beside a table of its size: python -m tests.benchmarks.coverings

Both are in memory and run on one thread. Each call gets a system that has not been encoded yet, so
making its relation is timed, as the table's is. At most 5 times as long is a ratio of 0.2.
"""

import numpy as np

import rslogic as rs
from tests.benchmarks.harness import Comparison, best_of
from tests.benchmarks.workloads import as_table, uniform

OBJECTS, COVERINGS, BLOCKS = 2000, 20, 10


def widened(cells, overlap, seed=0):
    """A covering for each column: its values' blocks, which each other row joins by this chance."""
    rng = np.random.default_rng(seed)
    return {
        f"a{at}": rs.Covering(
            np.flatnonzero((column == value) | (rng.random(len(column)) < overlap)).tolist()
            for value in np.unique(column)
        )
        for at, column in enumerate(cells.T[:-1])
    }


def main():
    cells = uniform(OBJECTS, COVERINGS, BLOCKS)
    table, decisions = as_table(cells), dict(enumerate(cells[:, -1].tolist()))
    title = f"Encoding {OBJECTS:,} objects with {COVERINGS} coverings of {BLOCKS} blocks"
    comparison = Comparison(title, "table")
    peer = best_of(lambda: rs.encode(table, kind="positive", jobs=1))
    for overlap in (0, 0.02, 0.1, 0.3, 0.6):
        coverings = widened(cells, overlap)
        systems = [rs.CoveringSystem(coverings, decisions) for _ in range(4)]
        ours = best_of(lambda systems=systems: rs.encode(systems.pop(), jobs=1))
        clauses = [run._replace(answer=run.answer.clauses) for run in (ours, peer)]
        comparison.add(f"overlap {overlap:.0%}", *clauses, target=0.2, compare=not overlap)


if __name__ == "__main__":
    main()
