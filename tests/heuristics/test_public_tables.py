"""The sets that the tolerance thesis prints. It took the last column of each UCI file to decide."""

import pytest

import rslogic as rs
from tests.public import expected, needs_public_tables, read_public

pytestmark = needs_public_tables


def as_in_the_thesis(file):
    table = read_public(file)
    if file == "hepatitis.arff":  # the class comes first in the UCI file
        return rs.DecisionTable((table.target, *table.conditions[:-1]), table.conditions[-1])
    return table.take(range(798)) if file == "anneal.orig.arff" else table


def names(table, columns_from_1):
    return tuple(table.attributes[number - 1] for number in columns_from_1)


@pytest.mark.parametrize("row", expected("mbar"), ids=lambda row: row["file"])
def test_mbar_gives_the_printed_sets(row):
    table = as_in_the_thesis(row["file"])
    assert rs.greedy_reduct(table, "mbar").attributes == names(table, row["columns_from_1"])


@pytest.mark.parametrize(
    "kind", ["positive", "generalized", "metric", "distribution", "information"]
)
@pytest.mark.parametrize(
    ("file", "printed"),
    [("hepatitis.arff", [1, 2, 17]), ("anneal.orig.arff", [1, 3, 4, 5, 8, 9, 34])],
)
def test_the_printed_eiqbar_sets_are_refuted(file, printed, kind):
    table = as_in_the_thesis(file)
    verdict = rs.verify_reduct(table, names(table, printed), kind=kind, shortest=False)
    assert verdict.sufficient is False
    x, y = (table.rows()[row] for row in verdict.conflict)
    differing = {
        number
        for number, cells in enumerate(zip(x[:-1], y[:-1], strict=True), 1)
        if None not in cells and cells[0] != cells[1]
    }
    assert differing
    assert differing.isdisjoint(printed)
    assert x[-1] != y[-1] or kind == "information"
