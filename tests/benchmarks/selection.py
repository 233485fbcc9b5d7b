"""Ranking and best subsets on planted tables: python -m tests.benchmarks.selection

With the defaults, on one thread. No peer gives these answers, so the times stand alone.
"""

import numpy as np

import rslogic as rs
from tests.benchmarks.harness import duration, timed
from tests.benchmarks.workloads import as_table, uniform
from tests.public import DATA, read_public
from tests.selection.planted import parity, table_of, with_columns, words

CALLS = rs.rank_attributes, rs.best_subsets, rs.stability


def times():
    print(f"{'1,000 x 30':<22}", *(f"{call.__name__:>16}" for call in CALLS))
    numbers = np.random.default_rng(0).normal(size=(1000, 31))
    tables = {f"{k} values": as_table(uniform(1000, 30, k)) for k in (2, 3, 5, 10)}
    tables["measurements"] = table_of(numbers[:, 1:], numbers[:, :4].sum(axis=1) > 0)
    for name, table in tables.items():
        runs = (timed(lambda call=call, table=table: call(table, jobs=1)) for call in CALLS)
        print(f"{name:<22}", *(f"{duration(run.seconds):>16}" for run in runs), flush=True)


def planted():
    pair, tables = {"x3", "x17"}, [parity(seed) for seed in range(20)]
    first = sum({e.attribute for e in rs.rank_attributes(t)[:2]} == pair for t in tables)
    suggested = sum(set(rs.best_subsets(t).suggested.attributes) == pair for t in tables)
    print(f"a parity pair among 32, of 20 tables: {first} ranked first, {suggested} suggested")
    for shift in (1.0, 1.5):
        cells, decisions = np.random.default_rng(1).normal(size=(100, 2000)), np.arange(100) % 2
        cells[:, :10] += shift * decisions[:, None]
        run = timed(lambda t=table_of(cells, decisions): rs.rank_attributes(t, jobs=1))  # noqa: B008
        found = sum(int(each.attribute[1:]) < 10 for each in run.answer[:12])
        print(
            f"ten of 2,000 shifted by {shift}: {found} in the top twelve, {duration(run.seconds)}"
        )


def noise():
    tables = (as_table(uniform(200, 15, 3, seed=seed)) for seed in range(400))
    alarms = sum(bool(rs.rank_attributes(t, seed=at).significant) for at, t in enumerate(tables))
    print(f"pure noise: {alarms} of 400 runs have a p-value under 0.05")
    if DATA.is_dir():
        heart = read_public("heart.c.arff")
        tables = [with_columns(heart, coin=words(seed, 2, len(heart))) for seed in range(20)]
        significant = sum("coin" in rs.rank_attributes(t).significant for t in tables)
        suggested = sum("coin" in rs.best_subsets(t).suggested.attributes for t in tables)
        print(f"a coin in heart.c, of 20 seeds: {significant} significant, {suggested} suggested")


if __name__ == "__main__":
    for call in CALLS:
        call(parity(0, 50, 20))
    times()
    planted()
    noise()
