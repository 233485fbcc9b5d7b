"""One shortest reduct or implicant, beside HiGHS and RC2. `--long` runs the cases of minutes."""

import sys

import rslogic as rs
from rslogic.cuts.fewest import cut_table
from rslogic.cuts.methods import cuttable
from tests.benchmarks import formulas, peers
from tests.benchmarks.counting import HEAVY, random_formula
from tests.benchmarks.harness import Comparison, best_of, duration, timed
from tests.benchmarks.workloads import as_table, uniform
from tests.public import read_public

SPARSE = (100, 200, 2), (200, 400, 2), (100, 200, 3)


def one_shortest(cnf):
    return best_of(lambda: rs.shortest_implicants(cnf, limit=1, jobs=1).cost)


def sparse():
    table = Comparison("One shortest of a sparse formula, one thread; its size", "HiGHS")
    cases = {
        f"random{shape}, seed {seed}": formulas.random(*shape, seed)
        for shape in SPARSE
        for seed in (1, 2, 3)
    }
    for name, clauses in (cases | {f"grid({n})": formulas.grid(n) for n in (11, 12)}).items():
        ours, peer = one_shortest(rs.Cnf.from_clauses(clauses)), peers.highs_shortest(clauses)
        # The target: within 1.5 times the peer's time, plus 20 ms.
        table.add(name, ours, peer, round(peer.seconds / (1.5 * peer.seconds + 0.02), 2))
    table.mean(1)


def dense(timeout):
    table = Comparison("One shortest reduct from the formula, one thread; its size", "RC2")
    cases = {name: rs.encode(read_public(name)) for name in HEAVY}
    cases |= {f"uniform{shape}": random_formula(shape) for shape in ((200, 40, 3), (500, 32, 2))}
    for name, cnf in cases.items():
        target = 2 if name in HEAVY[:4] else 20  # these four take a millisecond or two
        table.add(name, one_shortest(cnf), peers.rc2_shortest(cnf.clauses, timeout), target)
    table.mean(20)


def bounds(name, table, **options):
    run = timed(lambda: rs.shortest_reducts(table, limit=1, **options))
    show(name, run.answer.lower_bound, run.answer.cost, run.seconds)


def show(name, lower, upper, seconds):
    print(f"{name:<36} at least {lower}, at most {upper}, after {duration(seconds)}", flush=True)


def fewest_cuts(seconds=15):
    print(f"\nThe fewest cuts within {seconds} s, one thread")
    for name in "glass.arff", "ecoli.arff":
        read = read_public(name)
        binary, _ = cut_table(read, cuttable(read))
        bounds(name, binary, kind="metric", jobs=1, timeout=seconds)
        peer = peers.lazy_highs_bounds(rs.encode(binary, kind="metric").packed, seconds)
        show("  HiGHS, 50 more clauses a round", *peer.answer, peer.seconds)


def large():
    print("\nFrom the table, on two threads")
    splice, wide = read_public("splice.arff"), as_table(uniform(100, 2000, 3))
    bounds("arrhythmia.arff", read_public("arrhythmia.arff"), jobs=2)
    # Its first column is the name of the sequence.
    bounds("splice.arff", splice.select(splice.attributes[-60:]), jobs=2, timeout=300)
    for seconds in 60, 600:
        bounds(f"uniform(100, 2000, 3), up to {seconds} s", wide, jobs=2, timeout=seconds)


def main(long=False):
    for warm_up in random_formula((500, 32, 2)), rs.Cnf.from_clauses(formulas.grid(12)):
        rs.shortest_implicants(warm_up, limit=1, timeout=0.5)
    if long:
        fewest_cuts()
        large()
    else:
        sparse()
    dense(timeout=60 if long else 5)


if __name__ == "__main__":
    main(sys.argv[1:] == ["--long"])
