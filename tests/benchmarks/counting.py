"""Counting the prime implicants of a given formula, beside SHD."""

import rslogic as rs
from tests.benchmarks import peers
from tests.benchmarks.harness import Comparison, best_of
from tests.benchmarks.workloads import as_table, uniform
from tests.public import read_public

HEAVY = ("dermatology.arff", "student-mat.csv", "student-por.csv", "lung-cancer.csv", "landsat.csv")
FRESH = ((90, 38, 3), (60, 34, 2), (300, 36, 5), (40, 56, 4))
WIDE = (((60, 80, 3), 6), ((40, 150, 3), 5), ((30, 300, 3), 4), ((200, 100, 4), 6))


def random_formula(shape, seed=2027):
    return rs.encode(as_table(uniform(*shape, seed=seed)))


def counted(cnf, repeats=3, **options):
    return best_of(lambda: rs.count_implicants(cnf, **options).count, repeats)


def main():
    heavy = {name: rs.encode(read_public(name)) for name in HEAVY}
    table = Comparison("Counting on one thread, from the formula", "SHD")
    for name, cnf in heavy.items():
        table.add(name, counted(cnf, jobs=1), peers.shd_count(cnf.clauses), 12)
    table.mean(10)
    for shape in FRESH:
        cnf = random_formula(shape)
        table.add(f"uniform{shape}", counted(cnf, jobs=1), peers.shd_count(cnf.clauses), 12)
    table.mean(20)

    table = Comparison("The same with 65 to 300 attributes", "SHD")
    for missing in "tolerance", "value":
        cnf = rs.encode(read_public("audiology.arff"), missing=missing)
        table.add(f"audiology, {missing}", counted(cnf, jobs=1), peers.shd_count(cnf.clauses), 10)
    wide = [(f"uniform{shape}", random_formula(shape), size) for shape, size in WIDE]
    for name, cnf, size in [*wide, ("arrhythmia", rs.encode(read_public("arrhythmia.arff")), 3)]:
        ours, peer = counted(cnf, 1, jobs=1, max_size=size), peers.shd_count(cnf.clauses, size, 60)
        table.add(f"{name}, up to {size}", ours, peer, 10)
    table.mean(10)

    table = Comparison("Two threads", "one thread")
    longer = {name: heavy[name] for name in HEAVY[3:]} | {
        "uniform(100, 52, 3)": random_formula((100, 52, 3))
    }
    for name, cnf in longer.items():
        table.add(name, counted(cnf, 5, jobs=2), counted(cnf, 5, jobs=1), 1.8)

    table = Comparison("Counting dermatology", "Hitman")
    cnf = heavy["dermatology.arff"]
    table.add("dermatology.arff", counted(cnf, jobs=1), peers.hitman_count(cnf.clauses), 2)


if __name__ == "__main__":
    main()
