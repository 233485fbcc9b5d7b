"""Asking a table every question of the report, within one budget of time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import accumulate, takewhile
from typing import Any

from rslogic.criteria.criterion import criterion_of
from rslogic.description import describe
from rslogic.errors import OptionError, OutOfTimeError, TooLargeError
from rslogic.experiments.compare import compare_heuristics
from rslogic.heuristics import greedy_reduct
from rslogic.learning.evaluation import evaluate
from rslogic.learning.recipe import Recipe, learn
from rslogic.logic import sets
from rslogic.logic.stand_ins import find_stand_ins
from rslogic.measures import measure_stepwise
from rslogic.reducts.find import count_reducts, estimate_reducts, find_core, find_reducts
from rslogic.relations.relation import relation_of
from rslogic.report.class_rules import class_rules
from rslogic.report.findings import Findings
from rslogic.report.plots import is_exact
from rslogic.report.setting import Setting
from rslogic.runtime.run import Effort, Run
from rslogic.selection.ranking import rank_attributes
from rslogic.selection.stability import stability
from rslogic.selection.subsets import best_subsets

MOST_WORDS = 200_000  # of reducts held at once; a reduct takes a word for each 64 attributes
FOLDS = 5  # for the few rules, which take the longest to learn


def investigate(setting: Setting, run: Run) -> Findings:
    """Each part gets a share of the time that is left, so what one saves goes to the later ones."""
    inquiry = _Inquiry(setting, run)
    ask, decided = inquiry.ask, setting.table.decision is not None
    ask("table", inquiry.describe, 1 / 2)
    if decided:
        ask("ranking", inquiry.rank, 1 / 3, optional=True)
        ask("subsets", inquiry.find_subsets, 1 / 4, optional=True)
        ask("few rules", inquiry.find_few_rules, 1 / 3, optional=True)
    if decided or setting.choices.method is not None:
        ask("rules", inquiry.find_rules, 1 / 4)
    ask("core", inquiry.find_core, 1 / 3)
    if decided:
        ask("chance", inquiry.shuffle, 1 / 3, optional=True)
    ask("heuristics", inquiry.compare, 1 / 3)
    ask("reducts", inquiry.count, 2 / 3)
    ask("stand-ins", inquiry.find_stand_ins, 2 / 3)
    ask("measures", inquiry.measure, 1)
    found = inquiry.found
    if is_exact(found.family):  # the estimate or the list may end where the count did not
        found.statuses["reducts"] = "complete"
    for trial in found.comparison or ():
        if trial.kind == found.subject.kind:  # the later searches may have learnt more
            trial.hold_to(found.optimum)
    return found


class _Inquiry:
    """Each question fills in its part of the findings, and returns the part's status."""

    def __init__(self, setting: Setting, run: Run) -> None:
        self.setting, self.table, self.run = setting, setting.table, run
        self.choices = choices = setting.choices
        self.kind, self.missing = choices.kind, choices.missing or "tolerance"
        self.gaps = "drop" if self.missing == "drop" else "value"
        aim = criterion_of(self.table, self.kind, self.missing, run)
        self.found = Findings(setting, aim.subject, len(aim.relation), run.clock.allowed)

    def ask(
        self, part: str, question: Callable[[Effort], str], share: float, optional: bool = False
    ) -> None:
        """An `optional` part may have no meaning for the table, and then says why."""
        status = "interrupted"
        try:
            if self.found.status != "interrupted":
                status = question(self.run.share(share))
        except OutOfTimeError:
            status = "timeout"
        except (OptionError, TooLargeError) as error:
            if optional:
                self.found.refusals[part] = str(error)
                return
            if not isinstance(error, TooLargeError):
                raise
            status = "limit"
        except KeyboardInterrupt:
            pass
        self.found.statuses[part] = status

    def describe(self, effort: Effort) -> str:
        self.found.description = describe(self.table, missing=self.missing, **effort)
        return "complete"

    def rank(self, effort: Effort) -> str:
        choices, table = self.choices, self.setting.unbinned
        self.found.ranking = rank_attributes(
            table, seed=choices.seed, missing=self.gaps, bins=choices.bins, **effort
        )
        return self.found.ranking.status

    def find_subsets(self, effort: Effort) -> str:
        self.found.subsets = best_subsets(
            self.setting.unbinned,
            seed=self.choices.seed,
            missing=self.gaps,
            discretize=self.choices.binning,
            bins=self.choices.bins,
            **effort,
        )
        return self.found.subsets.status

    def find_few_rules(self, effort: Effort) -> str:
        choices, found, table = self.choices, self.found, self.setting.unbinned
        table = table.take(relation_of(table, self.gaps).rows)
        recipe = Recipe(
            method="short", discretize=choices.binning, bins=choices.bins, seed=choices.seed
        )
        found.few_rules = learn(table, recipe, **effort)
        if len(table) > 1:
            found.evaluation = evaluate(table, recipe, folds=min(FOLDS, len(table)), **effort)
        return "complete"

    def find_rules(self, effort: Effort) -> str:
        return class_rules(self.found, Run(**effort))

    def find_core(self, effort: Effort) -> str:
        self.found.core = find_core(self.table, kind=self.kind, missing=self.missing, **effort)
        return "complete"

    def shuffle(self, effort: Effort) -> str:
        self.found.stability = found = stability(
            self.table, kind=self.kind, missing=self.missing, seed=self.choices.seed, **effort
        )
        return "complete" if found.status == "limit" else found.status  # its list is not shown

    def compare(self, effort: Effort) -> str:
        self.found.comparison = compare_heuristics(
            self.table, kind=self.kind, missing=self.missing, **effort
        )
        return self.found.comparison.status

    def count(self, effort: Effort) -> str:
        question: dict[str, Any] = {"kind": self.kind, "missing": self.missing}
        found, half = self.found, Run(**effort).share(1 / 2)
        found.counts = count_reducts(self.table, **question, **half)
        if found.counts.status == "timeout":
            with suppress(OptionError):  # reducts with no formula have no estimate
                seed = self.choices.seed
                found.estimate = estimate_reducts(self.table, seed=seed, **question, **effort)
        return found.counts.status

    def find_stand_ins(self, effort: Effort) -> str:
        found = self.found
        status = self._list_reducts(effort)
        if found.reducts and found.reducts.complete:
            found.stand_ins = find_stand_ins(found.reducts)
        return status

    def _list_reducts(self, effort: Effort) -> str:
        """All reducts if there is room; else all the short ones, which is a well-defined family."""
        found = self.found
        room = MOST_WORDS // sets.words_for(len(self.table.attributes))
        search = partial(find_reducts, self.table, kind=self.kind, missing=self.missing)
        counts, shortest = found.counts, found.optimum.size
        if counts is not None and counts.complete:
            if counts.count <= room:
                found.reducts = search(**effort)
                return found.reducts.status
            totals = zip(counts.by_size, accumulate(counts.by_size.values()), strict=True)
            fitting = [size for size, _ in takewhile(lambda each: each[1] <= room, totals)]
            sizes = fitting[-1:] or [min(counts.by_size)]
        elif shortest is not None:
            sizes = list(range(shortest, len(self.table.attributes) + 1))
        else:
            found.reducts = search(limit=room, **effort)
            return found.reducts.status
        for size in sizes:
            some = search(max_size=size, limit=room, **effort)
            if some.complete or found.reducts is None:
                found.reducts, found.max_size = some, size
            if not some.complete:
                return some.status
        if found.max_size == len(self.table.attributes):
            found.max_size = None
        return "complete" if found.max_size is None else "limit"

    def measure(self, effort: Effort) -> str:
        """Along the best set known, in the order in which a greedy search would add it."""
        best = self.found.optimum.best
        if best is None:
            return "timeout"
        order = list[str]()
        if best and self.table.decision is not None:
            chosen, half = self.table.select(best), self.run.share(1 / 2)
            steps = greedy_reduct(chosen, "eiqbar", missing=self.missing, **half).steps
            order = [step.attribute for step in steps]
        self.found.growth = measure_stepwise(
            self.table, [*order, *best], missing=self.missing, **self.run.share()
        )
        return "complete"
