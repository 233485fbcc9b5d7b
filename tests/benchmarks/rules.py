"""Rules against Rseslib and ruleLearn, their memory, the growth of mlem2, and prediction.

python -m tests.benchmarks.rules
"""

import sys
from functools import partial

import rslogic as rs
from tests.benchmarks.harness import NOT_RUN, Comparison, best_of, duration, run_child
from tests.benchmarks.peers import rseslib_rules
from tests.benchmarks.rulelearn import rulelearn_rules
from tests.benchmarks.workloads import as_table, uniform
from tests.public import DATA, SHARED, read_public

TARGETS = {"credit.g": 20, "mushroom": 20, "tic-tac-toe": None, "lymph": None, "vote": None}
MOST_MEGABYTES = 500


def count_from_file(name):
    return len(rs.find_rules(read_public(name), method="generalized", missing="value", jobs=1))


def against_rseslib():
    comparison = Comparison("All rules from the file, measured and sorted; one thread", "Rseslib")
    for name, target in TARGETS.items():
        ours = best_of(partial(count_from_file, f"{name}.arff"))
        comparison.add(name, ours, rseslib_rules(read_public(f"{name}.arff")), target)


def against_rulelearn():
    comparison = Comparison("All minimal rules under an order, against a covering", "VC-DomLEM")
    for name in ("windsor", "windsor-mv"):
        table = rs.read_table(SHARED / "isf" / f"{name}.isf")
        ours = best_of(partial(rs.find_rules, table, jobs=1))
        comparison.add(name, ours, rulelearn_rules(table), 10, compare=False)


def growth_of_mlem2():
    comparison = Comparison("mlem2 on random classes, where the rules grow with the rows")
    for rows in (1_000, 10_000, 100_000):
        job = partial(rs.find_rules, as_table(uniform(rows, 20, 3)), method="mlem2")
        comparison.add(f"{rows:,} x 20", best_of(job, 1, warm_up=rows == 1_000), NOT_RUN)


def memory():
    print("\nThe 1,242,450 rules of soybean; whole process")
    table = DATA / "soybean.arff"
    program = "import sys, rslogic as rs; rs.find_rules(rs.read_table(sys.argv[1]))[0]"
    for work, command in {
        "find_rules": ["-c", program, table],
        "rules --format json": ["-m", "rslogic", "rules", table, "--format", "json"],
    }.items():
        seconds, megabytes = run_child([sys.executable, *command])
        verdict = "met" if megabytes < MOST_MEGABYTES else "MISSED"
        print(f"{work:<36} {duration(seconds):>11} {megabytes:8.0f} MB  {MOST_MEGABYTES} {verdict}")


def prediction():
    comparison = Comparison("Predicting 100,000 rows from 10,000 rules; one thread")
    rules = rs.find_rules(as_table(uniform(500, 14, 4)))[:10_000]
    for work, missing in {"complete rows": 0, "10% missing": 0.1}.items():
        table = as_table(uniform(100_000, 14, 4, missing, seed=1))
        run = best_of(partial(rs.predict, rules, table, jobs=1))
        comparison.add(f"{work}, {len(table) / run.seconds:,.0f} rows/s", run, NOT_RUN)


def main():
    if DATA.is_dir():
        against_rseslib()
        against_rulelearn()
        memory()
    growth_of_mlem2()
    prediction()


if __name__ == "__main__":
    main()
