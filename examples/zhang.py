"""Zhang's worked example: reduce a table of six computers, the least known attribute first.

    python examples/zhang.py

The sources are cited in docs/definitions.md.
"""

import rslogic as rs

TABLE = rs.DecisionTable.from_rows(
    [
        ("high", "big", "big", "light", "high", "good"),
        ("low", None, None, None, "low", "bad"),
        ("high", None, None, "light", "low", "best"),
        ("high", "big", "small", None, None, "good"),
        ("high", None, "big", None, "low", "good"),
        ("high", None, "small", None, "high", "good"),
    ],
    ["cpu", "memory", "disk", "weight", "price", "value"],
)


def main():
    masses = rs.mass_functions(TABLE)
    for name, mass in masses.items():
        shares = ", ".join(f"{value} {share}" for value, share in mass.masses.items())
        print(f"mass function of {name}: {shares}, unknown {mass.ignorance}")
    print("order:", *sorted(masses, key=lambda name: -masses[name].ignorance), end="\n\n")

    # Tolerance is symmetric, so the rows that tolerate x are the upper approximation of {x}.
    decisions = [row[-1] for row in TABLE.rows()]
    for x in range(len(TABLE)):
        tolerant = sorted(rs.approximate(TABLE, [x]).upper)
        allowed = " or ".join(sorted({decisions[y] for y in tolerant}))
        print(f"row {x + 1}: tolerance class {[y + 1 for y in tolerant]}, decision {allowed}")
    print()

    found = rs.greedy_reduct(TABLE, "evidence")
    for action, attribute, _ in found.steps:
        print(action, attribute)
    print(rs.verify_reduct(TABLE, found.attributes))
    print("all reducts:", *rs.find_reducts(TABLE))


if __name__ == "__main__":
    main()
