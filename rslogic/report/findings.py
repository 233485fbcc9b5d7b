"""Asking a table every question of the report, within one budget of time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, takewhile
from math import inf
from typing import Unpack

from rslogic.criteria.criterion import criterion_of
from rslogic.description import Description, describe
from rslogic.errors import OptionError, OutOfTimeError, TooLargeError, check_choice
from rslogic.experiments.compare import compare_heuristics
from rslogic.experiments.comparison import Comparison
from rslogic.experiments.optima import Optimum
from rslogic.heuristics import greedy_reduct
from rslogic.logic import sets
from rslogic.logic.answers import Counts, Implicants, Names
from rslogic.logic.stand_ins import StandIns, find_stand_ins
from rslogic.measures import Measures, measure_stepwise
from rslogic.output.outcome import Subject
from rslogic.reducts.find import count_reducts, find_core, find_reducts
from rslogic.rules.methods import METHODS
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.strongest import strongest_rules
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable

MOST_WORDS = 200_000  # of reducts held at once; a reduct takes a word for each 64 attributes
RULES_SHOWN = 100


@dataclass(repr=False)
class Findings:
    """What is known of a table. A part that was not reached in time is None."""

    table: DecisionTable
    subject: Subject
    timeout: float | None
    statuses: dict[str, str] = field(default_factory=dict)
    """For each part: "complete", "limit", "timeout" or "interrupted"."""
    description: Description | None = None
    core: Names | None = None
    counts: Counts | None = None
    reducts: Implicants | None = None
    """All of them; or all of up to `max_size` attributes; or, if partial, the first found."""
    max_size: int | None = None
    stand_ins: StandIns | None = None
    comparison: Comparison | None = None
    growth: list[Measures] | None = None
    rules: RuleSet | None = None

    @property
    def status(self) -> str:
        """That of the part which fared worst."""
        order = ["complete", "limit", "timeout", "interrupted"]
        return max(self.statuses.values(), key=order.index, default="complete")

    @property
    def optimum(self) -> Optimum:
        """What the heuristics, the count and the list together show of the shortest reducts."""
        optima = {} if self.comparison is None else self.comparison.optima
        known = optima.get(self.subject.kind or "", Optimum())
        if self.counts is not None and self.counts.complete:
            known = known._replace(lower_bound=min(self.counts.by_size))
        if self.reducts:
            if known.best is None or len(self.reducts[0]) <= len(known.best):
                known = known._replace(best=self.reducts[0])
            if self.reducts.complete:
                known = known._replace(lower_bound=len(self.reducts[0]))
        return known


def investigate(
    table: DecisionTable,
    kind: str | None,
    missing: str,
    method: str | None,
    **effort: Unpack[Effort],
) -> Findings:
    """Each part gets a share of the time that is left, so what one saves goes to the later ones."""
    if not isinstance(table, DecisionTable):
        raise OptionError("a report is made of a DecisionTable; see read_table and from_frame")
    if method is not None:
        check_choice("method", method, METHODS)
    inquiry = _Inquiry(table, kind, missing, method, effort)
    inquiry.ask("table", inquiry.describe, 1 / 2)
    inquiry.ask("core", inquiry.find_core, 1 / 2)
    if table.decision is not None or method is not None:
        inquiry.ask("rules", inquiry.find_rules, 1 / 3)
    inquiry.ask("heuristics", inquiry.compare, 2 / 5)
    inquiry.ask("reducts", inquiry.count, 2 / 3)
    inquiry.ask("stand-ins", inquiry.find_stand_ins, 2 / 3)
    inquiry.ask("measures", inquiry.measure, 1)
    return inquiry.found


class _Inquiry:
    """Each question fills in its part of the findings, and returns the part's status."""

    def __init__(
        self,
        table: DecisionTable,
        kind: str | None,
        missing: str,
        method: str | None,
        effort: Effort,
    ) -> None:
        self.table, self.kind, self.missing, self.method = table, kind, missing, method
        self.run = Run(**effort)
        subject = criterion_of(table, kind, missing, self.run).subject
        left = self.run.clock.left
        self.found = Findings(table, subject, None if left == inf else round(left, 1))

    def ask(self, part: str, question: Callable[[Effort], str], share: float) -> None:
        status = "interrupted"
        try:
            if self.found.status != "interrupted":
                status = question(self.run.share(share))
        except OutOfTimeError:
            status = "timeout"
        except TooLargeError:
            status = "limit"
        except KeyboardInterrupt:
            pass
        self.found.statuses[part] = status

    def describe(self, effort: Effort) -> str:
        self.found.description = describe(self.table, missing=self.missing, **effort)
        return "complete"

    def find_core(self, effort: Effort) -> str:
        self.found.core = find_core(self.table, kind=self.kind, missing=self.missing, **effort)
        return "complete"

    def find_rules(self, effort: Effort) -> str:
        self.found.rules = strongest_rules(
            self.table, RULES_SHOWN, method=self.method, missing=self.missing, **effort
        )
        return self.found.rules.status

    def compare(self, effort: Effort) -> str:
        self.found.comparison = compare_heuristics(
            self.table, kind=self.kind, missing=self.missing, **effort
        )
        return self.found.comparison.status

    def count(self, effort: Effort) -> str:
        self.found.counts = count_reducts(
            self.table, kind=self.kind, missing=self.missing, **effort
        )
        return self.found.counts.status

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
