"""The benchmark's own parts. A peer that is installed must agree with the reference."""

import sys

import numpy as np
import pytest

from rslogic.table import read_table
from tests import reference
from tests.benchmarks import peers
from tests.benchmarks.harness import NOT_RUN, Comparison, Run, best_of, run_child
from tests.benchmarks.workloads import as_table, tall, uniform, write_arff, write_csv

CLAUSES = ["ab", "bc", "de", "aef"]


def naive(table):
    rows = table.rows()
    return reference.Table(tuple(row[:-1] for row in rows), tuple(row[-1] for row in rows))


def answer(run):
    if run == NOT_RUN:
        pytest.skip("the peer is not installed")
    return run.answer


def test_workloads_are_seeded_and_shaped():
    cells = uniform(2000, 5, 3, missing=0.3, seed=1)
    assert np.array_equal(cells, uniform(2000, 5, 3, missing=0.3, seed=1))
    assert not np.array_equal(cells, uniform(2000, 5, 3, missing=0.3, seed=2))
    assert set(cells[:, -1]) == {0, 1}
    assert set(cells[:, :-1].flat) == {-1, 0, 1, 2}
    assert (cells[:, :-1] < 0).mean() == pytest.approx(0.3, abs=0.02)
    assert np.unique(tall(2000, 16), axis=0).shape == (2000, 17)


def test_files_hold_the_table(tmp_path):
    cells = uniform(30, 4, 3, missing=0.2)
    table = as_table(cells)
    assert read_table(write_csv(cells, tmp_path / "t.csv")).rows() == table.rows()
    nominal = read_table(write_arff(table, tmp_path / "t.arff"))
    assert nominal.rows() == [tuple("gap" if c < 0 else f"v{c}" for c in row) for row in cells]


def test_comparison(capsys):
    table = Comparison("title")
    assert table.add("equal", Run(1, 1000), Run(2, 1000), target=3) == 2
    assert table.add("cut off", Run(1, 5), Run(8, finished=False), target=3) == 8
    assert table.add("absent", Run(1, 5), NOT_RUN) is None
    assert table.mean(target=3) == pytest.approx(4)
    assert table.missed == ["equal"]
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert rows[3:6] == [
        "equal 1,000 1.00 s 2.00 s 2.0x 3x MISSED",
        "cut off 5 1.00 s >8.00 s >8.0x 3x met",
        "absent 5 1.00 s not run",
    ]
    with pytest.raises(AssertionError, match="ANSWERS DIFFER"):
        table.add("wrong", Run(1, 5), Run(2, 6))


def test_best_of_warms_up_first():
    assert best_of(iter(range(9)).__next__, repeats=2).answer == 2


def test_a_child_has_its_own_peak_memory():
    assert 40 < run_child([sys.executable, "-S", "-c", "b'x' * 40_000_000"]).megabytes < 70
    with pytest.raises(RuntimeError, match="exited with 3"):
        run_child([sys.executable, "-S", "-c", "raise SystemExit(3)"])


def test_absent_programs_are_not_run(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SHD", raising=False)
    assert peers.shd_count(CLAUSES) == NOT_RUN
    assert peers.rseslib_reducts(as_table(uniform(5, 2, 2))) == NOT_RUN


@pytest.mark.parametrize("job", [peers.shd_count, peers.shd_write, peers.hitman_count])
def test_counting_peers(job):
    assert answer(job(CLAUSES)) == len(reference.prime_implicants(CLAUSES))


def test_shortest_peers():
    assert answer(peers.rc2_shortest(CLAUSES)) == 2
    assert answer(peers.shd_count(CLAUSES, max_size=2)) == 1


def test_rseslib():
    table = as_table(uniform(12, 6, 3, missing=0.1))
    reducts = reference.reducts(naive(table), "metric", "value")
    assert answer(peers.rseslib_reducts(table)) == reducts
    assert answer(peers.rseslib_johnson(table)) <= reducts
    assert answer(peers.rseslib_rules(table)) == len(reference.rules(naive(table), None, "value"))


def test_hpivalid(tmp_path):
    cells = uniform(12, 6, 4)
    keys = answer(peers.hpivalid_keys(write_csv(cells, tmp_path / "t.csv", decision=False)))
    assert keys == reference.reducts(naive(as_table(cells)), "information")


def test_networkx():
    table = as_table(uniform(12, 4, 3, missing=0.4))
    assert answer(peers.networkx_blocks(table)) == reference.blocks(naive(table))
