import pytest

import rslogic as rs
from rslogic.rules import strongest
from rslogic.rules.strongest import strongest_rules
from tests.report.samples import random_table


@pytest.mark.parametrize("method", [None, "certain", "possible", "credible", "mlem2"])
@pytest.mark.parametrize("seed", range(4))
def test_they_are_the_first_of_all_rules(monkeypatch, method, seed):
    monkeypatch.setattr(strongest, "MOST_HELD", 300)
    table = random_table(60, 9, seed)
    everything = rs.find_rules(table, method=method)
    assert len(everything) > 300 or method == "mlem2"
    found = strongest_rules(table, 10, method=method)
    assert found.complete and found == everything[:10]


def test_too_many_ties_or_no_time_give_a_partial_answer(monkeypatch):
    monkeypatch.setattr(strongest, "MOST_HELD", 4)
    table = rs.DecisionTable.from_rows([[0] * 9, [1] * 9], list("abcdefghi"))
    found = strongest_rules(table, 2)
    assert (len(found), found.status) == (2, "limit")
    assert strongest_rules(table, timeout=0).status == "timeout"
