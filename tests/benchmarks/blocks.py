"""Maximal consistent blocks beside NetworkX: python -m tests.benchmarks.blocks

Both sides start from the table in memory and run on one thread. NetworkX's time includes building
its graph with numpy and ends with unsorted lists of rows. Ours is given twice: with the blocks
still packed, as `find_blocks` returns them, and with all of them sorted and unpacked into tuples.
"""

import gc

import rslogic as rs
from tests import public
from tests.benchmarks.harness import NOT_RUN, Comparison, best_of
from tests.benchmarks.peers import networkx_blocks
from tests.benchmarks.workloads import as_table, uniform

REPEATS = 5
UNIFORM = [
    (1000, 10, 3, 0.25),
    (1000, 10, 3, 0.4),
    (1000, 20, 3, 0.25),
    (2000, 10, 3, 0.3),
    (2000, 16, 2, 0.3),
    (3000, 15, 4, 0.4),
    (5000, 10, 3, 0.25),
    (5000, 16, 4, 0.4),
]


def peer(table):
    """The best of some runs, each after a collection, which cools the caches as `best_of` does."""
    runs = []
    while len(runs) < REPEATS and sum(run.seconds for run in runs) < 1:
        gc.collect()
        if (run := networkx_blocks(table)) == NOT_RUN:
            return run
        runs = [*(each._replace(answer=None) for each in runs), run]
    return run._replace(seconds=min(each.seconds for each in runs))


def compare(title, tables, target):
    peers = {name: peer(table) for name, table in tables.items()}
    for form, job, goal in [
        ("packed", lambda table: rs.find_blocks(table, jobs=1), target),
        ("as sorted tuples", lambda table: list(rs.find_blocks(table, jobs=1).rows()), None),
    ]:
        comparison = Comparison(f"{title}, {form}", "NetworkX")
        for name, table in tables.items():
            ours = best_of(lambda job=job, table=table: job(table), REPEATS)
            rows = ours.answer if isinstance(ours.answer, list) else ours.answer.rows()
            comparison.add(name, ours._replace(answer=set(map(frozenset, rows))), peers[name], goal)
        comparison.mean()


def main():
    tables = {
        f"uniform({n:,}, {m}, {k}), {gaps:.0%} missing": as_table(uniform(n, m, k, gaps))
        for n, m, k, gaps in UNIFORM
    }
    compare("Blocks of uniform tables", tables, 5)
    if names := [row["file"] for row in public.expected("blocks")]:
        compare("Blocks of public tables", {name: public.read_public(name) for name in names}, 1)


if __name__ == "__main__":
    main()
