"""Huang and Zhang's method: maximal consistent blocks, their descriptions, and credible rules.

    python examples/huang.py [TABLE]

The paper's own table is an insurer's, and is not public. So this takes Zhang's six computers, or
your table with the decision last. The sources are cited in docs/definitions.md.
"""

import sys

import zhang

import rslogic as rs

SHOWN = 10


def main(path=None):
    table = rs.read_table(path) if path else zhang.TABLE

    blocks = rs.find_blocks(table)
    print(blocks)
    for block in blocks[:SHOWN]:
        known = ", ".join(f"{a} = {v}" for a, v in block.description.items() if v is not None)
        vector = ", ".join(f"{decision} {share}" for decision, share in block.distribution.items())
        print(f"rows {[row + 1 for row in block.rows]}: {known} -> {vector}")

    cliques = rs.find_blocks(table, engine="networkx")
    print("the same as NetworkX's maximal cliques:", list(blocks.rows()) == list(cliques.rows()))

    print("\nHow the first block gives its rules:")
    print(*rs.explain_rules(table, 0, method="credible").lines(SHOWN), sep="")

    rules = rs.find_rules(table, method="credible")
    print(rules)
    for rule in rules[:SHOWN]:
        print(f"{rule}  (support {rule.support}, confidence {rule.confidence})")


if __name__ == "__main__":
    main(*sys.argv[1:])
