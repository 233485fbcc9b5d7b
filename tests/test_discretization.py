from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.table import candidate_cuts
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.public import needs_public_tables, read_public

number = st.sampled_from([0, 1, 2.5, 4, None])
rows = st.lists(
    st.tuples(number, number, st.sampled_from("pq"), st.sampled_from("ny")), min_size=2, max_size=9
)


def pairs_apart(table, missing):
    cells = table.rows()
    naive = reference.Table(tuple(row[:-1] for row in cells), None)
    tolerated = reference.tolerance_classes(naive, None, missing)
    return {
        (x, y)
        for x in tolerated
        for y in tolerated
        if y not in tolerated[x] and cells[x][-1] != cells[y][-1]
    }


@given(rows, st.sampled_from(["tolerance", "value", "lost"]))
def test_exact_cuts_keep_every_pair_apart_and_are_fewest(cells, missing):
    table = rs.DecisionTable.from_rows(cells, ["u", "v", "word", "d"])
    cut = rs.discretize(table, "exact", attributes=["u", "v"], missing=missing)
    goal = pairs_apart(table, missing)
    assert pairs_apart(cut, missing) == goal
    possible = [(name, point) for name in "uv" for point in candidate_cuts(table, name)]
    size = sum(map(len, cut.cuts.values()))
    for fewer in combinations(possible, size - 1) if size else ():
        cuts = {name: [point for owner, point in fewer if owner == name] for name in "uv"}
        assert pairs_apart(rs.discretize(table, cuts), missing) != goal


@needs_public_tables
def test_exact_is_no_worse_than_the_heuristic_on_iris():
    table = read_public("iris.arff")
    exact, greedy = (rs.discretize(table, method) for method in ("exact", "discernibility"))
    assert sum(map(len, exact.cuts.values())) == 6 <= sum(map(len, greedy.cuts.values()))
    assert len(rs.positive_region(exact)) == len(table)


def test_exact_says_when_it_cannot_finish(ticking):
    with pytest.raises(rs.OutOfTimeError, match="discernibility"):
        rs.discretize(as_table(uniform(300, 10, 30)), "exact", timeout=0.2)
    with pytest.raises(rs.TooLargeError, match="discernibility"):
        rs.discretize(as_table(uniform(3000, 10, 30_000)), "exact")
