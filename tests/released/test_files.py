"""The files here were written, or read, by version 0.1.0. They open whole. Never rewrite them."""

import json
from pathlib import Path

import pytest

import rslogic as rs
from rslogic.cli import run_command

REDUCTS = [["temp"], ["dose, mg", "größe"], ["größe", "=1+1", 'say "hi"']]


@pytest.fixture
def ask(capsys, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)

    def run(line):
        assert run_command([*line.split(), "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def stored(name):
    return json.loads(Path(name).read_text("utf-8"))


@pytest.mark.parametrize("ending", ["json", "jsonl", "csv", "txt"])
def test_lists_of_reducts(ask, ending):
    verdicts = ask(f"verify table.csv --reducts reducts.{ending}")["verdicts"]
    assert [each["attributes"] for each in verdicts] == REDUCTS


def test_json_keeps_its_keys_and_their_values(ask):
    for line, name in [
        ("reducts table.csv", "reducts.json"),
        ("implicants formula.cnf", "implicants.json"),
        ("covering system.json", "covering-reducts.json"),
    ]:
        now, then = ask(line), stored(name)
        assert {key: now[key] for key in then} == then


def test_named_dimacs(ask):
    assert rs.Cnf.read_dimacs("formula.cnf") == rs.encode(rs.read_table("table.csv"))


def test_cuts(ask):
    columns = ask("describe table.csv --discretize cuts.json")["columns"]
    cut = {each["column"]: each["values"] for each in columns if each["type"] == "interval"}
    assert cut.keys() == stored("cuts.json").keys()
    assert all(str(at) in cut[name] for name, cuts in stored("cuts.json").items() for at in cuts)


def test_a_covering_system_and_its_reducts(ask):
    assert len(ask("verify system.json --reducts covering-reducts.json")["verdicts"]) == 2
    system = rs.read_system("system.json")
    assert set(system.coverings["colour"].blocks) == {
        frozenset(b) for b in ([1], [1, 2, 3], [3, 4])
    }
