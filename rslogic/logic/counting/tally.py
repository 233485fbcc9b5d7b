"""Counting prime implicants without listing them, and without visiting what multiplies out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Ints, Words
from rslogic.compiled import kernel
from rslogic.logic import sets
from rslogic.logic.counting import sharing
from rslogic.logic.counting.evaluation import Counted
from rslogic.logic.engines.registry import check_engine, solve_all
from rslogic.logic.listing import Lister
from rslogic.logic.problem import Bounds, Found, Problem
from rslogic.logic.structure import Part, parts
from rslogic.runtime.run import Run, Stopped

_BITS_OF_BYTE = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.int64)
_SIZE_OF_BYTE = _BITS_OF_BYTE.sum(axis=1)


@dataclass
class Tally:
    """How many implicants there are of each size, and how many hold each variable."""

    by_size: Counter[int]
    by_variable: Counter[int]

    @property
    def total(self) -> int:
        return self.by_size.total()


def count(problem: Problem, run: Run) -> Tally:
    """Tally the prime implicants. If the run is cut short, each figure is a lower bound."""
    check_engine(run)
    clauses, variables = problem.clauses, problem.variables
    if run.limit is not None or problem.where is not None:
        return tally_of(Lister(problem, run).batches(), variables, run)
    # A bound on size ties the parts together, and an empty clause belongs to none.
    split = run.max_size is None and bool(clauses.any(axis=1).all())
    found = parts(clauses, variables, split=split, merge=True)
    tallies = [Tally(Counter(), Counter()) for _ in found]
    with run.partial():
        run.stage = "counting"
        for part, tally in zip(found, tallies, strict=True):
            _count_part(part, tally, run)
    return _product(tallies)


def tally_of(family: Iterable[Words], variables: int, run: Run) -> Tally:
    """Tally implicants that come one by one, up to the run's limit."""
    tally = Tally(Counter(), Counter())
    with run.partial():
        for batch in family:
            admitted = batch[: run.admit(len(batch))]
            tally.by_size.update(dict(enumerate(np.bincount(sets.sizes(admitted)).tolist())))
            tally.by_variable.update(
                dict(enumerate(sets.occurrences(admitted, variables).tolist()))
            )
            if run.status == "limit":
                break
    return tally


def _count_part(part: Part, tally: Tally, run: Run) -> None:
    weights = [len(twins) for twins in part.twins]
    run.check()
    if len(weights) == 1 and run.max_size is None and part.clauses.all():  # one clause
        tally.by_size[1], tally.by_variable = weights[0], Counter(part.twins[0])
        return
    by_size, by_class = np.zeros(len(weights) + 1, object), np.zeros(len(weights), object)

    def add(more: Counted) -> None:
        by_size[:], by_class[:] = by_size + more[0], by_class + more[1]
        run.found += int(more[0].sum())

    def visit(within: Run) -> None:
        problem, solve = Problem.single(len(weights), part.clauses), engine.count or solve_all
        for more in solve([problem.itself], Bounds(run.max_size), _Weigher(weights), within):
            add(more)

    engine = check_engine(run)
    may_share = engine.count and run.max_size is None and part.clauses.any(axis=1).all()
    priority = sharing.priorities(part.clauses, len(weights)) if may_share else None
    try:
        if priority is None:
            visit(run)
        else:
            sharing.count(part.clauses, weights, priority, add, run)
    except Stopped:
        # A diagram has no answer while one component is open; the plain search finds some at once.
        if priority is not None and not by_size.any():
            with (moment := Run(timeout=0.05, jobs=1)).partial():
                visit(moment)
        raise
    finally:
        tally.by_size.update(dict(enumerate(by_size.tolist())))
        for twins, held in zip(part.twins, by_class.tolist(), strict=True):
            tally.by_variable.update(dict.fromkeys(twins, held // len(twins)))


def _product(tallies: list[Tally]) -> Tally:
    """An implicant of the whole is one implicant of each part."""
    by_size, by_variable = Counter({0: 1}), Counter[int]()
    total = prod(tally.total for tally in tallies)
    for tally in tallies:
        so_far, by_size = by_size, Counter()
        for more, ways in (+tally.by_size).items():
            by_size.update({size + more: times * ways for size, times in so_far.items()})
        others = total and total // tally.total
        by_variable.update({each: held * others for each, held in tally.by_variable.items()})
    return Tally(by_size, by_variable)


class _Weigher:
    """A digest: tallies a batch in which variable i stands for `weights[i]` twins."""

    def __init__(self, weights: list[int]) -> None:
        self.weights = weights
        self.padded = np.array(weights + [1] * (-len(weights) % 8), np.int64).reshape(-1, 1, 8)
        self.tables = self._tables(np.int64)

    def _tables(self, dtype: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each byte of a set and each value of it: the product and the sum of its weights."""
        held = _BITS_OF_BYTE * self.padded
        return np.maximum(held, 1).astype(dtype).prod(axis=2), held.sum(axis=2).astype(dtype)

    def __call__(self, _: Problem, found: Found) -> Counted:
        by_size, by_class, largest = self._weigh(_add_leaves, found, *self.tables)
        heaviest = prod(sorted(self.weights, reverse=True)[:largest])
        if heaviest * len(self.weights) * len(found.leaves) >= 1 << 62:
            # 64 bits may have overflowed: the same code again, on Python's integers.
            exact = _add_leaves.py_func  # type: ignore[attr-defined]
            by_size, by_class, largest = self._weigh(exact, found, *self._tables(object))
        return by_size.astype(object), by_class.astype(object)

    def _weigh(
        self, add: Any, found: Found, products: NDArray[Any], sums: NDArray[Any]
    ) -> tuple[NDArray[Any], NDArray[Any], int]:
        by_size = np.zeros(len(self.weights) + 1, products.dtype)
        chosen, closing = np.zeros((2, *products.shape), products.dtype)
        largest = add(found.leaves.view(np.uint8), products, sums, by_size, chosen, closing)
        by_class = chosen @ _BITS_OF_BYTE + closing @ _BITS_OF_BYTE * self.padded[:, 0]
        return by_size, by_class.ravel()[: len(self.weights)], largest


@kernel
def _add_leaves(
    leaves: NDArray[np.uint8],
    products: Ints,
    sums: Ints,
    by_size: Ints,
    chosen: Ints,
    closing: Ints,
) -> int:
    """Tally a byte at a time, which needs no loop over bits. Returns the largest size seen."""
    largest = 0
    for leaf in range(len(leaves)):
        size, ways, closers = 0, 1, 0
        for byte in range(len(products)):
            size += _SIZE_OF_BYTE[leaves[leaf, 0, byte]]
            ways *= products[byte, leaves[leaf, 0, byte]]
            closers += sums[byte, leaves[leaf, 1, byte]]
        size += closers > 0
        answers = ways * max(closers, 1)
        by_size[size] += answers
        largest = max(largest, size)
        for byte in range(len(products)):
            chosen[byte, leaves[leaf, 0, byte]] += answers
            closing[byte, leaves[leaf, 1, byte]] += ways
    return int(largest)
