"""Two peers that count by sharing work: the Python packages pyganak and graphillion.

Neither can be stopped, so each runs in a process of its own. Its import is not timed.
"""

from importlib.util import find_spec
from itertools import count
from multiprocessing import TimeoutError, get_context

from tests.benchmarks.harness import NOT_RUN, Run, timed


def ganak_count(clauses, timeout):
    """The number of minimal hitting sets, as that of the models of a CNF with negations."""
    return _apart("pyganak", _ganak, clauses, timeout)


def graphillion_count(clauses, timeout):
    """The same from a ZDD. It gives neither sizes nor shares, as Ganak does not."""
    return _apart("graphillion", _graphillion, clauses, timeout)


def _apart(package, job, clauses, timeout):
    if not find_spec(package):
        return NOT_RUN
    with get_context("spawn").Pool(1) as pool:
        pool.apply(job, [[[0, 1]]])
        try:
            return pool.apply_async(job, [clauses]).get(timeout)
        except TimeoutError:
            return Run(timeout, finished=False)


def _ganak(clauses):
    from pyganak import Counter

    numbers = {each: at for at, each in enumerate(sorted(set().union(*clauses)), 1)}
    formula = [[numbers[each] for each in clause] for clause in clauses]
    reasons, fresh = {each: [-each] for each in numbers.values()}, count(len(numbers) + 1)
    for clause in formula.copy():
        for each in clause:  # a variable needs a clause in which no other is true
            others = [other for other in clause if other != each]
            some = others[0] if len(others) == 1 else next(fresh)
            if len(others) != 1:
                formula += [[-some, *others], *([some, -other] for other in others)]
            reasons[each].append(-some)
    counter = Counter()
    for clause in [*formula, *reasons.values()]:
        counter.add_clause(clause)
    return timed(counter.count)


def _graphillion(clauses):
    from graphillion import setset

    def job():
        setset.set_universe(sorted(set().union(*clauses)))
        return setset([set(clause) for clause in clauses]).hitting().minimal().len()

    return timed(job)
