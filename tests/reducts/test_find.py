import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.criteria import discernibility
from tests import reference
from tests.benchmarks.workloads import as_table, tall, uniform
from tests.forcing import ENGINES, both_step_sizes, tiny_steps
from tests.strategies import RULE_NOTE, ZHANG, ZHANG_NAMES, build, named, parse, tables

kinds = pytest.mark.parametrize("kind", reference.KINDS)
semantics = pytest.mark.parametrize("missing", reference.SEMANTICS)


def reducts_of(naive, names=None, **options):
    return ["".join(reduct) for reduct in rs.find_reducts(build(naive, names), **options)]


@kinds
@semantics
@both_step_sizes
@settings(max_examples=30)
@given(tables(max_rows=10), st.sampled_from([1, 2]))
def test_reducts_and_core_are_the_reference(kind, missing, steps, naive, jobs):
    assume(reference.universe(naive, missing))
    table, options = build(naive), {"kind": kind, "missing": missing, "jobs": jobs}
    expected = reference.reducts(naive, kind, missing)
    with steps():
        assert sorted(rs.find_reducts(table, **options)) == sorted(named(expected))
        assert {rs.find_core(table, **options)} == named([frozenset.intersection(*expected)])
        assert rs.count_reducts(table, **options).count == len(expected)


@pytest.mark.parametrize("engine", ENGINES)
@given(tables(), st.sampled_from(reference.KINDS), st.sampled_from([None, 0, 1, 2]))
def test_every_engine_with_a_size_and_a_constraint(engine, naive, kind, max_size):
    expected = reference.reducts(naive, kind)
    expected = named(r for r in expected if 0 not in r and (max_size is None or len(r) <= max_size))
    found = rs.find_reducts(build(naive), kind=kind, engine=engine, max_size=max_size, where="~a")
    assert sorted(found) == sorted(expected)


@given(tables(), st.sampled_from(reference.KINDS), st.randoms(use_true_random=True))
def test_order_of_rows_and_columns_is_of_no_account(naive, kind, rng):
    table = build(naive)
    shuffled = table.take(rng.sample(range(len(table)), len(table)))
    shuffled = shuffled.select(rng.sample(table.attributes, len(table.attributes)))
    families = ({*map(frozenset, rs.find_reducts(each, kind=kind))} for each in (table, shuffled))
    assert next(families) == next(families)


@pytest.mark.parametrize("width", [63, 64, 65, 129])
@pytest.mark.parametrize("missing", ["tolerance", "lost"])
def test_wide_tables_have_the_clauses_of_their_pairs(width, missing):
    rng = random.Random(width)
    base = [rng.choice("01") for _ in range(width)]
    rows = [
        [rng.choice(["0", "1", "2", None]) if rng.random() < 0.1 else c for c in base]
        for _ in range(6)
    ]
    naive = reference.Table(tuple(map(tuple, rows)), None)
    apart = [
        [a for a in range(width) if y not in reference.tolerance_class(naive, x, [a], missing)]
        for x in range(len(rows))
        for y in range(len(rows))
    ]
    table = build(naive)
    expected = rs.Cnf.from_clauses(named(filter(None, apart)), table.attributes)
    assert rs.encode(table, missing=missing) == expected
    with tiny_steps():
        assert rs.encode(table, missing=missing) == expected


@pytest.mark.parametrize("kind", ["information", "positive", "generalized", "metric"])
@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        (tall(6000, 17), "tolerance"),
        (tall(4000, 16, missing=0.03), "tolerance"),
        (uniform(5000, 11, 4, missing=0.02), "lost"),
    ],
)
def test_splitting_gives_the_formula_of_all_pairs(kind, cells, missing, monkeypatch):
    table = as_table(cells)
    monkeypatch.setattr(discernibility, "STEP_COST", 5000)
    lazy = rs.encode(table, kind=kind, missing=missing)
    assert rs.find_core(table, kind=kind, missing=missing) == lazy.core
    monkeypatch.setattr(discernibility, "MOST_DEPTH", 0)
    assert lazy == rs.encode(table, kind=kind, missing=missing)


@pytest.mark.parametrize(
    ("text", "options", "reducts"),
    [
        ("00>0 00>1 10>0 10>1 01>0 01>2 22>3", {"kind": "positive"}, ["a", "b"]),
        ("00>0 00>1 10>0 10>1 01>0 01>2 22>3", {}, ["b"]),
        ("00>0 00>1 10>0 10>1 01>0 01>2 22>3", {"kind": "metric"}, ["ab"]),
        ("00>0 0*>1 11>1", {}, ["a", "b"]),
        ("00>n *1>y", {}, ["b"]),
        ("00>n *1>y", {"missing": "value"}, ["a", "b"]),
        ("00>n 11>y", {}, ["a", "b"]),
        ("00>n 10>y 11>y", {}, ["a"]),
        ("00>n 11>n", {}, [""]),
        ("01>n", {}, [""]),
        (">n >y", {}, [""]),
        ("?0>n ?1>y", {}, ["b"]),
        ("00 01 11", {}, ["ab"]),
        ("0>0 1>0 *>1", {"kind": "distribution"}, ["a"]),
        ("00>0 00>1 11>0 1*>1", {"kind": "distribution"}, [""]),
        ("000>0 000>1 100>0 0*1>0 01*>1", {"kind": "distribution"}, ["a"]),
        ("0>0 0>0 0>1 1>0 1>1", {"kind": "distribution"}, ["a"]),
    ],
)
def test_worked_examples(text, options, reducts):
    assert reducts_of(parse(text), **options) == reducts


def test_the_sources_tables():
    assert reducts_of(RULE_NOTE) == ["abc"]
    for kind in reference.KINDS:
        expected = "chp" if kind in ("distribution", "information") else "cp"
        assert reducts_of(ZHANG, ZHANG_NAMES, kind=kind) == [expected]


def test_the_headline():
    found = rs.find_reducts(build(parse("00>n 11>y")))
    assert str(found) == "2 generalized reducts (missing: tolerance), complete"


def test_what_cannot_be_answered_is_refused():
    with pytest.raises(rs.OptionError, match="no CNF"):
        rs.encode(build(parse("0>0 1>0 *>1")), kind="distribution")
    with pytest.raises(rs.OptionError, match="need a decision"):
        rs.find_reducts(build(parse("0 1")), kind="positive")
    with pytest.raises(rs.InputError, match="leaves none"):
        rs.find_reducts(build(parse("*0>0 1*>1")), missing="drop")
    with pytest.raises(rs.OptionError, match="from_frame"):
        rs.find_reducts(np.zeros((2, 2)))


def test_a_timeout_covers_building_the_clauses(ticking):
    table, stages = as_table(uniform(60_000, 50, 4)), set()
    found = rs.find_reducts(table, timeout=0.3, progress=lambda now: stages.add(now.stage))
    assert (found.status, len(found)) == ("timeout", 0)
    assert "building clauses" in stages
    assert rs.count_reducts(table, timeout=0).status == "timeout"
    for ask in rs.find_core, rs.encode:
        with pytest.raises(rs.OutOfTimeError):
            ask(table, timeout=0)


def test_a_filtered_result_names_its_filters(tmp_path):
    table = build(parse("000>n 101>y 011>y"))
    found = rs.find_reducts(table, max_size=1, where="c | a")
    assert (
        str(found)
        == "1 generalized reduct (missing: tolerance; max_size: 1; where: c | a), complete"
    )
    assert "max_size: 1" in repr(rs.count_implicants(rs.encode(table), max_size=1))
    assert "max_size: 1" in repr(rs.find_blocks(table, max_size=1))
    rs.find_rules(table, min_support=0.3).cover().save(tmp_path / "rules.json")
    assert set(rs.load_rules(tmp_path / "rules.json").only) == {"min_support", "picked_from"}


def test_the_result_knows_the_core():
    assert rs.find_reducts(build(parse("00>n 10>y 11>y")), limit=0).core == ("a",)
    with pytest.raises(rs.OptionError, match="no keyword 'method'"):
        rs.find_reducts(build(parse("0>n")), method="eiqbar")
