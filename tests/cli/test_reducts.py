import csv
import json
import sys

import pytest

import rslogic as rs
from rslogic.logic import writing
from tests.benchmarks.workloads import uniform, write_csv

FLU = [["temperature", "cough"], ["temperature", "aches"], ["headache", "cough", "aches", "nausea"]]
NAMES = ["<script>", "a_b & 100%", "[low, high]", "=1+1", "#x", "\x1b[31m"]


@pytest.fixture
def many(tmp_path):
    return write_csv(uniform(30, 16, 3), tmp_path / "many.csv")


@pytest.fixture
def awkward(tmp_path):
    """A table whose one reduct is all of NAMES."""
    rows = [[int(i == j) for j in range(len(NAMES))] + ["y"] for i in range(len(NAMES))]
    with (tmp_path / "awkward.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[*NAMES, "d"], [0] * len(NAMES) + ["n"], *rows])
    return tmp_path / "awkward.csv"


def test_text(command, flu):
    code, out, err = command("reducts", flu, "--drop", "patient")
    assert code == 0 and "read 10 rows, 5 attributes" in err
    assert out.splitlines() == [
        "# 3 generalized reducts (missing: tolerance), complete",
        "# core: empty",
        *map(", ".join, FLU),
    ]


def test_json_and_count(command, flu):
    listed = json.loads(command("reducts", flu, "--drop", "patient", "--format", "json").out)
    common = {"schema": 1, "kind": "generalized", "missing": "tolerance", "status": "complete"}
    assert listed == common | {"count": 3, "core": [], "reducts": FLU}
    counted = json.loads(command("reducts", flu, "--drop", "1", "--count", "--format", "json").out)
    assert (counted["count"], counted["by_size"]) == (3, {"2": 2, "4": 1})
    assert counted["by_attribute"]["cough"] == 2 and "reducts" not in counted


@pytest.mark.parametrize("held", [0, 1 << 20])
@pytest.mark.parametrize("ending", ["txt", "json", "jsonl", "csv"])
def test_every_list_reads_back_held_or_streamed(command, many, tmp_path, monkeypatch, held, ending):
    monkeypatch.setattr(writing, "HELD_WORDS", held)
    path = tmp_path / f"reducts.{ending}"
    assert command("reducts", many, "-o", path)[:2] == (0, "")
    code, out, _ = command("verify", many, "--reducts", path, "--no-shortest", "--format", "json")
    read = [tuple(each["attributes"]) for each in json.loads(out)["verdicts"]]
    assert code == 0 and sorted(read) == sorted(rs.find_reducts(rs.read_table(many)))


@pytest.mark.parametrize("format", ["text", "json", "jsonl", "csv", "latex"])
def test_a_partial_answer_says_so_in_every_format(command, many, format):
    for extra in [], ["--count"], ["--shortest"]:
        code, out, err = command("reducts", many, "--limit", "1", "--format", format, *extra)
        assert code == 0 and "limit" in out and "partial" in err
        code, out, _ = command("reducts", many, "--timeout", "0", "--format", format, *extra)
        assert code == 3 and "timeout" in out


def test_a_terminal_gets_a_summary_and_the_first_lines(command, many, monkeypatch):
    whole = command("reducts", many).out.splitlines()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = command("reducts", many).out.splitlines()
    assert (
        lines[:2] == whole[:2] and lines[2].startswith("# by size") and lines[3:-1] == whole[2:22]
    )
    assert f"{len(whole) - 22:,} more" in lines[-1]


def test_names_stay_text(command, awkward, tmp_path):
    def written(format):
        out = command("reducts", awkward, "--format", format).out
        assert "\x1b" not in out
        return out

    assert json.loads(written("json"))["reducts"] == [NAMES]
    assert next(csv.reader(written("csv").splitlines()))[:4] == [*NAMES[:3], "'=1+1"]
    assert r'\textless{}script\textgreater{}, a\_b \& 100\%, \texttt{"}{[}low, high{]}' in written(
        "latex"
    )
    for format in "text", "csv":
        (tmp_path / "sets").write_text(written(format))
        assert command("verify", awkward, "--reducts", tmp_path / "sets").code == 0
    command("encode", awkward, "-o", tmp_path / "f.cnf")
    assert json.loads(command("implicants", tmp_path / "f.cnf", "--format", "json").out)[
        "implicants"
    ] == [NAMES]


def test_the_empty_reduct(command, tmp_path):
    (tmp_path / "one.csv").write_text("a,d\n1,y\n2,y\n")
    assert command("reducts", tmp_path / "one.csv").out.endswith("\n{}\n")
    assert json.loads(command("reducts", tmp_path / "one.csv", "--format", "json").out)[
        "reducts"
    ] == [[]]


def test_core(command, flu):
    options = "core", flu, "--drop", "patient,cough"
    assert command(*options).out.splitlines()[1:] == ["temperature", "aches"]
    assert json.loads(command(*options, "--format", "json").out)["core"] == ["temperature", "aches"]
    assert command(*options, "--timeout", "0").code == 3


@pytest.mark.parametrize(
    "content",
    [
        '{"temperature": 9, "cough": 0.5, "nausea": 0}',
        '{"temperature": "9", "cough": 0.5, "nausea": 0}',
        "cost,name,note\n9,temperature,slow\n0.5,cough,\n0,nausea,free\n",
        "name,cost\ntemperature,9\ncough,0.5\nnausea,0\n",
        "temperature;9\r\ncough;0,5\r\nnausea;0\r\n",
    ],
)
def test_costs(command, flu, tmp_path, content):
    (tmp_path / "costs").write_text(content)
    _, out, err = command(
        "reducts", flu, "--drop", "patient", "--costs", tmp_path / "costs", "--format", "json"
    )
    found = json.loads(out)
    assert (found["reducts"], found["cost"], found["lower_bound"]) == (FLU[2:], 2.5, 2.5)
    assert "'headache', 'aches', so each costs 1" in err


def test_shortest_where(command, flu):
    out = command(
        "reducts", flu, "--shortest", "--where", "~(patient | cough)", "--format", "jsonl"
    ).out
    assert out == '["temperature", "aches"]\n'


@pytest.mark.parametrize(
    ("attributes", "code", "words"),
    [
        ("temperature,cough", 0, "a shortest generalized reduct"),
        ("headache, cough, aches, nausea", 0, "a shorter reduct: temperature, "),
        ("temperature,cough,aches", 1, "can go (not always all at once): cough, aches"),
        ("temperature", 1, "rows 1 and 4 must stay apart"),
        ("", 1, "not sufficient"),
    ],
)
def test_verify(command, flu, attributes, code, words):
    ending = command("verify", flu, "--drop", "patient", "--attributes", attributes)
    assert ending.code == code and words in ending.out


def test_certificates(command, flu, tmp_path):
    verify, folder = ("verify", flu, "--drop", "patient"), tmp_path / "proof"
    (tmp_path / "sets").write_text("{temperature, cough}\ntemperature aches\n")
    code, _, err = command(*verify, "--reducts", tmp_path / "sets", "--certificate", folder)
    assert code == 1 and ", ".join(FLU[2]) in err and not folder.exists()
    assert command(*verify, "--attributes", ",".join(FLU[2]), "--certificate", folder).code == 1
    assert command(*verify, "--attributes", ",".join(FLU[0]), "--certificate", folder).code == 0
    assert {each.name for each in folder.iterdir()} == {
        "formula.cnf",
        "proof.drup",
        "pairs.csv",
        "README.txt",
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["reducts", "nowhere.csv"], "nowhere.csv"),
        (["reducts", "FLU", "--decision", "flue"], "'flu'"),
        (["reducts", "FLU", "--kind", "best"], "--kind"),
        (["reducts", "FLU", "--limit", "-3"], "limit"),
        (["reducts", "FLU", "--engine", "z3"], "engine"),
        (["reducts", "FLU", "--where", "cough &"], "constraint"),
        (["reducts", "FLU", "--costs", "FLU"], "one column of numbers"),
        (["reducts", "FLU", "-o", "FLU"], "replace the input"),
        (["reducts", "FLU", "-o", "no/such/folder/x"], "no such folder"),
        (["reducts", "FLU", "--no-decision", "--kind", "metric"], "need a decision"),
        (["reducts", "FLU", "--frobnicate"], "--frobnicate"),
        (["reducts"], "FILE"),
        (["implicants", "FLU"], "DIMACS"),
        (["verify", "FLU"], "--attributes"),
        (["verify", "FLU", "--attributes", "coff"], "'cough'"),
        (["verify", "FLU", "--reducts", "FLU"], "line 1"),
    ],
)
def test_bad_input_gets_one_message(command, flu, arguments, cause):
    code, out, err = command(*(flu if each == "FLU" else each for each in arguments))
    assert (code, out) == (2, "")
    assert err.count("rslogic: ") == 1 and cause in err.splitlines()[-1]


def test_a_failure_leaves_the_old_file(command, many, tmp_path, monkeypatch):
    def fail_midway(*_):
        yield "half"
        raise OSError(28, "No space left on device")

    monkeypatch.setitem(writing._WRITERS, "text", fail_midway)
    (tmp_path / "out").mkdir()
    (good := tmp_path / "out" / "reducts").write_text("good")
    code, _, err = command("reducts", many, "-o", good)
    assert code == 2 and "No space" in err
    assert good.read_text() == "good" and list(good.parent.iterdir()) == [good]
