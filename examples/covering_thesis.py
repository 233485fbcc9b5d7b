"""The covering thesis: its Table 3.2 of consistency measures, and FC_Reduct beside exact reducts.

    python examples/covering_thesis.py [TABLE]

Given UCI's dermatology table, with the decision last, it prints the figures of Table 3.3 instead.
The sources are cited in docs/definitions.md.
"""

import sys

import tic_tac_toe

import rslogic as rs

MEASURES = ("dependency", "qian_consistency", "monotone_consistency")


def print_measures(table):
    """The thesis measures the first attribute, then the first two, and so on."""
    print(f"{len(table)} rows\nattributes", *MEASURES, sep="  ")
    for count, measures in enumerate(rs.measure_stepwise(table)[1:], 1):
        values = {name: getattr(measures, name) for name in MEASURES}
        # The last two have no value when missing cells make tolerance classes overlap.
        texts = {name: "-" if v is None else f"{float(v):.4f}" for name, v in values.items()}
        print(f"{count:10}", *(text.rjust(len(name)) for name, text in texts.items()), sep="  ")


def print_counterexample():
    """On an inconsistent system, FC_Reduct as published may keep a covering that can go."""
    system = rs.CoveringSystem({"C": [[1, 3], [1, 2, 3]]}, {1: "no", 2: "yes", 3: "yes"})
    print("\nthe system with the one covering C = {13, 123}")
    for method in ("fc-reduct", "fc-exact"):
        kept = rs.greedy_reduct(system, method).attributes
        print(f"{method} keeps {rs.verify_reduct(system, kept)}")


def main(path=None):
    if path:
        print_measures(rs.read_table(path))
    else:
        print_measures(rs.DecisionTable.from_rows(tic_tac_toe.end_positions(), tic_tac_toe.NAMES))
    print_counterexample()


if __name__ == "__main__":
    main(*sys.argv[1:])
