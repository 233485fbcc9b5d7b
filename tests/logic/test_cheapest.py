"""Each way to the least cost, on its own and in the race, against the whole family."""

import signal
import threading
from fractions import Fraction
from functools import partial
from itertools import chain, count, islice
from random import Random
from unittest.mock import Mock

import numpy as np
import pytest

import rslogic as rs
from rslogic.logic import sets
from rslogic.logic.shortest import cores, highs, primes, race, relaxation
from rslogic.logic.shortest.bounds import greedy_implicant
from rslogic.logic.shortest.bracket import Bracket, by_budgets
from rslogic.logic.shortest.costs import Costs
from rslogic.logic.shortest.dense import shortest_sets
from rslogic.logic.shortest.local_search import local_search
from rslogic.logic.shortest.pieces import Piece
from rslogic.logic.shortest.priced import affordable_sets
from rslogic.logic.shortest.simplify import simplified
from rslogic.runtime.clock import Clock
from rslogic.runtime.run import Run
from tests import reference
from tests.benchmarks import formulas
from tests.forcing import both_step_sizes

PRICES = [None, [1, 2, 3, 7], [0, 0, 1, 2], [0.1, 1 / 3, 2 / 7, 1e30], [10**7, 10**7 + 1, 3]]


class Case:
    """A small random formula, spread over up to three words, and its cheapest prime implicants."""

    def __init__(self, seed):
        rng = Random(seed)
        width = rng.choice([12, 64, 150])
        used = [*rng.sample(range(width - 1), rng.randint(4, 10)), width - 1]
        clauses = [rng.sample(used, rng.choice([2, 2, 3, 4])) for _ in range(rng.randint(1, 28))]
        self.cnf, prices = rs.Cnf.from_clauses(clauses, range(width)), PRICES[seed % len(PRICES)]
        self.given = prices and {each: rng.choice(prices) for each in range(width)}
        self.costs = Costs(self.given, self.cnf.variables)
        self.primes = sorted(map(tuple, map(sorted, reference.prime_implicants(clauses))))
        self.least = min(map(self.price, self.primes))
        self.cheapest = [each for each in self.primes if self.price(each) == self.least]

    def price(self, members):
        return sum(self.costs.weights[each] for each in members)

    def unpacked(self, packed):
        return sorted(sets.unpack(packed, self.cnf.variables))

    def dearest_first(self):
        bracket = Bracket(self.costs)
        bracket.offer(sets.pack([max(self.primes, key=self.price)], len(self.cnf.variables)))
        return bracket


CASES = [Case(seed) for seed in range(60)]


def test_simplifying_keeps_a_cheapest_set_and_makes_no_new_prime():
    smaller = 0
    for case in CASES:
        taken, rest = simplified(case.cnf.packed, case.costs.weights, Run())
        (first,), others = case.unpacked(taken), reference.prime_implicants(case.unpacked(rest))
        left = {tuple(sorted((*first, *each))) for each in others}
        assert left <= set(case.primes) and left & set(case.cheapest)
        smaller += len(left) < len(case.primes)
    assert smaller > len(CASES) / 2


def test_local_search_finds_a_cheapest_set():
    for case in CASES:
        bracket = case.dearest_first()
        list(islice(local_search(case.cnf.packed, bracket), 2))
        assert case.unpacked(bracket.best)[0] in case.primes
        assert bracket.upper == case.least or case.costs.shift  # it sees costs to 61 bits


@both_step_sizes
@pytest.mark.parametrize("lazily", [False, True])
def test_the_solver_alone_closes_the_bracket(steps, lazily, monkeypatch):
    if lazily:
        monkeypatch.setattr(relaxation, "ALL_AT_ONCE", 0)
        monkeypatch.setattr(relaxation, "CLAUSES_A_ROUND", 2)
    for case in CASES[lazily::2]:
        bracket = case.dearest_first()
        solver = relaxation.Relaxation(case.cnf.packed, bracket, Run())
        with steps():
            assert all(bracket.lower <= case.least for _ in chain(solver.linear(), solver.whole()))
        assert bracket.lower == bracket.upper == case.least
        assert case.unpacked(bracket.best)[0] in case.cheapest


@pytest.mark.parametrize("seed", range(12))
def test_every_bound_of_the_solver_holds_where_it_has_to_branch(seed, monkeypatch):
    monkeypatch.setattr(highs, "WORK", 200)
    cnf, rng = sparse(formulas.random(36, 54, 4, seed)), Random(seed)
    given = {each: rng.randint(10**6, 2 * 10**6) for each in cnf.variables}
    least, bracket = (
        rs.shortest_implicants(cnf, costs=given).cost,
        Bracket(Costs(given, cnf.variables)),
    )
    bracket.offer(greedy_implicant(cnf.packed, bracket.costs.weights, Run()))
    solver = relaxation.Relaxation(cnf.packed, bracket, Run())
    assert all(bracket.lower <= least for _ in chain(solver.linear(), solver.whole()))
    assert bracket.lower == bracket.upper == least


@both_step_sizes
def test_cores_alone_close_the_bracket(steps, monkeypatch):
    monkeypatch.setattr(cores, "WALK", 0)
    for case in CASES:
        bracket, width = case.dearest_first(), len(case.cnf.variables)
        piece = Piece(case.cnf.packed, case.costs, np.arange(width), width)
        search = partial(cores.through_core, piece, case.cnf.packed[:2], Run())
        with steps():
            assert all(bracket.lower <= case.least for _ in by_budgets(bracket, search))
        assert case.unpacked(bracket.best)[0] in case.cheapest


@both_step_sizes
@pytest.mark.parametrize("jobs", [1, 2])
def test_the_priced_search_lists_every_set_within_a_budget(steps, jobs):
    for case in CASES[jobs::2]:
        budget = sorted(map(case.price, case.primes))[len(case.primes) // 3]
        with steps():
            costs, rounded = case.costs.rounded, budget >> case.costs.shift
            found = [*affordable_sets(case.cnf.packed, costs, rounded, Run(jobs=jobs))]
        listed = case.unpacked(np.concatenate(found))
        assert set(listed) <= set(case.primes)
        assert [each for each in listed if case.price(each) <= budget] == [
            each for each in case.primes if case.price(each) <= budget
        ]


@both_step_sizes
@pytest.mark.parametrize("shape", [(20, 300, 7), (64, 250, 32), (70, 200, 40), (140, 420, 112)])
def test_the_dense_search_lists_the_shortest_sets(steps, shape):
    cnf = sparse(formulas.random(*shape))
    size = next(k for k in count() if rs.count_implicants(cnf, max_size=k).count)
    for most in size - 1, size:
        with steps():
            found = [*shortest_sets(cnf.packed, len(cnf.variables), most, Run(jobs=1 + size % 2))]
        listed = sets.unpack(np.concatenate(found), cnf.variables)
        assert sorted(listed) == list(rs.prime_implicants(cnf, max_size=most))


@both_step_sizes
@pytest.mark.parametrize("priced", [True, False])
def test_the_race_finds_every_tie(steps, priced, monkeypatch):
    monkeypatch.setattr(Piece, "suits_prices", lambda *_: priced)
    monkeypatch.setattr(race, "through_core", by_core := Mock(wraps=cores.through_core))
    for case in CASES:
        with steps(), pytest.MonkeyPatch.context() as patch:
            patch.setattr(primes, "LONG", 0)
            patch.setattr(race, "HEAD_START", 0)
            found = rs.shortest_implicants(case.cnf, costs=case.given)
        assert (sorted(found), found.status) == (case.cheapest, "complete")
    assert by_core.called != priced


def sparse(clauses):
    return rs.Cnf.from_clauses(clauses)


def check_prime(cnf, members):
    alone = [set(clause).intersection(members) for clause in cnf.clauses]
    assert all(alone) and {min(each) for each in alone if len(each) == 1} == set(members)


@pytest.mark.parametrize(
    ("clauses", "size"),
    [(formulas.random(200, 400, 2), 105), (formulas.grid(9), 20), (formulas.cycle(301), 151)],
    ids=["random", "grid", "cycle"],
)
def test_sparse_formulas_that_the_search_alone_never_finishes(clauses, size):
    cnf = sparse(clauses)
    found = rs.shortest_implicants(cnf, limit=1, jobs=1)
    assert (found.cost, found.optimal) == (size, True)
    check_prime(cnf, found[0])
    assert rs.shortest_implicants(cnf, limit=1, jobs=1)[0] == found[0]
    none = rs.shortest_implicants(cnf, max_size=size - 1)
    assert (len(none), none.status) == (0, "complete")


def test_costs_and_a_constraint_on_a_sparse_formula():
    cnf = sparse([[f"v{each}" for each in clause] for clause in formulas.cycle(200)])
    costs = {f"v{each}": Fraction(1, 2) for each in range(0, 200, 2)}
    assert rs.shortest_implicants(cnf, costs=costs, limit=1).cost == 50
    found = rs.shortest_implicants(cnf, where="~v0 & ~v101", limit=1)
    assert (found.cost, found.optimal) == (101, True) and not {"v0", "v101"} & set(found[0])
    check_prime(cnf, found[0])


def test_parts_add_up():
    pentagons = [[5 * i + each for each in edge] for i in range(40) for edge in formulas.cycle(5)]
    assert rs.shortest_implicants(sparse(pentagons), limit=1).cost == 120
    assert len(set(rs.shortest_implicants(sparse(pentagons), limit=9000))) == 9000
    assert len(set(rs.shortest_implicants(sparse(pentagons[:30])))) == 5**6


def test_the_least_dominating_sets_of_a_grid_are_as_many_as_is_known():
    cnf = sparse([[f"v{each}" for each in clause] for clause in formulas.grid(9)])
    every = rs.shortest_implicants(cnf)
    assert (len(every), every.status) == (32, "complete")
    for where, held in ("v1", True), ("~v1", False):
        wanted = [each for each in every if ("v1" in each) == held]
        assert list(rs.shortest_implicants(cnf, where=where)) == wanted


@pytest.mark.parametrize("status", ["timeout", "interrupted"])
def test_a_stop_inside_the_solver_keeps_both_bounds_and_leaves_no_thread(status):
    cnf, threads, looks = sparse(formulas.random(300, 900, 3)), set(threading.enumerate()), []

    def stop_at_the_third_look(_):
        looks.extend(set(threading.enumerate()) - threads)
        if len(looks) == 3 and status == "timeout":
            clock._deadline = 0
        elif len(looks) == 3:
            signal.raise_signal(signal.SIGINT)

    clock = Clock(60, stop_at_the_third_look)
    found = rs.shortest_implicants(cnf, timeout=clock, jobs=1)
    assert found.status == status and 95 < found.lower_bound < found.cost < 140
    check_prime(cnf, found[0])
    assert set(threading.enumerate()) <= threads
