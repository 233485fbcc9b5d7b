"""All reducts, their number, and the core."""

from typing import Any, Unpack

from rslogic.criteria.criterion import Table, criterion_of
from rslogic.logic.answers import Counts, Implicants, Stream
from rslogic.reducts.core import Core
from rslogic.reducts.reduction import Reduction
from rslogic.runtime.run import Options, Run


def find_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    where: Any = None,
    **options: Unpack[Options],
) -> Implicants:
    """Every reduct, as a tuple of names; by size, then in column order.

    A reduct is a set of attributes that keeps what all of them keep, while no proper subset does.
    `where` is a Boolean formula over attributes, as text or from sympy, that each must satisfy.
    """
    return Reduction(criterion_of(table, kind, missing, Run.searching(**options)), where).collect()


def iter_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    where: Any = None,
    **options: Unpack[Options],
) -> Stream:
    """The reducts as a stream, in constant memory and any order."""
    return Reduction(criterion_of(table, kind, missing, Run.searching(**options)), where).stream()


def count_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    where: Any = None,
    **options: Unpack[Options],
) -> Counts:
    """How many reducts there are: in all, by size and by attribute, without listing them."""
    return Reduction(criterion_of(table, kind, missing, Run.searching(**options)), where).count()


def find_core(
    table: Table, *, kind: str | None = None, missing: str = "tolerance", **options: Unpack[Options]
) -> Core:
    """The attributes that every reduct holds.

    A partial core would mislead, so running out of time raises `OutOfTimeError`.
    """
    criterion = criterion_of(table, kind, missing, Run.searching("limit", "max_size", **options))
    return Core(Reduction(criterion).find_core(), criterion.subject)
