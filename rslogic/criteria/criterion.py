"""What a reduct must keep: a relation and a kind, as a formula and as a test on the table."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import numpy as np

from rslogic.arrays import Bools, Ints, Words
from rslogic.criteria.discernibility import Discerner
from rslogic.criteria.kinds import KINDS, Kind
from rslogic.errors import OptionError, check_choice
from rslogic.logic import absorption
from rslogic.logic.cnf import Cnf
from rslogic.logic.sets import holding, pack
from rslogic.output.outcome import Subject
from rslogic.relations.classes import ClassCounts, class_counts
from rslogic.relations.pairs import Demand
from rslogic.relations.planes import as_mask, separations
from rslogic.relations.relation import (
    Relation,
    Table,
    check_decision,
    ordered_attributes,
    relation_of,
)
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable

__all__ = ["Criterion", "Table", "criterion_of", "encode"]


@dataclass(frozen=True, eq=False)
class Criterion:
    """Made once, by `criterion_of`. Attributes are positions, and rows the relation's."""

    relation: Relation
    kind: Kind
    subject: Subject
    run: Run
    given: Sequence[int] = ()
    """Attributes to keep whatever they are worth: each is a clause of its own."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.relation.names

    @cached_property
    def full(self) -> ClassCounts:
        """The class counts under all attributes."""
        self.run.stage = "finding tolerance classes"
        return class_counts(self.relation, None, self.run)

    @cached_property
    def monotone(self) -> bool:
        """Whether every superset of a sufficient set is sufficient, so that a CNF says it all."""
        return (
            self.kind.filter is None
            or self.relation.is_partition
            or bool((self.full.variety == 1).all())
        )

    @cached_property
    def demand(self) -> Demand:
        """The pairs that every sufficient set tells apart. If monotone, that is also enough."""
        kind = self.kind
        demand = kind.graded if self.relation.graded else kind.demand
        demand = demand if self.monotone else kind.filter
        assert demand is not None
        return demand(self.relation.labels, lambda: self.full)

    def discerner(self, widest: int | None = None) -> Discerner:
        discerner = Discerner(self.relation, self.demand, self.run, widest)
        discerner.known.add(pack(([each] for each in self.given), len(self.names)))
        return discerner

    def clauses(self, widest: int | None = None) -> Words:
        """The clauses of `demand`, or those of up to `widest` attributes; smallest first.

        A search needs no more than this, which leaves a very large formula not quite absorbed.
        """
        return self.discerner(widest).collect_all()

    def cnf(self) -> Cnf:
        if not self.monotone:
            raise OptionError(
                f"{self.subject.noun}s of an inconsistent table with missing values or "
                "tolerances have no CNF, since adding an attribute can spoil a sufficient set; "
                "list the reducts instead, or choose another kind or semantics"
            )
        clauses = self.clauses()
        if len(clauses) > absorption.ABSORBERS:
            self.run.stage = "absorbing clauses"
            clauses = absorption.absorb(clauses, len(self.names), self.run)
        return Cnf(self.names, clauses)

    def kept(self, attributes: Iterable[int]) -> Bools:
        """For each row, whether these attributes keep what all of them keep."""
        part = class_counts(self.relation, attributes, self.run)
        return self.kind.keeps(self.relation.labels, self.full, part)

    def conflict(
        self, attributes: Collection[int], told_by: int | None = None
    ) -> tuple[int, int] | None:
        """Two rows that show these attributes to be insufficient, or None if they suffice.

        If they would suffice with `told_by`, the rows are two which that attribute tells apart.
        """
        failing = np.flatnonzero(~self.kept(attributes))
        if not len(failing):
            return None
        x = int(failing[0])
        rows, apart = self.clashes(x, attributes)
        # Under an order, a row also fails by being wrongly let into another's class.
        if converse := not len(rows):
            rows, apart = self.clashes(x, attributes, converse=True)
        y = int(rows[0 if told_by is None else holding(apart, told_by).argmax()])
        return (y, x) if converse else (x, y)

    def clashes(
        self, x: int, attributes: Iterable[int], converse: bool = False
    ) -> tuple[Ints, Words]:
        """The rows that these attributes wrongly let into S(x), and what would tell each apart."""
        apart = separations(self.relation, x, converse)
        extra = apart.any(axis=1) & ~(apart & as_mask(self.relation, attributes)).any(axis=1)
        everyone = slice(None)
        demanded = extra & self.demand.wants(*((everyone, x) if converse else (x, everyone)))
        rows = np.flatnonzero(demanded if self.monotone or demanded.any() else extra)
        return rows, apart[rows]


def criterion_of(table: Table, kind: str | None, missing: str, run: Run) -> Criterion:
    """The criterion that a question's keywords ask for, if it has a meaning for the table."""
    relation = relation_of(table, missing)
    if kind is None:
        usual = "generalized" if isinstance(table, DecisionTable) else "positive"
        kind = "information" if relation.decisions is None else usual
    check_choice("kind", kind, KINDS)
    if KINDS[kind].needs_decision:
        if relation.decisions is None:
            raise OptionError(
                f"{kind} reducts need a decision, and this table has none; "
                "name one, or use the kind 'information'"
            )
        if KINDS[kind].graded is None and (relation.graded or ordered_attributes(table)):
            raise OptionError(f"{kind} reducts have no meaning under an order; use another kind")
        check_decision(table, relation, f"{kind} reducts")
    subject = Subject(f"{kind} reduct", kind, relation.missing).about(table)
    return Criterion(relation, KINDS[kind], subject, run)


def encode(
    table: Table, *, kind: str | None = None, missing: str = "tolerance", **effort: Unpack[Effort]
) -> Cnf:
    """The absorbed formula whose prime implicants are the table's reducts.

    It has the clause sep(x, y) for each pair of rows that the kind must keep apart.
    """
    run = Run(**effort)
    criterion = criterion_of(table, kind, missing, run)
    with run.whole():
        return criterion.cnf()
