"""Running the heuristics side by side, and judging each against the exact answer."""

from collections.abc import Iterable
from contextlib import suppress
from time import perf_counter
from typing import Unpack

from numba.core import event

from rslogic.encoding.criterion import Criterion, Table
from rslogic.errors import OptionError, OutOfTimeError
from rslogic.heuristics.comparison import Comparison, Optimum, Trial
from rslogic.heuristics.methods import METHODS, aim_of, greedy_reduct
from rslogic.measures import measure
from rslogic.outcome import Subject
from rslogic.reducts.shortest import shortest_reducts
from rslogic.reducts.verify import verify_reduct
from rslogic.run import Effort, Run
from rslogic.table import DecisionTable

FOR_TABLES = tuple(name for name in METHODS if not name.startswith("fc-"))
FOR_SYSTEMS = ("fc-reduct", "fc-exact", "posbar", "johnson")


def compare_heuristics(
    table: Table,
    methods: Iterable[str] | None = None,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    last_pass: bool = True,
    **effort: Unpack[Effort],
) -> Comparison:
    """For each heuristic: its set, time and measures, and how far it is from a shortest reduct.

    Each is judged by the kind that it aims at, or all by `kind`. The `timeout` is for the whole
    comparison: no heuristic gets more than half of what is left, so that a slow one cannot starve
    the others, and the search for the shortest gets the rest.
    """
    contest = _Contest(table, kind, missing, effort)
    trials = [contest.enter(method) for method in _chosen(table, methods)]
    try:
        # Johnson goes last, as it alone needs the whole formula.
        for trial in sorted(trials, key=lambda each: each.method == "johnson"):
            with suppress(OutOfTimeError):
                contest.run(trial, last_pass)
        contest.find_optima(trials)
        status = "timeout"
    except KeyboardInterrupt:
        status = "interrupted"
    optima = contest.rank(trials)
    if all(None not in (each.is_reduct, each.measures, each.shortest) for each in trials):
        status = "complete"
    return Comparison(
        trials, optima, Subject("heuristic", kind, contest.aim.subject.missing), status
    )


def _chosen(table: Table, methods: Iterable[str] | None) -> Iterable[str]:
    if methods is None:
        if not isinstance(table, DecisionTable):
            return FOR_SYSTEMS
        return ["johnson"] if table.decision is None else FOR_TABLES
    if chosen := dict.fromkeys([methods] if isinstance(methods, str) else methods):
        return chosen
    raise OptionError(f"name at least one method of {', '.join(METHODS)}")


class _Contest:
    def __init__(self, table: Table, kind: str | None, missing: str, effort: Effort) -> None:
        self.table, self.kind, self.missing, self.effort = table, kind, missing, effort
        self.clock = Run(**effort)
        self.aim = Criterion(table, kind, missing, self.clock)
        self.optima: dict[str, Optimum] = {}

    def enter(self, method: str) -> Trial:
        aim = aim_of(self.table, method, None, self.missing, self.clock)
        return Trial(method, self.kind or aim.kind)

    def run(self, trial: Trial, last_pass: bool) -> None:
        table, missing, kind = self.table, self.missing, None
        if METHODS[trial.method].kind is None:
            with self.clock.whole():
                kind = self.kind if self.aim.monotone else None
        # numba holds this lock while it compiles a kernel, and while it loads one from its cache.
        loading = list[float]()
        with event.install_timer("numba:compiler_lock", loading.append):
            start = perf_counter()
            trial.attributes = greedy_reduct(
                table,
                trial.method,
                kind=kind,
                missing=missing,
                last_pass=last_pass,
                **self._share(2),
            ).attributes
            seconds = perf_counter() - start
        trial.seconds = max(seconds - sum(loading), 0.0)
        trial.measures = measure(table, trial.attributes, missing=missing, **self._share(2))
        verdict = verify_reduct(
            table, trial.attributes, False, kind=trial.kind, missing=missing, **self._share(2)
        )
        trial.sufficient, trial.is_reduct = verdict.sufficient, verdict.is_reduct
        _pass_on_interrupt(verdict.status)

    def find_optima(self, trials: list[Trial]) -> None:
        kinds = list(dict.fromkeys(each.kind for each in trials))
        groups = [[kind] for kind in kinds]
        with suppress(OutOfTimeError), self.clock.whole():
            if (self.aim.full.variety == 1).all():  # then the decision kinds agree
                groups = [kinds]
        # The search for distribution reducts may be the slow one, so it gets what the others leave.
        groups.sort(key=lambda group: "distribution" in group)
        for done, group in enumerate(groups):
            share = self._share(len(groups) - done)
            found = shortest_reducts(
                self.table, kind=group[0], missing=self.missing, limit=1, **share
            )
            sets = [*found, *(t.attributes for t in trials if t.kind in group and t.sufficient)]
            best = min((each for each in sets if each is not None), key=len, default=None)
            self.optima |= dict.fromkeys(group, Optimum(int(found.lower_bound or 0), best))
            _pass_on_interrupt(found.status)

    def rank(self, trials: list[Trial]) -> dict[str, Optimum]:
        """Tell each trial how it stands to the shortest, as far as that is known."""
        for trial in trials:
            optimum = self.optima.setdefault(trial.kind, Optimum(0, None))
            trial.shortest, trial.lower_bound = optimum.size, optimum.lower_bound
            if trial.is_reduct is False:
                trial.is_shortest = False
            elif trial.sufficient and trial.size is not None and optimum.best is not None:
                if trial.size > len(optimum.best):
                    trial.is_shortest = False
                elif optimum.size is not None:
                    trial.is_reduct = trial.is_shortest = True
        return self.optima

    def _share(self, parts: int) -> Effort:
        """The options for a step that may use one in so many parts of the time left."""
        if (timeout := self.effort.get("timeout")) is None:
            return self.effort
        return self.effort | Effort(timeout=max(0.0, timeout - self.clock.seconds) / parts)


def _pass_on_interrupt(status: str) -> None:
    if status == "interrupted":
        raise KeyboardInterrupt
