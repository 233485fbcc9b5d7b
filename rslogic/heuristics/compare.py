"""Running the heuristics side by side, and judging each against the exact answer."""

from collections.abc import Iterable
from contextlib import suppress
from time import perf_counter
from typing import Unpack

from numba.core import event

from rslogic.criteria.criterion import Table, criterion_of
from rslogic.errors import OptionError, OutOfTimeError, check_choice
from rslogic.heuristics.comparison import Comparison, Trial
from rslogic.heuristics.methods import METHODS, greedy_reduct, objection
from rslogic.heuristics.optima import Names, Optima
from rslogic.measures import MEASURES, measure
from rslogic.output.outcome import Subject
from rslogic.reducts.shortest import shortest_reducts
from rslogic.reducts.verdicts import Verdict
from rslogic.reducts.verify import verify_reduct
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable


def compare_heuristics(
    table: Table,
    methods: Iterable[str] | None = None,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    last_pass: bool = True,
    measures: Iterable[str] | None = None,
    **effort: Unpack[Effort],
) -> Comparison:
    """For each heuristic: its set, time and measures, and how far it is from a shortest reduct.

    Each is judged by the kind that it aims at, or all by `kind`. The `timeout` is for the whole
    comparison: no heuristic gets more than half of what is left, so that a slow one cannot starve
    the others, and the search for the shortest gets the rest. `measures` are those to write.
    """
    if measures is not None:
        measures = list(dict.fromkeys([measures] if isinstance(measures, str) else measures))
        for name in measures:
            check_choice("measure", name, [*MEASURES, "all"])
        measures = MEASURES if "all" in measures else measures
    contest = _Contest(table, methods, kind, missing, effort)
    trials, optima = contest.trials, contest.optima
    try:
        # A method for any kind goes last, as it needs the whole formula.
        for trial in sorted(trials, key=lambda each: METHODS[each.method].kind is None):
            with suppress(OutOfTimeError):
                contest.run(trial, last_pass)
        for done, each_kind in enumerate(optima, 1):
            # The weaker kind's bound holds for those after it, so it is worth most of the time.
            contest.find_shortest(each_kind, 1 if done == len(optima) else 0.8)
        status = "timeout"
    except KeyboardInterrupt:
        status = "interrupted"
    for trial in trials:
        trial.hold_to(optima[trial.kind])
    if all(None not in (each.is_reduct, each.measures, each.shortest) for each in trials):
        status = "complete"
    subject = Subject("heuristic", kind, contest.aim.subject.missing).about(table)
    return Comparison(trials, dict(optima), subject, status, measures)


def _chosen(table: Table, methods: Iterable[str] | None) -> Iterable[str]:
    if methods is None:
        sort = "table" if isinstance(table, DecisionTable) else "system"
        usual = (name for name, each in METHODS.items() if sort in each.usual_for)
        return [name for name in usual if not objection(table, name)]
    if chosen := dict.fromkeys([methods] if isinstance(methods, str) else methods):
        return chosen
    raise OptionError(f"name at least one method of {', '.join(METHODS)}")


class _Contest:
    def __init__(
        self,
        table: Table,
        methods: Iterable[str] | None,
        kind: str | None,
        missing: str,
        effort: Effort,
    ) -> None:
        self.table, self.missing, self.overall = table, missing, Run(**effort)
        self.aim = criterion_of(table, kind, missing, self.overall)
        self.kind, self.trials = str(self.aim.subject.kind), []
        for method in _chosen(table, methods):
            check_choice("method", method, METHODS)
            if why := objection(table, method):
                raise OptionError(why)
            self.trials.append(Trial(method, kind or METHODS[method].kind or self.kind))
        self.optima = Optima(trial.kind for trial in self.trials)

    def run(self, trial: Trial, last_pass: bool) -> None:
        table, missing = self.table, self.missing
        with self.overall.whole():
            _ = self.aim.full  # a process's first count is slow, and that is no heuristic's fault
            kind = METHODS[trial.method].kind or (self.kind if self.aim.monotone else None)
        # numba holds this lock while it compiles a kernel, and while it loads one from its cache.
        loading, effort = list[float](), self.overall.share(0.5)
        with event.install_timer("numba:compiler_lock", loading.append):
            start = perf_counter()
            found = greedy_reduct(
                table, trial.method, kind=kind, missing=missing, last_pass=last_pass, **effort
            )
            seconds = perf_counter() - start
        trial.attributes, trial.seconds = found.attributes, max(seconds - sum(loading), 0.0)
        verdict = self._judge(found.attributes, trial.kind)
        trial.sufficient, trial.is_reduct = verdict.sufficient, verdict.is_reduct
        trial.measures = measure(
            table, found.attributes, missing=missing, **self.overall.share(0.5)
        )

    def find_shortest(self, kind: str, share: float) -> None:
        optima = self.optima
        for other in list(optima.values()):
            if other.best is not None and optima[kind].beaten_by(other.best):
                self._judge(other.best, kind)
        if optima[kind].size is None:
            effort = self.overall.share(share)
            found = shortest_reducts(self.table, kind=kind, missing=self.missing, limit=1, **effort)
            optima.note_bound(kind, int(found.lower_bound or 0))
            for reduct in found:
                optima.note_sufficient(kind, reduct)
            _pass_on_interrupt(found.status)

    def _judge(self, attributes: Names, kind: str) -> Verdict:
        verdict = verify_reduct(
            self.table,
            attributes,
            False,
            kind=kind,
            missing=self.missing,
            **self.overall.share(0.5),
        )
        if verdict.sufficient:
            self.optima.note_sufficient(kind, attributes)
        _pass_on_interrupt(verdict.status)
        return verdict


def _pass_on_interrupt(status: str) -> None:
    if status == "interrupted":
        raise KeyboardInterrupt
