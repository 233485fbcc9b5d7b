"""What the report has found out, with one figure for each fact."""

from copy import copy
from dataclasses import dataclass, field

from rslogic.description import Description
from rslogic.experiments.comparison import Comparison
from rslogic.experiments.optima import Optimum
from rslogic.learning.scores import Evaluation
from rslogic.logic.answers import Counts, Implicants, Names
from rslogic.logic.counting.estimated import Estimate
from rslogic.logic.stand_ins import StandIns
from rslogic.measures import Measures
from rslogic.output.outcome import Subject
from rslogic.report.setting import Setting
from rslogic.rules.rule_set import RuleSet
from rslogic.runtime.run import worst
from rslogic.selection.ranking import Ranking
from rslogic.selection.stable import Stability
from rslogic.selection.subsets import Subsets
from rslogic.table import DecisionTable


@dataclass(repr=False)
class Findings:
    """What is known of a table. A part that was not reached in time is None."""

    setting: Setting
    subject: Subject
    rows_used: int
    timeout: float | None
    statuses: dict[str, str] = field(default_factory=dict)
    """For each part: "complete", "limit", "timeout" or "interrupted"."""
    refusals: dict[str, str] = field(default_factory=dict)
    """For the parts that have no meaning for this table, why."""
    description: Description | None = None
    ranking: Ranking | None = None
    subsets: Subsets | None = None
    few_rules: RuleSet | None = None
    evaluation: Evaluation | None = None
    """Of the way in which the few rules were found."""
    rules: RuleSet | None = None
    other_rules: dict[object, RuleSet] = field(default_factory=dict)
    """For the classes that needed another least confidence than `rules` have."""
    stability: Stability | None = None
    core: Names | None = None
    counts: Counts | None = None
    estimate: Estimate | None = None
    reducts: Implicants | None = None
    """All of them; or all of up to `max_size` attributes; or, if partial, the first found."""
    max_size: int | None = None
    stand_ins: StandIns | None = None
    comparison: Comparison | None = None
    growth: list[Measures] | None = None

    @property
    def table(self) -> DecisionTable:
        """As it was studied: without ids, and in bins."""
        return self.setting.table

    @property
    def status(self) -> str:
        """That of the part which fared worst."""
        return worst(self.statuses.values())

    @property
    def optimum(self) -> Optimum:
        """What the heuristics, the count and the list together show of the shortest reducts."""
        optima = {} if self.comparison is None else self.comparison.optima
        known = optima.get(self.subject.kind or "", Optimum())
        if self.stability and known.beaten_by(self.stability[0].attributes):
            known = known._replace(best=self.stability[0].attributes)
        if self.stability and self.stability.optimal:
            known = known._replace(lower_bound=len(self.stability[0].attributes))
        if self.counts is not None and self.counts.complete:
            known = known._replace(lower_bound=min(self.counts.by_size))
        if self.reducts:
            if known.best is None or len(self.reducts[0]) <= len(known.best):
                known = known._replace(best=self.reducts[0])
            if self.reducts.complete:
                known = known._replace(lower_bound=len(self.reducts[0]))
        return known

    @property
    def family(self) -> Counts | Estimate | None:
        """The count of all reducts, or else its estimate. An unfinished count would mislead."""
        if self.counts is not None and self.counts.complete:
            return self.counts
        listed = self.reducts.counts() if self.reducts else None
        if listed is not None and listed.complete and self.max_size is None:
            return listed
        if self.estimate is None or self.estimate.count is None:
            return None
        return self.estimate if listed is None else _reconciled(self.estimate, listed)


def _reconciled(estimate: Estimate, listed: Counts) -> Estimate:
    """The page lists some reducts, and no estimate of their size may say less."""
    by_size, intervals = dict(estimate.by_size), dict(estimate.size_intervals)
    for size, count in listed.by_size.items():
        figures = by_size.get(size, 0), *intervals.get(size, (0, 0))
        by_size[size], low, high = (count if listed.complete else max(count, f) for f in figures)
        intervals[size] = low, high
    merged = copy(estimate)
    merged.by_size, merged.size_intervals = dict(sorted(by_size.items())), intervals
    return merged
