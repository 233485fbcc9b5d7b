"""Declarations, study files, whole numbers and choice lists."""

import json
from fractions import Fraction

import pytest

from rslogic.cli import COMMANDS
from rslogic.cli.options import Reading
from rslogic.table.comparisons import Order, Within

SHOP = """\
id,age,"a, b",band,safety,class
p,20,1.5,<30,low,1
q,24,2.5,<30,high,2
r,40,1.5,">=30, old",med,2
s,60,3.5,">=30, old",low,1
"""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP)
    return tmp_path / "shop.csv"


@pytest.fixture
def tables(monkeypatch):
    """The tables that commands have read."""
    seen, declared = [], Reading.declared
    monkeypatch.setattr(Reading, "declared", lambda *a: seen.append(declared(*a)) or seen[-1])
    return seen


def study(shop, text):
    (path := shop.with_name("study.toml")).write_text(text)
    return "--options", path


ORDERS = 'safety=low<med<high, band="<30" < ">=30, old"'
TOML = """
file = "shop.csv"
drop = ["id"]
within = { age = 5, "a, b" = "10%" }
increasing = "all"
decreasing = ["band"]
[order]
safety = "low<med<high"
band = ["<30", ">=30, old"]
"""


@pytest.mark.parametrize("typed", [True, False])
def test_declarations_reach_the_table(command, shop, tables, typed):
    line = [shop, "--drop=id", "--within", "10%", "--within", "age=5", "--order", ORDERS]
    line += ["--increasing", "all", "--decreasing", "band"]
    command("describe", *(line if typed else study(shop, TOML)))
    assert dict(tables[0].comparisons) == {
        "age": Within(Fraction(5)),
        "a, b": Within(Fraction(1, 5)),
        "band": Order(False),
        "safety": Order(True),
        "class": Order(True),
    }
    assert dict(tables[0].orders) == {
        "safety": ("low", "med", "high"),
        "band": ("<30", ">=30, old"),
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--within age=0,5", "cannot read '5'"),
        ("--within 0,5", "cannot read '5'"),
        ("--within age=-1", "0 or more"),
        ("--within age=1,age=2", "twice"),
        ("--within 1 --within 2", "two distances"),
        ("--within 1,age=1 --increasing age", "declared as both"),
        ("--increasing safety", "has no order"),
        ("--increasing safety --order safety=low,med,high", "low<med<high"),
        ("--increasing safety --order safety=low<med", "leaves out 'high'"),
        ("--max-size 1.6", "--max-size must be a whole number"),
        ("--bins=2.5", "--bins must be a whole number"),
        ("--limit 1e-1", "--limit must be a whole number"),
        ("--kind nice", "unknown kind 'nice'"),
    ],
)
def test_a_wrong_option_is_refused(command, shop, line, cause):
    code, out, err = command("reducts", shop, *line.split())
    assert (code, out) == (2, "") and cause in err


@pytest.mark.parametrize("name", ["compare", "rules", "evaluate"])
def test_the_file_the_seed_and_weights_serve_every_command(command, shop, name):
    text = 'file = "shop.csv"\nseed = 3\nfolds = 2\nclass_weight = { 1 = 2, 2 = 1 }'
    code, _, err = command(name, *study(shop, text))
    assert code == 0, err


def test_one_study_serves_several_commands_and_the_line_wins(command, shop):
    options = study(
        shop,
        """
        file = "shop.csv"
        drop = ["id", "a, b"]
        decision = "class"
        format = "json"
        min_support = 0.5
        max-size = 3
        no-header = false
        na = []
        discretize = { age = [30] }
        [reducts]
        max_size = 1
        count = true
        [rules]
        output = "rules.json"
        """,
    )
    code, out, err = command("reducts", *options)
    assert code == 0, err
    found = json.loads(out)
    assert found["only"] == {"max_size": 1}
    assert found["by_attribute"] == {"age": 0, "band": 0, "safety": 1}
    line = ["--max-size", 2, "--count=false", "--no-decision", "--drop", "2,3,4,5,6"]
    found = json.loads(command("reducts", *options, *line, "--discretize", "width").out)
    assert (found["only"], found["reducts"]) == ({"max_size": 2}, [["id"]])
    assert command("rules", *options).code == 0
    made = json.loads(command("predict", shop.with_name("rules.json"), *options).out)
    assert made["count"] == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("max_sise = 2", "did you mean 'max-size'"),
        ("[reduct]\ncount = true", "did you mean 'reducts'"),
        ("[reducts]\nfolds = 2", "unknown option of reducts 'folds'"),
        ("options = 'other.toml'", "unknown option 'options'"),
        ("max-size = 1.6", "whole number"),
        ("max-size = true", "one text or number"),
        ("max-size = 1\nmax_size = 2", "twice"),
        ("count = 'yes'", "true or false"),
        ("kind = ['positive']", "one text or number"),
        ("drop = { a = 1 }", "a list of names"),
        ("kind = positive", "not valid TOML"),
        ("output = 'study.toml'", "would replace the input"),
    ],
)
def test_a_wrong_study_is_refused(command, shop, text, cause):
    code, out, err = command("reducts", shop, *study(shop, text))
    assert (code, out) == (2, "") and cause in err


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_reads_a_study(command, shop, name):
    assert "unknown option 'nonsense'" in command(name, *study(shop, "nonsense = 1")).err


@pytest.mark.parametrize("name", sorted({*COMMANDS} - {"implicants", "predict"}))
@pytest.mark.parametrize("victim", ["shop.csv", "cuts", "study.toml"])
def test_no_input_is_replaced(command, shop, monkeypatch, name, victim):
    monkeypatch.chdir(shop.parent)
    (shop.parent / "cuts").write_text('{"age": [30]}')
    (shop.parent / "study.toml").write_text("")
    code, _, err = command(name, shop, "--discretize=cuts", "--options=study.toml", "-o", victim)
    assert code == 2 and "would replace the input" in err


@pytest.mark.parametrize(
    "line", ["predict kept shop.csv", "compare shop.csv --methods mbar,kept:f", "implicants kept"]
)
def test_nor_is_any_other_input(command, shop, monkeypatch, line):
    monkeypatch.chdir(shop.parent)
    (shop.parent / "kept").write_text("")
    assert "would replace the input" in command(*line.split(), "-o", "kept").err


def test_a_saved_model_replaces_neither_the_table_nor_the_figures(command, shop):
    assert "would replace the input" in command("evaluate", shop, "--save", shop).err
    both = shop.with_name("out.json")
    assert "the same file" in command("evaluate", shop, "--save", both, "-o", both).err
