"""The scripts in examples/ run, and print the figures of their sources."""

import runpy
import sys
from pathlib import Path

import pytest

import rslogic as rs
from tests.public import DATA, expected, needs_public_tables

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def example(monkeypatch, tmp_path, capsys):
    """Run a script as Python would, in an empty folder, and give the lines that it prints."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)

    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return run


def starting(lines, start):
    return [line.removeprefix(start) for line in lines if line.startswith(start)]


def test_every_script_is_listed_and_tested():
    listing, tests = (EXAMPLES / "README.md").read_text("utf-8"), Path(__file__).read_text("utf-8")
    for script in EXAMPLES.glob("*.py"):
        assert f"({script.name})" in listing
        assert f'example("{script.name}"' in tests


def test_a_method_of_ones_own(example):
    assert example("mine.py") == []
    reduce = runpy.run_path(str(EXAMPLES / "mine.py"))["reduce"]
    table = rs.read_table(EXAMPLES / "flu.csv")
    assert "patient" not in reduce(table) and rs.verify_reduct(table, reduce(table)).is_reduct


def test_the_rule_note(example):
    lines = example("rule_note.py")
    assert lines[0] == "reducts: ('a', 'b', 'c')"
    assert lines[-8] == "7 minimal rules (missing: tolerance), complete"
    assert set(lines[-7:]) == {
        "b = 0 & c = 0 => d = 0",
        "a = 0 & b = 1 => d = 1",
        "a = 1 & c = 0 => d = 1",
        "b = 1 & c = 0 => d = 1",
        "a = 1 & b = 0 => d = 2",
        "b = 1 & c = 1 => d in {0, 1}",
        "a = 0 & c = 1 => d in {0, 2}",
    }


def test_zhang(example):
    lines = example("zhang.py")
    assert starting(lines, "mass function of price: ") == ["high 1/3, low 1/2, unknown 1/6"]
    assert starting(lines, "order: ") == ["memory weight disk price cpu"]
    assert starting(lines, "row ") == [
        "1: tolerance class [1], decision good",
        "2: tolerance class [2], decision bad",
        "3: tolerance class [3, 4, 5], decision best or good",
        "4: tolerance class [3, 4, 6], decision best or good",
        "5: tolerance class [3, 5], decision best or good",
        "6: tolerance class [4, 6], decision good",
    ]
    assert starting(lines, "drop ") == ["memory", "weight", "disk"]
    assert starting(lines, "{cpu, price}: a shortest generalized reduct")
    assert starting(lines, "all reducts: ") == ["('cpu', 'price')"]


def test_huang(example):
    lines = example("huang.py")
    blocks = [line.partition(":")[0] for line in starting(lines, "rows ")]
    assert blocks == ["[1]", "[2]", "[3, 4]", "[3, 5]", "[4, 6]"]
    assert "the same as NetworkX's maximal cliques: True" in lines
    assert lines[-5:] == [
        "4 credible rules (missing: tolerance), complete",
        "cpu = high => value = good  (support 2/3, confidence 4/5)",
        "price = high => value = good  (support 1/3, confidence 1)",
        "cpu = low => value = bad  (support 1/6, confidence 1)",
        "cpu = high & price = low => value = best  (support 1/6, confidence 1/3)",
    ]


@needs_public_tables
def test_huang_on_the_voting_records(example):
    assert example("huang.py", DATA / "vote.arff")[0].startswith("254 maximal consistent blocks")


def test_the_end_positions_of_tic_tac_toe(example):
    _, *rows = example("tic_tac_toe.py")
    assert len(set(rows)) == len(rows) == 958
    assert sum(row.endswith(",yes") for row in rows) == 626


def measure_columns(lines):
    _, *names = lines[1].split()
    rows = [list(map(float, line.split()[1:])) for line in lines[2 : lines.index("")]]
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def test_the_covering_thesis(example):
    lines = example("covering_thesis.py")
    consistency = [0.1114, 0.1322, 0.2827, 0.33, 0.5832, 0.8, 0.9436, 1, 1]
    assert measure_columns(lines) == {
        "dependency": [0, 0, 0.1253, 0.1628, 0.4186, 0.7766, 0.9436, 1, 1],
        "qian_consistency": consistency,
        "monotone_consistency": consistency,
    }
    assert starting(lines, "fc-reduct keeps {C}: not a positive reduct")
    assert starting(lines, "fc-exact keeps {}: a shortest positive reduct")


@pytest.mark.parametrize("row", expected("measures"), ids=lambda row: row["file"])
def test_the_covering_thesis_on_its_public_tables(example, row):
    for name, column in measure_columns(example("covering_thesis.py", DATA / row["file"])).items():
        assert [column[count - 1] for count in row["first"]] == row[name]


def test_the_tolerance_thesis(example):
    lines = example("tolerance_thesis.py")
    groups = [line.rpartition(": ")[2] for line in starting(lines, "group ")]
    assert groups == ["{1, 5}", "{1, 5}", "{1, 5}", "{1, 3, 5}"]
    at = lines.index("eiqbar {1, 5}: a shortest generalized reduct (missing: tolerance)")
    assert lines[at + 1] == "  certainty 3/4, consistency 7/10, support 1/2"


@needs_public_tables
def test_the_tolerance_thesis_on_lung_cancer(example):
    lines = example("tolerance_thesis.py", DATA / "formats" / "lung-cancer.data")
    assert starting(lines, "mbar {3, 4, 9, 43}: a shortest metric reduct")


def test_the_study_finds_what_was_planted(example, tmp_path, undrawn):
    lines = example("study.py")
    assert (
        starting(lines, "more than chance: ")
        == starting(lines, "suggested: ")
        == ["glucose, bmi, family"]
    )
    assert starting(lines, "on raw measurements, no shorter than chance")
    assert starting(lines, "binned and with epsilon 0.13, shorter than chance")
    assert starting(lines, "{glucose, bmi, family}: a shortest approximate reduct")
    premises = {line.partition(" => ")[0] for line in lines if " => " in line}
    assert premises == {"glucose >= 142", "bmi >= 29.45 & family = yes"}
    assert float(starting(lines, "accuracy ")[0].split()[0]) > 0.88
    assert lines[-1] == "wrote 6 files to study"
    assert "Diabetes at the clinic" in (tmp_path / "study" / "report.html").read_text("utf-8")
