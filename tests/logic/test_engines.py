"""The contract that every engine keeps."""

import itertools
import random
import signal
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.logic import answers
from rslogic.logic.engines.registry import ENGINES as REGISTRY
from rslogic.output import outcome
from tests import reference
from tests.forcing import ENGINES, both_step_sizes
from tests.strategies import attribute_name, formulas, named

engines = pytest.mark.parametrize("engine", ENGINES)


def cnf_of(clauses, variables=8):
    return rs.Cnf.from_clauses(named(clauses), map(attribute_name, range(variables)))


def in_order(family):
    return [
        next(iter(named([each]))) for each in sorted(map(sorted, family), key=lambda s: (len(s), s))
    ]


def random_cnf(variables, clauses, width, seed=0):
    rng = random.Random(seed)
    return cnf_of([rng.sample(range(variables), width) for _ in range(clauses)], variables)


def pairs(count):
    return rs.Cnf.from_clauses([f"x{i}", f"y{i}"] for i in range(count))


@engines
@both_step_sizes
@given(formulas(), st.sampled_from([None, None, 0, 1, 2, 3]), st.sampled_from([1, 2]))
def test_lists_and_counts_are_the_reference(engine, steps, clauses, max_size, jobs):
    primes = [
        p for p in reference.prime_implicants(clauses) if max_size is None or len(p) <= max_size
    ]
    options = {"engine": engine, "max_size": max_size, "jobs": jobs}
    with steps():
        found = rs.prime_implicants(cnf_of(clauses), **options)
        counts = rs.count_implicants(cnf_of(clauses), **options)
    assert list(found) == in_order(primes)
    assert found.complete and counts.complete
    assert counts.count == len(primes)
    assert counts.by_size == Counter(map(len, primes))
    assert Counter(counts.by_attribute) == Counter(itertools.chain(*named(primes)))


@engines
def test_no_clause_and_an_empty_clause(engine):
    for clauses, primes in ([], [()]), ([[]], []), ([["a"], []], []):
        cnf = rs.Cnf.from_clauses(clauses)
        assert list(rs.prime_implicants(cnf, engine=engine)) == primes
        assert rs.count_implicants(cnf, engine=engine).count == len(primes)


@both_step_sizes
@pytest.mark.parametrize("variables", [63, 64, 65, 129, 300])
def test_word_boundaries(steps, variables):
    rng = random.Random(variables)
    order = rng.sample(range(variables), variables)
    # Each variable is used, so none is renamed away, and the answers are still few.
    clauses = [order[:3], order[2:5], order[1:6:2], *([*order[:2], each] for each in order[6:-3])]
    clauses += [order[-3:], [order[0], *order[6:]]]
    cnf = cnf_of(clauses, variables)
    expected = list(rs.prime_implicants(cnf, engine="sat"))
    with steps():
        assert list(rs.prime_implicants(cnf)) == expected
        assert list(rs.prime_implicants(cnf, max_size=4)) == [p for p in expected if len(p) <= 4]
        assert rs.count_implicants(cnf).by_size == Counter(map(len, expected))


@pytest.mark.parametrize("shape", [(20, 150, 7), (70, 4, 30), (140, 3, 60)])
def test_dualising_twice_gives_the_formula_back(shape):
    cnf = random_cnf(*shape)
    dual = rs.Cnf.from_clauses(rs.prime_implicants(cnf), cnf.variables)
    assert tuple(rs.prime_implicants(dual)) == cnf.clauses


def test_counts_are_exact_past_64_bits():
    counts = rs.count_implicants(pairs(100))
    assert (counts.count, counts.by_size) == (2**100, {100: 2**100})
    assert counts.by_attribute["x7"] == 2**99
    # One part, since `hub` links all clauses: the twins' weights alone overflow a word.
    linked = rs.Cnf.from_clauses(["hub", f"x{i}", f"y{i}", f"z{i}"] for i in range(50))
    counts = rs.count_implicants(linked)
    assert counts.by_size == {1: 1, 50: 3**50}
    assert (counts.by_attribute["hub"], counts.by_attribute["z3"]) == (1, 3**49)


@engines
def test_only_an_exhausted_search_is_complete(engine):
    everything = set(rs.prime_implicants(pairs(3)))
    for limit, status in (0, "limit"), (7, "limit"), (8, "complete"), (9, "complete"):
        found = rs.prime_implicants(pairs(3), engine=engine, limit=limit)
        counts = rs.count_implicants(pairs(3), engine=engine, limit=limit)
        assert len(set(found) & everything) == counts.count == min(limit, 8)
        assert found.status == counts.status == status
        assert ("partial" in repr(found)) == (status == "limit")


@engines
def test_no_time_gives_a_partial_answer(engine):
    for ask in rs.prime_implicants, rs.count_implicants:
        result = ask(pairs(3), engine=engine, timeout=0)
        assert (result.status, result.complete) == ("timeout", False)


@pytest.mark.parametrize("engine", ["search", "sat"])
@pytest.mark.parametrize("ask", [rs.prime_implicants, rs.count_implicants])
def test_ctrl_c_keeps_what_was_found(engine, ask):
    def press_once_something_is_found(progress):
        if progress.found:
            signal.raise_signal(signal.SIGINT)

    result = ask(random_cnf(90, 300, 20), engine=engine, progress=press_once_something_is_found)
    assert result.status == "interrupted"
    assert (len(result) if ask is rs.prime_implicants else result.count) > 0
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_search_runs_outside_the_main_thread():
    results = []
    thread = threading.Thread(target=lambda: results.append(len(rs.prime_implicants(pairs(4)))))
    thread.start()
    thread.join()
    assert results == [16]


def test_a_stream_is_lazy_and_says_when_it_has_ended():
    stream = rs.iter_implicants(pairs(60))
    assert len(set(itertools.islice(stream, 1000))) == 1000
    assert not stream.complete
    stream = rs.iter_implicants(pairs(2))
    assert next(stream) and len(list(stream)) == 3 and stream.complete


def test_a_family_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(outcome, "MAX_ANSWER_BYTES", 1 << 20)
    with pytest.raises(rs.TooLargeError, match=r"count.*stream.*limit"):
        rs.prime_implicants(pairs(40))


def test_pyeda_refuses_what_it_cannot_finish():
    pytest.importorskip("pyeda")
    with pytest.raises(rs.TooLargeError, match="'search'"):
        rs.prime_implicants(random_cnf(40, 60, 12), engine="pyeda")


def test_any_standard_executor_will_do():
    cnf = random_cnf(30, 200, 10)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert rs.prime_implicants(cnf, executor=pool) == rs.prime_implicants(cnf)


@pytest.mark.parametrize(
    "options",
    [
        {"engine": "z3"},
        {"limit": -1},
        {"max_size": 1.5},
        {"jobs": 0},
        {"timeout": float("nan")},
        {"executor": 3},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(rs.OptionError, match=next(iter(options))):
        rs.prime_implicants(pairs(1), **options)


def test_the_contract_covers_every_engine():
    assert len(ENGINES) == sum(engine.implicants is not None for engine in REGISTRY.values())


def test_a_result_is_a_sequence():
    found = rs.prime_implicants(rs.Cnf.from_clauses([["a", "b"], ["b", "c"]]))
    assert repr(found) == "2 prime implicants, complete"
    assert (found[0], found[-1], found[:1]) == (("b",), ("a", "c"), [("b",)])
    assert ["c", "a"] in found and ("a",) not in found and ("b", "z") not in found
    assert found.to_frame().to_numpy().tolist() == [[False, True, False], [True, False, True]]
    with pytest.raises(IndexError):
        found[2]


def test_a_list_that_must_be_sorted_promptly_keeps_few_when_cut_short(monkeypatch):
    def interrupt(progress):
        if progress.found > 10_000:
            raise KeyboardInterrupt

    monkeypatch.setattr(answers, "_WORDS_A_SECOND", 1000)
    found = rs.iter_implicants(pairs(40), progress=interrupt).collect(promptly=True)
    assert found.status == "interrupted" and 100 <= len(found) < 10_000
