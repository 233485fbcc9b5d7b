"""What the literature says of coverings: the true statements, and a counterexample to the false."""

from collections import defaultdict
from functools import cache

from rslogic.coverings import Covering
from tests.coverings.samples import LARGER, SMALL
from tests.reference import subsets

SAMPLE = [Covering(blocks) for blocks in SMALL + LARGER]
# Larger coverings seldom share a reduct by chance, so each comes with its own.
COVERINGS = {*SAMPLE, *(covering.reduct() for covering in SAMPLE)}


@cache
def graph(covering, operator):
    return frozenset((X, covering.apply(operator, X)) for X in subsets(covering.universe))


def groups(key, coverings=COVERINGS):
    found = defaultdict(set)
    for covering in coverings:
        found[key(covering)].add(covering)
    return set(map(frozenset, found.values()))


def agree(covering, *operators):
    return len({graph(covering, operator) for operator in operators}) == 1


def test_the_sample_has_every_covering_of_up_to_three_points():
    assert len(SMALL) == 1 + 5 + 109


def test_equal_lower_iff_equal_reducts_iff_equal_first():
    by_reduct = groups(Covering.reduct)
    assert groups(lambda covering: graph(covering, "lower")) == by_reduct
    assert groups(lambda covering: graph(covering, "first")) == by_reduct


def test_the_reduct_keeps_lower_and_third():
    for covering in COVERINGS:
        for operator in ("lower", "third"):
            assert graph(covering.reduct(), operator) == graph(covering, operator)


def test_when_the_upper_approximations_agree():
    for covering in COVERINGS:
        assert covering.is_unary == agree(covering, "first", "third")
        assert covering.is_pointwise_covered == agree(covering, "third", "second")
        assert covering.is_partition == agree(covering, "first", "second", "third")
        assert not covering.is_semi_reduced or agree(covering, "third", "second")


def test_unary_makes_first_monotone_and_third_idempotent():
    for covering in (each for each in COVERINGS if each.is_unary):
        first, third = dict(graph(covering, "first")), dict(graph(covering, "third"))
        assert all(first[X] <= first[Y] for Y in first for X in subsets(Y))
        assert all(third[third[X]] == third[X] for X in third)


def test_pointwise_covered_coverings_with_equal_reducts_have_equal_second():
    alike = groups(Covering.reduct, [each for each in COVERINGS if each.is_pointwise_covered])
    assert any(len(group) > 1 for group in alike)
    assert all(len({graph(each, "second") for each in group}) == 1 for group in alike)


def test_the_reduct_need_not_keep_second():
    covering = Covering([[1], [2], [1, 2]])
    assert covering.second_upper([1]) == {1, 2}
    assert covering.reduct().second_upper([1]) == {1}


def test_equal_third_does_not_imply_equal_reducts():
    whole, pairs = Covering([[1, 2, 3]]), Covering([[1, 2], [1, 3], [2, 3]])
    assert graph(whole, "third") == graph(pairs, "third")
    assert whole.reduct() != pairs.reduct()
