"""A rule's rows, its interval and its p-value."""

import csv
import json
import pickle
import random
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb, exp

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

import rslogic as rs
from rslogic.rules import METHODS
from rslogic.rules.probable import shuffles
from rslogic.rules.statistics import SHUFFLES, log_tails
from tests import reference
from tests.public import needs_public_tables, read_public
from tests.strategies import build, declared_tables, parse, tables


def random_table(seed, rows=60, signal=0.0, values=3):
    rng = random.Random(seed)
    cells = [[rng.randrange(values) for _ in range(4)] for _ in range(rows)]
    decided = (
        [*row, row[0] < values / 2 if rng.random() < signal else rng.random() < 0.5]
        for row in cells
    )
    return rs.DecisionTable.from_rows(decided, "abcde")


def bounds(rules):
    return rules.without_table(shuffling=False).p_values


@pytest.mark.parametrize(("right", "wrong"), [(30, 0), (36, 3), (20, 6), (40, 20)])
def test_the_interval_is_wilsons_and_the_bound_is_fishers_test_times_the_rules(right, wrong):
    cells = "00>y " * right + "00>n " * wrong + "10>y " * (40 - right) + "21>n " * (60 - wrong)
    rules = rs.find_rules(build(parse(cells + "10>n")), min_confidence=0.6, target="y", where="a")
    [at] = [at for at, rule in enumerate(rules) if rule.conditions == {"a": "0"}]
    assert (rules[at].right, rules[at].matched) == (right, right + wrong)
    wilson = stats.binomtest(right, right + wrong).proportion_ci(method="wilson")
    assert rules[at].interval == pytest.approx(tuple(wilson))
    fisher = stats.hypergeom.sf(right - 1, 101, 40, right + wrong)
    # One of two attributes and of two classes, each with the share 1/2; and one of three values.
    assert bounds(rules)[at] == pytest.approx(fisher * 4 * 4 * 3, rel=1e-9)


def test_fishers_test_is_exact_on_both_sides_of_the_mean():
    rules = rs.find_rules(build(parse("0>y " * 30 + "0>n " * 20 + "1>n " * 25)), method="certain")
    for having, backed in product(range(1, 76, 4), range(1, 46, 3)):
        if backed <= having <= backed + 30:
            counts = {"having": np.int32([having]), "backed": np.int32([backed])}
            [tail] = log_tails(rules.vocabulary, rules.packed._replace(**counts))
            ways = sum(comb(45, k) * comb(30, having - k) for k in range(backed, having + 1))
            assert exp(tail) == pytest.approx(ways / comb(75, having))


def test_a_lost_cell_is_no_evidence():
    plain, gappy = ("0>y " * 5 + f"{cell}>y " * 20 + "1>n " * 25 for cell in "0?")
    [sure], [unsure] = (
        rs.find_rules(build(parse(each)), method="certain", target="y") for each in (plain, gappy)
    )
    assert (sure.right, sure.matched) == (unsure.right, unsure.matched) == (25, 25)
    assert unsure.interval == pytest.approx((0.5655, 1), abs=1e-4) and sure.interval[0] > 0.86
    assert sure.p_value < 1e-12 and unsure.p_value > 0.01


@settings(max_examples=25)
@given(
    st.one_of(tables(14, 3), declared_tables(True, 14, 3), declared_tables(False, 14, 3)),
    st.sampled_from(reference.SEMANTICS),
    st.sampled_from([0.6, 0.8, 1]),
    st.booleans(),
)
def test_each_shuffle_has_the_best_score_of_a_whole_search(naive, missing, confidence, cut):
    assume(reference.universe(naive, missing))
    table, dealt = build(naive), []
    table = rs.discretize(table, "auto") if cut else table
    options = {"method": "probable", "missing": missing, "min_confidence": confidence}
    rules = rs.find_rules(table, **options)

    def deal(induction):
        dealt.append((induction.relation.rows, *original(induction)))
        return dealt[-1][1:]

    with pytest.MonkeyPatch.context() as patch:
        original = shuffles.deal
        patch.setattr(shuffles, "deal", deal)
        patch.setattr(shuffles, "SHUFFLES", 6)
        ours = rules.chance.shuffles.scores
    [(rows, order, labelings)], best = dealt, []
    for labels in labelings:
        codes = table.target.codes.copy()
        codes[rows[order]] = labels
        found = rs.find_rules(replace(table, target=replace(table.target, codes=codes)), **options)
        rules = found.vocabulary, found[found.sizes > 0].packed
        best.append((log_tails(*rules) + found.chance.costs(*rules)).min(initial=np.inf))
    assert ours == pytest.approx(sorted(each for each in best if each < np.inf))


@pytest.mark.parametrize("options", [{"min_confidence": 0.7}, {"method": "certain"}])
def test_one_search_in_twenty_finds_something_in_nothing(options):
    least = np.array(
        [rs.find_rules(random_table(seed), **options).p_values.min() for seed in range(150)]
    )
    assert 3 <= (least < 0.05).sum() <= 14 and 55 <= (least < 0.5).sum() <= 92


@pytest.mark.parametrize("cuts", ["mdl", "discernibility", {"a": [49.5]}])
def test_cuts_that_may_have_seen_the_decision_count_as_part_of_the_search(cuts):
    raw = random_table(0, 200, 1, values=100)
    table = rs.discretize(raw, cuts)
    given = rs.DecisionTable.from_rows([[*map(str, row)] for row in table.rows()], "abcde")
    seen, blind = (rs.find_rules(each, where="a", max_size=1)[0] for each in (table, given))
    assert seen.p_value / blind.p_value == pytest.approx(2.25 * len(raw.conditions[0].values) / 2)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_them_in_every_format_and_after_saving(method, tmp_path):
    rules = rs.find_rules(random_table(1, 100, 0.8), method=method)
    rules = replace(rules, status="complete")  # or a last line would say otherwise
    assert rules.p_values.min() < 0.01 and rules.p_values.max() <= 1
    rules.save(tmp_path / "rules.json")
    wanted = np.column_stack([rules.right, rules.matched, rules.intervals, rules.p_values])
    for same in (rules, rs.load_rules(tmp_path / "rules.json"), pickle.loads(pickle.dumps(rules))):
        numbers = [(each.right, each.matched, *each.interval, each.p_value) for each in same]
        assert np.array_equal(numbers, wanted) and same[::-1][0].p_value == wanted[-1, -1]
    assert all(Fraction(rule.right, rule.matched) == rule.confidence for rule in rules)
    names = ["right", "matched", "low", "high", "p_value"]
    assert np.array_equal(rules.to_frame()[names], wanted)
    for records in (
        csv.DictReader(rules.lines("csv")),
        map(json.loads, filter(None, rules.lines("jsonl"))),
        json.loads("".join(rules.lines("json")))["rules"],
    ):
        assert np.array_equal([[float(each[name]) for name in names] for each in records], wanted)
    for text in ("".join(rules.lines("text")), "".join(rules.lines("latex")), rules._repr_html_()):
        assert f"{rules[0].right}/{rules[0].matched}" in text
        assert "{:.2f}, {:.2f}".format(*rules[0].interval) in text


def test_they_depend_neither_on_the_order_of_rows_nor_on_what_is_shown():
    table = random_table(2, 80, 0.3)
    every = {rule: rule.p_value for rule in rs.find_rules(table, min_confidence=0.7)}
    assert any(1 / SHUFFLES < each < 0.9 for each in every.values())
    for other, asked in [
        (table.take(range(79, -1, -1)), {}),
        (table, {"target": True, "where": "a"}),
        (table, {"limit": 5}),
    ]:
        some = rs.find_rules(other, min_confidence=0.7, **asked)
        assert len(some) and all(rule.p_value == every[rule] for rule in some)


def test_nothing_is_shuffled_until_someone_looks(monkeypatch):
    monkeypatch.setattr(shuffles, "deal", None)
    table = random_table(3, signal=0.5)
    assert len(rs.predict(rs.find_rules(table), table)) == len(rs.predict(rs.learn(table), table))
    with pytest.raises(TypeError):
        _ = rs.find_rules(table).p_values


@pytest.mark.parametrize(("most", "value", "size"), [("MOST_WORK", 0, 0), ("MOST_RULES", 8, 1)])
def test_what_is_too_dear_to_shuffle_gets_the_bound(most, value, size, monkeypatch):
    monkeypatch.setattr(shuffles, most, value)
    rules = rs.find_rules(random_table(4, 100, 0.5), min_confidence=0.6)
    longer = rules.sizes > size
    assert rules.chance.shuffles.size == size and longer.any()
    assert np.array_equal(rules.p_values[longer], bounds(rules)[longer])


@pytest.mark.parametrize(
    "damage", [{"choices": [1]}, {"scores": ["0"]}, {"size": -1}, {"ranged": 0}]
)
def test_a_damaged_account_of_the_search_is_refused(damage, tmp_path):
    saved = json.loads("".join(rs.find_rules(random_table(0)).lines("json")))
    (path := tmp_path / "rules.json").write_text(
        json.dumps(saved | {"chance": saved["chance"] | damage})
    )
    with pytest.raises(rs.InputError, match="damaged: it does not say what the p-values"):
        rs.load_rules(path)
    path.write_text(json.dumps(saved | {"chance": None}))
    rules = rs.load_rules(path)
    assert rules[0].p_value is None and np.isnan(rules.p_values).all()
    assert len(list(rules.lines())) > len(rules)


@needs_public_tables
def test_the_heart_rule_is_far_beyond_chance():
    table = rs.discretize(read_public("heart.c.arff"), "mdl")
    [rule] = rs.find_rules(table, min_support=0.15, min_confidence=0.85, where="cp & ca")[:1]
    assert (rule.right, rule.matched) == (72, 77) and rule.p_value < 1e-15
    assert rule.interval == pytest.approx((0.857, 0.972), abs=0.001)
