import pytest

import rslogic as rs
from rslogic.blocks import find
from rslogic.rules.exact import search as exact
from tests.benchmarks.workloads import as_table, uniform


def stop_at(count):
    def progress(now):
        if now.found > count:
            raise KeyboardInterrupt

    return progress


def test_a_run_cut_short_keeps_only_what_it_can_finish_promptly(monkeypatch):
    monkeypatch.setattr(exact, "RULES_A_SECOND", 100)
    monkeypatch.setattr(find, "_BLOCKS_A_SECOND", 100)
    rules = rs.find_rules(as_table(uniform(400, 50, 3)), progress=stop_at(5000))
    assert rules.status == "interrupted" and 20 <= len(rules) < 1000
    assert {rule.confidence for rule in rules} == {1}
    cells = [[v if a == b else None for b in range(30)] for a in range(30) for v in "01"]
    table = rs.DecisionTable.from_rows(cells, range(30), decision=None)
    blocks = rs.find_blocks(table, progress=stop_at(5000))
    assert blocks.status == "interrupted" and 20 <= len(blocks) < 1000
    assert {len(block.rows) for block in blocks} == {30}


def test_an_explanation_stops_too():
    table = as_table(uniform(1000, 90, 3))
    explanation = rs.explain_rules(table, 0, progress=stop_at(5000))
    assert explanation.status == "interrupted"
    assert "partial (interrupted)" in "".join(explanation.preview())
    with pytest.raises(rs.OutOfTimeError):
        rs.explain_rules(table, 0, timeout=0)


def test_a_time_out_bounds_how_much_an_explanation_has_to_write(monkeypatch):
    monkeypatch.setattr("rslogic.rules.explanation.WRITTEN_A_SECOND", 0.01)
    table = as_table(uniform(40, 16, 3))
    explanation = rs.explain_rules(table, 0, timeout=550)
    assert len(explanation.derivations[0].rules) == 5
    assert "partial (limit reached)" in "".join(explanation.lines())
    assert rs.explain_rules(table, 0, timeout=550, limit=10**6).status == "complete"
