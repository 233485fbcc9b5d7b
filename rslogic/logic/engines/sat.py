"""The `sat` engine: find a model, shrink it to a prime implicant, block its supersets, repeat."""

from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.dropping import shrink
from rslogic.logic.problem import Bounds, Problem
from rslogic.logic.where.tree import Formula
from rslogic.runtime.run import Run

Clause = list[int]

_PROPAGATIONS = 20_000  # between two looks at the clock


def implicants(problem: Problem, formula: int, bounds: Bounds, run: Run) -> Iterator[Words]:
    from pysat.solvers import Glucose4

    clauses, variables = problem.clauses_of(formula), problem.variables
    with Glucose4() as solver:
        add_clauses(solver, _encoding(problem, clauses, bounds.max_size), run)
        while satisfiable(solver, run):
            # Each constrained variable has a clause to itself, so only the others are dropped.
            prime = shrink(model(solver, variables), clauses)
            blocked = _over_budget(prime, bounds)
            if blocked is None:
                yield sets.pack([prime], variables)
            solver.add_clause([-each - 1 for each in (prime if blocked is None else blocked)])


def add_clauses(solver: Any, clauses: Iterable[Clause], run: Run) -> None:
    for added, clause in enumerate(clauses):
        if added % 1024 == 0:
            run.check()
        solver.add_clause(clause)


def satisfiable(solver: Any, run: Run) -> bool:
    """Solve in short slices. `expect_interrupt` keeps PySAT from taking over Ctrl-C."""
    while True:
        run.check()
        solver.prop_budget(_PROPAGATIONS)
        outcome = solver.solve_limited(expect_interrupt=True)
        if outcome is not None:
            return bool(outcome)


def model(solver: Any, variables: int) -> list[int]:
    """The positions of the true ones among the first variables."""
    return [literal - 1 for literal in solver.get_model()[:variables] if literal > 0]


def literals(clauses: Words, variables: int) -> Iterator[Clause]:
    """Packed clauses as DIMACS literals."""
    return map(list, sets.unpack(clauses, range(1, variables + 1)))


def at_most(size: int, among: Iterable[int], fresh: Iterator[int]) -> list[Clause]:
    """Sinz's sequential counter over some literals, with its own variables taken from `fresh`."""
    from pysat.card import CardEnc, EncType

    if size < 0:
        return [[]]
    named = [0, *among]
    counter = CardEnc.atmost(range(1, len(named)), size, encoding=EncType.seqcounter)
    named += islice(fresh, max(0, counter.nv + 1 - len(named)))
    return [[named[i] if i > 0 else -named[-i] for i in clause] for clause in counter.clauses]


def _over_budget(prime: list[int], bounds: Bounds) -> list[int] | None:
    """The dearest variables of `prime` that break the budget on their own, if it is broken."""
    if bounds.costs is None or bounds.costs[prime].sum() <= bounds.budget:
        return None
    dearest = sorted(prime, key=bounds.costs.__getitem__, reverse=True)
    return dearest[: 1 + int((np.cumsum(bounds.costs[dearest]) <= bounds.budget).sum())]


def _encoding(problem: Problem, clauses: Words, max_size: int | None) -> Iterator[Clause]:
    fresh = count(problem.variables + 1)
    yield from literals(clauses, problem.variables)
    if max_size is not None and max_size < problem.variables:
        yield from at_most(max_size, range(1, problem.variables + 1), fresh)
    if problem.where is not None:
        definitions: list[Clause] = []
        yield [_tseitin(problem.where, fresh, definitions)]
        yield from definitions
        constrained = {each + 1 for each in problem.where.variables}
        yield from _minimality(literals(clauses, problem.variables), constrained, fresh)


def _minimality(
    clauses: Iterable[Clause], constrained: set[int], fresh: Iterator[int]
) -> Iterator[Clause]:
    """A constrained variable may be true only as the one true variable of some clause.

    Shrinking keeps such a clause private, so it never has to touch a constrained variable, and the
    prime implicant satisfies the constraint just as the model did.
    """
    witnesses: dict[int, Clause] = {literal: [] for literal in sorted(constrained)}
    for clause in clauses:
        if constrained.isdisjoint(clause):
            continue
        private, earlier = next(fresh), 0
        for literal in clause:
            if literal not in constrained:
                yield [-private, -literal]
                continue
            witnesses[literal].append(private)
            so_far = next(fresh)
            yield [-literal, so_far]
            if earlier:
                yield [-earlier, so_far]
                yield [-private, -earlier, -literal]
            earlier = so_far
    yield from ([-literal, *options] for literal, options in witnesses.items())


def _tseitin(formula: Formula, fresh: Iterator[int], definitions: list[Clause]) -> int:
    """A literal that equals the formula, given the clauses added to `definitions`."""
    if formula.operator == "variable":
        return formula.variable + 1
    operands = [_tseitin(operand, fresh, definitions) for operand in formula.operands]
    if formula.operator == "not":
        return -operands[0]
    if formula.operator == "xor":
        x = operands[0]
        for y in operands[1:]:
            z = next(fresh)
            definitions += [[-x, -y, -z], [x, y, -z], [x, -y, z], [-x, y, z]]
            x = z
        return x
    if formula.operator == "atleast":
        gate, missed = next(fresh), [-operand for operand in operands]
        enough = at_most(len(operands) - formula.least, missed, fresh)
        definitions += [[-gate, *clause] for clause in enough]
        definitions += [[gate, *clause] for clause in at_most(formula.least - 1, operands, fresh)]
        return gate
    sign, gate = 1 if formula.operator == "and" else -1, next(fresh)
    definitions += [[-gate, sign * operand] for operand in operands]
    definitions.append([gate, *(-sign * operand for operand in operands)])
    return sign * gate
