"""`rslogic rules` and `rslogic predict`."""

import json

import pytest


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "rules.json"


def predictions(command, *arguments):
    ending = command("predict", *arguments, "--format", "json")
    assert ending.code == 0, ending.err
    return [(row["prediction"], row["match"]) for row in json.loads(ending.out)["predictions"]]


def test_rules_are_listed_saved_and_applied(command, write, saved):
    table = write("t.csv", "a,b,d\n0,0,n\n0,1,y\n1,0,y\n1,1,y\n")
    listed = command("rules", table, "--format", "csv").out.splitlines()
    assert [line.rsplit(",", 3)[0] for line in listed] == [
        "rule,if,then,support,confidence,coverage,lift,right,matched",
        "1,a = 1,d = y,0.5,1.0,0.6666666666666666,1.3333333333333333,2,2",
        "2,b = 1,d = y,0.5,1.0,0.6666666666666666,1.3333333333333333,2,2",
        "3,a = 0 & b = 0,d = n,0.25,1.0,1.0,4.0,1,1",
    ]
    assert command("rules", table, "-o", saved).code == 0
    new = write("new.csv", "d,b,a\nn,0,0\nn,1,1\n?,7,0\ny,7,7\n")
    assert command("predict", saved, new, "--format", "csv").out.splitlines() == [
        "row,prediction,actual,share,match,voters,rules",
        "1,n,n,1.0,one,1,3",
        '2,y,n,1.0,several,2,"1, 2"',
        "3,n,,1.0,partial,1,3",
        "4,y,y,0.75,none,0,{}",
    ]
    command("rules", write("u.csv", "a,d\np,n\nq,y\n"), "-o", other := saved.with_stem("u"))
    assert "never saw: 'p.'" in command("predict", other, write("v.csv", "a\np.\nq\n")).err
    assert "accuracy 0.6667" in command("predict", saved, new).out


def test_cuts_are_saved_and_applied(command, write, saved):
    table = write("t.csv", "x,d\n1,n\n2,y\n")
    assert "x >= 2" in command("rules", table, "--discretize", "discernibility").out
    command("rules", table, "--discretize", "discernibility", "-o", saved)
    new = write("new.csv", "x\n-9\n1.5\n99\n")
    assert predictions(command, saved, new) == [("n", "one"), ("y", "one"), ("y", "one")]
    assert command("predict", saved, new, "--discretize", "mdl").code == 2


def test_cells_are_read_as_they_were_in_training(command, write, saved):
    table = write("t.csv", "a,d\nYes,y\nyes,y\nNA,n\nx,m\n")
    command("rules", table, "--case", "fold", "--na", '"-,-",?', "-o", saved)
    new = write("new.csv", 'a\nYES\nNA\n"-,-"\n')
    assert predictions(command, saved, new) == [("y", "one"), ("n", "one"), ("y", "several")]


def test_explain(command, write):
    rows = "0,0,0,0 0,1,0,1 0,0,1,0 1,1,0,1 1,1,1,1 1,1,1,0 0,0,1,2 1,0,1,2"
    table = write("t.csv", "\n".join(["a,b,c,d", *rows.split()]))
    text = command("rules", table, "--explain", 1).out
    assert text.startswith("row 1: a = 0 & b = 0 & c = 0\n\nfor d = 0\n  7 clauses\n    row 2: b\n")
    assert "2 clauses\n    b\n    c\n  1 prime implicant\n    b & c\n" in text
    assert text.endswith("    b = 0 & c = 0 => d = 0\n")
    [steps] = json.loads(command("rules", table, "--explain", 1, "--format", "json").out)[
        "derivations"
    ]
    assert (steps["absorbed"], steps["implicants"]) == ([["b"], ["c"]], [["b", "c"]])
    assert "positive region" in command("rules", table, "--explain", 3, "--method", "certain").out
    assert command("rules", table, "--explain", 1, "--method", "credible").out.startswith("block 1")
    for wrong in (["0"], ["9"], ["1", "--method", "mlem2"], ["1", "--cover"]):
        assert command("rules", table, "--explain", *wrong).code == 2


def test_cover_and_partial_results(command, flu, saved):
    assert command("rules", flu, "--drop", "patient", "--cover").out.startswith("4 minimal rules")
    assert command("rules", flu, "--timeout", 0).code == 3
    assert command("rules", flu, "--limit", 2, "-o", saved).code == 0
    assert "partial (limit reached)" in command("predict", saved, flu).err


def test_bad_input_to_predict(command, flu, write, saved):
    command("rules", flu, "--drop", "patient", "-o", saved)
    for arguments, message in (
        ([flu, saved], "for a rules file, write one"),
        ([write("cut.json", saved.read_text()[:-40]), flu], "not valid JSON"),
        ([saved, write("new.csv", "temperature\nhigh\n")], "need the column 'cough'"),
        ([saved, flu, "-o", saved], "would replace the input"),
    ):
        ending = command("predict", *arguments)
        assert (ending.code, ending.out) == (2, "")
        assert message in ending.err


def test_a_target_a_constraint_and_the_strongest(command, write):
    table = write("t.csv", "a,b,d\n0,0,n\n0,1,y\n1,0,y\n1,1,y\n")

    def premises(*options):
        lines = command("rules", table, "--format", "csv", *options).out.splitlines()[1:]
        return [line.split(",")[1] for line in lines]

    assert premises("--target", "n") == ["a = 0 & b = 0"]
    assert premises("--where", "~a") == ["b = 1"]
    assert premises("--strongest", 1) == ["a = 1"]
    assert premises("--strongest", 1, "--per-class") == ["a = 0 & b = 0", "a = 1"]
    for wrong in (["--per-class"], ["--strongest", 1, "--limit", 1], ["--target", "m"]):
        assert command("rules", table, *wrong).code == 2


def test_saved_rules_say_how_many_rows_they_leave_uncovered(command, write, saved):
    table = write("t.csv", "a,d\np,n\np,y\nq,y\n")
    assert (
        "matches 2 training rows" in command("rules", table, "--method", "certain", "-o", saved).err
    )
    assert json.loads(saved.read_text())["uncovered"] == 2
    assert "no rule matches 2 of 3" in command("rules", table, "--method", "certain").out
