"""How often any rule has a p-value under 0.05 when the decisions are shuffled: 5% is right.

python -m tests.benchmarks.chance [RUNS]
"""

import sys
from dataclasses import replace

import numpy as np

import rslogic as rs
from tests.public import DATA, read_public

LOOSE = {"min_support": 0.05, "min_confidence": 0.75}
SEARCHES = [
    ("heart.c", "auto", LOOSE),
    ("vote", None, LOOSE),
    ("diabetes", "auto", LOOSE),
    ("heart.c", "mdl", LOOSE),
    ("diabetes", "mdl", {"min_confidence": 0.75}),
    ("diabetes", "discernibility", LOOSE),
    ("vote", None, {"missing": "value"}),
    ("heart.c", "frequency", {}),
    ("heart.c", None, {"method": "mlem2"}),
]


def least_p_value(table, cuts, options, seed):
    """The cuts are made after the shuffle, as they would be for a decision that means nothing."""
    order = np.random.default_rng(seed).permutation(len(table))
    shuffled = replace(table, target=table.target.take(order))
    rules = rs.find_rules(rs.discretize(shuffled, cuts) if cuts else shuffled, jobs=1, **options)
    return rules.p_values.min(initial=np.inf)


def main(runs=40):
    print(f"{f'{runs} shuffles':<78} any rule  under 0.05  under 0.2")
    for name, cuts, options in SEARCHES if DATA.is_dir() else ():
        table = read_public(f"{name}.arff")
        least = np.array([least_p_value(table, cuts, options, seed) for seed in range(runs)])
        shares = (f"{np.mean(least < level):>10.1%}" for level in (np.inf, 0.05, 0.2))
        print(f"{name:<9} {cuts or '':<15} {options!s:<50}", *shares, flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
