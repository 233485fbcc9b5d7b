"""Estimates: unbiased, with intervals that hold the truth."""

import json
import signal
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

import rslogic as rs
from rslogic.cli import run_command
from rslogic.logic.counting import descents
from rslogic.logic.engines import nodes
from tests import reference
from tests.benchmarks import formulas as families
from tests.benchmarks.workloads import as_table, uniform, write_csv
from tests.logic.test_engines import cnf_of, pairs, random_cnf
from tests.strategies import formulas


@pytest.fixture
def narrow(monkeypatch):
    """Descents of a few nodes, in slices of one, on a stack that must grow."""
    for name in "SMALL_WORK", "DESCENT_WORK", "SLICE_WORK":
        monkeypatch.setattr(descents, name, 0)
    for name, value in ("MOST_LEVELS", 1), ("ARENA_WORDS", 0), ("ARENA_LISTS", 3):
        monkeypatch.setattr(nodes, name, value)


@settings(max_examples=40)
@given(formulas())
def test_a_small_family_is_counted(clauses):
    primes, found = reference.prime_implicants(clauses), rs.estimate_implicants(cnf_of(clauses))
    assert found.exact and found.interval == (found.count, found.count) == (len(primes),) * 2
    assert found.by_size == Counter(map(len, primes))
    assert found.by_attribute == rs.count_implicants(cnf_of(clauses)).by_attribute


def test_twins_beyond_any_float_are_counted():
    assert rs.estimate_implicants(pairs(1100)).count == 2**1100


@pytest.mark.parametrize("shape", [(14, 20, 3), (16, 4, 6), (80, 4, 35)])
def test_narrow_descents_close_in_on_the_truth(narrow, shape):
    cnf = random_cnf(*shape)
    truth, found = rs.count_implicants(cnf), rs.estimate_implicants(cnf, precision=0, jobs=1)
    assert not found.exact and found.complete
    assert found.count == pytest.approx(truth.count, rel=0.03)
    assert found.by_size == pytest.approx(truth.by_size, abs=0.03 * truth.count)
    assert found.by_attribute == pytest.approx(truth.by_attribute, abs=0.03 * truth.count)


def test_estimates_are_unbiased_and_intervals_hold(monkeypatch):
    monkeypatch.setattr(descents, "SMALL_WORK", 0)
    monkeypatch.setattr(descents, "DESCENT_WORK", 20_000)
    cnf = random_cnf(30, 100, 8)
    truth = rs.count_implicants(cnf)
    runs = [rs.estimate_implicants(cnf, seed=seed, precision=0.9, jobs=1) for seed in range(60)]
    counts = np.array([each.count for each in runs])
    assert abs(counts.mean() - truth.count) < 3 * counts.std() / len(runs) ** 0.5
    assert np.mean([each.interval[0] <= truth.count <= each.interval[1] for each in runs]) >= 0.85
    held = [
        low <= truth.by_attribute[name] / truth.count <= high
        for each in runs
        for name, (low, high) in each.share_intervals.items()
    ]
    assert 0.88 <= np.mean(held) < 0.99


def test_a_seed_settles_the_estimate_on_any_number_of_threads():
    cnf = rs.Cnf.from_clauses(families.cycle(60))
    first, again, other = (
        rs.estimate_implicants(cnf, seed=seed, jobs=jobs, precision=0.5)
        for seed, jobs in ((1, 1), (1, 2), (2, 1))
    )
    assert first.shares == again.shares != other.shares
    assert first.count == pytest.approx(21_252_274, rel=0.1)  # Perrin's sixtieth number
    low, high = first.interval
    assert (
        repr(first) == f"about {first.count:,} prime implicants, 95% interval {low:,} to {high:,}"
    )
    assert json.loads("".join(first.lines("json")))["interval"] == [low, high]


def test_a_family_beyond_any_float_is_refused(monkeypatch):
    monkeypatch.setattr(descents, "SMALL_WORK", 0)
    monkeypatch.setattr(descents, "DESCENT_WORK", 0)
    with pytest.raises(rs.TooLargeError, match="1e290"):
        rs.estimate_implicants(pairs(1000), jobs=1)


def test_no_time_gives_no_estimate():
    found = rs.estimate_implicants(pairs(3), timeout=0)
    assert (found.count, found.interval, found.status, found.exact) == (
        None,
        None,
        "timeout",
        False,
    )
    assert "".join(found.lines()).startswith("no estimate of the prime implicants, partial")


def test_ctrl_c_is_told():
    def press(progress):
        if progress.seconds > 0.1:
            signal.raise_signal(signal.SIGINT)

    found = rs.estimate_implicants(random_cnf(90, 300, 20), precision=0, timeout=60, progress=press)
    assert found.status == "interrupted" and "partial (interrupted)" in repr(found)


@pytest.mark.parametrize("options", [{"seed": -1}, {"precision": 5}, {"precision": "1%"}])
def test_bad_options_are_named(options):
    with pytest.raises(rs.OptionError, match=next(iter(options))):
        rs.estimate_implicants(pairs(1), **options)


def test_a_table_is_estimated_by_the_call_and_the_command(tmp_path, capsys):
    cells = uniform(90, 38, 3)
    truth, found = rs.count_reducts(as_table(cells)), rs.estimate_reducts(as_table(cells), seed=3)
    assert not found.exact and found.core == truth.core
    assert found.count == pytest.approx(truth.count, rel=0.03)
    command = ["reducts", str(write_csv(cells, tmp_path / "t.csv")), "--estimate", "--seed", "3"]
    assert run_command([*command, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["by_attribute"] == found.by_attribute
    for refused in ["--where", "a1"], ["--max-size", "3"], ["--epsilon", "0.1"]:
        assert run_command([*command, *refused]) == 2
        assert refused[0] in capsys.readouterr().err
