"""Counting the prime implicants of a given formula, beside SHD."""

import rslogic as rs
from tests.benchmarks import peers
from tests.benchmarks.harness import Comparison, best_of
from tests.benchmarks.workloads import as_table, uniform
from tests.public import read_public

HEAVY = ("dermatology.arff", "student-mat.csv", "student-por.csv", "lung-cancer.csv", "landsat.csv")
FRESH = ((90, 38, 3), (60, 34, 2), (300, 36, 5), (40, 56, 4))
# SHD's bound on size only filters what it prints, so these are tables that it can go through whole.
WIDE = ((30, 70, 3), (120, 80, 12), (24, 130, 4), (16, 300, 4))


def random_formula(shape, seed=2027):
    return rs.encode(as_table(uniform(*shape, seed=seed)))


def counted(cnf, repeats=3, **options):
    return best_of(lambda: rs.count_implicants(cnf, **options).count, repeats)


def narrow(heavy):
    table = Comparison("Counting on one thread, from the formula", "SHD")
    for name, cnf in heavy.items():
        table.add(name, counted(cnf, jobs=1), peers.shd_count(cnf.clauses), 12)
    table.mean(10)
    for shape in FRESH:
        cnf = random_formula(shape)
        table.add(f"uniform{shape}", counted(cnf, jobs=1), peers.shd_count(cnf.clauses), 12)
    table.mean(20)


def wide():
    table = Comparison("The same with 65 to 300 attributes", "SHD")
    for missing in "tolerance", "value":
        cnf = rs.encode(read_public("audiology.arff"), missing=missing)
        table.add(f"audiology, {missing}", counted(cnf, jobs=1), peers.shd_count(cnf.clauses), 20)
    for shape in WIDE:
        cnf = random_formula(shape)
        for size in None, 4:
            work = f"uniform{shape}" + f", up to {size}" * bool(size)
            ours, peer = counted(cnf, jobs=1, max_size=size), peers.shd_count(cnf.clauses, size, 20)
            table.add(work, ours, peer, 10)
    table.mean(10)


def threads(heavy):
    table = Comparison("Two threads", "one thread")
    longer = {name: heavy[name] for name in HEAVY[3:]} | {
        "uniform(100, 52, 3)": random_formula((100, 52, 3))
    }
    for name, cnf in longer.items():
        table.add(name, counted(cnf, 5, jobs=2), counted(cnf, 5, jobs=1), 1.8)


def hitman(heavy):
    table = Comparison("Counting dermatology", "Hitman")
    cnf = heavy["dermatology.arff"]
    table.add("dermatology.arff", counted(cnf, jobs=1), peers.hitman_count(cnf.clauses), 2)


def main():
    heavy = {name: rs.encode(read_public(name)) for name in HEAVY}
    narrow(heavy)
    wide()
    threads(heavy)
    hitman(heavy)


if __name__ == "__main__":
    main()
