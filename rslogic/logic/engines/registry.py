"""The engines, what each can do, and the calls that hand them their work."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from rslogic.arrays import Words
from rslogic.errors import OptionError, check_choice
from rslogic.logic.cliques.engines import by_networkx, by_pivoting
from rslogic.logic.cliques.graph import Graph
from rslogic.logic.engines import algebra, sat, search
from rslogic.logic.lists import Lists
from rslogic.logic.problem import Bounds, Digest, Found, Maker, Problem, Solver, Value
from rslogic.logic.shortest import race, ties
from rslogic.logic.shortest.bracket import Bracket, Tactic
from rslogic.runtime.run import Run


@dataclass(frozen=True)
class Engine:
    """An engine lists. Whatever else it has no way of its own to do is done by listing."""

    implicants: Solver | None
    """None if it takes nothing but graphs."""
    count: Solver | None = None
    """The same for a digest that only counts, to which a batch may be of any size."""
    independent_sets: Callable[[Graph, Run], Iterator[Lists]] | None = None
    remote: bool = False
    optimise: Callable[[Words, Bracket, Run], Tactic] | None = None
    """Closes a bracket on the least cost of a set that hits all these clauses."""
    ties: Callable[[Words, Bracket, Run], Iterator[Words]] | None = None
    """Lists the prime implicants of least cost, given a closed bracket."""


def _in_turn(
    implicants: Callable[[Problem, int, Bounds, Run], Iterator[Words]],
    problems: Iterable[Maker],
    bounds: Bounds,
    digest: Digest[Value],
    run: Run,
) -> Iterator[Value]:
    for make in problems:
        problem = make()
        for formula in range(problem.formulas):
            run.check()
            for batch in implicants(problem, formula, bounds, run):
                yield digest(problem, Found.of(batch, formula))


ENGINES = {
    "search": Engine(
        search.solve,
        partial(search.solve, counted=True),
        by_pivoting,
        remote=True,
        optimise=race.optimise,
        ties=ties.ties,
    ),
    "sat": Engine(partial(_in_turn, sat.implicants)),
    "pyeda": Engine(partial(_in_turn, algebra.implicants)),
    "networkx": Engine(None, independent_sets=by_networkx),
}


def check_engine(run: Run, graph: bool = False) -> Engine:
    """The run's engine, if it takes formulas, or the question is about a `graph`."""
    check_choice("engine", run.engine, [n for n, e in ENGINES.items() if graph or e.implicants])
    if run.executor is not None and not ENGINES[run.engine].remote:
        raise OptionError(f"the engine {run.engine!r} does not run on an executor or a scheduler")
    return ENGINES[run.engine]


def solve_all(
    problems: Iterable[Maker], bounds: Bounds, digest: Digest[Value], run: Run
) -> Iterator[Value]:
    """Yield the digests of batches that together hold each prime implicant within bounds once.

    For an executor, the makers and the digest must pickle. The run's limit is the caller's to
    apply, with `Run.admit`.
    """
    implicants = check_engine(run).implicants
    assert implicants is not None
    return implicants(problems, bounds, digest, run)


def solve(problem: Problem, bounds: Bounds, digest: Digest[Value], run: Run) -> Iterator[Value]:
    """`solve_all` for one problem."""
    if run.engine == "search" and problem.where and not problem.where.has_few_cubes:
        return _in_turn(sat.implicants, [problem.itself], bounds, digest, run)
    return solve_all([problem.itself], bounds, digest, run)
