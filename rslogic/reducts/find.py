"""All reducts, their number, and the core."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Unpack

import numpy as np

from rslogic.encoding.criterion import Criterion, Table
from rslogic.logic import counting, listing, sets
from rslogic.logic.answers import Counts, Implicants, Names, Stream
from rslogic.logic.cnf import Cnf
from rslogic.logic.constraints import read_constraint
from rslogic.logic.engines import check_engine
from rslogic.logic.formula import Formula
from rslogic.logic.problem import Problem
from rslogic.logic.sets import Words
from rslogic.reducts.by_size import reducts_by_size
from rslogic.run import Options, Run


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
    return iter_reducts(table, kind=kind, missing=missing, where=where, **options).collect()


def iter_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    where: Any = None,
    **options: Unpack[Options],
) -> Stream:
    """The reducts as a stream, in constant memory and any order."""
    return Reduction(table, kind, missing, where, Run(**options)).stream()


def count_reducts(
    table: Table,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    where: Any = None,
    **options: Unpack[Options],
) -> Counts:
    """How many reducts there are: in all, by size and by attribute, without listing them."""
    return Reduction(table, kind, missing, where, Run(**options)).count()


def find_core(
    table: Table, *, kind: str | None = None, missing: str = "tolerance", **options: Unpack[Options]
) -> Names:
    """The attributes that every reduct holds.

    A partial core would mislead, so running out of time raises `OutOfTimeError`, and `limit` and
    `max_size` have no effect.
    """
    return Reduction(table, kind, missing, None, Run(**options)).find_core()


class Reduction:
    """One search for a table's reducts. `core` is None until the search has shown it."""

    def __init__(self, table: Table, kind: str | None, missing: str, where: Any, run: Run) -> None:
        check_engine(run)
        self.criterion = Criterion(table, kind, missing, run)
        self.names, self.subject, self.run = self.criterion.names, self.criterion.subject, run
        self.where: Formula | None = read_constraint(where, self.names)
        self.core: Names | None = None

    def problem(self) -> Problem:
        """The formula, if the criterion is monotone."""
        cnf = self.criterion.cnf()
        self.core = cnf.core
        return Problem.single(len(self.names), cnf.packed, where=self.where)

    def batches(self) -> Iterator[Words]:
        if self.criterion.monotone:
            yield from listing.batches(self.problem(), self.run)
            return
        shared = sets.pack([range(len(self.names))], len(self.names))
        for reduct in reducts_by_size(self.criterion):
            shared &= reduct
            if self.where is None or self.where.holds(sets.to_flags(reduct, len(self.names)))[0]:
                yield reduct
        if self.run.max_size is None:
            self.core = next(sets.unpack(shared, self.names))

    def stream(self) -> Stream:
        return Stream(self.batches(), self.names, self.subject, self.run)

    def count(self) -> Counts:
        tally = counting.Tally(Counter(), Counter())
        with self.run.partial():
            if self.criterion.monotone:
                tally = counting.count(self.problem(), self.run)
            else:
                tally = counting.tally_of(self.batches(), len(self.names), self.run)
        return Counts(tally, self.names, self.subject, self.run.status)

    def find_core(self) -> Names:
        self.run.limit = self.run.max_size = None
        with self.run.whole():
            return self._core()

    def _core(self) -> Names:
        units = self.criterion.clauses(widest=1)
        if self.criterion.monotone:
            return Cnf(self.names, units).core
        # The core holds the generalized core, so the search can stop once it is down to that.
        least, shared = (
            np.bitwise_or.reduce(units),
            sets.pack([range(len(self.names))], len(self.names)),
        )
        for reduct in reducts_by_size(self.criterion):
            shared &= reduct
            if (shared == least).all():
                break
        return next(sets.unpack(shared, self.names))
