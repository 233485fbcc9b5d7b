"""The reference on covering decision systems. Single coverings are in tests/coverings."""

from hypothesis import given
from hypothesis import strategies as st

from tests import reference
from tests.reference import covering
from tests.strategies import coverings, tables


def test_fc_reduct_as_published_can_keep_too_much():
    system = [[frozenset({1, 3}), frozenset({1, 2, 3})]], {1: 0, 2: 1, 3: 1}
    assert covering.system_positive_region(*system) == covering.system_positive_region(*system, [])
    assert covering.system_ratios(*system) != covering.system_ratios(*system, [])
    assert covering.system_reducts(*system) == {frozenset()}
    assert covering.fc_reduct(*system) == {0}
    assert covering.fc_reduct(*system, exact=True) == set()


@given(
    st.lists(coverings(points=4), min_size=1, max_size=4),
    st.lists(st.sampled_from("ny"), min_size=4, max_size=4),
)
def test_fc_reduct_with_the_exact_test_gives_a_reduct(family, classes):
    system = family, dict(enumerate(classes))
    reducts = covering.system_reducts(*system)
    assert covering.fc_reduct(*system, exact=True) in reducts
    assert any(reduct <= covering.fc_reduct(*system) for reduct in reducts)


@given(tables(missing=False))
def test_a_system_of_partitions_is_a_table(table):
    partitions = [set(reference.tolerance_classes(table, [a]).values()) for a in table.attributes]
    found = covering.system_reducts(partitions, dict(enumerate(table.decisions)))
    assert found == reference.reducts(table, "positive")
