import random
from collections import Counter
from fractions import Fraction

import pytest

import rslogic as rs
from rslogic.logic.stand_ins import find_stand_ins
from tests.report.samples import odd_table, random_table


def naive(family, names):
    family = set(map(frozenset, family))
    return Counter(
        (old, new)
        for each in family
        for old in each
        for new in set(names) - each
        if each - {old} | {new} in family
    )


@pytest.mark.parametrize("variables", [1, 6, 63, 64, 65, 129])
@pytest.mark.parametrize("seed", range(8))
def test_exchanges_are_those_of_the_definition(variables, seed):
    draw, names = random.Random(seed), [f"v{at}" for at in range(variables)]
    used = draw.sample(names, min(variables, 12))
    clauses = [draw.sample(used, draw.randint(1, min(len(used), 5))) for _ in range(seed)]
    # The first clause fixes the order of the names, and is absorbed by any other.
    family = rs.prime_implicants(rs.Cnf.from_clauses([names, *clauses]))
    found = list(find_stand_ins(family).exchanges())
    assert {each[:2]: each.reducts for each in found} == naive(family, names)
    for old, _, reducts, share in found:
        assert share == Fraction(reducts, sum(old in each for each in family))
    assert [each.share for each in found] == sorted((each.share for each in found), reverse=True)


def test_copies_always_stand_in_for_each_other():
    found = find_stand_ins(rs.find_reducts(odd_table()))
    assert (found.share("=1+1", "$x$"), found.share("<script>", "$x$")) == (1, 0)
    with pytest.raises(rs.OptionError, match="unknown attribute"):
        found.share("class", "$x$")


def test_a_partial_list_gives_a_partial_answer():
    found = find_stand_ins(rs.find_reducts(random_table(20, 10), limit=5))
    assert not found.complete and "partial" in repr(found)
    assert {each.share for each in found.exchanges()} == {None}
    assert list(found.names) == [a for a in random_table(20, 10).attributes if a in found.names]
    with pytest.raises(rs.OptionError, match="no shares"):
        found.share(*found.names[:2])
    assert find_stand_ins(rs.find_reducts(odd_table(), limit=0)).names == ()


def test_only_a_list_will_do():
    with pytest.raises(rs.OptionError, match="find_reducts"):
        find_stand_ins(odd_table())
