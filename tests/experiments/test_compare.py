import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.experiments import contest
from tests import reference
from tests.strategies import attribute_name, build, named, parse, tables

MISLEADING = parse("1000>0 1011>1 0000>1 0101>0")


def check_verdicts(comparison, naive, missing):
    """Whatever is claimed is true. What was left undecided is passed over."""
    for trial in comparison:
        reducts = named(reference.reducts(naive, trial.kind, missing))
        shortest = min(map(len, reducts))
        assert trial.lower_bound <= shortest
        assert trial.shortest in (None, shortest)
        if trial.attributes is not None:
            held = [a for a in naive.attributes if attribute_name(a) in trial.attributes]
            assert trial.sufficient in (None, reference.keeps(naive, held, trial.kind, missing))
            assert trial.is_reduct in (None, trial.attributes in reducts)
            assert trial.is_shortest in (
                None,
                trial.attributes in reducts and len(held) == shortest,
            )


@pytest.mark.parametrize("own_kind", [True, False])
@settings(max_examples=40)
@given(tables(), st.sampled_from(reference.SEMANTICS), st.sampled_from(reference.KINDS))
def test_verdicts_are_the_reference(own_kind, naive, missing, kind):
    assume(reference.universe(naive, missing))
    table = build(naive)
    comparison = rs.compare_heuristics(table, kind=None if own_kind else kind, missing=missing)
    assert comparison.complete
    assert tuple(trial.method for trial in comparison) == reference.HEURISTICS
    check_verdicts(comparison, naive, missing)
    for trial in comparison:
        assert None not in (trial.sufficient, trial.is_reduct, trial.is_shortest, trial.shortest)
        assert trial.sufficient if own_kind else trial.kind == kind
        assert trial.excess == (trial.size - trial.shortest if trial.sufficient else None)
        assert trial.measures == rs.measure(table, trial.attributes, missing=missing)


def test_the_frame_has_a_row_a_heuristic():
    pytest.importorskip("pandas")
    frame = rs.compare_heuristics(build(MISLEADING)).to_frame().set_index("method")
    columns = ["attributes", "size", "is_reduct", "excess", "dependency"]
    assert list(frame.loc["eiqbar", columns]) == [("a", "b", "c"), 3, True, 1, 1]
    assert frame.loc["dfbar", "kind"] == "distribution"


def test_a_consistent_table_takes_one_search(monkeypatch):
    searched = []

    def search(table, **options):
        searched.append(options["kind"])
        return rs.shortest_reducts(table, **options)

    monkeypatch.setattr(contest, "shortest_reducts", search)
    comparison = rs.compare_heuristics(build(MISLEADING))
    assert searched == ["positive"]
    assert {trial.shortest for trial in comparison} == {2}


def test_no_time_leaves_everything_undecided():
    comparison = rs.compare_heuristics(build(MISLEADING), timeout=0)
    assert comparison.status == "timeout"
    assert "partial (timeout)" in repr(comparison)
    assert {(t.attributes, t.is_reduct, t.is_shortest, t.excess) for t in comparison} == {
        (None,) * 4
    }


def test_without_the_shortest_the_rest_is_still_told(monkeypatch):
    def search(table, **options):
        return rs.shortest_reducts(table, **options | {"timeout": 0})

    monkeypatch.setattr(contest, "shortest_reducts", search)
    comparison = rs.compare_heuristics(build(MISLEADING), ["eiqbar", "evidence-full"])
    assert comparison.status == "timeout"
    assert {(trial.is_reduct, trial.shortest, trial.excess) for trial in comparison} == {
        (True, None, None)
    }
    check_verdicts(comparison, MISLEADING, "tolerance")


@pytest.mark.parametrize("reports", range(0, 40, 3))
def test_an_interrupt_keeps_what_is_known(reports):
    calls = iter(range(reports))

    def progress(_):
        if next(calls, None) is None:
            raise KeyboardInterrupt

    comparison = rs.compare_heuristics(build(MISLEADING), progress=progress)
    undecided = any(trial.shortest is None for trial in comparison)
    assert comparison.status == ("interrupted" if undecided else "complete")
    check_verdicts(comparison, MISLEADING, "tolerance")


def test_without_a_decision_only_johnson_runs():
    (trial,) = rs.compare_heuristics(build(parse("001 011 110")))
    assert (trial.method, trial.kind, trial.is_shortest) == ("johnson", "information", True)


@pytest.mark.parametrize(
    "options", [{"methods": []}, {"methods": "x"}, {"kind": "x"}, {"timeout": -1}]
)
def test_bad_options(options):
    with pytest.raises(rs.OptionError):
        rs.compare_heuristics(build(MISLEADING), **options)
