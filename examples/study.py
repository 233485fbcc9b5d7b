"""A whole study: from a messy file to reducts, verdicts, rules, cross-validation and a report.

    python examples/study.py [REPORT.html]

What makes a tray of seeds sprout? The data is made up; README.md beside it has the true answer.
"""

import sys
from pathlib import Path

import rslogic as rs

DATA = Path(__file__).with_name("germination.csv")

# The grower's own thresholds. rs.discretize(table) would learn some instead.
CUTS = {"soil °C": [13], "depth cm": [2.25]}


def read():
    # The title, semicolons, decimal commas, blank rows and marks for "missing" need no option.
    # What is ambiguous is refused, with the way out.
    try:
        rs.read_table(DATA)
    except rs.InputError as error:
        print("refused:", error)
    table = rs.read_table(DATA, drop=["tray"], case="fold", drop_undecided=True)
    print(table.source.summary())
    return table


def reduce(table):
    for missing in ("tolerance", "value"):
        reducts = rs.find_reducts(table, missing=missing)
        print(reducts, *(f"  {', '.join(reduct)}" for reduct in reducts), sep="\n")
    print("core:", ", ".join(rs.find_core(table)))


def judge(table):
    guess = rs.verify_reduct(table, ["soil °C", "watering", "light"])
    print(guess)
    for row in guess.conflict or ():
        print("  it confuses", *table.rows()[row], sep=" | ")
    print(rs.verify_reduct(table, rs.greedy_reduct(table, "eiqbar").attributes))


def explain(table):
    reduct = rs.shortest_reducts(table)[0]
    for rule in rs.find_rules(table.select(reduct), method="certain").cover():
        print(f"{rule}  ({len(rule.rows)} trays)")


def cross_validate(measured):
    # Each fold learns its own cuts from the raw numbers. Cuts or a reduct chosen on all the rows
    # would have seen the rows held out, and flatter the result.
    for method in ("generalized", "credible", "mlem2", "sampled"):
        result = rs.evaluate(measured, rs.Recipe(method=method, seed=0), folds=5)
        print(result)
    print(f"always guessing the larger class: {result.majority:.4f}")


def main(report="germination.html"):
    print("# Reading")
    measured = read()
    table = rs.discretize(measured, CUTS)
    print("\n# Reducts")
    reduce(table)
    print("\n# Verdicts")
    judge(table)
    print("\n# Rules")
    explain(table)
    print("\n# Cross-validation")
    cross_validate(measured)
    rs.make_report(table, title="Germination trial").save(report)
    print(f"\nwrote {report}")


if __name__ == "__main__":
    main(*sys.argv[1:])
