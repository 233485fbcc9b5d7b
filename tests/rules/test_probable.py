"""Rules with exceptions."""

import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.rules import Between, Like
from rslogic.rules.probable import search
from tests import reference
from tests.forcing import both_step_sizes
from tests.public import expected, needs_public_tables, read_public
from tests.reference.probable import probable_rules
from tests.rules.helpers import written
from tests.strategies import build, declared_tables, parse, tables

semantics = st.sampled_from(reference.SEMANTICS)
supports = st.sampled_from([Fraction(0), Fraction(0), Fraction(1, 10), Fraction(1, 4)])
confidences = st.sampled_from([Fraction(n, 20) for n in (10, 12, 15, 15, 16, 17, 20)])


def name_of(value):
    """What the reference calls a condition."""
    if isinstance(value, Like):
        return value.value
    if isinstance(value, rs.Interval):
        inside = [each for each in range(4) if each in value]
        return inside[0], inside[-1]
    if isinstance(value, Between):
        ends = [Fraction(str(end)) for end in (value.low, value.high) if end is not None]
        return float(sum(ends) / len(ends))
    return value


def check(naive, missing, support, confidence, joined=()):
    assume(reference.universe(naive, missing))
    table = build(naive)
    if joined:
        table = rs.discretize(table, "auto", attributes=[table.attributes[a] for a in joined])
    bounds = {"min_support": support, "min_confidence": confidence}
    rules = rs.find_rules(table, method="probable", missing=missing, **bounds)
    ours = Counter(
        (
            frozenset((table.attributes.index(a), name_of(v)) for a, v in rule.conditions.items()),
            rule.decisions,
            frozenset(rule.rows),
            rule.support,
            rule.confidence,
        )
        for rule in rules
    )
    assert rules.complete and ours == Counter(
        (frozenset((each.attribute, each.name) for each in rule.conditions), *rule[1:])
        for rule in probable_rules(naive, support, confidence, missing, joined)
    )


def noisy(rows=300, attributes=9, seed=0):
    rng = random.Random(seed)
    cells = [[rng.choice("012") for _ in range(attributes)] for _ in range(rows)]
    lines = ("".join(row) + ">" + rng.choice(row[0] * 2 + "012") for row in cells)
    return build(parse(" ".join(lines)))


@both_step_sizes
@settings(max_examples=80)
@given(tables(max_rows=16, max_attributes=4), semantics, supports, confidences)
def test_they_are_those_of_the_reference(steps, naive, missing, support, confidence):
    with steps():
        check(naive, missing, support, confidence)


@both_step_sizes
@settings(max_examples=60)
@given(st.booleans(), st.data(), semantics, supports, confidences)
def test_on_declared_tables_too(steps, ordered, data, missing, support, confidence):
    with steps():
        check(data.draw(declared_tables(ordered, 12, 3)), missing, support, confidence)


@both_step_sizes
@settings(max_examples=30)
@given(st.randoms(use_true_random=True), semantics, supports, confidences)
def test_a_condition_may_span_automatic_bins(steps, rng, missing, support, confidence):
    cells = [0, 1, 2, 3] * 3 + rng.choice([[], [None], [None, "*"]])
    rows = [(each, each, "x") for each in range(4)]
    rows += [(rng.choice(cells), rng.choice(cells), rng.choice("xy")) for _ in range(12)]
    naive = reference.Table(tuple(rows), tuple(rng.choice("ny") for _ in rows))
    with steps():
        check(naive, missing, support, confidence, joined=(0, 1))


def test_the_worked_example():
    table = build(parse("00>1 00>1 01>1 01>0 11>0 1*>0"))
    rules = rs.find_rules(table, min_support=1 / 3, min_confidence=0.75)
    assert (rules.method, rules.missing) == ("probable", "lost")
    assert written(rules) == {"a0>1", "a1>0", "b0>1"}


def test_a_rule_is_not_minimal_for_single_removals_alone():
    """a0 is confident, a0 b0 and a0 c0 are not, and a0 b0 c0 is again."""
    table = build(parse("000>y 001>n 010>n " + "011>y " * 6 + "100>n " * 6))
    found = written(rs.find_rules(table, min_confidence=0.75, target="y"))
    assert "a0>y" in found and "a0b0c0>y" not in found


def test_a_class_that_is_common_enough_needs_no_condition():
    rules = rs.find_rules(build(parse("0>y 0>y 1>y 2>n")), min_confidence=0.75)
    assert list(map(str, rules)) == ["always => class = y", "a = 2 => class = n"]


def test_which_method_answers_when_none_is_named():
    table = noisy(30, 3)
    assert rs.find_rules(table, min_confidence=1).method == "minimal"
    assert rs.find_rules(table, method="minimal", min_confidence=0.8).method == "minimal"
    assert rs.find_rules(table, method="probable") == rs.find_rules(table, min_confidence=0.9)


@pytest.mark.parametrize("row", expected("probable"), ids=lambda row: row["file"])
def test_public_tables(row):
    bounds = {name: row[name] for name in ("min_support", "min_confidence")}
    rules = rs.find_rules(read_public(row["file"]), **bounds)
    assert len(rules) == row["count"] and Counter(map(str, rules.sizes.tolist())) == row["by_size"]


@needs_public_tables
@pytest.mark.parametrize("cuts", ["mdl", "auto"])
def test_the_heart_rule_is_found(cuts):
    table = rs.discretize(read_public("heart.c.arff"), cuts)
    rules = rs.find_rules(table, min_support=0.15, min_confidence=0.85)
    [rule] = [each for each in rules if str(each).startswith("cp = asympt & ca >= 1 =>")]
    assert rule.confidence == Fraction(72, 77)
    assert cuts != "mdl" or len(rules) == 51


@pytest.mark.parametrize(
    ("asked", "test"),
    [
        ({"max_size": 0}, lambda rule: not rule.conditions),
        ({"max_size": 3}, lambda rule: len(rule.conditions) <= 3),
        ({"target": "1"}, lambda rule: rule.decisions == {"1"}),
        ({"where": "a & ~b"}, lambda rule: rule.conditions.keys() & {"a", "b"} == {"a"}),
        ({"where": "a ^ c"}, lambda rule: len(rule.conditions.keys() & {"a", "c"}) == 1),
        ({"timeout": 1000}, bool),
        ({"limit": 10**6}, bool),
        ({"jobs": 3}, bool),
    ],
)
def test_bounds_only_leave_rules_out(asked, test):
    table = noisy(100, 6)
    rules = rs.find_rules(table, min_confidence=0.7, **asked)
    assert rules.complete and rules == [*filter(test, rs.find_rules(table, min_confidence=0.7))]


def test_the_strongest_are_found_without_holding_all(monkeypatch):
    monkeypatch.setattr("rslogic.rules.strongest.MOST_HELD", 20)
    every = rs.find_rules(noisy(100, 6), min_confidence=0.7)
    best = rs.strongest_rules(noisy(100, 6), 5, min_confidence=0.7)
    assert best.complete and best == every[:5]
    assert best.p_values.tolist() == every.p_values[:5].tolist()


def test_branches_travel_to_workers():
    class Pickling(ThreadPoolExecutor):
        def submit(self, work, *arguments):
            return super().submit(work, *pickle.loads(pickle.dumps(arguments)))

    with Pickling(2) as executor:
        rules = rs.find_rules(noisy(), min_confidence=0.7, max_size=3, executor=executor)
    assert rules == rs.find_rules(noisy(), min_confidence=0.7, max_size=3)


@pytest.mark.parametrize("surplus", [0, 1000])
def test_a_limit_keeps_short_rules_of_every_class(surplus, monkeypatch):
    monkeypatch.setattr(search, "SURPLUS", surplus)
    every = rs.find_rules(noisy(100, 6), min_confidence=0.7)
    some = rs.find_rules(noisy(100, 6), min_confidence=0.7, limit=40)
    assert (len(some), some.status) == (40, "limit") and set(some) < set(every)
    assert set(every[every.sizes < some.sizes.max()]) < set(some)
    assert len({rule.decisions for rule in some}) == 3
    assert rs.find_rules(noisy(100, 6), min_confidence=0.7, limit=len(every)).complete


def test_a_time_out_gives_true_rules_and_says_so():
    rules = rs.find_rules(noisy(2000, 60), min_confidence=0.8, timeout=0.05)
    assert rules.status == "timeout" and (rules.confidence >= 0.8).all()


def test_too_many_rules_are_refused(monkeypatch):
    monkeypatch.setattr("rslogic.output.outcome.MAX_ANSWER_BYTES", 1000)
    with pytest.raises(rs.TooLargeError, match="probable rules, too many"):
        rs.find_rules(noisy(), min_confidence=0.7)


def test_a_narrow_float_is_taken_as_it_prints():
    table = rs.DecisionTable.from_rows([(at, at) for at in range(5)], "ad")
    assert len(rs.find_rules(table, method="probable", min_support=np.float32(0.2))) == 5
