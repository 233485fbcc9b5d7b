"""A kind that is added in one place works in every question and in the command."""

import json

import pytest

import rslogic as rs
from rslogic.cli import run_command
from rslogic.criteria.kinds import KINDS, Kind, different_labels

# Only the rows that are surely of the first class must stay so.
TOY = Kind(
    lambda own, full: different_labels(own, among=(own == 0) & (full().variety == 1)),
    lambda own, full, part: (own != 0) | ((part.variety == 1) == (full.variety == 1)),
)


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setitem(KINDS, "toy", TOY)
    rows = [(0, 0, 0, "n"), (1, 1, 0, "y"), (1, 1, 1, "z")]
    return rs.DecisionTable.from_rows(rows, [*"abcd"])


def test_reducts_and_verdicts(table):
    assert rs.find_reducts(table, kind="toy") == [("a",), ("b",)] != rs.find_reducts(table)
    assert rs.count_reducts(table, kind="toy").count == len(rs.shortest_reducts(table, kind="toy"))
    good, spare, poor = rs.verify_reducts(table, [["a"], ["a", "c"], ["c"]], kind="toy")
    assert good.is_shortest and spare.redundant == ("c",) and poor.conflict == (0, 1)


def test_heuristics_are_judged_by_it(table):
    trials = {each.method: each for each in rs.compare_heuristics(table, kind="toy")}
    assert (trials["johnson"].excess, trials["eiqbar"].excess) == (0, 1)


@pytest.mark.parametrize("line", ["reducts", "core", "compare", "verify --attributes a"])
def test_the_command(table, line, tmp_path, capsys):
    table.to_frame().to_csv(tmp_path / "t.csv", index=False)
    name, *options = line.split()
    assert (
        run_command([name, str(tmp_path / "t.csv"), *options, "--kind=toy", "--format=json"]) == 0
    )
    assert json.loads(capsys.readouterr().out)["kind"] == "toy"
