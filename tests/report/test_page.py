import sys
from functools import partial

import numpy as np
import pytest

import rslogic as rs
from rslogic.logic.stand_ins import find_stand_ins
from rslogic.report import class_rules, inquiry, make_report
from tests.public import needs_public_tables, read_public
from tests.report.samples import Page, random_table
from tests.selection.planted import parity, table_of, with_columns, words

PARTS = {
    "table",
    "ranking",
    "subsets",
    "rules",
    "core",
    "heuristics",
    "reducts",
    "stand-ins",
    "measures",
}
SUMMARY = {"few rules", "chance"}
PICTURED = {"ranking", "subsets", "reducts", "frequency", "stand-ins", "heuristics", "measures"}


def test_the_findings_are_those_of_the_single_calls(flu, undrawn, tmp_path):
    report = make_report(flu)
    found = report.findings
    assert report.complete and set(found.statuses) == PARTS | SUMMARY and found.timeout == 30
    assert found.core == rs.find_core(flu) and found.reducts == rs.find_reducts(flu)
    assert found.counts.by_attribute == rs.count_reducts(flu).by_attribute
    assert found.ranking == rs.rank_attributes(flu) and found.subsets == rs.best_subsets(flu)
    assert found.few_rules == rs.find_rules(flu, method="short")
    assert found.growth[-1].attributes in rs.shortest_reducts(flu)
    report.save(tmp_path / "report.html")
    read = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert set(read.pictures) == PICTURED
    assert "temperature = normal" in read.sections["rules"]
    assert not any("artial" in text for part, text in read.sections.items() if part)


def test_with_no_time_every_part_says_so(undrawn):
    report = make_report(random_table(30, 8), timeout=0)
    assert report.status == "timeout" and set(report.partial) == PARTS | SUMMARY
    sections = Page(report.html).sections
    assert all("time ran out" in sections[part] for part in PARTS | {"frequency"})
    assert "Some parts are partial" in sections[None] and "partial" in repr(report)


def test_too_many_reducts_leave_all_the_short_ones(monkeypatch, undrawn):
    table = random_table(25, 14)
    sizes = rs.count_reducts(table).by_size
    size = min(sizes) + 1
    monkeypatch.setattr(inquiry, "MOST_WORDS", sizes[size - 1] + sizes[size])
    report = make_report(table)
    assert report.partial == {"stand-ins": "limit"}
    expected = find_stand_ins(rs.find_reducts(table, max_size=size))
    assert list(report.findings.stand_ins.exchanges()) == list(expected.exchanges())
    read = Page(report.html)
    assert read.pictures["stand-ins"] == [f"partial: only the reducts of up to {size} attributes"]
    assert "partial" not in read.sections["frequency"]


def cut_short(table, **_):
    counts = rs.count_reducts(table, limit=3)
    counts.status = "timeout"
    return counts


@pytest.mark.parametrize("room", [1, 3000])
def test_a_count_out_of_reach_gives_way_to_an_estimate(monkeypatch, undrawn, room):
    monkeypatch.setattr(inquiry, "count_reducts", cut_short)
    monkeypatch.setattr(inquiry, "MOST_WORDS", room)
    monkeypatch.setattr("rslogic.logic.counting.descents.SMALL_WORK", 0)
    monkeypatch.setattr(inquiry, "estimate_reducts", partial(rs.estimate_reducts, precision=0.2))
    table = random_table(40, 28)
    report = make_report(table)
    read, found, truth = Page(report.html), report.findings, rs.count_reducts(table)
    assert not found.estimate.exact and f"about {found.estimate.count:,}" in read.texts
    assert "estimate" in read.sections["frequency"]
    for size in range(min(truth.by_size), found.max_size + 1) if found.stand_ins else ():
        assert found.family.by_size[size] == truth.by_size[size]
    assert (found.stand_ins is not None) == (room > 1)


def test_no_estimate_is_below_the_number_of_reducts_listed(monkeypatch, undrawn):
    def too_low(*arguments, **options):
        estimate = rs.estimate_reducts(*arguments, **options)
        estimate.exact, estimate.by_size = False, dict.fromkeys(estimate.by_size, 0)
        return estimate

    monkeypatch.setattr(inquiry, "count_reducts", cut_short)
    monkeypatch.setattr(inquiry, "estimate_reducts", too_low)
    monkeypatch.setattr(inquiry, "MOST_WORDS", 2)
    found = make_report(random_table(25, 14)).findings
    assert not found.reducts.complete and found.family.by_size[found.optimum.size] == 2


def test_a_whole_list_makes_up_for_an_unfinished_count(monkeypatch, undrawn):
    monkeypatch.setattr(inquiry, "count_reducts", cut_short)
    table = random_table(25, 14)
    report = make_report(table)
    assert report.complete and f"{rs.count_reducts(table).count:,}" in Page(report.html).texts


def test_it_opens_with_what_matters_and_says_what_it_did(undrawn):
    random = np.random.default_rng(0)
    table = with_columns(
        parity(1, width=6, together=(1, 4)), row=range(300), age=random.random(300)
    )
    report = make_report(table, timeout=20.25)
    sections = Page(report.html).sections
    assert list(sections)[:3] == [None, "summary", "notes"] and report.findings.timeout == 20.25
    summary = " ".join(sections["summary"].split())
    assert "2 of 7 attributes tell more" in summary and "up to 6: x1, x4." in summary
    assert "Yes." in summary and "A reduct is a set of attributes that" in summary
    assert len(report.notes) == 2 and "row" in report.notes[0] and "age" in report.notes[1]
    assert all(note[1:] in sections["notes"] for note in report.notes)


def test_raw_measurements_that_decide_by_chance_are_not_shown_as_a_finding(undrawn):
    table = table_of(np.random.default_rng(1).normal(size=(60, 4)), np.arange(60) % 2)
    sections = Page(make_report(table, discretize=None).html).sections
    assert "None tells more" in sections["summary"] and "value by value: x0" in sections["notes"]
    assert all("no shorter than chance" in sections[part] for part in ("summary", "reducts"))


def test_declarations_and_cuts_override_the_binning(undrawn):
    cells = np.random.default_rng(0).normal(size=(60, 3)).round(2)
    table = table_of(cells, (cells[:, 0] > 0).astype(int))
    assert set(make_report(rs.declare(table, within={"x0": 0.1})).findings.table.cuts) == {
        "x1",
        "x2",
    }
    cuts = make_report(table, discretize={"x0": [0]}).findings.table.cuts
    assert cuts["x0"] == (0,) and len(cuts["x1"]) == 3
    ordered = Page(make_report(rs.declare(table, increasing="all")).html).sections
    assert "class >= 1" in ordered["rules"] and "increasing: x0" in ordered["notes"]
    table = with_columns(table, **{name: words(at, 4, 60) for at, name in enumerate("abcdef")})
    fitted = Page(make_report(rs.discretize(table, "mdl")).html).sections
    assert "chosen to fit the decision" in fitted["summary"] and "ranking" not in fitted
    assert "bins were chosen to fit the true decisions" in fitted["reducts"]


def test_the_row_count_is_the_one_that_the_figures_rest_on(flu, undrawn):
    report = make_report(flu, missing="drop")
    found, text = report.findings, Page(report.html).sections[None]
    assert "7 rows, leaving out 3" in text and len(found.evaluation.actual) == 7
    assert len(found.subsets.preparation.table) == found.few_rules.decided.sum() == 7


@needs_public_tables
@pytest.mark.parametrize("name", ["hepatitis.arff", "zoo.arff"])
def test_every_class_has_rules(name, undrawn):
    table = read_public(name)
    groups = class_rules.groups_of(make_report(table).findings)
    assert len(groups) == len(table.target.values) and all(each.lines for each in groups)


def test_ctrl_c_keeps_what_was_found(flu, monkeypatch, undrawn):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(inquiry, "count_reducts", interrupt)
    report = make_report(flu)
    assert report.partial == dict.fromkeys(["reducts", "stand-ins", "measures"], "interrupted")
    sections = Page(report.html).sections
    assert "interrupted" in sections["measures"] and "partial" not in sections["rules"]


@pytest.mark.parametrize(
    ("rows", "decision", "options"),
    [
        ([[1, "a"]], 1, {}),
        ([["a"], ["b"]], 0, {}),
        ([[None, "a"], [None, "b"]], 1, {"method": "certain"}),
        ([[1, 2], [2, 1]], None, {}),
        ([[1, None, "a"], [1, 2, "b"], [2, 2, "a"]], 2, {"kind": "distribution"}),
        ([[1, None, "a"], [1, 2, "b"], [2, 2, "a"]], 2, {"missing": "drop", "method": "mlem2"}),
        ([[1, None, "a"], [1, 2, "b"], [2, 2, "a"]], 2, {"missing": "lost", "kind": "information"}),
    ],
)
def test_degenerate_tables_and_other_choices(undrawn, rows, decision, options):
    table = rs.DecisionTable.from_rows(rows, "xyz"[: len(rows[0])], decision)
    report = make_report(table, **options)
    assert report.complete
    options.pop("method", None)
    assert report.findings.reducts == rs.find_reducts(table, **options)
    assert ("rules" in Page(report.html).sections) == (decision is not None)


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "x"},
        {"discretize": "x"},
        {"seed": None},
        {"missing": "x"},
        {"method": "x"},
        {"timeout": -1},
    ],
)
def test_bad_options_are_refused(flu, options):
    with pytest.raises(rs.OptionError):
        make_report(flu, **options)


def test_a_missing_extra_is_named(flu, monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(rs.MissingExtraError, match=r"\[report\]"):
        make_report(flu)
