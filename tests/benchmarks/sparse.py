"""Counting formulas with long answers or few, on one thread, beside Ganak, Graphillion and SHD."""

import rslogic as rs
from tests.benchmarks import counters, formulas, peers
from tests.benchmarks.counting import counted
from tests.benchmarks.harness import Comparison

SPARSE = {
    "cycle(200)": formulas.cycle(200),
    **{f"random(100, 200, 2), seed {s}": formulas.random(100, 200, 2, s) for s in range(1, 5)},
    "random(60, 60, 3)": formulas.random(60, 60, 3),
    "grid(7)": formulas.grid(7),
}
FEW = {
    "threshold(200)": (formulas.threshold(200), 2),
    "threshold(500)": (formulas.threshold(500), 2),
    "dual(36)": (formulas.dual(36), None),
}


def ours(clauses, repeats=1):
    return counted(rs.Cnf.from_clauses(clauses), repeats, jobs=1)


def main():
    times = {name: ours(clauses) for name, clauses in SPARSE.items()}
    for peer, count, timeout, target in (
        ("Ganak", counters.ganak_count, 6, 1),
        ("Graphillion", counters.graphillion_count, 2, None),
    ):
        table = Comparison("Sparse formulas; ours is by size and by variable too", peer)
        for name, clauses in SPARSE.items():
            answers = f"{times[name].answer:.2g}"
            table.add(name, times[name], count(clauses, timeout), target, answers)
    times = {name: ours(clauses, 3) for name, (clauses, _) in FEW.items()}
    table = Comparison("Many clauses and few answers", "SHD")
    for name, (clauses, target) in FEW.items():
        table.add(name, times[name], peers.shd_count(clauses, timeout=4), target)
    table = Comparison("The same", "Graphillion")
    for name, (clauses, _) in FEW.items():
        table.add(name, times[name], counters.graphillion_count(clauses, 3))


if __name__ == "__main__":
    main()
