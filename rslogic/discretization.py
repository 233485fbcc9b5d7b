"""Turning a table's numeric attributes into intervals."""

from collections.abc import Iterable, Mapping

from rslogic.errors import check_choice
from rslogic.run import whole_number
from rslogic.table import METHODS, DecisionTable, apply_cuts

DISCRETIZERS = tuple(METHODS)


def discretize(
    table: DecisionTable,
    method: str | Mapping[str, Iterable[float]] = "mdl",
    *,
    attributes: Iterable[str] | None = None,
    bins: int = 5,
) -> DecisionTable:
    """The table with its numeric attributes, or the named ones, cut into intervals.

    `method` is one of DISCRETIZERS, or the cuts themselves as `{name: [numbers]}`. The result's
    `.cuts` has the cuts that were made.
    """
    if isinstance(method, Mapping):
        return apply_cuts(table, method)
    check_choice("discretisation method", method, DISCRETIZERS)
    whole_number("bins", bins, 1)
    if attributes is None:
        attributes = [column.name for column in table.conditions if column.numeric]
    return apply_cuts(table, METHODS[method](table, attributes, bins))
