"""All approximate reducts, beside a plain walk of the lattice and beside Tane.

With --hard: how far three tables get that the plain walk cannot finish, in 60 s each.
"""

import sys
from fractions import Fraction
from importlib import import_module
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import rslogic as rs
from tests.benchmarks import peers
from tests.benchmarks.harness import NOT_RUN, Comparison, best_of, duration, timed
from tests.benchmarks.workloads import as_table, uniform, write_csv
from tests.public import SHARED, read_public

QUESTIONS = {
    "errors": {"epsilon": 0.01},
    "pairs": {"epsilon": 0.001, "kind": "metric"},
    "rows": {"epsilon": 0.02, "kind": "positive"},
}
PUBLIC = "vote", "lymph", "credit.g", "mushroom", "letter"
UNIFORM = (300, 18, 2), (500, 20, 3), (200, 26, 4), (2000, 16, 4), (1000, 24, 8)
TALL = (5000, 14, 4), (10_000, 12, 3), (30_000, 10, 4)  # where the plain walk has few sets to visit


def cells_of(table):
    """Codes from 0, with a gap as one more value and the decision last."""
    return np.column_stack([np.maximum(c.codes + 1, 0) for c in (*table.conditions, table.target)])


def ours(table, loss, repeats=2):
    question = {"loss": loss, "missing": "value", "jobs": 1, **QUESTIONS[loss]}
    run = best_of(lambda: rs.find_reducts(table, **question), repeats, warm_up=False)
    return run._replace(answer={tuple(table.positions(each)) for each in run.answer})


def plain_walk(table, loss):
    if not (SHARED / "tools" / "lattice.py").exists():
        return NOT_RUN
    sys.path.append(str(SHARED / "tools"))
    walk, epsilon = import_module("lattice").reducts, Fraction(str(QUESTIONS[loss]["epsilon"]))
    cells = np.column_stack([np.unique(c, return_inverse=True)[1] for c in cells_of(table).T])
    run = timed(lambda: walk(cells[:, :-1], cells[:, -1], epsilon, loss))
    return run._replace(answer=set(run.answer))


def tane(table):
    """Its error is a share of all pairs of rows. The table must be consistent."""
    cells = cells_of(table)
    differing = comb(len(cells), 2) - sum(comb(n, 2) for n in np.bincount(cells[:, -1]).tolist())
    allowed = int(Fraction(str(QUESTIONS["pairs"]["epsilon"])) * differing)
    with TemporaryDirectory() as folder:
        path = write_csv(cells, Path(folder, "table.csv"))
        return peers.tane_determinants(
            path, (allowed + 0.5) / comb(len(cells), 2), len(cells.T) - 1
        )


def main():
    small = as_table(uniform(50, 8, 2))
    for loss in QUESTIONS:  # compile both
        ours(small, loss), plain_walk(small, loss)
    public = {name: read_public(f"{name}.arff") for name in PUBLIC}
    fresh = {f"uniform{shape}": as_table(uniform(*shape, seed=7)) for shape in UNIFORM + TALL}
    for what, tables in ("public", public), ("uniform", fresh):
        beside = Comparison(f"All approximate reducts of {what} tables, one thread", "plain walk")
        for name, table in tables.items():
            for loss in QUESTIONS:
                beside.add(f"{name}, {loss}", ours(table, loss), plain_walk(table, loss), 3)
        beside.mean(10)
    beside = Comparison("By pairs, one thread; Tane mines every column", "Tane")
    for name in "vote", "lymph":
        beside.add(name, ours(public[name], "pairs"), tane(public[name]), 100)
    beside.mean(100)


def hard(seconds=60):
    print(f"\nCounting approximate reducts for {seconds:g} s, by errors at 0.01, one thread")
    rs.count_reducts(as_table(uniform(50, 8, 2)), epsilon=0.01)
    for name in "dermatology", "soybean", "kr.vs.kp":
        table, question = read_public(f"{name}.arff"), {"epsilon": 0.01, "jobs": 1}
        run = timed(lambda t=table, q=question: rs.count_reducts(t, timeout=seconds, **q))
        found = f"{run.answer.count:,}, {run.answer.status}"
        print(f"{name:<16} {found:>28} after {duration(run.seconds)}", flush=True)


if __name__ == "__main__":
    hard(*map(float, sys.argv[2:])) if sys.argv[1:2] == ["--hard"] else main()
