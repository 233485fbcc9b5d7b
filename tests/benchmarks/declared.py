"""Encoding under tolerances and orders, beside equality: python -m tests.benchmarks.declared

The same table each time, in memory, on one thread. At most 3 times as long is a ratio of 0.33.
"""

from dataclasses import replace

import rslogic as rs
from tests.benchmarks.harness import Comparison, best_of
from tests.benchmarks.workloads import as_table, uniform

DECLARATIONS = {
    "within 1%": {"within": "1%"},
    "within 10%": {"within": "10%"},
    "within 25%": {"within": "25%"},
    "increasing": {"increasing": "all"},
}


def encoding(table):
    """Each call gets a copy, so that making its relation is timed."""
    return best_of(lambda: len(rs.encode(replace(table), jobs=1).packed), repeats=2)


def main():
    for rows in (2_000, 20_000):
        comparison = Comparison(
            f"Encoding uniform({rows:,}, 20, k); answers are clauses", "equality"
        )
        for values in (5, 30, 1_000, 30_000):
            table = as_table(uniform(rows, 20, values))
            equality = encoding(table)
            for name, declaration in DECLARATIONS.items():
                ours = encoding(rs.declare(table, **declaration))
                work = f"k = {values:,}, {name}"
                comparison.add(work, ours, equality, target=0.33, compare=False)
        comparison.mean(0.33)


if __name__ == "__main__":
    main()
