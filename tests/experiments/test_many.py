"""Many tables, and the user's own functions."""

import itertools
import json
import sys

import numpy as np
import pytest

import rslogic as rs
from rslogic.cli import run_command
from tests.selection.planted import table_of
from tests.strategies import build, parse

SMALL = {"one": "1000>0 1011>1 0000>1 0101>0", "two": "000>0 011>0 101>1"}


def small():
    return {name: build(parse(text)) for name, text in SMALL.items()}


def test_means_and_mean_ranks():
    methods = ["eiqbar", ("all", lambda table: table.attributes), ("none", lambda _: [])]
    found = rs.compare_heuristics(small(), methods, folds=2)
    assert [(each.table, each.size, each.excess, each.is_reduct) for each in found] == [
        *[("one", 3, 1, True), ("one", 4, 2, False), ("one", 0, None, False)],
        *[("two", 1, 0, True), ("two", 3, 2, False), ("two", 0, None, False)],
    ]
    frame = found.to_frame().set_index(["table", "method"])
    assert frame.loc["mean"]["size"].tolist() == [2, 3.5, 0]
    assert frame.loc["mean"]["sufficient"].tolist() == [1, 1, 0]
    # The empty set is the shortest of the three, but it is not sufficient.
    assert frame.loc["mean rank"]["size"].tolist() == [1, 2, 3]
    assert found.complete and found.standings["eiqbar"].means["excess"] == 0.5


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda _: 1 / 0, "raised ZeroDivisionError"),
        (lambda _: sys.exit(1), "raised SystemExit"),
        (lambda _: None, "returned None"),
        (lambda _: [0, 1], "returned 0, which is not the name"),
        (lambda table: [table.decision], "not the name of an attribute"),
        (lambda _: [["a"]], "not the name of an attribute"),
        (lambda _: itertools.repeat("a"), "not the names"),
    ],
)
def test_a_function_that_fails_is_reported_in_its_row(function, words):
    found = rs.compare_heuristics(small(), [("mine", function), "mbar"], folds=2)
    assert all(words in each.error and each.size is None for each in found[::2])
    assert all(each.is_reduct and each.accuracy is not None for each in found[1::2])
    mine = found.standings["mine"]
    assert found.complete and mine.means["size"] is None and mine.ranks["accuracy"] == 2


def test_selection_and_cuts_see_only_the_training_rows():
    cells, seen = np.random.default_rng(0).normal(size=(40, 3)), []

    def first(table):
        seen.append((len(table), table.cuts["x0"]))
        return "x0"

    table = table_of(cells, cells[:, 0] > 0)
    methods = [first, ("noise", lambda _: ["x1"])]
    told, noise = rs.compare_heuristics(table, methods, folds=4, discretize="frequency")
    assert [rows for rows, _ in seen] == [40, 30, 30, 30, 30] and len(set(seen)) == 5
    assert told.method == "first" and told.accuracy > 0.9 > 0.7 > noise.accuracy


def test_a_method_that_does_not_suit_one_table_leaves_the_others():
    tables = small() | {"bare": rs.DecisionTable(small()["one"].conditions)}
    found = rs.compare_heuristics(tables, ["mbar", "johnson"], folds=2)
    assert [bool(each.error) for each in found] == [False] * 4 + [True, False]
    assert found.complete and found[-1].is_reduct and found[-1].accuracy is None
    with pytest.raises(rs.OptionError, match="bare: positive reducts need a decision"):
        rs.compare_heuristics(tables, kind="positive")


def test_the_command_takes_files_and_a_function_in_a_file(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, table in small().items():
        table.to_frame().to_csv(f"{name}.csv", index=False)
    (tmp_path / "mine.py").write_text("def reduce(table):\n    print('hello')\n    return ['a']\n")
    line = ["compare", "one.csv", "two.csv", "--format", "json", "--methods"]
    assert run_command([*line, "quickreduct,mine.py:reduce"]) == 0
    rows = json.loads(capsys.readouterr().out)["heuristics"]
    assert [each["table"] for each in rows[1::2]] == ["one", "two", "mean", "mean rank"]
    assert [each["is_shortest"] for each in rows[1:4:2]] == [False, True]
    assert all(each["accuracy"] is not None for each in rows)
    for method, words in [("mine.py:other", "no function"), ("gone.py:reduce", "cannot run")]:
        assert run_command([*line, method]) == 2 and words in capsys.readouterr().err
    assert run_command([*line, "mine.py:reduce", "-o", "mine.py"]) == 2
