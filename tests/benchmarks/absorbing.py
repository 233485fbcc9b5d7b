"""How the jobs that need all of splice's two million clauses grow with its rows, on one thread."""

from tempfile import TemporaryDirectory

import rslogic as rs
from tests.benchmarks.harness import duration, timed
from tests.public import read_public


def main():
    splice = read_public("splice.arff")
    splice = splice.select(splice.attributes[-60:])  # the first column names the sequence
    print(f"{'rows':>6}{'clauses':>12}{'encode':>12}{'johnson':>12}{'none of 3':>12}")
    for step in 32, 4, 2, 1:  # the first only compiles
        table = splice.take(range(0, len(splice), step))
        encoded = timed(lambda table=table: rs.encode(table, jobs=1))
        greedy = timed(lambda table=table: rs.greedy_reduct(table, method="johnson", jobs=1))
        with TemporaryDirectory() as folder:
            proof = timed(lambda table=table: rs.certify_shortest(table, 4, folder, jobs=1))
        if step < 32:
            times = "".join(f"{duration(run.seconds):>12}" for run in (encoded, greedy, proof))
            print(f"{len(table):>6}{len(encoded.answer):>12,}{times}", flush=True)


if __name__ == "__main__":
    main()
