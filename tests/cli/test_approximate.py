"""--epsilon and --loss, and `rslogic stability`."""

import json

import pytest


@pytest.fixture
def table(tmp_path):
    rows = ["abcd", "000y", "001x", "000x", "010y", "111y", "011x", "001x"]
    (tmp_path / "table.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    return tmp_path / "table.csv"


def test_reducts_core_and_coverings_take_a_loss(command, table):
    def ask(name, *more):
        return json.loads(command(name, table, "--epsilon", 0.2, "--format", "json", *more).out)

    found = ask("reducts", "--loss", "pairs", "--count")
    assert (found["count"], found["loss"], found["epsilon"]) == (2, "pairs", 0.2)
    assert ask("reducts", "--shortest")["count"] == 3
    assert ask("core", "--loss", "rows")["core"] == ask("covering")["core"] == ["a", "c"]


def test_a_kind_that_plays_no_part_is_noted(command, table):
    assert "plays no part" in command("core", table, "--epsilon", 0.2, "--kind", "positive").err


def test_a_verdict_names_the_rows_given_up(command, table, tmp_path):
    ending = command("verify", table, "--epsilon", 0.2, "--attributes", "c")
    assert ending.code == 0 and "loses 0.1429, and gives up 2 rows: 3, 5" in ending.out
    assert command("verify", table, "--epsilon", 0.1, "--attributes", "c").code == 1
    for name in ("list.txt", "list.json"):
        command("reducts", table, "--epsilon", 0.2, "-o", tmp_path / name)
        assert command("verify", table, "--epsilon", 0.2, "--reducts", tmp_path / name).code == 0


def test_what_does_not_apply_is_refused(command, table, tmp_path):
    for line in (["verify", "--attributes", "c", "--certificate", tmp_path / "proof"], ["encode"]):
        ending = command(line[0], table, "--epsilon", 0.2, *line[1:])
        assert ending.code == 2 and "--epsilon" in ending.err


def test_stability(command, table):
    found = json.loads(command("stability", table, "--rounds", 5, "--format", "json").out)
    assert (found["rounds"], len(found["chance"]["sizes"])) == (5, 20)
    assert [each["attributes"] for each in found["reducts"]] == [["a", "b", "c"]]
