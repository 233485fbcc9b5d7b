"""The five exact methods against the reference, and bounds on their search."""

import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.logic.engines.registry import solve_all
from rslogic.output import outcome
from rslogic.rules import explain_rules
from rslogic.rules.exact.formulas import Formulas
from rslogic.rules.exact.seeds import generalized
from rslogic.rules.find import pose
from rslogic.runtime.run import Run
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.forcing import ENGINES
from tests.public import expected, needs_public_tables, read_public
from tests.rules.helpers import as_reference, both_problem_sizes, written
from tests.strategies import RULE_NOTE, ZHANG, ZHANG_NAMES, build, parse, tables

methods = st.sampled_from(reference.RULE_METHODS)
semantics = st.sampled_from(list(reference.SEMANTICS))


def naive_rules(naive, method, missing):
    assume(reference.universe(naive, missing))
    try:
        return reference.rules(naive, method, missing)
    except ValueError:
        with pytest.raises(rs.OptionError):
            rs.find_rules(build(naive), method=method, missing=missing)
        assume(False)


@pytest.mark.parametrize("method", [None, *reference.RULE_METHODS])
@given(tables(), semantics)
def test_every_minimal_rule_once(method, naive, missing):
    wanted = naive_rules(naive, method, missing)
    rules = rs.find_rules(build(naive), method=method, missing=missing)
    assert as_reference(rules) == wanted
    assert rules.complete
    order = [(len(r.decisions), -r.support, -r.confidence, len(r.conditions)) for r in rules]
    assert order == sorted(order)


@both_problem_sizes
@given(tables(max_rows=12), methods, semantics, st.randoms(use_true_random=True))
def test_bounds_leave_out_nothing_else(steps, naive, method, missing, rng):
    size, support = rng.choice([None, None, 0, 1, 2]), Fraction(rng.randint(0, 4), len(naive.rows))
    support, confidence = min(support, 1), rng.choice([0, 0, Fraction(2, 3), 1])
    wanted = {
        rule
        for rule in naive_rules(naive, method, missing)
        if (size is None or len(rule.conditions) <= size)
        and rule.support >= support
        and rule.confidence >= confidence
    }
    bounds = {"max_size": size, "min_support": float(support), "min_confidence": confidence}
    with steps():
        rules = rs.find_rules(build(naive), method=method, missing=missing, timeout=99, **bounds)
    assert as_reference(rules) == wanted


@both_problem_sizes
@given(tables(), methods, st.integers(0, 8))
def test_a_limit_counts_distinct_rules(steps, naive, method, limit):
    wanted = naive_rules(naive, method, "tolerance")
    with steps():
        rules = rs.find_rules(build(naive), method=method, limit=limit, jobs=2)
    assert as_reference(rules) <= wanted
    assert len(rules) == min(limit, len(wanted))
    assert rules.status == ("limit" if limit < len(wanted) else "complete")


@pytest.mark.parametrize("engine", ENGINES[1:])
@settings(max_examples=25)
@given(tables(), methods, st.sampled_from([0, 0.3]))
def test_other_engines(engine, naive, method, least):
    wanted = {r for r in naive_rules(naive, method, "tolerance") if float(r.support) >= least}
    rules = rs.find_rules(build(naive), method=method, engine=engine, min_support=least)
    assert as_reference(rules) == wanted


@settings(max_examples=25)
@given(tables(), methods, st.randoms(use_true_random=True))
def test_row_order_changes_nothing(naive, method, rng):
    naive_rules(naive, method, "tolerance")
    table = build(naive)
    shuffled = table.take(rng.sample(range(len(table)), len(table)))
    assert rs.find_rules(table, method=method) == rs.find_rules(shuffled, method=method)


@pytest.mark.parametrize("width", [63, 64, 65, 129])
def test_wide_tables(width):
    narrow = uniform(40, 6, 3, missing=0.1)
    wide = np.zeros((40, width + 1), np.int16)
    places = [0, 30, 59, width - 3, width - 2, width - 1, width]
    wide[:, places] = narrow
    for least in (0, 0.05):
        ours, theirs = (rs.find_rules(as_table(c), min_support=least) for c in (wide, narrow))
        assert len(ours) > 20
        assert [
            ({f"a{places[int(a[1:])]}": v for a, v in r.conditions.items()}) for r in theirs
        ] == [rule.conditions for rule in ours]


@pytest.mark.parametrize("rows", [511, 512, 513, 1400])
def test_tall_tables(rows):
    cells = uniform(rows, 6, 4, missing=0.01, seed=rows)
    rules = rs.find_rules(as_table(cells), method="certain", missing="lost")
    assert len(set(rules)) == len(rules) > 100
    wanted = set()
    for mask in range(64):  # a rule is minimal if it is sound and no subset of it is
        on = [a for a in range(6) if mask >> a & 1]
        seen = {}
        for row in cells[(cells[:, on] >= 0).all(axis=1)].tolist():
            seen.setdefault(frozenset((f"a{a}", row[a]) for a in on), []).append(row[-1])
        wanted |= {(key, len(ds)) for key, ds in seen.items() if len(set(ds)) == 1}
    sound = {key for key, _ in wanted}
    wanted = {(key, n) for key, n in wanted if not any(key - {c} in sound for c in key)}
    assert {(frozenset(r.conditions.items()), r.support * rows) for r in rules} == wanted


def test_support_prunes_inside_the_search():
    table = as_table(uniform(200, 14, 3))

    def implicants(least):
        induction = pose(table, None, None, Run(), least)
        formulas = Formulas(generalized(induction), induction)
        makers, bounds = formulas.makers(), formulas.bounds(None)
        return sum(solve_all(makers, bounds, lambda _, found: len(found.owners()), Run()))

    assert implicants(0.2) < implicants(0) / 10
    everything = rs.find_rules(table)
    assert rs.find_rules(table, min_support=0.04) == everything[everything.support >= 0.04] != []


def test_worked_examples():
    note, zhang = build(RULE_NOTE), build(ZHANG, ZHANG_NAMES)
    certain = {"b0c0>0", "a0b1>1", "a1c0>1", "b1c0>1", "a1b0>2"}
    assert written(rs.find_rules(note)) == certain | {"b1c1>0,1", "a0c1>0,2"}
    assert written(rs.find_rules(note, method="certain")) == certain
    loose = {"b1>0,1", "a0c1>0,2", "b0>0,2"}
    assert written(rs.find_rules(note, method="generalized")) == certain | loose
    assert written(rs.find_rules(zhang)) == {"pH>good", "cL>bad", "cH>best,good"}
    credible = {"pH>good", "cL>bad", "cH>good", "cHpL>best"}
    assert written(rs.find_rules(zhang, method="credible")) == credible
    assert written(rs.find_rules(build(parse("0>n 1>y")))) == {"a0>n", "a1>y"}
    assert len(rs.find_rules(build(parse("00>0 01>1 10>1 11>0")))) == 4
    empty = rs.find_rules(build(parse("0>0 1>0 *>1")), method="credible")
    assert {(str(rule), rule.confidence) for rule in empty} >= {
        ("always => class = 1", Fraction(1, 3))
    }


@pytest.mark.parametrize("method", [*reference.RULE_METHODS, "mlem2"])
def test_a_table_with_no_attributes(method):
    rules = rs.find_rules(rs.DecisionTable.from_rows([["y"], ["y"]], ["d"]), method=method)
    assert list(map(str, rules)) == ["always => d = y"]
    assert rs.predict(rules, build(parse("0>n"))) == ["y"]


@needs_public_tables
@pytest.mark.parametrize("row", expected("rules"), ids=lambda row: row["file"])
def test_public_tables(row):
    rules = rs.find_rules(read_public(row["file"]), method="generalized", missing=row["missing"])
    assert (len(rules), rules.status) == (row["count"], "complete")


def test_a_limit_draws_on_all_rows_and_is_repeatable():
    cells = uniform(300, 60, 3)
    table = as_table(cells[np.argsort(cells[:, -1])])
    rules = rs.find_rules(table, limit=3000)
    assert rules.status == "limit"
    assert min(Counter(rule.decisions for rule in rules).values()) > 1000
    assert (rs.predict(rules, table).match == "several").mean() > 0.95
    assert rules == rs.find_rules(table, limit=3000)


def test_no_time_gives_a_partial_result():
    for method in (None, "credible", "mlem2"):
        rules = rs.find_rules(build(ZHANG), method=method, timeout=0)
        assert (len(rules), rules.status) == (0, "timeout")
        assert "partial" in repr(rules)


def test_too_many_rules_are_refused(monkeypatch):
    monkeypatch.setattr(outcome, "MAX_ANSWER_BYTES", 1000)
    with pytest.raises(rs.TooLargeError, match="min_support"):
        rs.find_rules(as_table(uniform(60, 8, 3)))


class Pickling(ThreadPoolExecutor):
    """Sends every task and result through pickle, as a cluster does."""

    def submit(self, function, *arguments):
        function, arguments = pickle.loads(pickle.dumps((function, arguments)))
        return super().submit(lambda: pickle.loads(pickle.dumps(function(*arguments))))


@both_problem_sizes
def test_on_an_executor(steps):
    table = as_table(uniform(30, 6, 3, missing=0.1))
    for choices in ({}, {"method": "credible"}, {"min_support": 0.1}):
        wanted = rs.find_rules(table, **choices)
        with Pickling(2) as executor, steps():
            assert rs.find_rules(table, executor=executor, **choices) == wanted != []


def test_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    table = as_table(uniform(100, 10, 3, missing=0.1))
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.Client(n_workers=1, **settings) as client:
        assert rs.find_rules(table, executor=client) == rs.find_rules(table) != []


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"method": "lem"}, "unknown method"),
        ({"method": "minimal"}, "equivalence"),
        ({"min_support": 5}, "from 0 to 1"),
        ({"min_confidence": float("nan")}, "from 0 to 1"),
        ({"min_support": "0.1"}, "from 0 to 1"),
        ({"approximation": "upper"}, "mlem2"),
        ({"engine": "x"}, "unknown engine"),
    ],
)
def test_bad_options(choices, message):
    with pytest.raises(rs.OptionError, match=message):
        rs.find_rules(build(ZHANG), **choices)


def test_no_decision():
    with pytest.raises(rs.OptionError, match="need a decision"):
        rs.find_rules(build(parse("00 01")))


@settings(max_examples=30)
@given(tables(), methods, semantics)
def test_explanations_add_up_to_all_rules(naive, method, missing):
    wanted, table, found = naive_rules(naive, method, missing), build(naive), set()
    origins = reference.universe(naive, missing)
    if method == "credible":
        origins = range(len(reference.blocks(naive, None, missing)))
    for row in origins:
        explanation = explain_rules(table, row, method=method, missing=missing)
        assert str(explanation).startswith(f"{explanation.origin} {row + 1}: ")
        for each in explanation.derivations:
            clauses = set(map(frozenset, each.clauses.values()))
            assert set(map(frozenset, each.absorbed)) == {
                clause for clause in clauses if not any(other < clause for other in clauses)
            }
            assert set(map(frozenset, each.implicants)) == reference.prime_implicants(clauses)
            for rule in each.rules:
                assert rule.conditions.items() <= explanation.cells.items()
            found |= as_reference(each.rules)
    assert found == wanted
