"""The reference on worked examples of measures and heuristics."""

from fractions import Fraction

import pytest
from hypothesis import given

from tests import reference
from tests.strategies import RULE_NOTE, ZHANG, parse, tables

AIMS = {
    "eiqbar": "generalized",
    "relation": "generalized",
    "mbar": "metric",
    "posbar": "positive",
    "gdbar": "generalized",
    "johnson": "generalized",
    "evidence-full": "generalized",
}


def figures(table, attributes=None):
    return [str(value) for value in reference.measures(table, attributes).values()]


def test_zhang():
    assert figures(ZHANG) == ["1/2", "3/4", "7/10", "1/3", "1/4", "12", "1/9", *["None"] * 4]
    assert figures(ZHANG, [0, 4])[1:7] == ["3/4", "7/10", "1/2", "1/4", "12", "1/9"]
    assert figures(ZHANG, [0])[1:7] == ["7/12", "1/2", "13/18", "5/12", "10", "2/9"]


def test_rule_note():
    assert figures(RULE_NOTE)[7:] == ["3/4", "1/2", "1/8", "5/8"]


def test_undefined_measures_are_none():
    def undefined(text, missing="tolerance"):
        found = reference.measures(parse(text), missing=missing)
        return {name for name in found if found[name] is None}

    assert undefined("0>n") == {"tolerance_consistency", "monotone_consistency"}
    assert undefined("0 1") == set(reference.MEASURES) - {"tolerance_support"}
    assert undefined("*>n", "drop") == set(reference.MEASURES)


def test_a_finer_decision_can_raise_monotone_consistency():
    coarse, fine = parse("0>0 0>0 0>1 0>1"), parse("0>0 0>0 0>1 0>2")
    assert reference.measures(coarse)["monotone_consistency"] == 0
    assert reference.measures(fine)["monotone_consistency"] == Fraction(1, 16)


def test_evidence_on_zhang():
    assert reference.evidence_order(ZHANG) == [1, 3, 2, 4, 0]
    assert reference.greedy(ZHANG, "evidence") == {0, 4}


@pytest.mark.parametrize(
    ("text", "method", "result", "shorter"),
    [
        ("00>0 10>1 *0>0", "evidence", {0, 1}, {0}),
        ("000>0 011>0 101>1", "evidence-full", {1, 2}, {0}),
        ("1000>0 1011>1 0000>1 0101>0", "eiqbar", {0, 1, 2}, {0, 3}),
    ],
)
def test_heuristics_miss_shorter_reducts(text, method, result, shorter):
    assert reference.greedy(parse(text), method) == result
    assert shorter in reference.reducts(parse(text))


@pytest.mark.parametrize("method", reference.HEURISTICS)
def test_zero_gain_is_no_reason_to_stop(method):
    assert reference.greedy(parse("000>0 001>1 010>1 011>0"), method) == {1, 2}


def test_quickreduct_keeps_what_the_last_pass_drops():
    xor = parse("000>0 001>1 010>1 011>0")
    assert reference.greedy(xor, "posbar", last_pass=False) == {0, 1, 2}


@pytest.mark.parametrize("missing", ["tolerance", "characteristic", "drop"])
@given(table=tables(max_rows=5, max_attributes=3))
def test_heuristics_reach_their_aim(table, missing):
    for method, kind in AIMS.items():
        assert reference.greedy(table, method, missing) in reference.reducts(table, kind, missing)
    assert reference.keeps(
        table, reference.greedy(table, "dfbar", missing), "distribution", missing
    )


def test_fewer_attributes_can_lower_monotone_consistency():
    def values(text):
        return [reference.measures(parse(text), R)["monotone_consistency"] for R in ([], [0])]

    assert values("0>0 1>1") == [0, 1]
    # Here the empty set is a positive reduct, and still has the lower value.
    assert reference.reducts(parse("0>0 0>1 1>0 1>2"), "positive") == {frozenset()}
    assert values("0>0 0>1 1>0 1>2") == [Fraction(1, 16), Fraction(1, 4)]
