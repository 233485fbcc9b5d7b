"""Which rules come, and in what order: targets, constraints, gaps, and the strongest few."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.rules import strongest
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.public import needs_public_tables, read_public
from tests.strategies import build, parse, tables

WHERE = {
    "a": lambda on: "a" in on,
    "~a": lambda on: "a" not in on,
    "a ^ b": lambda on: ("a" in on) != ("b" in on),
    "a | ~b": lambda on: "a" in on or "b" not in on,
}


@given(
    tables(max_rows=12),
    st.sampled_from(["generalized", "certain", "possible", "credible", "mlem2"]),
    st.sampled_from([None, *WHERE]),
    st.randoms(use_true_random=True),
)
def test_a_target_and_a_constraint_leave_out_nothing_else(naive, method, where, rng):
    assume(len(naive.attributes) > 1)
    table, target = build(naive), rng.choice([None, *naive.decisions])
    wanted = [
        rule
        for rule in rs.find_rules(table, method=method)
        if target is None or rule.decisions == {target}
        if where is None or WHERE[where](rule.conditions)
    ]
    assert rs.find_rules(table, method=method, target=target, where=where) == wanted
    assert rs.strongest_rules(table, 2, method=method, target=target, where=where) == wanted[:2]


def test_the_heading_names_what_was_asked_for():
    table = build(parse("00>n 01>y 11>y"))
    assert "target: y; where: ~a" in repr(rs.find_rules(table, target="y", where="~a"))
    with pytest.raises(rs.OptionError, match="unknown class 'z'"):
        rs.find_rules(table, target="z")


@pytest.mark.parametrize("held", [60, 10**5])
@pytest.mark.parametrize("choices", [{}, {"min_confidence": 0.8}, {"order": True}])
def test_the_strongest_of_each_class_however_rare(monkeypatch, held, choices):
    monkeypatch.setattr(strongest, "MOST_HELD", held)
    cells = uniform(90, 7, 3, missing=0.02)
    cells[:2, -1] = 2
    table = rs.declare(as_table(cells), increasing="all") if "order" in choices else as_table(cells)
    choices = {} if "order" in choices else choices
    found = rs.strongest_rules(table, 3, per_class=True, **choices)
    assert found == [r for c in range(3) for r in rs.find_rules(table, target=c, **choices)[:3]]
    assert found.complete
    assert "per_class: 3" in repr(found)


def test_the_strongest_go_on_to_rules_of_several_classes(monkeypatch):
    monkeypatch.setattr(strongest, "MOST_HELD", 100)
    cells = uniform(60, 7, 3).repeat(2, axis=0)
    cells[1::2, -1] = 2 + cells[1::2, 0] % 2
    cells[:2, :] = 4
    everything = rs.find_rules(as_table(cells))
    assert len(everything) > 100
    assert [len(rule.decisions) for rule in everything[6:8]] == [1, 2]
    found = rs.strongest_rules(as_table(cells), 12)
    assert (found, found.status) == (everything[:12], "complete")


def test_a_gap_refutes_a_rule_but_backs_none():
    naive = parse("0>y ?>y ?>y *>y 1>n")
    rule = rs.find_rules(build(naive), target="y")[0]
    assert (str(rule), rule.support * 5, rule.matched) == ("a = 0 => class = y", 2, 4)
    assert reference.measure_rule(naive, {(0, "0")}, {"y"}).support == rule.support


@needs_public_tables
def test_support_on_hepatitis_counts_patients_with_the_values():
    table = rs.discretize(read_public("hepatitis.arff"), "mdl")
    cells = {column.name: list(column.cells()) for column in table.columns}
    for rule in rs.find_rules(table)[:200]:
        having = [x for x in rule.rows if all(cells[a][x] == v for a, v in rule.conditions.items())]
        assert rule.support * len(table) == len(having)


@needs_public_tables
def test_rules_that_say_nothing_come_last():
    rules = rs.find_rules(read_public("vote.arff"))
    assert str(rules[-1]) == "always => Class in {democrat, republican}"
    rules = rs.find_rules(rs.discretize(read_public("diabetes.arff"), "mdl"))
    assert {len(rule.decisions) for rule in rules[:20]} == {1}


def test_none_is_no_count_row_or_seed():
    table = rs.DecisionTable.from_rows([[0, "n"], [1, "y"]], "ad")
    for ask in rs.strongest_rules, rs.explain_rules:
        with pytest.raises(rs.OptionError, match="must be a whole number"):
            ask(table, None)
    with pytest.raises(rs.OptionError, match="seed must be a whole number"):
        rs.estimate_reducts(table, seed=None)


def test_rows_that_match_through_a_gap_are_not_printed_as_evidence():
    table = rs.DecisionTable.from_rows([(0, 0), (None, 0), (None, 0), (1, 1)], "ad")
    assert "3/3 (1 known)" in "".join(rs.find_rules(table, target=0).lines())
