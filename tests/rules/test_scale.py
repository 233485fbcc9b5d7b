"""Work and memory grow with the job: not with rows times classes, nor with the columns squared."""

import sys
import tracemalloc

import numpy as np
import pytest

import rslogic as rs
from tests.benchmarks.workloads import as_table, uniform


def many_classes(rows, gaps=0.0):
    """Half as many classes as rows."""
    cells = uniform(rows, 3, 200, gaps)
    cells[:, -1] = np.arange(rows) // 2
    return as_table(cells)


def peak(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def predicting(table):
    rules = rs.find_rules(table, method="certain", max_size=2, jobs=1)
    return lambda: list(rs.predict(rules, table, jobs=1).lines("csv"))


JOBS = {
    "predict": predicting,
    "possible": lambda table: lambda: rs.find_rules(table, method="possible", max_size=1, jobs=1),
    "mlem2": lambda table: lambda: rs.find_rules(table, method="mlem2"),
    "core": lambda table: lambda: rs.find_core(table, jobs=1),
}


@pytest.mark.parametrize("name", JOBS)
def test_nothing_holds_rows_times_classes(name):
    JOBS[name](many_classes(100, 0.05))()
    rows = 3000 if name == "mlem2" else 8000
    table = many_classes(rows, 0.002)
    assert peak(JOBS[name](table)) < rows * rows // 2  # a byte for each row and class


def test_equal_rows_of_many_classes_are_one_seed():
    cells = np.stack([np.arange(3000) % 2, np.arange(3000)], axis=1)
    rules = rs.find_rules(as_table(cells), method="possible")
    assert (len(rules), set(rules.sizes), set(rules.matched)) == (3000, {1}, {1500})


def steps(job):
    """How many lines of Python it runs."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        job()
    finally:
        sys.settrace(before)
    return count


def test_predict_is_linear_in_the_columns():
    def work(columns):
        table = as_table(np.tile([[0], [1]], columns + 1))
        rules = rs.find_rules(table)
        assert rs.predict(rules, table) == [0, 1]
        return steps(lambda: rs.predict(rules, table))

    assert work(400) < 11 * work(40)
