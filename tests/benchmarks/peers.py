"""The other tools, one function a job. Each gives a `Run`, or NOT_RUN when the tool is absent.

SHD is the program that the environment variable SHD names, or `shd` on PATH. Rseslib is the jar
(or class path, with Weka's jar) in RSESLIB_JAR, or `rseslib.jar` in a folder on PATH; it needs
`java`. The others are Python packages, whose import is never timed.

Clauses are collections of any hashable names. Writing a peer's input and parsing its output are
not timed. A time-out is in seconds, and a run that reaches it counts as having taken that long.
"""

import os
import shutil
import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from time import perf_counter

import numpy as np

from tests.benchmarks.harness import NOT_RUN, Run, timed
from tests.benchmarks.workloads import as_table, write_arff


def shd_count(clauses, max_size=None, timeout=None):
    """The number of minimal hitting sets, by the faster of SHD's two modes; whole process."""
    return _shd(clauses, max_size, timeout, write=False)


def shd_write(clauses, max_size=None, timeout=None):
    """The same, writing them to a temporary file. The answer is the number of its lines."""
    return _shd(clauses, max_size, timeout, write=True)


def rseslib_reducts(table, timeout=None):
    """All reducts, as a set of frozensets of positions.

    Rseslib's defaults are our missing="value" and kind="metric", which is also the default kind
    on a consistent table. Its time, here and below, is that of the process, from reading the ARFF
    file to writing the answers, less that of the same job on a table of two rows. So starting Java
    and loading classes are left out, and its just-in-time compiler's warming up is not.
    """
    return _rseslib(table, "ComputeReducts", "AllGlobal", _reducts, timeout)


def rseslib_johnson(table, timeout=None):
    """One reduct by Johnson's heuristic, as a set of one frozenset of positions."""
    return _rseslib(table, "ComputeReducts", "OneJohnson", _reducts, timeout)


def rseslib_rules(table, timeout=None):
    """The number of minimal rules: on a consistent table, ours under missing="value"."""
    return _rseslib(table, "ComputeRules", "AllLocal", len, timeout)


def hpivalid_keys(path):
    """The minimal keys over all columns of a CSV file with a header, as frozensets of positions.

    In process, reading included. They are the information reducts if no row is repeated.
    """
    if not find_spec("desbordante"):
        return NOT_RUN
    import desbordante

    def job():
        algorithm = desbordante.ucc.algorithms.HPIValid()
        algorithm.load_data(table=(str(path), ",", True))
        algorithm.execute()
        return algorithm.get_uccs()

    run = timed(job)
    return run._replace(answer={frozenset(key.indices) for key in run.answer})


def tane_determinants(path, error, column):
    """The minimal sets that determine a column of a CSV file, but for that share of all pairs.

    In process, reading left out. They are ascending tuples of positions.
    """
    if not find_spec("desbordante"):
        return NOT_RUN
    import desbordante

    algorithm = desbordante.afd.algorithms.Tane()
    algorithm.load_data(table=(str(path), ",", True))
    run = timed(lambda: algorithm.execute(error=error))
    found = (each for each in algorithm.get_fds() if each.rhs_index == column)
    return run._replace(answer={tuple(sorted(each.lhs_indices)) for each in found})


def hitman_count(clauses):
    """The number of minimal hitting sets, by PySAT's Hitman in its fastest correct setting."""
    if not find_spec("pysat"):
        return NOT_RUN
    from pysat.examples.hitman import Hitman

    numbered = _numbered(clauses, start=1)

    def job():
        with Hitman(bootstrap_with=numbered, htype="sat", solver="mgh") as hitman:
            return sum(1 for _ in hitman.enumerate())

    return timed(job)


def highs_shortest(clauses):
    """The size of a shortest hitting set, by HiGHS on one thread with its default settings."""
    numbered = _numbered(clauses, start=0)
    highs = _covering_program(1 + max(map(max, numbered)))
    _require(highs, numbered)
    run = timed(highs.run)
    return run._replace(answer=round(highs.getInfo().objective_function_value))


def lazy_highs_bounds(packed, timeout):
    """Both bounds from HiGHS, given the 50 shortest clauses that it missed before each round.

    The clauses are packed, shortest first. Each round's solution is completed greedily.
    """
    flags = np.unpackbits(packed.view(np.uint8), axis=1, bitorder="little").view(bool)
    highs = _covering_program(flags.shape[1])

    def job():
        lower, upper, unmet, until = 0, flags.shape[1], flags, perf_counter() + timeout
        while lower < upper and (left := until - perf_counter()) > 0:
            _require(highs, map(np.flatnonzero, unmet[:50]))
            highs.setOptionValue("time_limit", left)
            highs.run()
            lower = max(lower, np.ceil(highs.getInfo().mip_dual_bound - 1e-6))
            chosen = np.array(highs.getSolution().col_value) > 0.5
            size, unmet = chosen.sum(), flags[~flags[:, chosen].any(axis=1)]
            rest = unmet
            while len(rest):
                size, rest = size + 1, rest[~rest[:, rest.sum(axis=0).argmax()]]
            upper = min(upper, size)
        return int(lower), int(upper)

    return timed(job)


def _covering_program(variables):
    import highspy

    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("threads", 1)
    for _ in range(variables):
        highs.addBinary(obj=1)
    return highs


def _require(highs, clauses):
    for clause in clauses:
        highs.addRow(1, np.inf, len(clause), clause, np.ones(len(clause)))


def rc2_shortest(clauses, timeout=25):
    """The size of a shortest hitting set, by PySAT's RC2 with its default settings."""
    if not find_spec("pysat"):
        return NOT_RUN
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    numbered = _numbered(clauses, start=1)
    formula = WCNF()
    formula.extend(numbered)
    for variable in range(1, formula.nv + 1):
        formula.append([-variable], weight=1)

    def job():
        with RC2(formula) as solver:
            alarm = Timer(timeout, solver.interrupt)
            alarm.start()
            try:
                return None if solver.compute(expect_interrupt=True) is None else solver.cost
            finally:
                alarm.cancel()

    run = timed(job)
    return Run(timeout, finished=False) if run.answer is None else run


def networkx_blocks(table):
    """The maximal consistent blocks as frozensets of rows; building the graph is timed too."""
    if not find_spec("networkx"):
        return NOT_RUN
    import networkx

    def job():
        tolerant = np.tri(len(table), k=-1, dtype=bool)
        for column in table.conditions:
            codes, gap = column.codes, column.codes < 0
            tolerant &= (codes[:, None] == codes) | gap[:, None] | gap
        graph = networkx.empty_graph(len(table))
        graph.add_edges_from(np.argwhere(tolerant).tolist())
        return list(networkx.find_cliques(graph))

    run = timed(job)
    return run._replace(answer=set(map(frozenset, run.answer)))


def _numbered(clauses, start):
    numbers = {name: i for i, name in enumerate(sorted(set().union(*clauses)), start)}
    return [sorted(numbers[name] for name in clause) for clause in clauses]


def _process(command, timeout):
    """The time and standard output of a program."""
    try:
        run = timed(lambda: subprocess.run(command, capture_output=True, timeout=timeout))
    except subprocess.TimeoutExpired:
        return Run(timeout, finished=False)
    if run.answer.returncode:
        raise RuntimeError(f"{command} failed:\n{run.answer.stderr.decode(errors='replace')}")
    return run._replace(answer=run.answer.stdout)


def _shd(clauses, max_size, timeout, write):
    program = shutil.which(os.environ.get("SHD", "shd"))
    if not program:
        return NOT_RUN
    bound = [] if max_size is None else ["-u", str(max_size)]
    runs = []
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "clauses"), Path(folder, "answers")
        source.write_text("".join(" ".join(map(str, c)) + "\n" for c in _numbered(clauses, 0)))
        for mode in "D0":
            run = _process([program, mode, *bound, source, *[output] * write], timeout)
            if run.finished:
                count = _count_lines(output) if write else int(run.answer.split()[0])
                runs.append(run._replace(answer=count))
                timeout = run.seconds  # The other mode matters only if it is faster.
            output.unlink(missing_ok=True)
    if len({run.answer for run in runs}) > 1:
        raise AssertionError(f"SHD's modes disagree: {runs}")
    return min(runs, default=Run(timeout, finished=False))


def _count_lines(path):
    with path.open("rb") as file:
        return sum(1 for _ in file)


def _rseslib(table, program, method, parse, timeout):
    jar = os.environ.get("RSESLIB_JAR") or shutil.which("rseslib.jar", mode=os.R_OK)
    if not jar or not shutil.which("java"):
        return NOT_RUN
    command = ("java", "-cp", jar, f"rseslib.example.{program}", "-d", "None", "-r", method)
    run = _java(command, table, timeout)
    if run.seconds < 0.5:  # or the difference from the best start-up would be mostly noise
        run = min(run, *(_java(command, table, timeout) for _ in "12"), key=lambda r: r.seconds)
    # A job too small to show above the start-up is given a millisecond.
    seconds = max(run.seconds - _start_up(command), 0.001)
    return Run(seconds, parse(run.answer) if run.finished else None, run.finished)


def _java(command, table, timeout):
    with TemporaryDirectory() as folder:
        source, output = write_arff(table, Path(folder, "table.arff")), Path(folder, "answers")
        run = _process([*command, source, output], timeout)
        return run._replace(answer=output.read_text().splitlines()) if run.finished else run


@cache
def _start_up(command):
    two_rows = as_table(np.array([[0, 0], [1, 1]]))
    return min(_java(command, two_rows, None).seconds for _ in range(5))


def _reducts(lines):
    return {frozenset(int(name[1:]) for name in line.split(", ")) for line in lines}
