"""Approximate reducts: whole families against the reference, by every question and every path."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.criteria.criterion import criterion_of
from rslogic.reducts.approximate.family import ApproximateReducts
from rslogic.runtime.run import Run
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.coverings.test_system import systems
from tests.forcing import both_step_sizes
from tests.public import digest, expected, read_public
from tests.reference import covering
from tests.reference.logic import minimal_sets
from tests.reference.losses import approximate_reducts, errors, loss_of
from tests.reference.reduction import KINDS
from tests.reference.relations import SEMANTICS, universe
from tests.strategies import build, declared_tables, named, parse, tables

EXAMPLE = parse("000>1 001>0 000>0 010>1 111>1 011>0 001>0")
EPSILONS = st.sampled_from([Fraction(each, 100) for each in (10, 20, 5, 30, 2, 50, 0)])
PLAIN = tables(max_rows=10, max_attributes=7)
NOMINAL = tables(max_rows=14, max_attributes=8, missing=False)
DECLARED = st.booleans().flatmap(lambda ordered: declared_tables(ordered, 9, 5))


@st.composite
def questions(draw, naives=PLAIN | DECLARED, losses=("rows", "pairs", "errors")):
    """A reference table, and keywords that have a meaning for it."""
    naive, loss = draw(naives), draw(st.sampled_from(losses))
    missing = draw(st.sampled_from(["value", "drop"] if loss == "errors" else SEMANTICS))
    kind = draw(st.sampled_from(KINDS))
    assume(universe(naive, missing) and not (loss == "errors" and naive.comparisons))
    if kind == "distribution" and loss != "errors":
        assume(missing in ("value", "drop") and not naive.comparisons)
    return naive, {"epsilon": draw(EPSILONS), "loss": loss, "kind": kind, "missing": missing}


@pytest.mark.parametrize(
    ("loss", "wanted"), [(None, "a b c"), ("errors", "a b c"), ("pairs", "ac bc"), ("rows", "ac")]
)
def test_the_example(loss, wanted):
    found = rs.find_reducts(build(EXAMPLE), epsilon=0.2, loss=loss)
    assert ["".join(each) for each in found] == wanted.split()
    assert (found.loss, found.epsilon) == (loss or "errors", Fraction(1, 5))
    assert f"loss: {found.loss}; epsilon: 0.2" in repr(found)


@both_step_sizes
@settings(max_examples=60)
@given(questions())
def test_reducts_and_core_equal_the_reference(steps, question):
    (naive, choices), table = question, build(question[0])
    wanted = named(approximate_reducts(naive, **choices))
    with steps():
        found = rs.find_reducts(table, **choices)
        assert sorted(found) == sorted(wanted)
        assert set(found.core) == set.intersection(*map(set, wanted))
        assert rs.find_core(table, **choices) == found.core


@both_step_sizes
@settings(max_examples=20)
@given(questions(NOMINAL), st.randoms(use_true_random=True))
def test_counts_constraints_and_optima_equal_the_reference(steps, question, rng):
    (naive, choices), table = question, build(question[0])
    wanted = named(approximate_reducts(naive, **choices))
    a, b, c = (rng.choice(table.attributes) for _ in range(3))
    where, holds = rng.choice(
        [
            (None, lambda _: True),
            (f"{a} & ~{b}", lambda s: a in s and b not in s),
            (f"~{a} & ({b} | {c})", lambda s: a not in s and (b in s or c in s)),
            (f"{a} & {b}", lambda s: a in s and b in s),
        ]
    )
    size, costs = rng.choice([None, 1, 3, 4]), {x: rng.randrange(4) for x in table.attributes}
    wanted = {each for each in wanted if holds(each) and len(each) <= (size or 99)}
    asked = {**choices, "where": where, "max_size": size}
    with steps():
        assert sorted(rs.iter_reducts(table, **asked)) == sorted(wanted)
        assert rs.count_reducts(table, **asked).by_size == Counter(map(len, wanted))
        for prices, cost in ((None, len), (costs, lambda s: sum(map(costs.get, s)))):
            least = min(map(cost, wanted), default=None)
            best = rs.shortest_reducts(table, costs=prices, **asked)
            assert sorted(best) == sorted(each for each in wanted if cost(each) == least)


@settings(max_examples=40)
@given(questions(), st.randoms(use_true_random=True))
def test_verdicts_equal_the_reference(question, rng):
    (naive, choices), table = question, build(question[0])
    wanted = approximate_reducts(naive, **choices)
    lost = loss_of(naive, choices["loss"], choices["kind"], choices["missing"])
    for chosen in (min(wanted, key=sorted), {a for a in naive.attributes if rng.random() < 0.6}):
        verdict = rs.verify_reduct(table, *named([chosen]), **choices)
        assert (verdict.lost, verdict.is_reduct) == (lost(chosen), chosen in wanted)
        assert verdict.is_shortest == (chosen in wanted and len(chosen) == min(map(len, wanted)))
        kept = [x for x in universe(naive, choices["missing"]) if x not in verdict.exceptions]
        if choices["loss"] == "errors":  # without its exceptions, the set makes no error
            assert len(verdict.exceptions) == errors(naive, chosen, choices["missing"])
            rest = reference.Table(*(tuple(part[x] for x in kept) for part in naive[:2]))
            assert errors(rest, chosen) == 0
        elif choices["loss"] == "rows":
            assert len(verdict.exceptions) == verdict.lost * (len(kept) + len(verdict.exceptions))


@settings(max_examples=30)
@given(questions(losses=["pairs"]))
def test_the_sat_engine_confirms_pairs(question):
    table, choices = build(question[0]), question[1]
    for ask in (rs.find_reducts, rs.shortest_reducts):
        found, confirmed = ask(table, **choices), ask(table, engine="sat", **choices)
        assert (confirmed, confirmed.core) == (found, found.core)


@settings(max_examples=30)
@given(systems(), EPSILONS)
def test_covering_systems_equal_the_reference(drawn, epsilon):
    family, decisions, system = drawn

    def certain(chosen):
        return len(covering.system_positive_region([family[i] for i in chosen], decisions))

    least = certain(range(len(family))) - epsilon * len(decisions)
    wanted = minimal_sets(range(len(family)), lambda chosen: certain(chosen) >= least)
    assert set(rs.find_reducts(system, epsilon=epsilon)) == named(wanted)


@pytest.mark.parametrize("loss", ["errors", "pairs", "rows"])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_columns_that_say_nothing_change_nothing_past_one_word(loss, gaps):
    cells = uniform(40, 10, 3, missing=gaps)
    wide = np.zeros((40, 141), cells.dtype)
    wide[:, ::14] = cells
    narrow, table = as_table(cells), as_table(wide)
    found = rs.find_reducts(table, epsilon=0.05, loss=loss)
    wanted = rs.find_reducts(narrow, epsilon=0.05, loss=loss)
    assert [[at // 14 for at in table.positions(each)] for each in found] == [
        narrow.positions(each) for each in wanted
    ]


@pytest.mark.parametrize("loss", ["errors", "pairs", "rows"])
@pytest.mark.parametrize(("rows", "values"), [(3000, (2, 2, 3, 2, 2)), (900, (2, 3, 5, 12) * 17)])
def test_the_walk_counts_large_groups_as_the_table_does(loss, rows, values):
    rng = np.random.default_rng(0)
    cells = rng.geometric(0.6, (rows, len(values))) % values
    classes = (cells[:, 0] + cells[:, 1] * cells[:, 2] * (rng.random(rows) < 0.9)) % 3
    table = as_table(np.column_stack([cells, classes]))
    kind = "positive" if loss == "rows" else "metric"
    criterion = criterion_of(table, kind, "value", Run(), 0.01, loss)
    walker = ApproximateReducts(criterion).walker
    walker.trail(0).state[1] = 2**31 - 3 * rows  # the counters are about to start again
    floor, chosen = walker.loss(range(len(values))), []

    def lost(chosen):
        return criterion.lost(walker.evidence.order[chosen].tolist()) // (1 + (loss == "pairs"))

    for _ in range(3):
        assert walker.loss(chosen) - floor == lost(chosen)
        least = min(lost([*chosen, each]) for each in range(len(values)) if each not in chosen)
        added, left = walker.best_addition(chosen)
        chosen.append(added)
        assert left - floor == least == lost(chosen)


@pytest.mark.parametrize("row", expected("approximate"), ids=lambda r: f"{r['file']}-{r['loss']}")
def test_public_tables(row):
    table = read_public(row["file"])
    choices = {key: row.get(key) for key in ("epsilon", "loss", "kind", "missing")}
    found = rs.find_reducts(table, **choices)
    assert (len(found), digest(map(table.positions, found))) == (row["count"], row["digest"])
    assert rs.shortest_reducts(table, limit=1, **choices).cost == row["shortest"]


def test_the_defaults_follow_the_table():
    def chosen(table, **choices):
        found = rs.find_reducts(table, epsilon=0.1, **choices)
        return found.loss, found.missing

    gaps, numbers = build(parse("0*>0 11>1")), build(reference.Table(((0,), (5,)), (0, 1)))
    assert chosen(gaps) == ("errors", "value")
    assert chosen(gaps, missing="tolerance") == ("rows", "tolerance")
    assert chosen(numbers, missing="tolerance") == ("errors", "tolerance")
    assert chosen(rs.declare(numbers, within={"a": 1})) == ("rows", "tolerance")
    assert chosen(build(parse("0* 11"))) == ("pairs", "tolerance")


def test_epsilon_is_taken_as_it_prints():
    table = build(parse("0>0 " * 71 + "1>1 " * 29))
    assert 0.29 * 100 < 29
    assert rs.find_reducts(table, epsilon=0.29) == [()]
    assert rs.find_reducts(table, epsilon=0.289) == [("a",)]


def test_limits_and_time_outs_are_told():
    table = as_table(uniform(60, 16, 3))
    some = rs.find_reducts(table, epsilon=0.05, limit=7)
    assert (len(some), some.status) == (7, "limit")
    for ask in (rs.find_reducts, rs.count_reducts, rs.shortest_reducts):
        assert ask(table, epsilon=0.05, loss="pairs", timeout=0).status == "timeout"
    with pytest.raises(rs.OutOfTimeError):
        rs.find_core(table, epsilon=0.05, timeout=0)


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("0>0", {"epsilon": 5}, "share from 0 to 1"),
        ("0>0", {"epsilon": float("nan")}, "share from 0 to 1"),
        ("0>0", {"epsilon": "0.1"}, "share from 0 to 1"),
        ("0>0", {"loss": "error"}, "unknown loss"),
        ("0 1", {"loss": "errors"}, "needs a decision"),
        ("0>0 *>1", {"loss": "errors", "missing": "lost"}, "not as 'lost'"),
        ("0>0 1>0 *>1", {"loss": "rows", "kind": "distribution"}, "no loss 'rows'"),
        ("0>0", {"epsilon": 0.1, "engine": "sat"}, "'sat' cannot count the loss 'errors'"),
        ("0>0", {"loss": "pairs", "engine": "pyeda"}, "'pyeda' cannot count"),
    ],
)
def test_what_does_not_apply_is_refused(text, choices, message):
    with pytest.raises(rs.OptionError, match=message):
        rs.find_reducts(build(parse(text)), **choices)


def test_a_formula_is_refused_a_loss():
    with pytest.raises(rs.OptionError, match="epsilon"):
        rs.encode(build(EXAMPLE), epsilon=0.1)


def test_too_many_clauses_are_refused(monkeypatch):
    table = as_table(uniform(300, 20, 3, missing=0.1))
    with pytest.raises(rs.TooLargeError, match="for small tables"):
        rs.find_reducts(table, epsilon=0.1, loss="pairs", engine="sat")
    monkeypatch.setattr("rslogic.reducts.approximate.clauses.MOST_WORDS", 50)
    for loss in ("pairs", "rows"):
        with pytest.raises(rs.TooLargeError, match="more than 50 clauses"):
            rs.find_reducts(table, epsilon=0.1, loss=loss)
