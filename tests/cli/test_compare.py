import csv
import json

import pytest

from rslogic.measures import MEASURES
from tests.reference import HEURISTICS


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("=1+1,a_b & 100%,c,d,class\n1,0,0,0,0\n1,0,1,1,1\n0,0,0,0,1\n0,1,0,1,0\n")
    return path


def test_text(command, table):
    code, out, _ = command("compare", table, "--methods", "eiqbar,mbar", "--measures", "metric")
    headline, shortest, _, header, eiqbar, mbar = out.splitlines()
    assert (code, headline) == (0, "2 heuristics (missing: tolerance), complete")
    assert shortest.startswith("shortest reduct (generalized, metric): size 2")
    assert header.split()[-3:] == ["seconds", "metric", "attributes"]
    assert eiqbar.split()[:7] == ["eiqbar", "generalized", "3", "2", "1", "yes", "yes"]
    assert mbar.split()[:2] == ["mbar", "metric"]


def test_csv_has_every_measure_and_no_formula(command, table):
    rows = list(csv.DictReader(command("compare", table, "--format", "csv").out.splitlines()))
    assert tuple(row["method"] for row in rows) == HEURISTICS
    assert set(MEASURES) < set(rows[0])
    assert rows[0]["attributes"] == "'=1+1, a_b & 100%, c"


def test_latex(command, table):
    out = command("compare", table, "--format", "latex").out
    assert r"=1+1, a\_b \& 100\%, c \\" in out
    assert "\\end{tabular}" in out.splitlines()[-1]


def test_one_kind_for_all(command, table):
    found = json.loads(command("compare", table, "--kind", "information", "--format", "json").out)
    assert {row["kind"] for row in found["heuristics"]} == set(found["optima"]) == {"information"}


def test_no_last_pass(command, tmp_path):
    path = tmp_path / "xor.csv"
    path.write_text("a,b,c,d\n0,0,0,0\n0,0,1,1\n0,1,0,1\n0,1,1,0\n")
    out = command("compare", path, "--methods", "posbar", "--no-last-pass", "--format", "jsonl").out
    assert (json.loads(out)["attributes"], json.loads(out)["is_reduct"]) == (list("abc"), False)


def test_out_of_time(command, table):
    code, out, _ = command("compare", table, "--timeout", 0, "--format", "json")
    found = json.loads(out)
    assert (code, found["status"]) == (3, "timeout")
    assert {row["is_reduct"] for row in found["heuristics"]} == {None}


def test_a_covering_system(command, flu):
    found = json.loads(command("compare", flu.with_name("flats.json"), "--format", "json").out)
    assert [row["method"] for row in found["heuristics"]][:2] == ["fc-reduct", "fc-exact"]
    assert found["heuristics"][1]["is_reduct"]


@pytest.mark.parametrize("option", ["--methods", "--measures"])
def test_unknown_names(command, table, option):
    code, out, err = command("compare", table, option, "mbr")
    assert (code, out) == (2, "")
    assert f"unknown {option[2:-1]} 'mbr'" in err
