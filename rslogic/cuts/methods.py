"""Turning a table's numeric attributes into intervals, by a heuristic or with the fewest cuts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Unpack

from rslogic.criteria.criterion import criterion_of
from rslogic.cuts import METHODS
from rslogic.cuts.fewest import cut_table
from rslogic.errors import OptionError, OutOfTimeError, check_choice, whole_or_none
from rslogic.reducts.reduction import Reduction
from rslogic.runtime.run import Effort, Run
from rslogic.table import Cuts, DecisionTable, apply_cuts
from rslogic.table.comparisons import Order
from rslogic.table.interval import Cutting

DISCRETIZERS = (*METHODS, "exact")
_CELLS_AT_ONCE = 1 << 19


def discretize(
    table: DecisionTable,
    method: str | Mapping[str, Iterable[float]] = "mdl",
    *,
    attributes: Iterable[str] | None = None,
    bins: int = 5,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> DecisionTable:
    """The table with its numeric attributes, or the named ones, cut into intervals.

    `method` is one of DISCRETIZERS, or the cuts themselves as `{name: [numbers]}`. The result's
    `.cuts` has the cuts that were made. `bins` is for "width", "frequency" and "auto";
    `missing` is for "exact". Running out of time raises `OutOfTimeError`.
    """
    if isinstance(method, Mapping):
        return apply_cuts(table, method)
    check_choice("discretisation method", method, DISCRETIZERS)
    whole_or_none("bins", bins, 1)
    if not Cutting(method, 0).is_blind:
        table.check_decision()
    if attributes is None:
        attributes = cuttable(table)
    if method == "exact":
        run = Run.searching(limit=1, **effort)
        return apply_cuts(table, _fewest_cuts(table, attributes, missing, run), method)
    if method == "discernibility":
        if declared := [name for name in table.attributes if name in table.comparisons]:
            raise OptionError(
                f"'discernibility' tells rows apart by equality, and {declared[0]!r} is declared "
                f"{table.comparisons[declared[0]]}; use the method 'exact' or 'mdl'"
            )
        return apply_cuts(table, METHODS[method](table, attributes, bins), method)
    run = Run(**effort)
    with run.whole():
        return cut_each(table, method, attributes, bins, run)


def cut_each(
    table: DecisionTable, method: str, names: Iterable[str], bins: int, run: Run
) -> DecisionTable:
    """By a method that looks at one column at a time: a few at once, so that it can be stopped."""
    run.stage, positions = "cutting numbers", sorted(set(table.positions(names)))
    columns, cuts, cuttings = list(table.conditions), dict(table.cuts), dict(table.cuttings)
    step = max(1, _CELLS_AT_ONCE // (len(table) + 1000))  # a column alone costs as much as that
    for start in range(0, len(positions) or 1, step):
        if start:
            run.check(start / len(positions))
        some = positions[start : start + step]
        part = replace(table, conditions=tuple(columns[at] for at in some))
        part = apply_cuts(part, METHODS[method](part, part.attributes, bins), method)
        cuts.update(part.cuts)
        cuttings.update(part.cuttings)
        for at, column in zip(some, part.conditions, strict=True):
            columns[at] = column
    return replace(table, conditions=tuple(columns), cuts=cuts, cuttings=cuttings)


def cuttable(table: DecisionTable) -> list[str]:
    """The numeric attributes, but for those that have a tolerance or a relation of their own."""
    return [
        column.name
        for column in table.conditions
        if column.numeric and isinstance(table.comparisons.get(column.name), Order | None)
    ]


def _fewest_cuts(table: DecisionTable, attributes: Iterable[str], missing: str, run: Run) -> Cuts:
    """A smallest set of cuts that keeps apart all rows of different classes that are apart now."""
    names = [table.attributes[at] for at in table.positions(attributes)]
    binary, meanings = cut_table(table, names)
    kind = "metric" if table.target is not None else "information"
    given = range(len(meanings), len(binary.attributes))
    reduction = Reduction(replace(criterion_of(binary, kind, missing, run), given=given))
    found = reduction.shortest(None)
    if found.status == "interrupted":
        raise KeyboardInterrupt
    if not found.optimal:
        needed = max(0, (found.lower_bound or 0) - len(given))
        raise OutOfTimeError(
            f"out of time while seeking the fewest cuts, which are {needed} or more; allow a "
            "longer timeout, or use the method 'discernibility'"
        )
    chosen = [meanings[name] for name in found[0] if name in meanings]
    return {name: tuple(cut for owner, cut in chosen if owner == name) for name in names}
