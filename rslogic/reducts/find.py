"""All reducts, their number, and the core."""

from typing import Any, Unpack

from rslogic.criteria.criterion import Table, criterion_of
from rslogic.criteria.losses import Epsilon
from rslogic.logic.answers import Counts, Implicants, Stream
from rslogic.logic.counting.estimated import Estimate
from rslogic.reducts.core import Core
from rslogic.reducts.reduction import Reduction
from rslogic.runtime.run import Options, Run


def find_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str | None = None,
    epsilon: Epsilon = None,
    loss: str | None = None,
    where: Any = None,
    **options: Unpack[Options],
) -> Implicants:
    """Every reduct, as a tuple of names; by size, then in column order.

    A reduct is a set of attributes that keeps what all of them keep, while no proper subset does.
    `where` is a Boolean formula over attributes, as text or from sympy, that each must satisfy.

    With `epsilon`, a set may lose that share, counted in "errors", "pairs" or "rows" as `loss`
    says. `missing` is "tolerance" if left out, but "value" for the loss "errors".
    """
    criterion = criterion_of(table, kind, missing, Run.searching(**options), epsilon, loss)
    return Reduction(criterion, where).collect()


def iter_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str | None = None,
    epsilon: Epsilon = None,
    loss: str | None = None,
    where: Any = None,
    **options: Unpack[Options],
) -> Stream:
    """The reducts as a stream, in constant memory and any order."""
    criterion = criterion_of(table, kind, missing, Run.searching(**options), epsilon, loss)
    return Reduction(criterion, where).stream()


def count_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str | None = None,
    epsilon: Epsilon = None,
    loss: str | None = None,
    where: Any = None,
    **options: Unpack[Options],
) -> Counts:
    """How many reducts there are: in all, by size and by attribute, without listing them."""
    criterion = criterion_of(table, kind, missing, Run.searching(**options), epsilon, loss)
    return Reduction(criterion, where).count()


def estimate_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str | None = None,
    seed: int = 0,
    precision: float = 0.01,
    **options: Unpack[Options],
) -> Estimate:
    """About how many reducts there are, by size and by attribute too, with 95% intervals.

    Random descents through the search give an unbiased estimate. They go on until the interval is
    within `precision` of the count or the time-out comes; with none, for some seconds at most.
    """
    run = Run.searching("limit", "max_size", "engine", "executor", **options)
    return Reduction(criterion_of(table, kind, missing, run)).estimate(seed, precision)


def find_core(
    table: Table,
    *,
    kind: str | None = None,
    missing: str | None = None,
    epsilon: Epsilon = None,
    loss: str | None = None,
    **options: Unpack[Options],
) -> Core:
    """The attributes that every reduct holds.

    A partial core would mislead, so running out of time raises `OutOfTimeError`.
    """
    run = Run.searching("limit", "max_size", **options)
    criterion = criterion_of(table, kind, missing, run, epsilon, loss)
    return Core(Reduction(criterion).find_core(), criterion.subject)
