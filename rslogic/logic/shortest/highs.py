"""HiGHS on a covering problem, made to work in turns like everything else."""

from collections.abc import Generator
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Floats, Ints, Words
from rslogic.logic import sets
from rslogic.runtime.run import Run

WORK = 50_000  # a turn, some 10 ms: from one callback to the next takes about rows ** 1.5 of it
_POLL_SECONDS = 0.05

# The local search has found the answer, and only the proof is left: many quick nodes do that four
# times sooner than the defaults. A HiGHS too old to know an option passes over it.
_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "mip_rel_gap": 0.0,
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pscost_minreliable": 0,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_allow_restart": False,
    "mip_pool_soft_limit": 1,
    "mip_lp_age_limit": 2,
}


class News(NamedTuple):
    bound: float
    """No solution within the ceiling costs less."""
    solution: Floats | None = None
    """A value for each variable, if a better solution was just found."""


class Program:
    """The least price of variables between 0 and 1 that meet the rows given so far."""

    def __init__(self, prices: Ints, run: Run) -> None:
        import highspy

        self._highs, self._statuses = highspy.Highs(), highspy.HighsModelStatus
        self._columns, self._run = np.arange(len(prices)), run
        self.whole = False
        for name, value in _OPTIONS.items():
            self._highs.setOptionValue(name, value)
        self._highs.addVars(len(prices), np.zeros(len(prices)), np.ones(len(prices)))
        self._highs.changeColsCost(len(prices), self._columns, prices.astype(float))

    def require(self, clauses: Words) -> None:
        for chunk in sets.in_chunks(clauses):
            self._add_rows(chunk, np.ones(len(chunk)), np.full(len(chunk), np.inf))

    def forbid(self, family: Words) -> None:
        """Rule out these sets and all that hold one."""
        self._add_rows(family, np.zeros(len(family)), sets.sizes(family).astype(float) - 1)

    def make_whole(self) -> None:
        """From now on, a variable is 0 or 1."""
        self.whole, ones = True, np.ones(len(self._columns), np.uint8)
        self._highs.changeColsIntegrality(len(ones), self._columns, ones)

    def duals(self) -> Floats:
        """For each row, what it adds to the least price of the linear program just solved."""
        return np.array(self._highs.getSolution().row_dual)

    def solve(self, ceiling: float = np.inf) -> Generator[News, None, None]:
        """A report a turn. HiGHS has a thread of its own, which rests between the turns."""
        highs, reports, orders = self._highs, SimpleQueue[News | None](), SimpleQueue[bool]()
        look, work, stopping = highs.getNumRow() ** 1.5, 0.0, False

        def look_up(event: Any) -> None:
            nonlocal work
            work += look
            while work >= WORK and not stopping:
                work -= WORK
                bound = event.data_out.mip_dual_bound if self.whole else 0.0
                reports.put(News(min(max(0.0, bound), ceiling)))
                orders.get()
            event.interrupt(stopping)

        def note(event: Any) -> None:
            if not stopping:
                reports.put(News(0.0, np.array(event.data_out.mip_solution)))
                orders.get()

        def work_through() -> None:
            try:
                highs.run()
            finally:
                reports.put(None)

        if self.whole:
            # Or it would first complete the last solution, and report the bounds of that task.
            highs.clearSolver()
        highs.clearCallbacks()
        (highs.cbMipInterrupt if self.whole else highs.cbSimplexInterrupt).subscribe(look_up)
        highs.cbMipImprovingSolution.subscribe(note)
        highs.setOptionValue("objective_bound", float(ceiling))
        thread = Thread(target=work_through, daemon=True)
        thread.start()
        try:
            while (report := self._next(reports)) is not None:
                yield report
                orders.put(True)
        finally:
            stopping = True
            orders.put(True)
            thread.join()
        yield self._outcome(ceiling)

    def _next(self, reports: "SimpleQueue[News | None]") -> News | None:
        while True:
            self._run.check()
            try:
                return reports.get(timeout=_POLL_SECONDS)
            except Empty:
                continue

    def _outcome(self, ceiling: float) -> News:
        status, statuses = self._highs.getModelStatus(), self._statuses
        if status == statuses.kOptimal:
            least = self._highs.getInfo().objective_function_value
            return News(min(least, ceiling), np.array(self._highs.getSolution().col_value))
        # On numerical trouble, claim nothing.
        return News(ceiling if status in (statuses.kInfeasible, statuses.kObjectiveBound) else 0)

    def _add_rows(self, family: Words, least: Floats, most: Floats) -> None:
        rows, columns = np.nonzero(sets.to_flags(family, len(self._columns)))
        starts = np.searchsorted(rows, np.arange(len(family)))
        self._highs.addRows(
            len(family), least, most, len(rows), starts, columns, np.ones(len(rows))
        )
