"""The `pyeda` engine: multiply the clauses out, as one does by hand."""

from collections.abc import Iterator
from typing import Any

from rslogic.arrays import Words
from rslogic.errors import TooLargeError, import_extra
from rslogic.logic import sets
from rslogic.logic.problem import Bounds, Problem
from rslogic.runtime.run import Run

MAX_TERMS = 2000  # in one product; pyeda cannot be stopped while it multiplies


def implicants(problem: Problem, formula: int, bounds: Bounds, run: Run) -> Iterator[Words]:
    expr = import_extra("pyeda.boolalg.expr", "pyeda")
    symbols = [expr.exprvar("x", i) for i in range(problem.variables)]
    clauses = sets.unpack(problem.clauses_of(formula), symbols)
    # Converting the whole CNF at once takes gigabytes, so fold in one clause at a time.
    product = expr.One
    for clause in sorted(clauses, key=len):
        run.check()
        if len(_terms(product)) * len(clause) > MAX_TERMS:
            raise TooLargeError(
                f"this formula is too large for the pyeda engine, which multiplies out at most "
                f"{MAX_TERMS:,} terms; use the engine 'search'"
            )
        # With no negation in it, an absorbed sum of products is the sum of all primes.
        product = expr.And(product, expr.Or(*clause)).to_dnf()
    primes = sets.pack(_terms(product), problem.variables)
    yield primes[problem.allows(primes, bounds)]


def _terms(dnf: Any) -> list[list[int]]:
    if dnf.is_zero() or dnf.is_one():
        return [[]] * dnf.is_one()
    return [[symbol.indices[0] for symbol in term] for term in dnf.cover]
