import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations, compress, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.coverings import separators
from tests.benchmarks.coverings import widened
from tests.benchmarks.workloads import uniform
from tests.forcing import ENGINES, both_step_sizes
from tests.reference import covering as reference
from tests.reference.logic import minimal_sets, subsets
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
@given(drawn=systems())
def test_reducts_equal_the_reference(drawn, steps):
    family, decisions, system = drawn
    wanted = named(reference.system_reducts(family, decisions))
    with steps():
        assert set(rs.find_reducts(system)) == wanted
        assert rs.count_reducts(system).count == len(wanted)
        assert set(rs.find_core(system)) == set.intersection(*map(set, wanted))
        assert set(rs.prime_implicants(rs.encode(system))) == wanted


@pytest.mark.parametrize("engine", ENGINES[1:])
@given(drawn=systems())
def test_the_other_engines_equal_the_reference(drawn, engine):
    family, decisions, system = drawn
    wanted = named(reference.system_reducts(family, decisions))
    assert set(rs.find_reducts(system, engine=engine)) == wanted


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


KEPT = {
    "information": lambda own, classes: len(classes),
    "generalized": lambda own, classes: set(classes),
    "metric": lambda own, classes: len(classes) - classes.count(own),
    "distribution": lambda own, classes: {
        label: Fraction(count, len(classes)) for label, count in Counter(classes).items()
    },
}


@pytest.mark.parametrize("kind", KEPT)
@given(drawn=systems())
def test_the_other_kinds_keep_what_they_do_in_a_table(drawn, kind):
    family, decisions, system = drawn

    def view(chosen):
        near = reference.system_neighbourhoods(family, decisions, chosen)
        return [KEPT[kind](decisions[x], [decisions[y] for y in near[x]]) for x in decisions]

    goal = view(None)
    wanted = minimal_sets(range(len(family)), lambda chosen: view(chosen) == goal)
    assert set(rs.find_reducts(system, kind=kind)) == named(wanted)


@given(naive=tables(missing=False))
def test_partitions_give_the_tables_positive_reducts(naive):
    table = build(naive)
    partitions = {
        name: [[x for x, cell in enumerate(column) if cell == value] for value in set(column)]
        for name, column in zip(table.attributes, zip(*naive.rows, strict=True), strict=True)
    }
    system = rs.CoveringSystem(partitions, dict(enumerate(naive.decisions)))
    assert rs.find_reducts(system) == rs.find_reducts(table, kind="positive")


@given(drawn=systems())
def test_shortest_reducts_and_verdicts(drawn):
    family, decisions, system = drawn
    reducts = reference.system_reducts(family, decisions)
    least, goal = min(map(len, reducts)), reference.system_positive_region(family, decisions)
    assert set(rs.shortest_reducts(system)) == named(r for r in reducts if len(r) == least)
    for chosen in {*subsets(range(min(2, len(family)))), frozenset(range(len(family))), *reducts}:
        verdict = rs.verify_reduct(system, [system.attributes[at] for at in chosen])
        near = reference.system_neighbourhoods(family, decisions, chosen)
        region = reference.system_positive_region(family, decisions, chosen)
        assert (verdict.sufficient, verdict.is_reduct) == (region == goal, chosen in reducts)
        assert bool(verdict.is_shortest) == (chosen in reducts and len(chosen) == least)
        if not verdict.sufficient:
            x, y = verdict.conflict
            assert x in goal and y in near[x] and decisions[x] != decisions[y]


@pytest.mark.parametrize(("objects", "count", "blocks"), [(600, 6, 9), (40, 65, 3), (90, 3, 70)])
def test_the_clauses_of_larger_systems(objects, count, blocks):
    cells = uniform(objects, count, blocks)
    family, classes = widened(cells, 0.3), cells[:, -1]
    system = rs.CoveringSystem(family, dict(enumerate(classes.tolist())))
    apart = np.ones((objects, objects, count), bool)
    for (at, covering), x in product(enumerate(family.values()), range(objects)):
        apart[x, list(covering.neighbourhood(x)), at] = False
    rivals = classes[:, None] != classes
    region = (apart.any(axis=2) | ~rivals).all(axis=1)
    assert system.positive_region() == set(np.flatnonzero(region).tolist())
    clauses = {tuple(compress(family, each)) for each in apart[rivals & region[:, None]].tolist()}
    assert set(rs.encode(system).clauses) == set(rs.Cnf.from_clauses(clauses, family).clauses)


def test_a_system_without_decisions_has_information_reducts():
    system = rs.CoveringSystem({"a": [[1, 2], [2, 3]], "b": [[1, 2, 3], [2]]})
    assert rs.find_reducts(system, kind="information") == [("a",)]
    with pytest.raises(rs.OptionError, match="needs decisions"):
        system.positive_region()


@pytest.mark.parametrize(
    ("coverings", "decisions", "message"),
    [
        ({"a": [[1]]}, {1: "n", 2: "y"}, "covering 'a': no block holds 2"),
        ({"a": [[1, 2], []]}, {1: "n", 2: "y"}, "covering 'a': block 2 is empty"),
        ({"a": {"low": [1, 3]}}, {1: "n"}, "block 'low' holds 3, which has no decision"),
        ({"a": rs.Covering([[1, 3]])}, {1: "n"}, "holds 3, which has no decision"),
        ({"a": [[1]], "b": [[1, 2]]}, None, "holds 2, which the first covering lacks"),
        ({"a": [[1, 2]]}, {1: "n", 2: None}, "the decision is missing for 2"),
        ({"a": [[1, 2]]}, {1: float("nan"), 2: "y"}, "the decision is missing for 1"),
        ({"a": [[1, 2]]}, {1: ["n"], 2: "y"}, "cannot be compared"),
        ({"a": [[1, 2]]}, ["n", "y"], "must map each object to its class"),
        ({1: [[1]], "1": [[1]]}, {1: "n"}, "more than one covering is named '1'"),
        ([[[1]]], {1: "n"}, "a mapping from names to coverings"),
        ({}, {1: "n"}, "a mapping from names to coverings"),
    ],
)
def test_what_is_no_system(coverings, decisions, message):
    with pytest.raises(rs.InputError, match=message):
        rs.CoveringSystem(coverings, decisions)


def test_unknown_names_and_too_much_overlap(monkeypatch):
    system = rs.CoveringSystem({"a": [[1, 2], [2, 3]]}, {1: "n", 2: "n", 3: "y"})
    with pytest.raises(rs.OptionError, match="unknown covering 'b'"):
        system.positive_region(["b"])
    with pytest.raises(rs.OptionError, match="unknown object 4"):
        system.neighbourhood(4, [])
    monkeypatch.setattr(separators, "MAX_CELLS", 5)
    with pytest.raises(rs.TooLargeError, match="overlap too much"):
        rs.find_reducts(system)


def test_a_system_pickles():
    system = rs.CoveringSystem({"a": [[1, 2], [2, 3]]}, {3: "y", 2: "n", 1: "n"})
    copy = pickle.loads(pickle.dumps(system))
    assert (copy.objects, copy.coverings) == ((3, 2, 1), system.coverings)
    assert repr(copy) == "<CoveringSystem: 3 objects, 1 covering>"
