"""What every result and every command owes its reader, whatever the question."""

import csv
import json
import pickle

import pytest

import rslogic as rs
from rslogic.cli import run_command
from rslogic.output.grids import FORMATS
from rslogic.output.result import Result
from tests.cli.test_names_stay_text import ALL, LINES
from tests.report.samples import ODD_NAMES, random_table

QUESTIONS = [
    rs.find_reducts,
    rs.iter_reducts,
    rs.count_reducts,
    rs.shortest_reducts,
    rs.estimate_reducts,
    rs.find_core,
    rs.encode,
    lambda table: rs.verify_reduct(table, ["weight"]),
    lambda table: rs.verify_reducts(table, [["weight"], ["age"]]),
    lambda table: rs.find_stand_ins(rs.find_reducts(table)),
    lambda table: rs.approximate(table, [0, 1]),
    rs.approximate_classes,
    rs.measure,
    rs.measure_stepwise,
    rs.describe,
    lambda table: rs.greedy_reduct(table, "eiqbar"),
    rs.compare_heuristics,
    rs.find_blocks,
    rs.cross_check_blocks,
    rs.find_rules,
    rs.strongest_rules,
    lambda table: rs.explain_rules(table, 0),
    lambda table: rs.predict(rs.find_rules(table), table),
    lambda table: rs.find_reducts(table, epsilon=0.1),
    lambda table: rs.stability(table, rounds=1),
]
every_question = pytest.mark.parametrize("ask", QUESTIONS)


@pytest.fixture(scope="module")
def patients():
    rows = [(f"p{x}", 60 + 1.5 * x, 20 + x % 4, "ab"[x % 2], "ny"[x % 3 > 0]) for x in range(12)]
    table = rs.DecisionTable.from_rows(rows, ["name", "weight", "age", "ward", "ill"])
    return rs.declare(table, within={"age": 1})


def strictly(text):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(text, parse_constant=refuse)


@every_question
def test_the_heading_names_declarations_ids_and_measurements(patients, ask):
    caveats = "within: age=1; compared value by value: name, weight"
    assert caveats in repr(ask(patients))
    assert caveats in ask(patients)._repr_html_()
    for format in ("text", "latex"):
        assert caveats in "".join(ask(patients).lines(format))
    facts = strictly("".join(ask(patients).lines("json")))
    assert (facts["declared"], facts["value_by_value"]) == ({"age": "within 1"}, ["name", "weight"])


@every_question
def test_a_result_writes_itself(patients, ask, tmp_path):
    assert isinstance(ask(patients), Result) and len(ask(patients).to_frame().columns)
    for format in FORMATS:
        ask(patients).write(tmp_path / "out", format)
        assert (tmp_path / "out").stat().st_size or (format == "jsonl" and not ask(patients))
    with pytest.raises(rs.OptionError, match="format"):
        ask(patients).write(tmp_path / "out", "pdf")


def test_saved_rules_keep_their_heading(patients, tmp_path):
    (rules := rs.find_rules(patients)).save(tmp_path / "rules.json")
    assert repr(rs.load_rules(tmp_path / "rules.json")) == repr(rules)


def test_categories_and_bins_need_no_caveat(patients):
    table = rs.discretize(patients.select(["weight", "ward"]), "width", bins=12)
    assert repr(rs.count_reducts(table)).endswith("(missing: tolerance), complete")


@pytest.mark.parametrize("method", ["discernibility", "exact"])
def test_a_core_that_the_cuts_made_says_so(patients, method):
    table = rs.discretize(patients.select(["weight", "ward"]), method)
    assert "cuts: chosen for discernibility" in repr(rs.find_core(table))
    for result in rs.find_core(table), rs.find_reducts(table), rs.count_reducts(table):
        assert "other cuts give another core" in "".join(result.lines())


def test_every_result_on_reducts_has_the_core():
    table = random_table(25, 6)
    stream, core = rs.iter_reducts(table), rs.find_core(table)
    results = [rs.find_reducts(table), rs.count_reducts(table), rs.shortest_reducts(table)]
    assert core and list(stream) and {each.core for each in [stream, *results]} == {core}
    assert pickle.loads(pickle.dumps(core)) == core


def test_counts_are_equal_by_their_figures():
    table = random_table(20, 8)
    assert rs.count_reducts(table) == rs.count_reducts(table) == rs.find_reducts(table).counts()
    assert rs.count_reducts(table) != rs.count_reducts(table, limit=2)


def test_a_partial_count_is_given_as_lower_bounds():
    text = "".join(rs.count_reducts(random_table(20, 8), limit=2).lines())
    assert "lower bounds" in text and "share" not in text and "%" not in text


@pytest.mark.parametrize(
    "call",
    [
        lambda table: rs.greedy_reduct(table, "eiqbar", max_size=1),
        lambda table: rs.measure(table, engine="x"),
        lambda table: rs.find_core(table, limit=1),
        lambda table: rs.find_reducts(table, max_size=1.6),
    ],
)
def test_an_option_is_never_ignored_or_rounded(patients, call):
    with pytest.raises(rs.OptionError, match=r"max_size|engine|limit"):
        call(patients)


@pytest.fixture(scope="module")
def infinite(tmp_path_factory):
    """The files that `LINES` name, with infinities among their cells and classes."""
    folder, cells = tmp_path_factory.mktemp("infinite"), ["-inf", "inf", "0.5"]
    rows = [[cells[x // 3**at % 3] for at in (0, 1, 0, 1, 0)] + [cells[x % 2]] for x in range(9)]
    for name in ("odd", "core", "predict"):
        with (folder / f"{name}.csv").open("w", newline="") as stream:
            csv.writer(stream).writerows([[*ODD_NAMES, "class"], *rows * 2])
    for name, made in [("rules", "rules.json"), ("reducts", "reducts.txt"), ("encode", "odd.cnf")]:
        assert run_command([name, str(folder / "odd.csv"), "-o", str(folder / made)]) == 0
    return folder


@pytest.mark.parametrize("format", ["json", "jsonl"])
@pytest.mark.parametrize("line", LINES)
def test_json_is_strict_even_with_infinities(infinite, monkeypatch, capsys, line, format):
    monkeypatch.chdir(infinite)
    code = run_command([*(ALL if w == "ALL" else w for w in line.split()), "--format", format])
    out, err = capsys.readouterr()
    assert code in (0, 1), err
    documents = [strictly(each) for each in (out.splitlines() if format == "jsonl" else [out])]
    assert format == "jsonl" or documents[0]["schema"] >= 1
