"""A count of about a minute on two Dask workers of one thread, beside two local threads."""

from distributed import LocalCluster

import rslogic as rs
from tests.benchmarks.counting import random_formula
from tests.benchmarks.harness import Comparison, timed

SHAPE = (100, 94, 3)
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


def main():
    cnf, warm_up = random_formula(SHAPE), {"timeout": 3}
    rs.count_implicants(cnf, jobs=2, **warm_up)
    local = timed(lambda: rs.count_implicants(cnf, jobs=2).count)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        cluster.get_client() as client,
    ):
        rs.count_implicants(cnf, executor=client, **warm_up)
        remote = timed(lambda: rs.count_implicants(cnf, executor=client).count)
    Comparison("Two Dask workers", "two threads").add(f"uniform{SHAPE}", remote, local, 0.8)


if __name__ == "__main__":
    main()
