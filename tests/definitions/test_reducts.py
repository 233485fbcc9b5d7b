"""The reference on worked examples of relations and reducts, and the laws between the kinds."""

import ast
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given

from tests import reference
from tests.strategies import RULE_NOTE, ZHANG, ZHANG_NAMES, formulas, named, parse, tables

DECISION_KINDS = ("positive", "generalized", "metric", "distribution")


def words(family, names=None):
    return {"".join(each) for each in named(family, names)}


def test_the_reference_imports_only_itself_and_the_standard_library():
    for path in Path(reference.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in [node.module] if hasattr(node, "module") else node.names:
                    module = getattr(name, "name", name)
                    standard = module.partition(".")[0] in sys.stdlib_module_names
                    assert standard or module.startswith("tests.reference"), path


@pytest.mark.parametrize(
    ("missing", "expected"),
    [
        ("tolerance", {0: {0, 2, 3}, 1: {1, 2, 3}, 2: {0, 1, 2, 3}, 3: {0, 1, 2, 3}}),
        ("value", {0: {0}, 1: {1}, 2: {2, 3}, 3: {2, 3}}),
        ("lost", {0: {0}, 1: {1}, 2: {0, 1, 2, 3}, 3: {0, 1, 2, 3}}),
        ("characteristic", {0: {0, 2}, 1: {1, 2}, 2: {0, 1, 2, 3}, 3: {0, 1, 2, 3}}),
        ("drop", {0: {0}, 1: {1}}),
    ],
)
def test_semantics(missing, expected):
    assert reference.tolerance_classes(parse("0 1 * ?"), missing=missing) == expected


def test_rows_keep_their_positions_when_others_are_dropped():
    assert reference.tolerance_class(parse("0? 00 01"), 2, [0], "drop") == {1, 2}


@pytest.mark.parametrize(
    ("text", "kind", "missing", "expected"),
    [
        ("00>0 00>1 10>0 10>1 01>0 01>2 22>3", "positive", "tolerance", {"a", "b"}),
        ("00>0 00>1 10>0 10>1 01>0 01>2 22>3", "generalized", "tolerance", {"b"}),
        ("00>0 00>1 10>0 10>1 01>0 01>2 22>3", "metric", "tolerance", {"ab"}),
        ("00>0 0*>1 11>1", "generalized", "tolerance", {"a", "b"}),
        ("00>n *1>y", None, "tolerance", {"b"}),
        ("00>n *1>y", None, "value", {"a", "b"}),
        ("00>n 11>y", None, "tolerance", {"a", "b"}),
        ("00>n 10>y 11>y", None, "tolerance", {"a"}),
        ("00 10 11", None, "tolerance", {"ab"}),
        ("0>0 1>0 *>1", "distribution", "tolerance", {"a"}),
        ("00>0 00>1 11>0 1*>1", "distribution", "tolerance", {""}),
        ("000>0 000>1 100>0 0*1>0 01*>1", "distribution", "tolerance", {"a"}),
    ],
)
def test_worked_reducts(text, kind, missing, expected):
    assert words(reference.reducts(parse(text), kind, missing)) == expected


@pytest.mark.parametrize("kind", DECISION_KINDS)
@pytest.mark.parametrize("text", ["00>n 01>n 1*>n", "01>n"])
def test_one_class_needs_no_attribute(text, kind):
    assert reference.reducts(parse(text), kind) == {frozenset()}


def test_core():
    assert reference.core(parse("00>n 11>y")) == set()
    assert reference.core(parse("00>n 10>y 11>y")) == {0}
    assert reference.core(parse("00>0 00>1 11>0 1*>1"), "distribution") == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [("00>0 00>1 11>0 1*>1", {"", "a", "ab"}), ("000>0 000>1 100>0 0*1>0 01*>1", {"a", "abc"})],
)
def test_keeping_the_distribution_is_not_monotone(text, expected):
    table = parse(text)
    subsets = reference.subsets(table.attributes)
    assert words(R for R in subsets if reference.keeps(table, R, "distribution")) == expected


def test_zhang():
    classes = [{0}, {1}, {2, 3, 4}, {2, 3, 5}, {2, 4}, {3, 5}]
    assert list(reference.tolerance_classes(ZHANG).values()) == classes
    assert reference.positive_region(ZHANG) == {0, 1, 5}
    for kind in reference.KINDS:
        expected = "chp" if kind in ("distribution", "information") else "cp"
        assert words(reference.reducts(ZHANG, kind), ZHANG_NAMES) == {expected}
    good = reference.approximate(ZHANG, [0, 3, 4, 5])
    assert good == ({0, 5}, {0, 2, 3, 4, 5}, {2, 3, 4}, {1}, Fraction(2, 5))
    assert reference.approximate(ZHANG, []).accuracy is None


def test_rule_note():
    assert words(reference.reducts(RULE_NOTE)) == {"abc"}


@given(tables())
def test_the_kinds_nest_and_agree_on_consistent_tables(table):
    found = {kind: reference.reducts(table, kind) for kind in DECISION_KINDS}
    for strong, weak in [
        ("metric", "generalized"),
        ("distribution", "generalized"),
        ("generalized", "positive"),
    ]:
        assert all(any(inner <= outer for inner in found[weak]) for outer in found[strong])
    if len(reference.positive_region(table)) == len(table.rows):
        assert all(each == found["positive"] for each in found.values())


def only_representatives(table):
    kept = reference.representatives(table)
    return reference.Table(*(tuple(part[x] for x in kept) for part in table[:2]))


def test_representatives_ignore_columns_with_one_known_value():
    assert reference.representatives(parse("00>n 0*>n 00>y 10>n")) == [0, 2, 3]
    assert reference.representatives(parse("00 0* 00 10")) == [0, 3]


@given(tables())
def test_representatives_keep_every_kind_but_distribution(table):
    for kind in set(reference.KINDS) - {"distribution"}:
        assert reference.reducts(only_representatives(table), kind) == reference.reducts(
            table, kind
        )


def test_representatives_change_distribution_reducts():
    table = parse("0>0 0>0 0>1 1>0 1>1")
    assert words(reference.reducts(table, "distribution")) == {"a"}
    assert words(reference.reducts(only_representatives(table), "distribution")) == {""}


def test_prime_implicants():
    assert reference.prime_implicants(["ab", "bc"]) == {frozenset("b"), frozenset("ac")}
    assert reference.prime_implicants([]) == {frozenset()}
    assert reference.prime_implicants(["a", ""]) == set()


@given(formulas())
def test_dualising_twice_absorbs(clauses):
    absorbed = {clause for clause in clauses if not any(other < clause for other in clauses)}
    assert reference.prime_implicants(reference.prime_implicants(clauses)) == absorbed
