from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.relations.classes import is_equivalence
from rslogic.relations.relation import relation_of
from rslogic.runtime.run import Run
from tests import reference
from tests.forcing import both_step_sizes
from tests.strategies import ZHANG, attribute_name, build, parse, tables

semantics = pytest.mark.parametrize("missing", reference.SEMANTICS)


@semantics
@both_step_sizes
@given(tables(max_rows=12), st.randoms(use_true_random=True))
def test_regions_are_the_reference(missing, steps, naive, rng):
    assume(reference.universe(naive, missing))
    table = build(naive)
    rows = {x for x in range(len(table)) if rng.random() < 0.6}
    positions = [a for a in naive.attributes if rng.random() < 0.7]
    names = list(map(attribute_name, positions))
    classes = reference.tolerance_classes(naive, positions, missing)
    with steps():
        found = rs.approximate(table, rows, names, missing=missing)
        positive = rs.positive_region(table, names, missing=missing)
        equivalence = is_equivalence(relation_of(table, missing), positions, Run())
    assert found.lower == {x for x, tolerated in classes.items() if tolerated <= rows}
    assert found.upper == {x for x, tolerated in classes.items() if tolerated & rows}
    assert found.negative == set(classes) - found.upper
    assert positive == set(reference.positive_region(naive, positions, missing))
    assert equivalence == reference.is_equivalence(naive, positions, missing)


@semantics
@given(tables(max_rows=12, max_attributes=3))
def test_representatives_are_the_reference_and_keep_the_reducts(missing, naive):
    assume(reference.universe(naive, missing))
    table = build(naive)
    rows = rs.representatives(table, missing=missing)
    assert list(rows) == reference.representatives(naive, missing)
    for kind in "information", "positive", "generalized", "metric":
        options = {"kind": kind, "missing": missing}
        assert rs.find_reducts(table.take(rows), **options) == rs.find_reducts(table, **options)


def test_representatives_lose_the_distribution():
    table = build(parse("0>0 0>0 0>1 1>0 1>1"))
    assert rs.find_reducts(table.take(rs.representatives(table)), kind="distribution") == [()]


def test_zhangs_table():
    good = rs.approximate_classes(build(ZHANG))["good"]
    assert (good.lower, good.boundary, good.accuracy) == ({0, 5}, {2, 3, 4}, Fraction(2, 5))
    assert rs.approximate(build(ZHANG), [each == "good" for each in ZHANG.decisions]) == good
    assert rs.approximate(build(ZHANG), []).accuracy is None


@pytest.mark.parametrize("rows", [[6], [-1], ["a"], [True], 1.5])
def test_unknown_rows(rows):
    with pytest.raises(rs.OptionError):
        rs.approximate(build(ZHANG), rows)
