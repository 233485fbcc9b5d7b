from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.reducts import lazy
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.forcing import ENGINES, both_step_sizes, tiny_steps
from tests.logic.test_constraints import constraints
from tests.logic.test_engines import cnf_of, random_cnf
from tests.strategies import build, formulas, named, parse, tables

PRICES = [0, 0, 1, 1, 2, 7, 0.1, 0.2, 0.3, Fraction(1, 3), 1 / 3, 1e30, Decimal("1e-25")]
prices = st.none() | st.lists(st.sampled_from(PRICES), min_size=8, max_size=8)


def check_cheapest(found, family, costs):
    def price(names):
        return len(names) if costs is None else sum(Fraction(str(costs[name])) for name in names)

    least = min(map(price, family), default=None)
    assert sorted(found) == sorted(each for each in family if price(each) == least)
    assert (found.status, found.cost, found.lower_bound) == ("complete", least, least)


@pytest.mark.parametrize("engine", ENGINES)
@both_step_sizes
@given(formulas(), prices, st.none() | constraints, st.sampled_from([None, None, 2]))
def test_cheapest_implicants(engine, steps, clauses, weights, constraint, max_size):
    cnf, (where, holds) = cnf_of(clauses), constraint or (None, lambda _: True)
    costs = weights and dict(zip(cnf.variables, weights, strict=True))
    with steps():
        found = rs.shortest_implicants(
            cnf, costs=costs, where=where, engine=engine, max_size=max_size
        )
    primes = named(reference.prime_implicants(clauses))
    check_cheapest(found, [p for p in primes if holds(p) and len(p) <= (max_size or 9)], costs)


@pytest.mark.parametrize("kind", reference.KINDS)
@both_step_sizes
@given(tables(max_rows=12, max_attributes=7), prices, st.sampled_from(reference.SEMANTICS[:4]))
def test_cheapest_reducts(kind, steps, naive, weights, missing):
    table = build(naive)
    costs = weights and dict(zip(table.attributes, weights, strict=False))
    with steps():
        found = rs.shortest_reducts(table, kind=kind, missing=missing, costs=costs)
        one = rs.shortest_reducts(table, kind=kind, missing=missing, costs=costs, limit=1)
    check_cheapest(found, named(reference.reducts(naive, kind, missing)), costs)
    assert one.optimal and len(one) == 1 and one[0] in found


@pytest.mark.parametrize("tests_before_building_all", [0, 1 << 60])
@settings(max_examples=150)
@given(tables(max_rows=16, max_attributes=8), st.sampled_from(["generalized", "information"]))
def test_a_search_on_part_of_the_formula_loses_no_reduct(tests_before_building_all, naive, kind):
    table = build(naive)
    with tiny_steps(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(lazy, "MOST_PAIR_WORDS", tests_before_building_all)
        found = rs.find_reducts(table, kind=kind, max_size=8)
    assert found == rs.find_reducts(table, kind=kind)


@pytest.mark.parametrize("seed", range(4))
def test_deep_searches_agree_with_the_whole_family(seed):
    cnf = random_cnf(26 + 14 * seed, 300 >> 2 * seed, 4 + seed, seed)
    counts, found = rs.count_implicants(cnf, max_size=14), rs.shortest_implicants(cnf)
    assert (found.cost, len(found)) == min(counts.by_size.items())


def test_a_tall_wide_table_needs_no_whole_formula():
    cells = uniform(30_000, 70, 3)
    cells[:, -1] = (cells[:, 3] + cells[:, 40] + cells[:, 66]) % 3
    assert list(rs.shortest_reducts(as_table(cells))) == [("a3", "a40", "a66")]
    assert list(rs.find_reducts(as_table(cells), max_size=3)) == [("a3", "a40", "a66")]


def test_a_timeout_gives_the_best_found_and_a_proven_bound(ticking):
    table = as_table(uniform(400, 120, 2))
    found = rs.shortest_reducts(table, timeout=0.5)
    assert (found.status, found.optimal) == ("timeout", False)
    assert 1 < found.lower_bound < found.cost == len(found[0])
    assert rs.verify_reduct(table, found[0], shortest=False).is_reduct
    assert "lower bound" in repr(found)
    nothing = rs.shortest_reducts(table, timeout=0)
    assert (len(nothing), nothing.cost, nothing.lower_bound) == (0, None, 0)


def test_tenths_add_up_exactly_and_a_name_left_out_costs_one():
    table = build(parse("000>n 101>y 011>y"))
    assert list(rs.shortest_reducts(table, costs={"a": 0.1, "b": 0.2, "c": 0.3})) == [
        ("c",),
        ("a", "b"),
    ]
    assert rs.shortest_reducts(table, costs={"c": 5}).cost == 2


@pytest.mark.parametrize("costs", [{"a": -1}, {"a": "1"}, {"a": float("inf")}, {"z": 1}, [1]])
def test_bad_costs(costs):
    with pytest.raises(rs.OptionError, match="cost"):
        rs.shortest_reducts(build(parse("0>n 1>y")), costs=costs)
