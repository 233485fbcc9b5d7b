"""Rules against Rseslib, their memory, and the rate of prediction.

python -m tests.benchmarks.rules
"""

import sys
from functools import partial

import rslogic as rs
from tests.benchmarks.harness import NOT_RUN, Comparison, best_of, duration, run_child
from tests.benchmarks.peers import rseslib_rules
from tests.benchmarks.workloads import as_table, uniform
from tests.public import DATA, read_public

TARGETS = {"credit.g": 20, "mushroom": 20, "tic-tac-toe": None, "lymph": None, "vote": None}
MOST_MEGABYTES = 500


def count_from_file(name):
    return len(rs.find_rules(read_public(name), method="generalized", missing="value", jobs=1))


def against_rseslib():
    comparison = Comparison("All rules from the file, measured and sorted; one thread", "Rseslib")
    for name, target in TARGETS.items():
        ours = best_of(partial(count_from_file, f"{name}.arff"))
        comparison.add(name, ours, rseslib_rules(read_public(f"{name}.arff")), target)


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
        memory()
    prediction()


if __name__ == "__main__":
    main()
