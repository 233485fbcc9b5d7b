"""What a reduct must keep: a relation, a kind and any loss, as a formula and as a test."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Unpack

import numpy as np

from rslogic.arrays import Bools, Ints, Words
from rslogic.criteria.discernibility import Discerner
from rslogic.criteria.kinds import KINDS, Kind
from rslogic.criteria.losses import Epsilon, choose_loss, erring, exact_share, left_together
from rslogic.errors import OptionError, check_choice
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

    @property
    def loss(self) -> str | None:
        """None if the reducts are exact."""
        return self.subject.loss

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
        """The absorbed clauses of `demand`, or those of up to `widest`; smallest first."""
        discerner = self.discerner(widest)
        if widest is None:
            discerner.known.find_core = lambda: self.clauses(widest=1)
        return discerner.collect_all()

    def check_cnf(self, consequence: str = "") -> None:
        if not self.monotone:
            raise OptionError(
                f"{self.subject.kind} reducts of an inconsistent table with missing values or "
                f"tolerances have no CNF{consequence}, since adding an attribute can spoil a "
                "sufficient set; list the exact reducts, or choose another kind or semantics"
            )

    def cnf(self) -> Cnf:
        self.check_cnf()
        return Cnf(self.names, self.clauses(), replace(self.subject, noun="clause"))

    def kept(self, attributes: Iterable[int]) -> Bools:
        """For each row, whether these attributes keep what all of them keep."""
        part = class_counts(self.relation, attributes, self.run)
        return self.kind.keeps(self.relation.labels, self.full, part)

    @cached_property
    def together(self) -> Ints:
        """For each row, how many that it demands to be apart from no attribute tells from it."""
        return left_together(self.relation, self.demand, None, self.run)

    def charges(self, attributes: Iterable[int] | None) -> Ints:
        """What the loss counts against each row, under some attributes or None for all."""
        if self.loss == "errors":
            return erring(self.relation, attributes, self.run).astype(np.int64)
        if attributes is None:
            return np.zeros(len(self.relation), np.int64)
        # Shares can come right again by chance as classes merge, so those go by their clauses.
        if self.loss == "rows" and self.kind.filter is None:
            return (~self.kept(attributes)).astype(np.int64)
        pairs = left_together(self.relation, self.demand, attributes, self.run) - self.together
        return np.minimum(pairs, 1) if self.loss == "rows" else pairs

    @cached_property
    def unavoidable(self) -> int:
        return int(self.charges(None).sum())

    def lost(self, attributes: Iterable[int]) -> int:
        """How many more errors, pairs or rows these attributes lose than all of them do."""
        return int(self.charges(attributes).sum()) - self.unavoidable

    @cached_property
    def whole(self) -> int:
        """What epsilon is a share of."""
        return self.lost([]) if self.loss == "pairs" else len(self.relation)

    @cached_property
    def allowed(self) -> int:
        """How much a sufficient set may have lost."""
        return int(self.subject.epsilon * self.whole) if self.subject.epsilon else 0

    def suffices(self, attributes: Iterable[int]) -> bool:
        return self.lost(attributes) <= self.allowed

    @cached_property
    def is_exact(self) -> bool:
        """Whether the reducts are the kind's own, as they are when nothing may be lost."""
        return not self.allowed and (self.loss != "errors" or not self.unavoidable)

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


def criterion_of(
    table: Table,
    kind: str | None,
    missing: str | None,
    run: Run,
    epsilon: Epsilon = None,
    loss: str | None = None,
) -> Criterion:
    """The criterion that a question's keywords ask for, if it has a meaning for the table."""
    if epsilon is None and loss is None:
        return _exact(table, kind, "tolerance" if missing is None else missing, run)
    share = Fraction(0) if epsilon is None else exact_share("epsilon", epsilon)
    loss = choose_loss(table, loss, kind, missing)
    if missing is None:
        missing = "value" if loss == "errors" else "tolerance"
    if loss == "errors":
        check_choice("kind", kind or "metric", KINDS)
        exact = _exact(table, "metric", missing, run)
        subject = replace(exact.subject, noun="reduct", kind=None)
    else:
        exact = _exact(table, kind, missing, run)
        subject = exact.subject
        if exact.kind.filter is not None:
            with run.whole():
                exact.check_cnf(f", and so no loss {loss!r}")
    subject = replace(subject, noun=f"approximate {subject.noun}", loss=loss, epsilon=share)
    return replace(exact, subject=subject)


def _exact(table: Table, kind: str | None, missing: str, run: Run) -> Criterion:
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
