"""All reducts from a file, beside Rseslib; writing them, beside SHD; and the command's start.

    python -m tests.benchmarks.reducts [SECONDS [FOLDER]]

Rseslib gets SECONDS for each table of FOLDER. Those that take it longer are named and left out;
most have the highest ratios, so more seconds give a higher mean.
"""

import sys
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import rslogic as rs
from tests.benchmarks import peers
from tests.benchmarks.harness import NOT_RUN, Comparison, Run, best_of, run_child
from tests.public import DATA

RSLOGIC = [sys.executable, "-m", "rslogic"]
RSESLIB = {"kind": "metric", "missing": "value"}  # its defaults
MOST = 200_000  # reducts; Rseslib takes over a minute for 115,556


def from_the_file(seconds, folder):
    table = Comparison("Reducts from the file, as tuples; warm, in process, all cores", "Rseslib")
    ratios, bounds, untried = {}, {}, []
    for path in sorted([*folder.glob("*.arff"), *folder.glob("*.csv")]):
        load = partial(rs.read_table, path, decision=-1, drop_undecided=True)
        read = load()
        if rs.count_reducts(read, **RSESLIB, limit=MOST, timeout=5).status != "complete":
            untried.append(path.stem)
            continue
        peer = peers.rseslib_reducts(read, seconds)
        ours = best_of(lambda load=load: list(rs.find_reducts(load(), **RSESLIB)), 5)
        if peer != NOT_RUN and not peer.finished:
            bounds[path.stem] = peer.seconds / ours.seconds
            continue
        family = {frozenset(read.positions(each)) for each in ours.answer}
        if ratio := table.add(path.stem, ours._replace(answer=family), peer, 25):
            ratios[path.stem] = ratio
    if table.mean(100):
        least = min(ratios, key=ratios.get)
        print(f"Of these {len(ratios)} tables, the least is {least}, at {ratios[least]:.1f}x.")
        print("Under 25x:", ", ".join(name for name in ratios if ratios[name] < 25) or "none")
    if bounds:
        unfinished = ", ".join(f"{name} (over {bound:,.0f}x)" for name, bound in bounds.items())
        print(f"Rseslib does not finish in {seconds:g} s: {unfinished}")
        print(f"With those, the mean is over {geometric_mean((ratios | bounds).values()):,.1f}x.")
    print(f"Not tried, with over {MOST:,} reducts or over 5 s:", ", ".join(untried) or "none")


def writing():
    table, path = Comparison("Writing to a file; whole process", "SHD"), DATA / "lung-cancer.csv"
    peer = peers.shd_write(rs.encode(rs.read_table(path)).clauses)
    with TemporaryDirectory() as folder:
        output = Path(folder, "reducts.txt")
        for extra in [], ["--sorted"]:
            usage = min(run_child([*RSLOGIC, "reducts", path, "-o", output, *extra]) for _ in "12")
            with output.open("rb") as file:
                count = sum(not line.startswith(b"#") for line in file)
            work = " ".join(["lung-cancer", *extra]) + f", {usage.megabytes:.0f} MB"
            table.add(work, Run(usage.seconds, count), peer, 1)


def starting():
    commands = [*RSLOGIC, "reducts", DATA / "zoo.arff"], [sys.executable, "-c", "import numba"]
    ours, numba = (min(run_child(command).seconds for _ in range(10)) for command in commands)
    print(
        f"\nAll of `reducts zoo` (at most 2.5x): {ours:.2f} s, {ours / numba:.2f}x `import numba`"
    )


def main(seconds=3, folder=DATA):
    from_the_file(float(seconds), Path(folder))
    writing()
    starting()


if __name__ == "__main__":
    main(*sys.argv[1:])
