"""What a reduct must keep: a relation and a kind, as a formula and as a test on the table."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Protocol, Unpack, runtime_checkable

import numpy as np

from rslogic.arrays import Bools, Ints, Words
from rslogic.criteria.discernibility import Discerner
from rslogic.criteria.kinds import KINDS
from rslogic.errors import OptionError, check_choice
from rslogic.logic import absorption
from rslogic.logic.cnf import Cnf
from rslogic.logic.sets import holding, pack
from rslogic.output.outcome import Subject
from rslogic.relations.classes import ClassCounts, class_counts
from rslogic.relations.pairs import Demand
from rslogic.relations.planes import as_mask, separations
from rslogic.relations.relation import Relation, relation_of
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable


@runtime_checkable
class System(Protocol):
    """Something that brings its own relation, such as a covering decision system."""

    @property
    def objects(self) -> Sequence[Hashable]:
        """What users call each row of the relation."""

    def positions(self, names: str | Iterable[str]) -> list[int]: ...

    def relation(self) -> Relation: ...


Table = DecisionTable | System


class Criterion:
    """Attributes are positions here, and rows are the relation's."""

    def __init__(self, table: Table, kind: str | None, missing: str, run: Run) -> None:
        if isinstance(table, System):
            self.relation, default = table.relation(), "positive"
        else:
            self.relation = relation_of(table, missing)
            default = "information" if table.decision is None else "generalized"
        self.kind = default if kind is None else kind
        check_choice("kind", self.kind, KINDS)
        if self.kind != "information" and self.relation.decisions is None:
            raise OptionError(
                f"{self.kind} reducts need a decision, and this table has none; "
                "name one, or use the kind 'information'"
            )
        self.names, self.run = self.relation.names, run
        self.given: Sequence[int] = ()
        """Attributes to keep whatever they are worth: each is a clause of its own."""
        self.subject = Subject(f"{self.kind} reduct", self.kind, self.relation.missing)

    @cached_property
    def full(self) -> ClassCounts:
        """The class counts under all attributes."""
        self.run.stage = "finding tolerance classes"
        return class_counts(self.relation, None, self.run)

    @cached_property
    def monotone(self) -> bool:
        """Whether every superset of a sufficient set is sufficient, so that a CNF says it all."""
        return (
            self.kind != "distribution"
            or not any(each.wild for each in self.relation.separators)
            or bool((self.full.variety == 1).all())
        )

    @cached_property
    def demand(self) -> Demand:
        """The pairs that every sufficient set tells apart. If monotone, that is also enough."""
        kind = KINDS[self.kind if self.monotone else "generalized"]
        return kind.demand(self.relation.labels, lambda: self.full)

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
                "distribution reducts of an inconsistent table with missing values have no CNF, "
                "since adding an attribute can spoil a set that keeps the distribution; "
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
        return KINDS[self.kind].keeps(self.relation.labels, self.full, part)

    def conflict(
        self, attributes: Collection[int], told_by: int | None = None
    ) -> tuple[int, int] | None:
        """Two rows that show these attributes to be insufficient, or None if they suffice.

        If they would suffice with `told_by`, the rows are two which that attribute tells apart.
        """
        failing = np.flatnonzero(~self.kept(attributes))
        if not len(failing):
            return None
        rows, apart = self.clashes(failing[0], attributes)
        return int(failing[0]), int(
            rows[0 if told_by is None else holding(apart, told_by).argmax()]
        )

    def clashes(self, x: int, attributes: Iterable[int]) -> tuple[Ints, Words]:
        """The rows that these attributes wrongly let into S(x), and what would tell each apart."""
        apart = separations(self.relation, x)
        extra = apart.any(axis=1) & ~(apart & as_mask(self.relation, attributes)).any(axis=1)
        demand = self.demand
        if (group := demand.groups[x]) < 0:
            return np.zeros(0, np.int64), apart[:0]
        exempt = demand.exempt[demand.starts[group] : demand.starts[group + 1]]
        demanded = extra & ~np.isin(demand.labels, exempt)
        rows = np.flatnonzero(demanded if self.monotone or demanded.any() else extra)
        return rows, apart[rows]


def encode(
    table: Table, *, kind: str | None = None, missing: str = "tolerance", **effort: Unpack[Effort]
) -> Cnf:
    """The absorbed formula whose prime implicants are the table's reducts.

    It has the clause sep(x, y) for each pair of rows that the kind must keep apart.
    """
    run = Run(**effort)
    criterion = Criterion(table, kind, missing, run)
    with run.whole():
        return criterion.cnf()
