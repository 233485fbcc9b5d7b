import sys
from base64 import b64encode

import pytest

import rslogic as rs
from rslogic.logic.stand_ins import find_stand_ins
from rslogic.report import findings, make_report, page, pictures
from tests.report.samples import Page, random_table

PARTS = {"table", "core", "rules", "heuristics", "reducts", "stand-ins", "measures"}


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing takes most of a small report's time, so keep only each picture's words."""

    def draw(plot, result, mark=None):
        ax = plot(result, ax=pictures.plots.bare_axes())
        svg = f"<svg><text>{mark or ax.get_title('right')}</text></svg>"
        return pictures.Picture("data:," + b64encode(svg.encode()).decode(), None)

    monkeypatch.setattr(page, "draw", draw)


def test_the_findings_are_those_of_the_single_calls(flu, undrawn, tmp_path):
    report = make_report(flu)
    found = report.findings
    assert report.complete and set(found.statuses) == PARTS and found.timeout == 30
    assert found.core == rs.find_core(flu) and found.reducts == rs.find_reducts(flu)
    assert found.counts.by_attribute == rs.count_reducts(flu).by_attribute
    assert found.rules == rs.find_rules(flu)
    assert found.growth[-1].attributes in rs.shortest_reducts(flu)
    report.save(tmp_path / "report.html")
    read = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert set(read.pictures) == {"reducts", "frequency", "stand-ins", "heuristics", "measures"}
    assert "temperature = normal" in read.sections["rules"]
    assert not any("artial" in text for part, text in read.sections.items() if part)


def test_with_no_time_every_part_says_so(undrawn):
    report = make_report(random_table(30, 8), timeout=0)
    assert report.status == "timeout" and set(report.partial) == PARTS
    sections = Page(report.html).sections
    assert all("time ran out" in sections[part] for part in PARTS | {"frequency"})
    assert "Some parts are partial" in sections[None] and "partial" in repr(report)


def test_too_many_reducts_leave_all_the_short_ones(monkeypatch, undrawn):
    table = random_table(25, 14)
    sizes = rs.count_reducts(table).by_size
    size = min(sizes) + 1
    monkeypatch.setattr(findings, "MOST_WORDS", sizes[size - 1] + sizes[size])
    report = make_report(table)
    assert report.partial == {"stand-ins": "limit"}
    expected = find_stand_ins(rs.find_reducts(table, max_size=size))
    assert list(report.findings.stand_ins.exchanges()) == list(expected.exchanges())
    read = Page(report.html)
    assert read.pictures["stand-ins"] == [f"partial: only the reducts of up to {size} attributes"]
    assert "partial" not in read.sections["frequency"]


@pytest.mark.parametrize("room", [1, 150, 10**6])
def test_an_unfinished_count_is_marked_and_the_list_goes_by_size(monkeypatch, undrawn, room):
    def cut_short(table, **options):
        counts = rs.count_reducts(table, limit=3)
        counts.status = "timeout"
        return counts

    monkeypatch.setattr(findings, "count_reducts", cut_short)
    monkeypatch.setattr(findings, "MOST_WORDS", room)
    table = random_table(25, 14)
    report = make_report(table)
    read, found = Page(report.html), report.findings
    assert "partial" in read.pictures["reducts"][0] and "≥ 3" in read.texts
    assert "share" not in read.sections["reducts"]
    assert ("frequency" in read.pictures) == ("stand-ins" in read.pictures) == (room > 1)
    if room > 1:
        assert ("partial" in (read.pictures["frequency"][0] or "")) == (room < 10**6)
    assert ("partial" in read.sections["frequency"]) == (room < 10**6)
    if found.reducts.complete:
        assert found.reducts == rs.find_reducts(table, max_size=found.max_size)


def test_ctrl_c_keeps_what_was_found(flu, monkeypatch, undrawn):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(findings, "count_reducts", interrupt)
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
    "options", [{"kind": "x"}, {"missing": "x"}, {"method": "x"}, {"timeout": -1}]
)
def test_bad_options_are_refused(flu, options):
    with pytest.raises(rs.OptionError):
        make_report(flu, **options)


def test_a_missing_extra_is_named(flu, monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(rs.MissingExtraError, match=r"\[report\]"):
        make_report(flu)
