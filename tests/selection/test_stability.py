"""Dynamic reducts and core, and the same question on shuffled decisions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import rslogic as rs
from rslogic.selection import stability as module
from tests.benchmarks.workloads import as_table, uniform
from tests.forcing import both_step_sizes
from tests.public import needs_public_tables, read_public
from tests.reducts.test_approximate import questions
from tests.reference.losses import approximate_reducts
from tests.strategies import build, named, parse, tables


def planted():
    cells = uniform(200, 12, 2)
    cells[:, -1] = cells[:, 2] ^ cells[:, 7] ^ (np.arange(200) % 25 == 0)
    return as_table(cells)


def shortest(family):
    return {each for each in family if len(each) == min(map(len, family))}


@both_step_sizes
@settings(max_examples=15)
@given(questions(tables(max_rows=10, max_attributes=7, missing=False)))
def test_a_round_equals_the_reference(steps, question):
    naive, choices = question
    with steps():
        found = rs.stability(build(naive), rounds=1, seed=3, **choices)
    rows = np.sort(np.random.default_rng([3, 0]).permutation(len(naive.rows))[: found.rows])
    part = naive._make([*(tuple(each[x] for x in rows) for each in naive[:2]), (), 0])
    own, theirs = (named(approximate_reducts(each, **choices)) for each in (naive, part))
    assert dict(found) == {each: each in theirs for each in shortest(own)}
    assert set(found.core) == set.intersection(*map(set, own | theirs))
    best = shortest(theirs)
    for name, share in found.by_attribute.items():
        assert share == Fraction(sum(name in each for each in best), len(best))


def test_a_planted_pair_is_stable_and_shorter_than_chance():
    found = rs.stability(planted(), epsilon=0.08)
    assert list(found) == [(("a2", "a7"), 1)]
    assert {name for name, share in found.by_attribute.items() if share} == {"a2", "a7"}
    assert (found.chance.shorter, found.chance.p_value) == (True, Fraction(1, 21))
    assert found.complete and "\nshorter than chance" in repr(found)


def test_noise_is_no_shorter_than_chance():
    found = rs.stability(as_table(uniform(60, 12, 4, missing=0.05)))
    assert not found.chance.shorter and "no shorter than chance" in repr(found)


def test_shuffles_that_decide_nothing_are_no_fair_match():
    chance = rs.stability(build(parse("0>0 1>1 " * 20))).chance
    assert (chance.size, chance.typical, chance.comparable) == (1, 0, False)
    assert "less to keep" in repr(chance)


@needs_public_tables
@pytest.mark.parametrize("name", ["diabetes.arff", "arrhythmia.arff"])
def test_raw_measurements_are_no_shorter_than_chance(name):
    found = rs.stability(read_public(name), missing="value", rounds=2)
    assert "no shorter than chance" in repr(found.chance) and found.chance.comparable


def test_a_seed_gives_one_result_on_any_threads_even_if_work_runs_out(monkeypatch):
    monkeypatch.setattr(module, "WORK", 1000)
    table = as_table(uniform(200, 22, 2))
    alone, shared = (rs.stability(table, rounds=4, jobs=jobs) for jobs in (1, 3))
    assert list(alone.lines("json")) == list(shared.lines("json"))
    assert alone.by_attribute != rs.stability(table, rounds=4, seed=1).by_attribute
    assert (alone.status, alone.optimal) == ("limit", False) and "ran out of work" in repr(alone)
    assert rs.verify_reduct(table, alone[0].attributes, shortest=False).is_reduct


def test_exhaustive_searches_do_not_run_out(monkeypatch):
    monkeypatch.setattr(module, "WORK", 0)
    found = rs.stability(planted(), rounds=1, exhaustive=True)
    assert sorted(dict(found)) == sorted(rs.shortest_reducts(planted()))
    assert found.unfinished == 0


def test_without_a_decision_nothing_is_shuffled():
    found = rs.stability(build(parse("00 01 10 11")), sample=1)
    assert (found.chance, found.core) == (None, ("a", "b"))


@pytest.mark.parametrize("bad", [{"rounds": 0}, {"sample": 0}, {"sample": 80}, {"seed": None}])
def test_bad_options_are_named(bad):
    with pytest.raises(rs.OptionError, match=next(iter(bad))):
        rs.stability(planted(), **bad)


def test_no_time_gives_no_answer():
    with pytest.raises(rs.OutOfTimeError):
        rs.stability(planted(), timeout=0)
