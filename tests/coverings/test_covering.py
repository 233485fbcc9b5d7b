"""`Covering` against the reference."""

import doctest
import pickle
from random import Random

import pytest
from hypothesis import given

from rslogic.coverings import OPERATORS, Covering
from rslogic.coverings import covering as module
from rslogic.coverings.bitsets import positions
from tests.coverings.samples import LARGER, SMALL
from tests.reference import covering as naive
from tests.strategies import coverings

METHODS = ("lower", "first_upper", "second_upper", "third_upper", "interior", "closure")


def check_structure(blocks):
    covering = Covering(blocks)
    assert set(covering.blocks) == set(blocks)
    for i, x in enumerate(covering.universe):
        near = naive.neighbourhood(blocks, x)
        assert covering.neighbourhood(x) == near
        assert {covering.universe[y] for y in positions(covering.bits.neighbourhoods[i])} == near
        assert set(covering.minimal_description(x)) == naive.minimal_description(blocks, x)
        assert covering.close_friends(x) == naive.close_friends(blocks, x)
    assert set(covering.induced().blocks) == naive.induced(blocks)
    assert set(covering.reducible_blocks()) == naive.reducible(blocks)
    assert set(covering.reduct().blocks) == naive.reduct(blocks)
    for test in ("is_partition", "is_unary", "is_semi_reduced", "is_pointwise_covered"):
        assert getattr(covering, test) == getattr(naive, test)(blocks), test


def check_operators(blocks):
    covering = Covering(blocks)
    for operator, method in zip(OPERATORS, METHODS, strict=True):
        image = naive.graph(blocks, operator)
        assert {X: getattr(covering, method)(X) for X in image} == image, (blocks, operator)
        laws = naive.closure_laws(blocks, operator)
        assert covering.is_closure_map(operator) == all(laws.values()), (blocks, operator)
        if found := covering.closure_counterexample(operator):
            X, Y = found.objects, found.superset
            assert {
                "extensive": not image[X] >= X,
                "idempotent": image[image[X]] != image[X],
                "monotone": Y is not None and X <= Y and not image[X] <= image[Y],
            }[found.law]


@pytest.mark.parametrize("sample", [SMALL, LARGER], ids=["small", "larger"])
def test_samples_agree_with_the_reference(sample):
    for blocks in sample:
        check_structure(blocks)
        check_operators(blocks)


@given(coverings())
def test_drawn_coverings_agree_with_the_reference(blocks):
    check_structure(blocks)
    check_operators(blocks)


@pytest.mark.parametrize("size", [63, 64, 65, 129])
def test_many_named_objects(size):
    rng = Random(size)
    names = [f"x{i}" for i in range(size)]
    blocks = [frozenset(rng.sample(names, size // 3)) for _ in range(5)]
    blocks += [blocks[0] | blocks[1], frozenset(names) - blocks[2], blocks[3] & blocks[4]]
    check_structure(blocks)
    for operator in OPERATORS:
        for X in (blocks[0] | {"x7"}, frozenset(names[-2:])):
            assert Covering(blocks).apply(operator, X) == naive.OPERATORS[operator](blocks, X)


def test_the_order_of_objects_and_blocks():
    assert Covering([[3, 1], [2]]).universe == (1, 2, 3)
    assert Covering([[3, "a"], [2]]).universe == (3, "a", 2)
    assert Covering([[3, 1], [2]], universe=[2, 3, 1]).reduct().universe == (2, 3, 1)
    assert Covering([[2], [1, 1], [2]]).blocks == ({2}, {1})


def test_a_covering_is_a_value():
    covering = Covering({"low": [1, 2], "high": iter([2, 3])})
    assert {covering, Covering([{3, 2}, {2, 1}]), pickle.loads(pickle.dumps(covering))} == {
        covering
    }
    assert covering != Covering([[1, 2, 3]])
    assert repr(covering) == "Covering([[1, 2], [2, 3]])"
    assert repr(Covering([range(2000), [0]])) == "<Covering: 2,000 objects, 2 blocks>"


def test_the_docstring_example():
    assert tuple(doctest.testmod(module)) == (0, 2)
