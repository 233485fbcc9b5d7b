"""The page's tables, and how it writes numbers."""

from dataclasses import replace
from decimal import Decimal
from itertools import islice, takewhile
from typing import Any

from rslogic.description import Description
from rslogic.experiments.comparison import MAIN_MEASURES, Comparison
from rslogic.logic.answers import Counts
from rslogic.logic.counting.estimated import Estimate
from rslogic.logic.stand_ins import StandIns
from rslogic.measures import Measures
from rslogic.output.grids import Grid
from rslogic.output.phrases import counted
from rslogic.report.findings import Findings
from rslogic.report.plots import is_exact, whole_percent
from rslogic.selection.preparing import some
from rslogic.selection.ranking import Ranking
from rslogic.selection.subsets import Subset, Subsets
from rslogic.table import DecisionTable

SHORTEST_SHOWN = 10
EXCHANGES_SHOWN = 20
LIST_SHOWN = 50


def number(count: int) -> str:
    return f"{count:,}" if count < 10**15 else f"{Decimal(count):.2e}"


def percent(share: Any) -> str:
    return f"{whole_percent(share)}%"


def chance(p_value: float | None) -> str:
    return "-" if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def ranking(ranked: Ranking) -> Grid:
    first = ranked[: max(LIST_SHOWN, len(ranked.significant))]
    rows = [(*each[:2], Decimal(f"{each.p_value:.3f}"), each.partners or None) for each in first]
    return Grid(["attribute", "importance", "p-value", "with"], rows, count=len(ranked))


def subsets(found: Subsets) -> Grid:
    def errors(each: Subset) -> object:
        return each.errors if each.proven else f"{each.errors} (not proven fewest)"

    rows = [(e.size, e.attributes or "none", errors(e), percent(e.held_out)) for e in found]
    return Grid(["size", "attributes", "errors", "held-out rows right"], rows)


def sizes(family: Counts | Estimate) -> Grid:
    if isinstance(family, Estimate) and not family.exact:
        ends = family.size_intervals
        rows = [(k, *map(number, (count, *ends[k]))) for k, count in family.by_size.items()]
        return Grid(["size", "reducts, estimated", "from", "to"], rows)
    return Grid(["size", "reducts"], family.by_size.items())


def frequency(family: Counts | Estimate) -> Grid:
    held = sorted(family.by_attribute.items(), key=lambda each: -each[1])[:LIST_SHOWN]
    rows = [(name, count / (family.count or 1)) for name, count in held]
    share = "share of the reducts" + ", estimated" * (not is_exact(family))
    return Grid(["attribute", share], rows, count=len(family.by_attribute))


def shortest(found: Findings) -> Grid | None:
    """`count` is how many there are of that size, if it is known."""
    best, counts = found.optimum.best, found.counts
    if best is None:
        return None
    first = found.reducts[:SHORTEST_SHOWN] if found.reducts else []
    listed = list(takewhile(lambda each: len(each) == len(best), first)) or [best]
    if found.reducts and found.reducts.complete:
        counts = found.reducts.counts()
    count = counts.by_size.get(len(best)) if counts is not None and counts.complete else None
    return Grid(["size", "attributes"], [(len(each), each) for each in listed], count=count)


def heuristics(comparison: Comparison) -> Grid:
    bound = "shortest" if comparison.complete else "lower_bound"
    fields = ["method", "kind", "size", bound, "is_reduct", "seconds", "attributes"]
    rows = [[getattr(trial, each) for each in fields] for trial in comparison]
    return Grid(_words(fields), [[*row[:-1], row[-1] and some(row[-1])] for row in rows])


def growth(steps: list[Measures]) -> Grid:
    names = [name for name in MAIN_MEASURES if getattr(steps[0], name) is not None]
    rows = [
        (at, step.attributes[-1] if at else "(none)", *(getattr(step, name) for name in names))
        for at, step in enumerate(steps)
    ]
    return Grid(["step", "attribute added", *_words(names)], rows, count=len(rows))


def exchanges(stand_ins: StandIns) -> Grid:
    grid = stand_ins.to_grid()
    return replace(
        grid, columns=_words(list(grid.columns)), rows=islice(grid.rows, EXCHANGES_SHOWN)
    )


def classes(description: Description) -> list[str]:
    return [f"{each.decision} ({counted(each.rows, 'row')})" for each in description.classes]


def has_gaps(table: DecisionTable) -> bool:
    return any(each.missing for each in table.conditions)


def whole(grid: Grid) -> Grid:
    """A grid whose rows are at hand, saying how many there are."""
    rows = list(grid.rows)
    return replace(grid, rows=rows, count=len(rows))


def cuts(found: Findings) -> Grid:
    return whole(Grid(["column", "cuts"], found.table.cuts.items()))


def _words(names: list[str]) -> list[str]:
    return [name.replace("_", " ") for name in names]
