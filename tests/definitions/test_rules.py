"""The reference on worked examples of blocks and rules."""

from fractions import Fraction

import pytest
from hypothesis import given

from tests import reference
from tests.strategies import RULE_NOTE, ZHANG, ZHANG_NAMES, parse, tables


def written(table, method, missing="tolerance", names="abc"):
    """Rules as "a0b1>0,1"."""
    return {
        "".join(f"{names[a]}{value}" for a, value in sorted(rule.conditions))
        + ">"
        + ",".join(sorted(rule.decisions))
        for rule in reference.rules(table, method, missing)
    }


def test_blocks():
    assert reference.blocks(ZHANG) == set(map(frozenset, [{0}, {1}, {2, 3}, {2, 4}, {3, 5}]))
    assert reference.description(ZHANG, frozenset({2, 4})) == ("H", None, "B", "L", "L")
    assert reference.shares(ZHANG, frozenset({2, 4})) == {"best": 0.5, "good": 0.5}
    assert reference.blocks(parse("0*>0 *0>0")) == {frozenset({0, 1})}
    assert len(reference.blocks(parse("0** 1** *0* *1* **0 **1"))) == 2**3


@given(tables())
def test_huangs_normal_form_gives_the_blocks(table):
    classes = reference.tolerance_classes(table)
    found = set()
    for near in classes.values():
        clauses = [{u, v} for u in near for v in near - classes[u]]
        found |= {near - Q for Q in reference.prime_implicants(clauses)}
    assert found == reference.blocks(table)


def test_rule_note():
    certain = {"b0c0>0", "a0b1>1", "a1c0>1", "b1c0>1", "a1b0>2"}
    assert written(RULE_NOTE, "certain") == certain
    assert written(RULE_NOTE, "minimal") == certain | {"b1c1>0,1", "a0c1>0,2"}
    assert written(RULE_NOTE, "generalized") == certain | {"b1>0,1", "a0c1>0,2", "b0>0,2"}
    assert written(RULE_NOTE, None) == written(RULE_NOTE, "minimal")


def test_zhang():
    shared = {"pH>good", "cL>bad"}
    assert written(ZHANG, None, names=ZHANG_NAMES) == shared | {"cH>best,good"}
    assert written(ZHANG, "credible", names=ZHANG_NAMES) == shared | {"cH>good", "cHpL>best"}


def test_possible_rules():
    assert written(parse("0>n 0>y 1>y"), "possible") == {"a0>n", ">y"}
    # Row 1 may be of class y, but it cannot be told from row 0, which may not.
    assert written(parse("00>n 0*>n 01>y"), "possible") == {">n", "b1>y"}


def test_missing_as_a_value_is_one_condition_for_both_marks():
    assert written(parse("0>n *>y ?>y"), "certain", "value") == {"a0>n", "aNone>y"}


def test_a_credible_rule_can_be_less_confident_than_its_block():
    found = reference.rules(parse("0>0 1>0 *>1"), "credible")
    assert (frozenset(), {"1"}, Fraction(1, 3)) in [
        (rule.conditions, rule.decisions, rule.confidence) for rule in found
    ]


def test_rule_measures():
    rule = reference.measure_rule(RULE_NOTE, frozenset({(0, "1")}), frozenset("1"))
    assert rule[2:] == (Fraction(1, 4), Fraction(1, 2), Fraction(2, 3), Fraction(4, 3))


@pytest.mark.parametrize(("method", "missing"), [("minimal", "tolerance"), ("credible", "lost")])
def test_methods_without_a_meaning_are_refused(method, missing):
    with pytest.raises(ValueError, match="relation"):
        reference.rules(ZHANG, method, missing)


@pytest.mark.parametrize("missing", reference.SEMANTICS)
@given(table=tables(max_rows=6, max_attributes=4))
def test_generalized_rules_are_never_wrong_and_include_the_certain_ones(table, missing):
    found = reference.rules(table, "generalized", missing)
    assert all(rule.confidence == 1 for rule in found)
    certain = {rule for rule in found if len(rule.decisions) == 1}
    assert certain == reference.rules(table, "certain", missing)
