"""What every method starts from, and how what it finds becomes a RuleSet."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes, Floats, Ints, Words
from rslogic.logic.lists import Lists
from rslogic.logic.where.tree import FALSE, TRUE, Formula
from rslogic.output.outcome import Basis
from rslogic.relations.relation import SEMANTICS, Relation, frozen, relation_of
from rslogic.rules.conditions import Range, Ranges, as_array, conditions_of, own_ranges, spans_of
from rslogic.rules.measuring import ByClass, measure
from rslogic.rules.meeting import Sliced
from rslogic.rules.packed import Packed, compacted
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.statistics import Chance
from rslogic.rules.vocabulary import Classes, Vocabulary
from rslogic.runtime.run import Run
from rslogic.table import LOST, Column, DecisionTable

Joining = Literal["none", "grid", "any"]
"""Which bins of a discretised table a condition may span: "grid" means those that "auto" made."""


class Thresholds(NamedTuple):
    """What a rule must reach: supporting rows, and confidence."""

    rows: int
    confidence: float


@dataclass(frozen=True, eq=False)
class Induction:
    """One question: a table under a semantics, a method's name, and which rules are wanted.

    Rows are those of the relation.
    """

    table: DecisionTable
    relation: Relation
    method: str
    run: Run
    min_support: float = 0
    min_confidence: float = 0
    cutting: bool = False
    """Whether a range of numbers stands for an interval, with cuts between the values."""
    joining: Joining = "none"
    target: int | None = None
    """The class whose rules are wanted, if not all are."""
    width: int | None = None
    """How many classes the wanted rules conclude, if that matters."""
    where: Formula | None = None
    """What the set of a rule's attributes must satisfy."""
    asked: Mapping[str, object] = field(default_factory=dict)
    """`target` and `where` as the user gave them, for the heading."""
    weights: Floats | None = None
    """Of the rows, if they do not count alike."""

    def on(self, table: DecisionTable) -> "Induction":
        """The same question about another table."""
        return replace(self, table=table, relation=relation_of(table, self.missing))

    @property
    def missing(self) -> str:
        return str(self.relation.missing)

    @cached_property
    def thresholds(self) -> Thresholds:
        rows = len(self.relation)
        least = bisect_left(range(rows + 1), self.min_support, key=lambda count: count / rows)
        return Thresholds(least, self.min_confidence)

    @cached_property
    def labels(self) -> Codes:
        """Each row's class. Unlike a relation's, ordered classes ascend as their values do."""
        return frozen(self.table.columns[-1].codes[self.relation.rows])

    @cached_property
    def blank(self) -> Vocabulary:
        """The vocabulary of no rules."""
        return Vocabulary.of(self.table, self.labels, self.missing)

    @cached_property
    def offered(self) -> Codes:
        """For each attribute and row, the code of the row's own condition; negative for none."""
        return self._codes(0)

    @cached_property
    def codes(self) -> Codes:
        """For each attribute and row, the code that conditions test; a negative one meets all."""
        return self._codes(1)

    def _codes(self, side: int) -> Codes:
        codes = np.empty((len(self.table.conditions), len(self.table)), np.int32)
        for line, column in zip(codes, self.table.conditions, strict=True):
            line[:] = SEMANTICS[self.missing](column.codes, len(column.values))[side]
        return codes if len(self.relation) == len(self.table) else codes[:, self.relation.rows]

    @cached_property
    def by_class(self) -> ByClass:
        return ByClass.of(self.codes, self.labels, len(self.blank.classes))

    def wants(self, classes: Classes) -> bool:
        """Whether a conclusion is for the target: that class alone, or it and all beyond it."""
        if self.width not in (None, len(classes)):
            return False
        if self.target is None:
            return True
        target, top = self.target, len(self.blank.classes)
        if not self.blank.graded:
            return classes == (target,)
        return classes in (tuple(range(target, top)), tuple(range(target + 1)))

    @cached_property
    def allowed(self) -> list[int]:
        """The attributes that `where` does not plainly forbid."""
        where = self.where or TRUE
        banned = {at for at in where.variables if where.given(at, True) == FALSE}
        return [at for at in range(len(self.table.conditions)) if at not in banned]

    def joins_values(self, column: Column) -> bool:
        """Whether a condition may be any run of the column's values, and not just one of them."""
        if column.name in self.table.comparisons:
            return False
        if (cutting := self.table.cuttings.get(column.name)) is None:
            return self.cutting and column.numeric
        return self.joining == "any" or (self.joining == "grid" and cutting.may_join_bins)

    def values_of(self, column: Column) -> int:
        """How many values a condition may name. A gap may be one."""
        return len(column.values) + (self.missing == "value" and bool(column.missing))

    @cached_property
    def chance(self) -> Chance:
        """Cuts that may have looked at the decision count as chosen, with the rule, from all."""
        choices, ranged = [], []
        for column in self.table.conditions:
            cutting = self.table.cuttings.get(column.name)
            places = cutting.places + 1 if cutting and not cutting.is_blind else 0
            choices.append(max(places, self.values_of(column)))
            ranged.append(places > 0 or self.joins_values(column))
        return Chance(tuple(choices), tuple(ranged))

    def wants_each(self, conclusions: Iterable[Classes]) -> Bools:
        return np.array([*map(self.wants, conclusions)], np.bool_)

    def ranges(self, upward: bool = True) -> Ints:
        """Each row's own condition on each attribute, once, ascending.

        Under an order that is "at least as good as this", or if not `upward`, "at most as good".
        """
        return own_ranges(self.table, self.offered.max(axis=1, initial=-1).clip(-1) + 1, upward)

    def rows_meeting(self, ranges: Ranges, order: Ints | None = None, has: bool = False) -> Words:
        """A bitset of rows for each range, in whole vectors. Bit i is row `order[i]`, or row i.

        These are the rows that could match; with `has`, those that lean on no lost cell.
        """
        codes = self.codes if order is None else self.codes.take(order, axis=1)
        if has:
            unused = [[len(column.values) + 1] for column in self.table.conditions]
            codes = np.where(codes == LOST, np.array(unused, np.int32).reshape(-1, 1), codes)
        return Sliced.of(codes).meeting(spans_of(self.table, ranges))[:-1]

    def measured(
        self, rules: Iterable[tuple[Sequence[Range], Classes]], *, sort: bool = True
    ) -> RuleSet:
        """Rules given by their ranges, at most one an attribute, and the classes concluded."""
        rules = list(rules)
        ranges = sorted({each for own, _ in rules for each in own})
        conclusions = sorted({each for _, each in rules}, key=lambda each: (len(each), each))
        number: dict[Any, int] = {each: at for at, each in enumerate(ranges)}
        conditions = Lists.holding([sorted(map(number.__getitem__, own)) for own, _ in rules])
        number = {each: at for at, each in enumerate(conclusions)}
        which = np.array([number[each] for _, each in rules], np.int32)
        return self.measured_lists(ranges, conditions, conclusions, which, sort=sort)

    def measured_lists(
        self,
        ranges: Ranges,
        conditions: Lists,
        conclusions: Sequence[Classes],
        which: Codes,
        *,
        sort: bool = True,
    ) -> RuleSet:
        """The same for many: rule r has the list r of `ranges`, and `conclusions[which[r]]`."""
        spans = spans_of(self.table, ranges)
        rules = measure(self.by_class, spans, conditions, which, Lists.holding(conclusions))
        return self.rule_set(ranges, conclusions, rules, sort=sort)

    def rule_set(
        self,
        ranges: Ranges,
        conclusions: Sequence[Classes],
        rules: Packed,
        *,
        sort: bool = True,
    ) -> RuleSet:
        """The same for rules that have their counts. The ranges ascend by attribute."""
        numbered, used = compacted(rules.conditions, len(ranges))
        conditions, cuts = conditions_of(self.table, as_array(ranges)[used], self.cutting)
        words = replace(
            self.blank, conditions=conditions, conclusions=tuple(conclusions), cuts=cuts
        )
        rules = rules._replace(conditions=numbered)
        about = self.method, self.run.status, self.table, self.only
        found = RuleSet(words, rules, *about, chance=self.chance, basis=self.basis)
        return found.strongest_first() if sort else found

    @cached_property
    def basis(self) -> Basis:
        """The table's, less the numbers that the method cuts itself."""
        basis, columns = self.table.basis, self.table.conditions
        cut = {each.name for each in columns if self.cutting and each.numeric}
        return replace(basis, raw=tuple(name for name in basis.raw if name not in cut))

    @property
    def only(self) -> dict[str, object]:
        """The bounds that were asked for."""
        shares = {"min_support": self.min_support, "min_confidence": self.min_confidence}
        size = {} if self.run.max_size is None else {"max_size": self.run.max_size}
        return size | {name: share for name, share in shares.items() if share} | {**self.asked}

    def wanted(self, rules: RuleSet) -> RuleSet:
        """The rules that keep to the bounds, for a method that cannot heed them as it goes."""
        least, longest, which = self.thresholds, self.run.max_size, rules.packed.conclusions
        fits = (rules.packed.backed >= least.rows) & (rules.confidence >= least.confidence)
        fits &= self.wants_each(rules.vocabulary.conclusions)[which]
        if longest is not None:
            fits &= rules.sizes <= longest
        if self.where is not None:
            fits &= rules.satisfying(self.where)
        fitting = rules[fits]
        return replace(fitting, only=rules.only)
