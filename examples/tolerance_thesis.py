"""The tolerance thesis: its four groups of reducts, and its heuristics held to the exact answer.

    python examples/tolerance_thesis.py [TABLE]

Like the thesis, this takes the last column as the decision and numbers columns from 1. Given UCI's
lung-cancer.data as it comes, mbar finds its set {3, 4, 9, 43} of Table 3.5. With no table it takes
Zhang's six computers. The sources are cited in docs/definitions.md.
"""

import sys

import zhang

import rslogic as rs

GROUPS = ("positive", "generalized", "metric", "distribution")
HEURISTICS = ("posbar", "gdbar", "eiqbar", "relation", "mbar", "dfbar")
SECONDS = 60


def numbers(table, names):
    return "{" + ", ".join(str(position + 1) for position in table.positions(names)) + "}"


def main(path=None):
    table = rs.read_table(path) if path else zhang.TABLE
    print(f"{len(table)} rows, {len(rs.representatives(table))} representative objects\n")

    for group, kind in enumerate(GROUPS, 1):
        shortest = rs.shortest_reducts(table, kind=kind, timeout=SECONDS)
        print(f"group {group}: {shortest}:", *(numbers(table, each) for each in shortest[:3]))

    # The thesis calls the certainty, consistency and support of a set alpha, beta and gamma.
    for method in HEURISTICS:
        found = rs.greedy_reduct(table, method)
        verdict = rs.verify_reduct(table, found.attributes, kind=found.kind, timeout=SECONDS)
        measures = rs.measure(table, found.attributes)
        print(f"\n{method} {numbers(table, found.attributes)}: {verdict.finding}")
        print(
            f"  certainty {measures.tolerance_certainty},",
            f"consistency {measures.tolerance_consistency},",
            f"support {measures.tolerance_support}",
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
