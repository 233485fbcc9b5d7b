import json

import pytest


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("=1+1,a_b & 100%,class\n1,x,no\n2,x,no\n2,?,yes\n3,y,yes\n")
    return path


def test_text_has_every_part(command, table):
    code, out, _ = command("describe", table)
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert (code, lines[0]) == (0, "4 rows, 2 attributes, 2 decision classes")
    assert "=1+1 attribute numeric 3 0 1 to 3" in lines
    assert "2 inconsistent rows: 2, 3" in lines
    assert lines[-1] == "yes 2 1 3 0.5000 0.3333"


def test_json_has_every_part(command, table):
    found = json.loads(command("describe", table, "--format", "json").out)
    assert (found["inconsistent"], found["dependency"]) == ([2, 3], 0.5)
    assert [column["missing"] for column in found["columns"]] == [0, 1, 0]
    assert [each["decision"] for each in found["classes"]] == ["no", "yes"]


def test_one_part_at_a_time(command, table):
    def written(*options):
        return command("describe", table, *options).out.splitlines()

    assert written("--format", "csv")[1].startswith("'=1+1,attribute")
    assert written("--format", "csv", "--part", "inconsistent") == ["row,decision", "2,no", "3,yes"]
    assert written("--part", "classes", "--missing", "value")[0] == "consistent"
    assert any(line.startswith(r"a\_b \& 100\% &") for line in written("--format", "latex"))


def test_without_a_decision(command, table):
    assert command("describe", table, "--no-decision").out.startswith("4 rows, 3 attributes, no d")
    assert command("describe", table, "--no-decision", "--part", "classes").code == 2
