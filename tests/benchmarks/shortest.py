"""One shortest reduct, beside RC2; and how far the bounds get where the whole search is long."""

import sys

import rslogic as rs
from tests.benchmarks import peers
from tests.benchmarks.counting import random_formula
from tests.benchmarks.harness import Comparison, best_of, duration, timed
from tests.public import read_public


def main(seconds=60):
    table = Comparison(
        "One shortest reduct from the formula, one thread; the answer is its size", "RC2"
    )
    formulas = {"landsat": rs.encode(read_public("landsat.csv"))}
    formulas |= {f"uniform{shape}": random_formula(shape) for shape in ((200, 40, 3), (500, 32, 2))}
    for name, cnf in formulas.items():
        ours = best_of(lambda cnf=cnf: rs.shortest_implicants(cnf, limit=1, jobs=1).cost)
        table.add(name, ours, peers.rc2_shortest(cnf.clauses, timeout=60), 20)

    print(f"\nBounds from the table within {seconds} s, all cores")
    for name in "arrhythmia.arff", "splice.arff":
        read = read_public(name)
        if name == "splice.arff":  # its first column is the name of the sequence
            read = read.select(read.attributes[-60:])
        rs.shortest_reducts(read, limit=1, timeout=2)  # compiles what it needs
        run = timed(lambda read=read: rs.shortest_reducts(read, limit=1, timeout=seconds))
        bounds = f"at least {run.answer.lower_bound}, at most {run.answer.cost}"
        print(f"{name:<36} {bounds}, after {duration(run.seconds)}", flush=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
