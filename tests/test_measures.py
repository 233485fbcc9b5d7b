from dataclasses import asdict
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.measures import MEASURES, measure_stepwise
from tests import reference
from tests.forcing import both_step_sizes
from tests.public import expected, read_public
from tests.strategies import RULE_NOTE, ZHANG, ZHANG_NAMES, attribute_name, build, parse, tables


def figures(table, attributes=None):
    return [str(value) for value in rs.measure(table, attributes).to_dict().values()]


@pytest.mark.parametrize("missing", reference.SEMANTICS)
@both_step_sizes
@given(tables(max_rows=12) | tables(decision=False), st.randoms(use_true_random=True))
def test_measures_are_the_reference(missing, steps, naive, rng):
    assume(reference.universe(naive, missing))
    positions = [a for a in naive.attributes if rng.random() < 0.7]
    names = tuple(map(attribute_name, positions))
    with steps():
        found = asdict(rs.measure(build(naive), names, missing=missing))
    del found["subject"]
    assert found.pop("attributes") == names
    assert found == reference.measures(naive, positions, missing)
    assert all(value is None or type(value) is Fraction for value in found.values())


def test_zhangs_table():
    table = build(ZHANG, ZHANG_NAMES)
    assert figures(table) == ["1/2", "3/4", "7/10", "1/3", "1/4", "12", "1/9", *["None"] * 4]
    assert figures(table, ["c", "p"])[1:7] == ["3/4", "7/10", "1/2", "1/4", "12", "1/9"]
    assert figures(table, "c")[1:7] == ["7/12", "1/2", "13/18", "5/12", "10", "2/9"]


def test_the_rule_notes_table():
    assert figures(build(RULE_NOTE))[7:] == ["3/4", "1/2", "1/8", "5/8"]


def test_one_row_leaves_two_undefined():
    found = rs.measure(build(parse("0>n"))).to_dict()
    undefined = [name for name in MEASURES if found[name] is None]
    assert undefined == ["tolerance_consistency", "monotone_consistency"]


@given(tables(), st.sampled_from(["tolerance", "value", "lost"]))
def test_stepwise_follows_the_order_given(naive, missing):
    table = build(naive)
    order = table.attributes[::-1]
    steps = measure_stepwise(table, [*order, "a"], missing=missing)
    assert steps == [rs.measure(table, order[:k], missing=missing) for k in range(len(order) + 1)]


@pytest.mark.parametrize("name", ["z", "class", 0])
def test_unknown_attributes(name):
    with pytest.raises(rs.OptionError):
        rs.measure(build(ZHANG), [name])


@pytest.mark.parametrize("row", expected("measures"), ids=lambda row: row["file"])
def test_the_covering_thesis_tables(row):
    steps = measure_stepwise(read_public(row["file"]))
    for name in "dependency", "qian_consistency", "monotone_consistency":
        assert [round(float(getattr(steps[k], name)), 4) for k in row["first"]] == row[name]
