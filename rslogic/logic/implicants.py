"""The questions about a formula."""

from collections.abc import Mapping
from typing import Any, Unpack

from rslogic.logic.answers import Counts, Implicants, Stream
from rslogic.logic.cnf import Cnf
from rslogic.logic.counting import tally as counting
from rslogic.logic.counting.estimate import estimate
from rslogic.logic.counting.estimated import Estimate
from rslogic.logic.listing import Lister
from rslogic.logic.problem import Problem
from rslogic.logic.shortest.costs import Costs
from rslogic.logic.shortest.optimum import Optimiser, Shortest
from rslogic.logic.shortest.primes import Primes
from rslogic.logic.where.parsing import as_text, read_constraint
from rslogic.output.outcome import Subject
from rslogic.runtime.run import Effort, Options, Run


def prime_implicants(cnf: Cnf, *, where: Any = None, **options: Unpack[Options]) -> Implicants:
    """Every minimal set of variables that meets all clauses, by size and then in order.

    >>> list(prime_implicants(Cnf.from_clauses([["a", "b"], ["b", "c"]])))
    [('b',), ('a', 'c')]
    """
    return iter_implicants(cnf, where=where, **options).collect()


def iter_implicants(cnf: Cnf, *, where: Any = None, **options: Unpack[Options]) -> Stream:
    """The same as a stream, in constant memory and any order."""
    run, constraint = Run.searching(**options), read_constraint(where, cnf.variables)
    problem = Problem.single(len(cnf.variables), cnf.packed, where=constraint)
    found = Lister(problem, run).batches()
    return Stream(found, cnf.variables, _subject(where, run), run, lambda: {"core": cnf.core})


def shortest_implicants(
    cnf: Cnf,
    *,
    costs: Mapping[str, Any] | None = None,
    where: Any = None,
    **options: Unpack[Options],
) -> Shortest:
    """Every prime implicant of least size, or of least cost; see `shortest_reducts`."""
    run, constraint = Run.searching(**options), read_constraint(where, cnf.variables)
    prices = Costs(costs, cnf.variables)
    problem = Problem.single(len(cnf.variables), cnf.packed, where=constraint)
    optimiser = Optimiser(cnf.variables, prices, _subject(where, run), run)
    with run.partial():
        optimiser.start(Primes(problem, run))
        optimiser.finish()
    return optimiser.result(core=cnf.core)


def count_implicants(cnf: Cnf, *, where: Any = None, **options: Unpack[Options]) -> Counts:
    """How many prime implicants there are, exactly, without listing them."""
    run, constraint = Run.searching(**options), read_constraint(where, cnf.variables)
    tally = counting.count(Problem.single(len(cnf.variables), cnf.packed, where=constraint), run)
    return Counts(tally, cnf.variables, _subject(where, run), run.status, {"core": cnf.core})


def estimate_implicants(
    cnf: Cnf, *, seed: int = 0, precision: float = 0.01, **effort: Unpack[Effort]
) -> Estimate:
    """About how many prime implicants there are; see `estimate_reducts`."""
    run, problem = Run(**effort), Problem.single(len(cnf.variables), cnf.packed)
    figures = estimate(problem.itself, seed, precision, run)
    return Estimate(figures, cnf.variables, _subject(None, run), run.status, {"core": cnf.core})


def _subject(where: Any, run: Run) -> Subject:
    return Subject("prime implicant").narrowed(max_size=run.max_size, where=as_text(where))
