from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.heuristics import METHODS
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.forcing import both_step_sizes
from tests.strategies import ZHANG, ZHANG_NAMES, attribute_name, build, named, parse, tables


def chosen(text, method, **options):
    return "".join(rs.greedy_reduct(build(parse(text)), method, **options).attributes)


@both_step_sizes
@settings(max_examples=40)
@given(naive=tables(max_rows=9), missing=st.sampled_from(reference.SEMANTICS))
def test_every_method_is_the_reference(steps, missing, naive):
    assume(reference.universe(naive, missing))
    table, last_pass = build(naive), len(naive.rows) % 2 == 0
    for method in reference.HEURISTICS:
        with steps():
            found = rs.greedy_reduct(table, method, missing=missing, last_pass=last_pass)
        expected = reference.greedy(naive, method, missing, last_pass=last_pass)
        assert {found.attributes} == named([expected]), method


@pytest.mark.parametrize("kind", ["information", "positive", "metric"])
@given(naive=tables())
def test_johnson_takes_a_kind(kind, naive):
    found = rs.greedy_reduct(build(naive), "johnson", kind=kind)
    assert {found.attributes} == named([reference.greedy(naive, "johnson", kind=kind)])
    assert found.kind == kind


@pytest.mark.parametrize("missing", ["tolerance", "value", "lost"])
@pytest.mark.parametrize(
    ("method", "name"),
    [
        ("eiqbar", "extended_information"),
        ("relation", "relation_function"),
        ("mbar", "metric"),
        ("posbar", "dependency"),
    ],
)
def test_each_step_is_the_best_on_the_whole_table(method, name, missing):
    """The table is large enough for settled rows to be left out several times."""
    cells = uniform(400, 9, 4)
    cells[:, 3] = uniform(400, 9, 4, missing=0.2)[:, 3]
    table, held = as_table(cells), []

    def score(attributes):
        return getattr(rs.measure(table, attributes, missing=missing), name)

    goal = score(None)
    for step in rs.greedy_reduct(table, method, missing=missing, last_pass=False).steps:
        rest = [a for a in table.attributes if a not in held]
        held.append(min(rest, key=lambda a: abs(goal - score([*held, a]))))
        assert step == ("add", held[-1], score(held))
    assert score(held) == goal


@pytest.mark.parametrize("width", [63, 64, 65, 129])
@pytest.mark.parametrize("method", METHODS)
def test_wide_tables(method, width):
    pad = "0" * (width - 2)
    xor = f"{pad}00>0 {pad}01>1 {pad}10>1 {pad}11>0 {pad}1*>0 {pad}1*>1"
    found = rs.greedy_reduct(build(parse(xor)), method).attributes
    ends = attribute_name(width - 2), attribute_name(width - 1)
    assert found[-2:] == ends
    assert len(found) == (width if method in ("evidence", "quickreduct") else 2)


def test_zhangs_example():
    table = build(ZHANG, ZHANG_NAMES)
    masses = rs.mass_functions(table)
    assert masses["h"].masses == {"B": Fraction(1, 3), "S": Fraction(1, 3)}
    assert sorted(masses, key=lambda name: -masses[name].ignorance) == list("mwhpc")
    assert all(sum(each.masses.values()) + each.ignorance == 1 for each in masses.values())
    found = rs.greedy_reduct(table, "evidence")
    assert found.attributes == ("c", "p")
    assert list(found.steps) == [("drop", name, masses[name].ignorance) for name in "mwh"]


def test_mass_functions_of_the_rows_that_are_kept():
    mass = rs.mass_functions(build(parse("00>n 10>y 2*>y")), missing="drop")["a"]
    assert (mass.masses, mass.ignorance) == ({"0": Fraction(1, 2), "1": Fraction(1, 2)}, 0)


@pytest.mark.parametrize(
    ("text", "method", "result", "shorter"),
    [
        ("00>0 10>1 *0>0", "evidence", "ab", "a"),
        ("000>0 011>0 101>1", "evidence-full", "bc", "a"),
        ("1000>0 1011>1 0000>1 0101>0", "eiqbar", "abc", "ad"),
    ],
)
def test_heuristics_miss_shorter_reducts(text, method, result, shorter):
    assert chosen(text, method) == result
    assert tuple(shorter) in rs.find_reducts(build(parse(text)))


@pytest.mark.parametrize("method", METHODS)
def test_zero_gain_is_no_reason_to_stop(method):
    spare = "a" * (method == "quickreduct")
    assert chosen("000>0 001>1 010>1 011>0", method) == spare + "bc"


@pytest.mark.parametrize("method", METHODS)
def test_one_class_needs_no_attribute(method):
    assert chosen("00>0 1*>0", method) == ""


def test_the_last_pass_is_optional():
    xor = "000>0 001>1 010>1 011>0"
    assert chosen(xor, "posbar", last_pass=False) == "abc"
    steps = rs.greedy_reduct(build(parse(xor)), "posbar").steps
    assert steps == (("add", "a", 0), ("add", "b", 0), ("add", "c", 1), ("drop", "a", 1))


@pytest.mark.parametrize(
    ("text", "method", "options", "message"),
    [
        ("0>0", "eiqbr", {}, "unknown method"),
        ("0>0", "mbar", {"kind": "positive"}, "aims at metric"),
        ("0 1", "mbar", {}, "needs a decision"),
        ("0>0 1>0 *>1", "johnson", {"kind": "distribution"}, "no CNF"),
    ],
)
def test_refusals(text, method, options, message):
    with pytest.raises(rs.OptionError, match=message):
        chosen(text, method, **options)


@pytest.mark.parametrize("method", METHODS)
def test_an_unfinished_set_is_never_given(method):
    with pytest.raises(rs.OutOfTimeError):
        chosen("00>0 11>1", method, timeout=0)


@given(naive=tables())
def test_quickreduct_is_posbar_without_the_last_pass(naive):
    expected = reference.greedy(naive, "posbar", last_pass=False)
    assert {rs.greedy_reduct(build(naive), "quickreduct").attributes} == named([expected])


@given(naive=tables(max_rows=12))
def test_entropy_is_the_reference_on_partitions_and_sufficient_with_gaps(naive):
    table = build(naive)
    found = rs.greedy_reduct(table, "entropy", missing="value")
    assert {found.attributes} == named([reference.greedy(naive, "entropy", "value")])
    found = rs.greedy_reduct(table, "entropy")
    assert rs.verify_reduct(table, found.attributes, kind="distribution").sufficient


def test_entropy_is_in_bits():
    steps = rs.greedy_reduct(build(parse("00>0 01>1 10>1 11>0")), "entropy").steps
    assert [each.score for each in steps] == [1, 0]
