import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.strategies import attribute_name, build, named, parse, tables


@pytest.mark.parametrize("kind", reference.KINDS)
@pytest.mark.parametrize("missing", reference.SEMANTICS)
@settings(max_examples=15)
@given(tables(max_rows=9, max_attributes=4), st.booleans())
def test_verdicts_on_every_subset(kind, missing, naive, shortest):
    assume(reference.universe(naive, missing))
    subsets, reducts = (
        list(reference.subsets(naive.attributes)),
        reference.reducts(naive, kind, missing),
    )
    family = [[attribute_name(a) for a in each] for each in subsets]
    verdicts = rs.verify_reducts(build(naive), family, shortest, kind=kind, missing=missing)

    def tolerates(pair, attributes):
        return pair[1] in reference.tolerance_class(naive, pair[0], attributes, missing)

    for subset, verdict in zip(subsets, verdicts, strict=True):
        assert verdict.complete
        assert verdict.sufficient == reference.keeps(naive, subset, kind, missing)
        assert verdict.is_reduct == (subset in reducts)
        if not verdict.sufficient:
            assert tolerates(verdict.conflict, subset) and not tolerates(verdict.conflict, None)
            if kind not in ("information", "distribution"):
                assert len({naive.decisions[row] for row in verdict.conflict}) == 2
            continue
        needed = frozenset.intersection(*(each for each in reducts if each <= subset))
        assert {verdict.redundant} == named([subset - needed])
        assert {tuple(verdict.witnesses)} == named([needed])
        for a, pair in zip(sorted(needed), verdict.witnesses.values(), strict=True):
            assert tolerates(pair, subset - {a}) and not tolerates(pair, [a])
        least = min(map(len, reducts))
        if shortest:
            assert verdict.is_shortest == (len(subset) == least)
            assert verdict.shorter in (
                named(r for r in reducts if len(r) == least < len(subset)) or {None}
            )
        else:
            assert verdict.is_shortest is (None if verdict.is_reduct else False)


def test_no_single_attribute_can_leave_and_yet_it_is_no_reduct():
    table = build(parse("000>0 000>1 100>0 0*1>0 01*>1"))
    verdict = rs.verify_reduct(table, ["c", "b", "a"], kind="distribution")
    assert (verdict.sufficient, verdict.is_reduct) == (True, False)
    assert (verdict.redundant, verdict.shorter) == (("b", "c"), ("a",))
    assert repr(verdict) == "{a, b, c}: not a distribution reduct (missing: tolerance): not minimal"


def test_rows_keep_their_positions_when_others_are_dropped():
    verdict = rs.verify_reduct(build(parse("*0>n 00>n 01>y")), ["a"], missing="drop")
    assert verdict.conflict == (1, 2)


def test_what_time_did_not_decide_is_none(ticking):
    table = as_table(uniform(400, 120, 2))
    verdict = rs.verify_reduct(table, ["a1"], timeout=0)
    assert (verdict.status, verdict.sufficient, verdict.is_reduct) == ("timeout", None, None)
    best = rs.shortest_reducts(table, timeout=0.5)[0]
    verdict = rs.verify_reduct(table, best, timeout=0.3)
    assert (verdict.status, verdict.is_reduct, verdict.is_shortest) == ("timeout", True, None)


@pytest.mark.parametrize("attributes", [["z"], ["class"], None])
def test_unknown_attributes(attributes):
    with pytest.raises(rs.OptionError):
        rs.verify_reduct(build(parse("0>n 1>y")), attributes)
