"""All reducts from a file, beside Rseslib; writing them, beside SHD; and the command's start."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import rslogic as rs
from tests.benchmarks import peers
from tests.benchmarks.harness import Comparison, Run, best_of, run_child
from tests.public import DATA

RSLOGIC = [sys.executable, "-m", "rslogic"]


def from_the_file():
    table = Comparison("Reducts from the file, as tuples; warm, in process, all cores", "Rseslib")
    for name in "flags", "dermatology", "mushroom", "nursery", "letter":
        path = DATA / f"{name}.arff"
        ours = best_of(
            lambda path=path: list(rs.find_reducts(rs.read_table(path), missing="value"))
        )
        read = rs.read_table(path)
        family = {frozenset(read.positions(each)) for each in ours.answer}
        table.add(name, ours._replace(answer=family), peers.rseslib_reducts(read), 10)
    table.mean(100)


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


def main():
    from_the_file()
    writing()
    starting()


if __name__ == "__main__":
    main()
