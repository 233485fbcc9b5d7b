"""Every question on tables whose values compare by tolerances, orders or one's own relation."""

import pickle
import random
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from tests import reference
from tests.forcing import both_step_sizes
from tests.public import DATA, digest, expected
from tests.reducts.test_certificates import accepted
from tests.strategies import attribute_name, build, declared_tables, named, parse

semantics = st.sampled_from(reference.SEMANTICS)
either = st.booleans().flatmap(declared_tables)


def kinds_of(naive):
    return [kind for kind in reference.KINDS if kind != "distribution" or not naive.direction]


def numbers(text):
    rows = [[*map(int, word.replace(">", ""))] for word in text.split()]
    return rs.DecisionTable.from_rows(rows, [*"abc"[: len(rows[0]) - 1], "d"])


@both_step_sizes
@settings(max_examples=120)
@given(either, semantics)
def test_reducts(steps, naive, missing):
    assume(reference.universe(naive, missing))
    table = build(naive)
    with steps():
        for kind in kinds_of(naive):
            right, asked = (
                reference.reducts(naive, kind, missing),
                {"kind": kind, "missing": missing},
            )
            found = rs.find_reducts(table, **asked)
            assert set(found) == named(right)
            assert {found.core} == named([frozenset.intersection(*right)])
            shortest = [each for each in right if len(each) == min(map(len, right))]
            assert set(rs.shortest_reducts(table, **asked)) == named(shortest)


@settings(max_examples=40)
@given(either, semantics, st.data())
def test_engines_counts_constraints_and_certificates(tmp_path_factory, naive, missing, data):
    assume(reference.universe(naive, missing) and naive.attributes)
    kind = data.draw(st.sampled_from([each for each in reference.KINDS if each != "distribution"]))
    table, asked = build(naive), {"kind": kind, "missing": missing}
    right, folder = named(reference.reducts(naive, kind, missing)), tmp_path_factory.mktemp("proof")
    assert set(rs.find_reducts(table, engine="sat", **asked)) == right
    assert rs.count_reducts(table, **asked).by_size == Counter(map(len, right))
    without = {each for each in right if "a" not in each}
    assert set(rs.find_reducts(table, where="~a", **asked)) == without
    assert rs.certify_complete(table, right, folder, **asked) is None and accepted(folder)
    assert rs.certify_complete(table, sorted(right)[1:], folder, **asked) == min(right)
    if missing == "tolerance":
        assert set(rs.find_reducts(table.take(rs.representatives(table)), **asked)) == right


@given(either, semantics)
def test_verdicts_name_a_true_pair(naive, missing):
    assume(reference.universe(naive, missing))
    subsets = list(reference.subsets(naive.attributes))
    family = [[attribute_name(a) for a in each] for each in subsets]

    def tolerates(pair, attributes):
        return pair[1] in reference.tolerance_class(naive, pair[0], attributes, missing)

    for kind in kinds_of(naive):
        right = reference.reducts(naive, kind, missing)
        verdicts = rs.verify_reducts(build(naive), family, False, kind=kind, missing=missing)
        for subset, verdict in zip(subsets, verdicts, strict=True):
            assert verdict.is_reduct == (subset in right)
            if pair := verdict.conflict:
                assert tolerates(pair, subset) and not tolerates(pair, None)
                if naive.direction and kind != "information":
                    assert naive.grade(pair[0]) > naive.grade(pair[1])
            for a in subset if verdict.is_reduct else ():
                pair = verdict.witnesses[attribute_name(a)]
                assert tolerates(pair, subset - {a}) and not tolerates(pair, [a])


@both_step_sizes
@given(either, semantics)
def test_measures_regions_and_heuristics(steps, naive, missing):
    assume(reference.universe(naive, missing))
    table, some = build(naive), list(naive.attributes)[::2]
    names = [attribute_name(a) for a in some]
    allowed = reference.generalized_decisions(naive, some, missing)
    with steps():
        measures = rs.measure(table, names, missing=missing).to_dict()
        for name, right in reference.measures(naive, some, missing).items():
            assert measures[name] == right, name
        for c, found in rs.approximate_classes(table, names, missing=missing).items():
            assert found.lower == {x for x in allowed if allowed[x] == {c}}
            assert found.upper == {x for x in allowed if c in allowed[x]}
        for method in set(reference.HEURISTICS) - {"dfbar" if naive.direction else None}:
            found = rs.greedy_reduct(table, method, missing=missing).attributes
            assert {found} == named([reference.greedy(naive, method, missing)]), method
    whole = rs.approximate_classes(table, missing=missing)
    for each in rs.describe(table, missing=missing).classes:
        assert (each.lower, each.upper) == (len(whole[each[0]].lower), len(whole[each[0]].upper))


@given(declared_tables(ordered=False), semantics, st.sampled_from(["search", "sat", "networkx"]))
def test_blocks(naive, missing, engine):
    assume(reference.universe(naive, missing))
    found = rs.find_blocks(build(naive), missing=missing, engine=engine)
    assert [each.rows for each in found] == sorted(
        tuple(sorted(each)) for each in reference.blocks(naive, None, missing)
    )


@settings(max_examples=40)
@given(either, semantics)
def test_exact_cuts_lose_nothing_that_was_declared(naive, missing):
    assume(reference.universe(naive, missing))
    table = build(naive)
    cut = rs.discretize(table, "exact", missing=missing)
    assert rs.measure(cut, missing=missing).metric == rs.measure(table, missing=missing).metric


def test_a_block_under_a_tolerance_is_described_by_its_ends():
    found = rs.find_blocks(rs.declare(numbers("00>0 10>1 20>1 50>0"), within={"a": 2}))
    assert [each.description for each in found] == [{"a": (0, 2), "b": 0}, {"a": 5, "b": 0}]
    assert "[0, 2]" in "".join(found.lines())


@given(declared_tables(ordered=True), semantics)
def test_unions_of_classes(naive, missing):
    assume(reference.universe(naive, missing))
    bounds = reference.grade_bounds(naive, None, missing)
    described = {each[0]: each[1:4] for each in rs.describe(build(naive), missing=missing).unions}
    for (side, c), found in rs.approximate_unions(build(naive), missing=missing).items():
        t, sign = c * naive.direction, 1 if side == "at least" else -1
        assert found.lower == {x for x in bounds if all(sign * (e - t) >= 0 for e in bounds[x])}
        assert found.upper == {x for x in bounds if any(sign * (e - t) >= 0 for e in bounds[x])}
        rows = sum(sign * (naive.grade(x) - t) >= 0 for x in bounds)
        sizes = rows, len(found.lower), len(found.upper)
        assert described.get(f"{side} {c}") == (sizes if rows < len(bounds) else None)


@pytest.mark.parametrize("ways", [[Fraction(3)] * 5, ["increasing", "decreasing", None] * 2])
def test_more_rows_than_a_tile_and_more_attributes_than_a_word(ways):
    rng, graded = random.Random(1), "increasing" in ways
    rows = tuple(tuple(rng.randrange(9) for _ in ways) for _ in range(600))
    naive = reference.Table(rows, tuple(rng.randrange(3) for _ in rows), tuple(ways), int(graded))
    padded = naive._replace(
        rows=tuple((0,) * 62 + row for row in rows), comparisons=(None,) * 62 + tuple(ways)
    )
    assert rs.positive_region(build(padded)) == reference.positive_region(naive)
    clauses = rs.encode(build(naive)).clauses
    moved = {attribute_name(62 + a): attribute_name(a) for a in naive.attributes}
    assert {tuple(map(moved.get, each)) for each in rs.encode(build(padded)).clauses} == {*clauses}


def test_the_worked_examples():
    table = numbers("00>0 11>1 20>1")
    assert rs.find_reducts(table) == [("a",)]
    assert rs.find_reducts(rs.declare(table, within={"a": 1})) == [("a", "b")]
    assert rs.find_reducts(rs.declare(numbers("01>0 10>1"), increasing="all")) == [("a",)]
    table = rs.declare(numbers("101>0 101>2 011>1 010>0 011>2"), increasing="all")
    for kind, right in {"positive": "c", "generalized": "bc", "metric": "abc"}.items():
        assert rs.find_reducts(table, kind=kind) == [tuple(right)]
    assert rs.approximate(table, [1, 4]) == rs.approximate_unions(table)["at least", 2]
    assert pickle.loads(pickle.dumps(table)) == table != numbers("101>0 101>2 011>1 010>0 011>2")


@pytest.mark.parametrize(
    ("values", "distance", "apart"),
    [
        ((0.1, 0.4), 0.3, False),
        ((0.1, 0.4), "0.29999999999999999", True),
        ((10**18 + 1, 10**18 + 3), 1, True),
        ((10**400, 10**400 + 1), 1, False),
        ((1, float("inf")), "100%", True),
        ((5, 15), "100%", False),
        ((5, 15), "99.9%", True),
    ],
)
def test_numbers_are_taken_as_they_print(values, distance, apart):
    table = rs.DecisionTable.from_rows(list(zip(values, "ny", strict=True)), ["a", "d"])
    assert rs.find_reducts(rs.declare(table, within=distance)) == [("a",) * apart]


def test_text_is_ordered_as_listed():
    rows = [("low", "no"), ("high", "yes"), ("med", "yes"), ("med", "no")]
    order = {"a": ["low", "med", "high", "unseen"], "d": ["no", "yes"]}
    table = rs.declare(rs.DecisionTable.from_rows(rows, ["a", "d"]), increasing="all", order=order)
    assert table.rows() == rows
    assert rs.positive_region(table) == {0, 1} == rs.positive_region(table.take([0, 1]))
    assert rs.positive_region(turned := rs.declare(table, decreasing=["a"])) == set()
    assert rs.describe(turned).columns[0].values == "worst to best: high, med, low"


def test_a_declared_measurement_gets_no_warning():
    table = rs.DecisionTable.from_rows([(x / 10, x % 2) for x in range(20)], ["a", "d"])
    assert table.notes() and not rs.declare(table, within=1).notes()


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"increasing": ["t"]}, "'t' has no order"),
        ({"increasing": ["t"], "order": {"t": ["x"]}}, "leaves out 'y'"),
        ({"increasing": ["t"], "order": {"t": ["x", "y", "x"]}}, "twice"),
        ({"order": {"t": ["x", "y"]}}, "which end is better"),
        ({"within": -1}, "0 or more"),
        ({"within": {"n": "nan"}}, "finite number"),
        ({"within": {"t": 1}}, "not numeric"),
        ({"within": {"d": 1}}, "can be ordered, but not"),
        ({"within": {"m": 1}}, "unknown column 'm'"),
        ({"within": {"n": 1}, "increasing": ["n"]}, "both within 1 and increasing"),
        ({"increasing": "all", "decreasing": "all"}, "cannot both"),
        ({"alike": {"t": lambda u, v: u < v}}, "and itself"),
        ({"alike": {"t": 3}}, "a function"),
    ],
)
def test_wrong_declarations(declared, message):
    table = rs.DecisionTable.from_rows([("x", 1, 0), ("y", 2, 1)], ["t", "n", "d"])
    with pytest.raises(rs.OptionError, match=message):
        rs.declare(table, **declared)


def test_what_has_no_meaning_is_refused_by_name():
    table = numbers("01>0 10>1 11>2")
    half, whole = rs.declare(table, increasing=["a"]), rs.declare(table, increasing="all")
    assert rs.find_reducts(half, kind="information") == [("a", "b")]
    for question in rs.find_reducts, rs.measure, rs.positive_region, rs.describe:
        with pytest.raises(rs.OptionError, match="need an ordered decision"):
            question(half)
    with pytest.raises(rs.OptionError, match="distribution reducts have no meaning"):
        rs.find_reducts(whole, kind="distribution")
    with pytest.raises(rs.OptionError, match="blocks have no meaning"):
        rs.find_blocks(whole)
    with pytest.raises(rs.OptionError, match="tells rows apart by equality"):
        rs.discretize(whole, "discernibility")
    with pytest.raises(rs.OptionError, match="dfbar has no meaning"):
        rs.greedy_reduct(whole, "dfbar")
    with pytest.raises(rs.OptionError, match="at least or at most"):
        rs.approximate(whole, [1])
    with pytest.raises(rs.OptionError, match="ordered decision"):
        rs.approximate_unions(build(parse("0>n 1>y")))
    assert "dfbar" not in [each.method for each in rs.compare_heuristics(whole)]


@pytest.mark.parametrize(
    "row", expected("within") + expected("dominance"), ids=lambda row: row["file"] + row["kind"]
)
def test_public_tables(row):
    declared = {key: row[key] for key in ("within", "increasing") if key in row}
    table = rs.declare(rs.read_table(DATA / row["file"]), **declared)
    found = rs.find_reducts(table, kind=row["kind"])
    assert len(rs.positive_region(table)) == row["positive_region"]
    assert digest(map(table.positions, found)) == row["digest"]


def test_a_frame_keeps_the_order_of_a_criterion():
    table = rs.DecisionTable.from_rows([("low", 0), ("high", 1), (None, 1)], ["safety", "d"])
    table = rs.declare(table, increasing="all", order={"safety": ["low", "med", "high"]})
    again = rs.declare(rs.DecisionTable.from_frame(table.to_frame()), increasing="all")
    assert again == table and again.orders == table.orders
