"""The shortest and the cheapest reducts."""

from collections.abc import Mapping
from typing import Any, Unpack

from rslogic.criteria.criterion import Table, criterion_of
from rslogic.criteria.losses import Epsilon
from rslogic.logic.shortest.optimum import Shortest
from rslogic.reducts.reduction import Reduction
from rslogic.runtime.run import Options, Run


def shortest_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str | None = None,
    epsilon: Epsilon = None,
    loss: str | None = None,
    costs: Mapping[str, Any] | None = None,
    where: Any = None,
    **options: Unpack[Options],
) -> Shortest:
    """Every reduct of least size, or of least cost, without listing the rest.

    `costs` maps names to numbers, zero and fractions included; a name left out costs 1. With
    `limit=1` the search ends at the first reduct proven best. On a time-out the result has the best
    found, its `cost`, and a proven `lower_bound`.
    """
    criterion = criterion_of(table, kind, missing, Run.searching(**options), epsilon, loss)
    return Reduction(criterion, where).shortest(costs)
