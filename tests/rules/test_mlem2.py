"""MLEM2: its rules cover their approximations, and on nominal data they are LEM2's."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.rules.greedy import goal, mlem2
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.public import needs_public_tables, read_public
from tests.rules.helpers import as_reference, written
from tests.strategies import build, parse, tables

ONE_WAY = ("lost", "characteristic")  # every rule for a row may then match outside


def with_numbers(naive, numeric):
    rows = [[int(c) if numeric and c not in ("*", None) else c for c in row] for row in naive.rows]
    return reference.Table(tuple(map(tuple, rows)), naive.decisions)


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("approximation", ["lower", "upper"])
@given(tables(max_rows=12), st.sampled_from(list(reference.SEMANTICS)))
def test_rules_cover_the_approximations(numeric, approximation, naive, missing):
    assume(everyone := reference.universe(naive, missing))
    table = build(with_numbers(naive, numeric))
    rules = rs.find_rules(table, method="mlem2", missing=missing, approximation=approximation)
    decided = reference.generalized_decisions(naive, None, missing)
    for label in set(naive.decisions):
        own = {x for x in everyone if naive.decisions[x] == label}
        lower = {x for x in everyone if decided[x] == {label}}
        upper = {x for x in everyone if label in decided[x]}
        aim, allowed = (lower, own) if approximation == "lower" else (upper, upper)
        ours = [rule for rule in rules if rule.decisions == {label}]
        covers = [set(rule.rows) for rule in ours]
        assert aim <= set().union(*covers)
        for at, (rule, rows) in enumerate(zip(ours, covers, strict=True)):
            assert rows <= allowed or (approximation == "upper" and missing in ONE_WAY)
            assert (rows & aim).difference(*covers[:at], *covers[at + 1 :])
            assert rule.confidence * len(rows) == len(rows & own) >= rule.support * len(everyone)
    if not numeric and approximation == "lower":
        for rule in as_reference(rules):
            for condition in rule.conditions:
                shorter = rule.conditions - {condition}
                assert (
                    reference.measure_rule(naive, shorter, rule.decisions, missing).confidence < 1
                )


def lem2(naive, concept):
    """The algorithm as it is taught, on sets."""
    everyone, blocks = set(range(len(naive.rows))), {}
    for x, row in enumerate(naive.rows):
        for pair in enumerate(row):
            blocks.setdefault(pair, set()).add(x)

    def block(pairs):
        return everyone.intersection(*map(blocks.get, pairs))

    found = []
    while aim := concept.difference(*map(block, found)):
        pairs = []
        while not block(pairs) <= concept:
            relevant = sorted(t for t in blocks if blocks[t] & aim and t not in pairs)
            pairs.append(min(relevant, key=lambda t: (-len(blocks[t] & aim), len(blocks[t]))))
            aim &= blocks[pairs[-1]]
        for pair in list(pairs):
            if block(set(pairs) - {pair}) <= concept:
                pairs.remove(pair)
        found.append(frozenset(pairs))
    for pairs in found[::-1]:
        if not concept.difference(*(block(other) for other in found if other != pairs)):
            found.remove(pairs)
    return found


@given(tables(max_rows=16, missing=False))
def test_on_nominal_data_it_is_lem2(naive):
    decided = reference.generalized_decisions(naive)
    wanted = {
        (conditions, frozenset([label]))
        for label in set(naive.decisions)
        for conditions in lem2(naive, {x for x in decided if decided[x] == {label}})
    }
    assert {
        rule[:2] for rule in as_reference(rs.find_rules(build(naive), method="mlem2"))
    } == wanted


@pytest.mark.parametrize("approximation", ["lower", "upper"])
def test_bitsets_and_lists_of_a_tall_table_give_the_same_rules(monkeypatch, approximation):
    table = as_table(uniform(3000, 9, 4, missing=0.01))
    rules = rs.find_rules(table, method="mlem2", approximation=approximation)
    assert (rules.confidence == 1).all() == (approximation == "lower")
    assert rules.uncovered <= len(table) * (approximation == "lower") // 10
    monkeypatch.setattr(goal, "FEW_VALUES", 0)
    monkeypatch.setattr(mlem2, "FIRST_TURN", 2)
    assert rs.find_rules(table, method="mlem2", approximation=approximation) == rules


def test_lost_values_starve_no_class(tmp_path):
    text = "<a a d>\n[size tone sold]\nbig ? yes\n? dark yes\nsmall pale no\n"
    (tmp_path / "t.lers").write_text(text)
    rules = rs.find_rules(rs.read_table(tmp_path / "t.lers"), method="mlem2")
    assert (rules.missing, rules.uncovered) == ("characteristic", 0)
    assert written(rules) == {"sizebig>yes", "tonedark>yes", "sizesmall>no"}


def test_an_empty_lower_approximation_stops_no_other_class():
    [rule] = rs.find_rules(build(parse("00>n 00>y 11>y")), method="mlem2")
    assert (rule.decisions, rule.rows) == ({"y"}, (2,))


def test_a_missing_cell_does_not_keep_it_from_ending():
    rules = rs.find_rules(build(parse("00>n 0?>y 11>y")), method="mlem2", missing="tolerance")
    assert written(rules) == {"a1>y"}


def test_numbers_give_intervals():
    table = rs.DecisionTable.from_rows(zip([1, 2, 3, 4, 6, 9], "nnyyyn", strict=True), "xd")
    rules = rs.find_rules(table, method="mlem2")
    assert list(map(str, rules)) == [
        "3 <= x <= 7 => d = y",
        "x <= 2 => d = n",
        "x >= 8 => d = n",
    ]
    new = rs.DecisionTable.from_rows([[-5], [2.5], [5], [7.5]], "x", decision=None)
    assert rs.predict(rules, new) == list("nyyn")
    assert rs.find_rules(table, method="mlem2", min_support=0.3) == rules[:2]
    assert rs.find_rules(table, method="mlem2", limit=2).status == "limit"


@needs_public_tables
@pytest.mark.parametrize("name", ["iris.arff", "credit.g.arff", "credit.a.arff"])
def test_public_tables_are_learnt_without_error(name):
    table = read_public(name)
    made = rs.predict(rs.find_rules(table, method="mlem2", missing="value"), table)
    assert made.accuracy == 1
    assert set(made.match) <= {"one", "several"}


@needs_public_tables
def test_the_rules_of_vote_are_those_that_are_scored():
    table = read_public("vote.arff")
    rules = rs.find_rules(table, method="mlem2")
    assert rules == rs.learn(table, rs.Recipe(method="mlem2"))
    assert rs.predict(rules, table).accuracy > 0.99
