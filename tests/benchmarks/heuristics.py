"""Each heuristic against Rseslib's Johnson heuristic, and its memory as the rows grow."""

import tracemalloc
from functools import partial
from math import log

import rslogic as rs
from rslogic.heuristics import METHODS
from tests.benchmarks import peers
from tests.benchmarks.harness import Comparison, best_of
from tests.public import DATA, read_public

TARGET = 2

FOR_TABLES = [name for name, each in METHODS.items() if "table" in each.usual_for]


def speed():
    """Rseslib takes a gap as a value, so both that and our default are timed."""
    for file in "anneal.orig.arff", "mushroom.arff":
        table = read_public(file)
        peer = peers.rseslib_johnson(table)
        rows = Comparison(f"One set of {file}, warm, one thread; answers: its size", "Rseslib")
        for missing in "value", "tolerance":
            for method in FOR_TABLES:
                ours = best_of(partial(rs.greedy_reduct, table, method, missing=missing, jobs=1))
                found = ours.answer
                verdict = rs.verify_reduct(
                    table, found.attributes, shortest=False, kind=found.kind, missing=missing
                )
                assert verdict.sufficient, found
                size = len(found.attributes)
                rows.add(f"{method} ({missing})", ours, peer, TARGET, size, compare=False)


def peak_megabytes(job):
    """Kernels allocate nothing, and numpy tells tracemalloc of its arrays, so this sees it all."""
    job()
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def memory():
    table = read_public("letter.arff")
    quarter = table.take(range(len(table) // 4))
    print(
        f"\nPeak MB on letter; one bit for each pair of rows would be {len(table) ** 2 / 8e6:.0f}"
    )
    print(f"{'method':<36} {len(quarter):>11,} {len(table):>11,} {'exponent':>11}")
    for method in FOR_TABLES:
        small, large = (
            peak_megabytes(partial(rs.greedy_reduct, each, method, jobs=1))
            for each in (quarter, table)
        )
        exponent = log(large / small, len(table) / len(quarter))
        verdict = "below 1.5 met" if exponent < 1.5 else "below 1.5 MISSED"
        print(f"{method:<36} {small:>11.1f} {large:>11.1f} {exponent:>11.2f} {verdict}", flush=True)


def main():
    if not DATA.is_dir():
        print("heuristics: not run, since the public tables are absent")
        return
    speed()
    memory()


if __name__ == "__main__":
    main()
