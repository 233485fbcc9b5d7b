import pickle
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.reference import covering as reference
from tests.forcing import ENGINES, both_step_sizes
from tests.strategies import attribute_name, build, coverings, named, tables


@st.composite
def systems(draw):
    """The reference's coverings and decisions, and the same as a system."""
    points = draw(st.sampled_from([6, 7, 5, 4, 8, 3, 2, 1]))
    family = [draw(coverings(points=points)) for _ in range(draw(st.sampled_from([4, 5, 3, 2, 1])))]
    rng = draw(st.randoms(use_true_random=True))
    classes = rng.choice(["ny", "nym"])
    decisions = {x: rng.choice(classes) for x in rng.sample(range(points), points)}
    names = map(attribute_name, range(len(family)))
    return family, decisions, rs.CoveringSystem(dict(zip(names, family, strict=True)), decisions)


@both_step_sizes
@pytest.mark.parametrize("engine", ENGINES)
@given(drawn=systems())
def test_reducts_equal_the_reference(drawn, engine, steps):
    family, decisions, system = drawn
    wanted = named(reference.system_reducts(family, decisions))
    with steps():
        assert set(rs.find_reducts(system, engine=engine)) == wanted
        assert rs.count_reducts(system, engine=engine).count == len(wanted)
        assert set(rs.find_core(system)) == set.intersection(*map(set, wanted))
        assert set(rs.prime_implicants(rs.encode(system))) == wanted


@both_step_sizes
@given(drawn=systems())
def test_regions_equal_the_reference(drawn, steps):
    family, decisions, system = drawn
    assert system.is_consistent == (
        reference.system_positive_region(family, decisions) == set(decisions)
    )
    for chosen in [(), *combinations(range(len(family)), 2), range(len(family))]:
        names = [system.attributes[at] for at in chosen]
        with steps():
            region = system.positive_region(names)
        assert region == reference.system_positive_region(family, decisions, chosen)
        near = {x: system.neighbourhood(x, names) for x in system.objects}
        assert near == reference.system_neighbourhoods(family, decisions, chosen)


@given(naive=tables(missing=False))
def test_partitions_give_the_tables_positive_reducts(naive):
    table = build(naive)
    partitions = {
        name: [[x for x, cell in enumerate(column) if cell == value] for value in set(column)]
        for name, column in zip(table.attributes, zip(*naive.rows, strict=True), strict=True)
    }
    system = rs.CoveringSystem(partitions, dict(enumerate(naive.decisions)))
    assert rs.find_reducts(system) == rs.find_reducts(table, kind="positive")


def test_a_system_pickles():
    system = rs.CoveringSystem({"a": [[1, 2], [2, 3]]}, {3: "y", 2: "n", 1: "n"})
    copy = pickle.loads(pickle.dumps(system))
    assert (copy.objects, copy.coverings) == ((3, 2, 1), system.coverings)
    assert repr(copy) == "<CoveringSystem: 3 objects, 1 covering>"
