"""The three engines behind one call."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from rslogic.arrays import Words
from rslogic.errors import OptionError, check_choice
from rslogic.logic.engines import algebra, sat, search
from rslogic.logic.problem import Digest, Found, Problem, Value
from rslogic.runtime.run import Run

_ONE_FORMULA_AT_A_TIME = {"sat": sat.implicants, "pyeda": algebra.implicants}
ENGINES = ("search", *_ONE_FORMULA_AT_A_TIME)


def check_engine(run: Run) -> None:
    check_choice("engine", run.engine, ENGINES)
    if run.executor is not None and run.engine != "search":
        raise OptionError("only the engine 'search' runs on an executor or a scheduler")


def solve_all(
    problems: Iterable[Callable[[], Problem]], digest: Digest[Value], run: Run
) -> Iterator[Value]:
    """Yield the digests of batches that together hold each prime implicant once.

    Problems come as functions that make them, so that making them is spread over the workers too.
    For an executor, those functions and the digest must pickle. The run's limit is the caller's
    to apply, with `Run.admit`.
    """
    check_engine(run)
    if run.engine == "search":
        return search.solve(problems, digest, run)
    return _in_turn(_ONE_FORMULA_AT_A_TIME[run.engine], problems, digest, run)


def solve(problem: Problem, digest: Digest[Value], run: Run) -> Iterator[Value]:
    """`solve_all` for one problem."""
    make = partial(_itself, problem)
    if run.engine == "search" and problem.where and not problem.where.has_few_cubes:
        return _in_turn(sat.implicants, [make], digest, run)
    return solve_all([make], digest, run)


def _itself(problem: Problem) -> Problem:
    return problem


def _in_turn(
    engine: Callable[[Problem, int, Run], Iterator[Words]],
    problems: Iterable[Callable[[], Problem]],
    digest: Digest[Value],
    run: Run,
) -> Iterator[Value]:
    for make in problems:
        problem = make()
        for formula in range(problem.formulas):
            run.check()
            for implicants in engine(problem, formula, run):
                yield digest(problem, Found.of(implicants, formula))
