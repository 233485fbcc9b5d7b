"""The rule note's worked example: the minimal rules of an inconsistent table, step by step.

    python examples/rule_note.py

The sources are cited in docs/definitions.md.
"""

import rslogic as rs

TABLE = rs.DecisionTable.from_rows(
    [
        (0, 0, 0, 0),
        (0, 1, 0, 1),
        (0, 0, 1, 0),
        (1, 1, 0, 1),
        (1, 1, 1, 1),
        (1, 1, 1, 0),
        (0, 0, 1, 2),
        (1, 0, 1, 2),
    ],
    ["a", "b", "c", "d"],
)


def main():
    print("reducts:", *rs.find_reducts(TABLE))

    # Rows 6 and 7 repeat the conditions of rows 5 and 3. For row 2 the note misprints the rule
    # b = 1 & c = 0 as a = 1 & c = 0; its final list is right.
    for row in (1, 2, 4, 8, 5, 3):
        print(f"\n{rs.explain_rules(TABLE, row - 1, method='minimal')}")

    rules = rs.find_rules(TABLE, method="minimal")
    print(f"\n{rules}", *rules, sep="\n")


if __name__ == "__main__":
    main()
