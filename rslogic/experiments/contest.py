"""The trials on one table: run each method, judge its set, and seek the shortest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from numba.core import event

from rslogic.arrays import Floats
from rslogic.criteria.criterion import Table, criterion_of
from rslogic.cuts.methods import discretize
from rslogic.errors import OutOfTimeError
from rslogic.experiments.entrants import Entrant, FunctionError, chosen_by
from rslogic.experiments.optima import Optima
from rslogic.experiments.trials import Trial
from rslogic.heuristics.methods import greedy_reduct, objection
from rslogic.learning.evaluation import evaluate
from rslogic.learning.recipe import Binning, Recipe
from rslogic.logic.answers import Names
from rslogic.measures import measure
from rslogic.reducts.shortest import shortest_reducts
from rslogic.reducts.verdicts import Verdict
from rslogic.reducts.verify import verify_reduct
from rslogic.rules import RuleSet
from rslogic.runtime.run import Effort, Run, pass_on_interrupt
from rslogic.table import DecisionTable


class Terms(NamedTuple):
    """What is the same for every table."""

    kind: str | None
    missing: str
    last_pass: bool
    binning: Binning
    bins: int
    folds: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class _Selecting(Recipe):
    """The default classifier, on the attributes that a method picks from the training rows."""

    choose: Callable[[DecisionTable, Effort], Names]

    def learn(self, table: DecisionTable, run: Run, weights: Floats | None = None) -> RuleSet:
        return super().learn(table.select(self.choose(table, run.share())), run, weights)


class Contest:
    def __init__(
        self, name: str | None, table: Table, entrants: list[Entrant], terms: Terms, run: Run
    ) -> None:
        self.given, self.terms, self.run = table, terms, run
        self.table = self._binned(table, run.share())
        self.aim = criterion_of(self.table, terms.kind, terms.missing, run)
        self.kind, self.entrants = str(self.aim.subject.kind), {e.name: e for e in entrants}
        self.trials = [
            Trial(
                each.name,
                terms.kind or each.kind or self.kind,
                name,
                error=None if each.function else objection(table, each.name),
            )
            for each in entrants
        ]
        self.optima = Optima(each.kind for each in self.trials if each.error is None)
        rows = len(table) if isinstance(table, DecisionTable) and table.target else 0
        self.folds = min(terms.folds, rows) if rows > 1 else 0

    @property
    def is_settled(self) -> bool:
        return all(
            None not in (each.is_reduct, each.measures, each.shortest)
            and (each.accuracy is not None or not self.folds)
            for each in self.trials
            if each.error is None
        )

    def hold(self, share: float) -> None:
        """No method gets more than half of what is left, so a slow one cannot starve the others."""
        self.run = Run(**self.run.share(share))
        # A method for any kind goes last, as it needs the whole formula.
        trials = sorted(self.trials, key=lambda each: not self.entrants[each.method].kind)
        try:
            for step in [self._try, self._validate] if self.folds else [self._try]:
                for trial in (each for each in trials if each.error is None):
                    with _reported(trial):
                        step(trial)
            for done, kind in enumerate(self.optima, 1):
                # The weaker kind's bound holds for those after it, so it is worth most of the time.
                self._find_shortest(kind, 1 if done == len(self.optima) else 0.8)
        finally:
            for trial in trials:
                if trial.kind in self.optima:
                    trial.hold_to(self.optima[trial.kind])

    def _binned(self, table: Table, effort: Effort) -> Table:
        terms = self.terms
        if terms.binning is None or not isinstance(table, DecisionTable):
            return table
        return discretize(table, terms.binning, bins=terms.bins, missing=terms.missing, **effort)

    def _choose(self, method: str, table: Table, effort: Effort) -> Names:
        entrant, terms = self.entrants[method], self.terms
        if entrant.function:
            return chosen_by(entrant.function, table)
        kind = entrant.kind or (self.kind if self.aim.monotone else None)
        return greedy_reduct(
            table, method, kind=kind, missing=terms.missing, last_pass=terms.last_pass, **effort
        ).attributes

    def _try(self, trial: Trial) -> None:
        with self.run.whole():
            self.run.check()  # the user's function cannot be stopped once it has begun
            _ = self.aim.full  # a process's first count is slow, and that is no method's fault
        # numba holds this lock while it compiles a kernel, and while it loads one from its cache.
        loading = list[float]()
        with event.install_timer("numba:compiler_lock", loading.append):
            start = perf_counter()
            found = self._choose(trial.method, self.table, self.run.share(0.5))
            seconds = perf_counter() - start
        trial.attributes, trial.seconds = found, max(seconds - sum(loading), 0.0)
        verdict = self._judge(found, trial.kind)
        trial.sufficient, trial.is_reduct = verdict.sufficient, verdict.is_reduct
        missing = self.terms.missing
        trial.measures = measure(self.table, found, missing=missing, **self.run.share(0.5))

    def _validate(self, trial: Trial) -> None:
        def choose(training: DecisionTable, effort: Effort) -> Names:
            return self._choose(trial.method, self._binned(training, effort), effort)

        assert isinstance(self.given, DecisionTable)
        given_cuts = not isinstance(self.terms.binning, str | None)  # they may cut the decision
        recipe = _Selecting(
            seed=self.terms.seed,
            discretize=self.terms.binning if given_cuts else "auto",
            choose=choose,
        )
        found = evaluate(self.given, recipe, folds=self.folds, **self.run.share(0.5))
        trial.accuracy = found.accuracy

    def _find_shortest(self, kind: str, share: float) -> None:
        optima, missing = self.optima, self.terms.missing
        for other in list(optima.values()):
            if other.best is not None and optima[kind].beaten_by(other.best):
                self._judge(other.best, kind)
        if optima[kind].size is None:
            effort = self.run.share(share)
            found = shortest_reducts(self.table, kind=kind, missing=missing, limit=1, **effort)
            optima.note_bound(kind, int(found.lower_bound or 0))
            for reduct in found:
                optima.note_sufficient(kind, reduct)
            pass_on_interrupt(found.status)

    def _judge(self, attributes: Names, kind: str) -> Verdict:
        missing, effort = self.terms.missing, self.run.share(0.5)
        verdict = verify_reduct(self.table, attributes, False, kind=kind, missing=missing, **effort)
        if verdict.sufficient:
            self.optima.note_sufficient(kind, attributes)
        pass_on_interrupt(verdict.status)
        return verdict


@contextmanager
def _reported(trial: Trial) -> Iterator[None]:
    """What goes wrong in one trial stays in its row."""
    try:
        yield
    except OutOfTimeError:
        pass
    except FunctionError as error:
        trial.error = str(error) if trial.attributes is None else f"in a fold, {error}"
