from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rslogic as rs
from tests.forcing import both_step_sizes
from tests.reference import covering as naive
from tests.strategies import attribute_name, coverings, named


@st.composite
def systems(draw):
    points = draw(st.integers(2, 6))
    family = draw(st.lists(coverings(points=points), min_size=1, max_size=6))
    classes = draw(st.lists(st.integers(0, 2), min_size=points, max_size=points))
    return family, dict(enumerate(classes))


def built(family, decisions):
    return rs.CoveringSystem({attribute_name(a): each for a, each in enumerate(family)}, decisions)


@both_step_sizes
@given(systems())
def test_both_forms_are_the_reference(steps, given_system):
    with steps():
        comparison = rs.compare_heuristics(built(*given_system))
    trials = {trial.method: trial for trial in comparison}
    reducts = named(naive.system_reducts(*given_system))
    for method, exact in ("fc-reduct", False), ("fc-exact", True):
        assert {trials[method].attributes} == named([naive.fc_reduct(*given_system, exact)])
    for trial in comparison:
        assert trial.is_reduct == (trial.attributes in reducts)
        assert trial.is_reduct or trial.method == "fc-reduct"
        assert trial.shortest == min(map(len, reducts))
        region = naive.system_positive_region(*given_system)
        assert trial.measures.dependency == Fraction(len(region), len(given_system[1]))


def test_the_published_test_is_too_strict():
    system = built([[{1, 3}, {1, 2, 3}]], {1: 0, 2: 1, 3: 1})
    published, exact = rs.compare_heuristics(system, ["fc-reduct", "fc-exact"])
    assert (published.attributes, published.is_reduct, published.excess) == (("a",), False, 1)
    assert (exact.attributes, exact.is_shortest) == ((), True)
    assert rs.greedy_reduct(system, "fc-exact").steps == (("drop", "a", None),)


def test_evidence_needs_a_table():
    with pytest.raises(rs.OptionError, match="only a table"):
        rs.greedy_reduct(built([[{1}, {2}]], {1: 0, 2: 1}), "evidence")


def test_a_system_without_decisions():
    system = rs.CoveringSystem({"a": [[1, 2], [3]], "b": [[1], [2], [3]]})
    (trial,) = rs.compare_heuristics(system, kind="information")
    assert (trial.method, trial.attributes, trial.is_shortest) == ("johnson", ("b",), True)
