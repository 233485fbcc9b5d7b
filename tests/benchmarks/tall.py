"""Tall tables from CSV, beside HPIValid; and reading them, beside pandas."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import rslogic as rs
from tests.benchmarks import peers
from tests.benchmarks.harness import Comparison, best_of, duration, run_child
from tests.benchmarks.reducts import RSLOGIC
from tests.benchmarks.workloads import as_table, tall, write_csv

SHAPES = ((200_000, 18), (200_000, 20), (500_000, 20), (1_000_000, 16), (1_000_000, 20))
SEED = 2027


def keys(folder):
    table, lines = Comparison("Information reducts from CSV; in process, all cores", "HPIValid"), []
    for shape in SHAPES:
        cells = tall(*shape, seed=SEED)
        plain = write_csv(cells, folder / "plain.csv", decision=False)
        decided = write_csv(cells, folder / "decided.csv")
        ours = best_of(lambda path=plain: rs.find_reducts(rs.read_table(path, decision=None)))
        family = {frozenset(int(name[1:]) for name in each) for each in ours.answer}
        usage = run_child([*RSLOGIC, "reducts", plain, "--no-decision"])
        work = f"tall{shape}, {usage.megabytes:.0f} MB"
        table.add(work, ours._replace(answer=family), peers.hpivalid_keys(plain), 2)
        general = best_of(lambda path=decided: rs.find_reducts(rs.read_table(path)))
        ratio = general.seconds / ours.seconds
        lines.append(f"{f'tall{shape}':<36} {duration(general.seconds):>11} {ratio:10.2f}x")
    print(
        "\nGeneralized reducts of the same tables, and how much longer (at most 2x)",
        *lines,
        sep="\n",
    )


def with_gaps():
    print("\nWith 2% missing: 100,000 rows against 10,000 (at most 25x)")
    for kind in "generalized", "information":
        small, large = (
            best_of(partial(rs.find_reducts, as_table(tall(n, 20, 0.02, SEED)), kind=kind))
            for n in (10_000, 100_000)
        )
        times = f"{duration(small.seconds):>11} {duration(large.seconds):>11}"
        print(f"{kind:<36} {times} {large.seconds / small.seconds:10.1f}x")


def reading(folder):
    rng, shape = np.random.default_rng(SEED), (1_000_000, 30)
    words = np.array(["none", "low", "medium", "high", "very high"], object)
    makers = {
        "integers": lambda: rng.integers(100, size=shape),
        "words": lambda: words[rng.integers(5, size=shape)],
        "floats, 2 decimals": lambda: rng.normal(50, 10, shape).round(2),
        "floats, 6 decimals": lambda: rng.random(shape).round(6),
    }
    table = Comparison("Reading 1,000,000 x 30; a ratio of 0.67x is 1.5x pandas' time", "pandas")
    for name, make in makers.items():
        path = folder / "read.csv"
        pd.DataFrame(make()).add_prefix("a").to_csv(path, index=False)
        ours = best_of(lambda path=path: len(rs.read_table(path)))
        peer = best_of(lambda path=path: len(pd.read_csv(path, engine="c")))
        usage = run_child([RSLOGIC[0], "-c", f"import rslogic; rslogic.read_table({str(path)!r})"])
        table.add(f"{name}, {usage.megabytes:.0f} MB", ours, peer, 0.67)


def main():
    with TemporaryDirectory() as folder:
        keys(Path(folder))
        with_gaps()
        reading(Path(folder))


if __name__ == "__main__":
    main()
