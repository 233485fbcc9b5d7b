"""The search takes forced variables all at once, and a wide formula of pairs as a matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.logic import sets
from rslogic.logic.engines import edges, nodes, search
from rslogic.logic.listing import Lister
from rslogic.logic.problem import Bounds, Problem
from rslogic.runtime.run import Run
from tests import reference
from tests.benchmarks import formulas as families
from tests.forcing import both_step_sizes

# Mostly pairs, so that forbidding one variable forces many.
clause = st.sampled_from([2, 2, 2, 3]).flatmap(
    lambda size: st.frozensets(st.integers(0, 8), min_size=size, max_size=size)
)


@both_step_sizes
@given(st.lists(clause, min_size=8, max_size=25), st.integers(3, 9), st.integers(4, 20))
def test_units_keep_the_answers_and_the_bounds(steps, clauses, max_size, budget):
    primes, costs = set(map(frozenset, reference.prime_implicants(clauses))), np.arange(9) % 4
    cheap = {p for p in primes if len(p) <= max_size and costs[list(p)].sum() <= budget}
    with steps(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "NARROW_WORDS", 0)
        lister = Lister(Problem.single(9, sets.pack(clauses, 9)), Run(jobs=1))
        for bounds, expected in (Bounds(), primes), (Bounds(max_size, costs, budget), cheap):
            found = [each for b in lister.batches(bounds) for each in sets.unpack(b, range(9))]
            assert len(found) == len(expected) and set(map(frozenset, found)) == expected


@given(
    st.lists(st.frozensets(st.integers(0, 8), min_size=2, max_size=2), max_size=25), st.booleans()
)
def test_a_formula_of_pairs_is_searched_as_a_matrix(clauses, tiny):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "NARROW_WORDS", 0)
        patch.setattr(search, "explore", None)
        for name in ["WORK", "MOST_LEVELS", "MOST_ANSWERS"] * tiny:
            patch.setattr(edges, name, 1)
        found = list(rs.prime_implicants(rs.Cnf.from_clauses(clauses, range(9)), jobs=1))
    assert sorted(found) == sorted(tuple(sorted(p)) for p in reference.prime_implicants(clauses))


@pytest.mark.parametrize("n", [40, 70, 300])
@pytest.mark.parametrize("arena", [0, nodes.ARENA_WORDS])
def test_threshold_formulas(n, arena, monkeypatch):
    monkeypatch.setattr(nodes, "ARENA_WORDS", arena)
    evens = range(2, n + 1, 2)
    expected = {(*range(1, j), *range(j + 2, n + 1, 2)) for j in evens} | {tuple(evens)}
    cnf = rs.Cnf.from_clauses(families.threshold(n))
    assert sorted(rs.prime_implicants(cnf)) == sorted(expected)
    assert sorted(rs.prime_implicants(cnf, max_size=n)) == sorted(expected)  # by lists
    assert rs.count_implicants(cnf).count == len(expected)
