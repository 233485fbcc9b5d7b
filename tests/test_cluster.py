"""A real Dask cluster on loopback, with worker processes."""

import os
import signal
import socket

import pytest

import rslogic as rs
from rslogic.cli import run_command
from rslogic.runtime import tasks
from tests.benchmarks.workloads import as_table, uniform, write_csv

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    # With no dashboard address Dask would still open a status port on every interface.
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **settings) as cluster,
        cluster.get_client() as client,
    ):
        yield client


def test_reducts_counts_and_rules(client):
    table = as_table(uniform(60, 24, 3))
    assert rs.find_reducts(table, executor=client) == rs.find_reducts(table)
    assert (
        rs.count_reducts(table, executor=client).by_attribute
        == rs.count_reducts(table).by_attribute
    )
    assert rs.shortest_reducts(table, executor=client) == rs.shortest_reducts(table)
    small = as_table(uniform(60, 8, 3))
    assert list(rs.find_rules(small, executor=client)) == list(rs.find_rules(small))


@pytest.mark.parametrize("loss", ["errors", "rows"])
def test_approximate_reducts(client, loss):
    table, choices = as_table(uniform(100, 20, 3, missing=0.05)), {"epsilon": 0.03, "loss": loss}
    assert rs.find_reducts(table, executor=client, **choices) == rs.find_reducts(table, **choices)


def test_the_scheduler_option(client, tmp_path, capsys):
    arguments = ["reducts", str(write_csv(uniform(40, 16, 3), tmp_path / "table.csv"))]
    assert run_command(arguments) == 0
    local = capsys.readouterr().out
    assert run_command([*arguments, "--scheduler", client.scheduler.address]) == 0
    assert capsys.readouterr().out == local


@pytest.mark.parametrize("scheme", ["tcp", "bogus"])
def test_an_unreachable_scheduler(scheme, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("rslogic.runtime.cluster._SECONDS_TO_CONNECT", 0.3)
    table = write_csv(uniform(5, 3, 2), tmp_path / "table.csv")
    with socket.socket() as held:  # bound and not listening, so nothing else can answer there
        held.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{held.getsockname()[1]}"
        assert run_command(["reducts", str(table), "--scheduler", address]) == 2
    assert "cannot reach a Dask scheduler" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_killed_worker_changes_no_answer(client, monkeypatch):
    monkeypatch.setattr(tasks, "REMOTE_SECONDS", 0.01)
    table, victims = as_table(uniform(100, 46, 3)), [*client.run(os.getpid).values()][:1]
    expected = rs.count_reducts(table)

    def kill_in_mid_run(progress):
        if 0 < progress.found < expected.count and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    counts = rs.count_reducts(table, executor=client, progress=kill_in_mid_run)
    assert not victims and counts.complete
    assert (counts.by_size, counts.by_attribute) == (expected.by_size, expected.by_attribute)
