"""Rules as users get them: a sequence that stays packed until a rule is looked at."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Floats, Ints
from rslogic.errors import OptionError
from rslogic.files.writing import PathLike
from rslogic.logic.where.tree import Formula
from rslogic.output.grids import Grid, frame_of, json_lines
from rslogic.output.outcome import Basis, Listing, Subject
from rslogic.output.phrases import counted
from rslogic.output.result import FOR_PEOPLE
from rslogic.rules import saving
from rslogic.rules.cover import count_uncovered, covering
from rslogic.rules.matching import Matcher, rows_of_rule, rows_taking_part
from rslogic.rules.packed import Packed, gains, measures, satisfying
from rslogic.rules.rule import Batch, Rule
from rslogic.rules.statistics import Chance, intervals
from rslogic.rules.vocabulary import Vocabulary
from rslogic.rules.wording import COLUMNS, Wording
from rslogic.table import Cuts, DecisionTable

Picks = slice | Sequence[int] | NDArray[np.integer] | NDArray[np.bool_]


@dataclass(eq=False, repr=False)
class RuleSet(Listing[Rule]):
    """Rules, strongest first. A slice, a mask or a list of positions gives another RuleSet.

    `support`, `confidence`, `coverage`, `lift`, `sizes`, `right`, `matched`, `intervals` and
    `p_values` are arrays with an entry for each rule.
    """

    vocabulary: Vocabulary
    packed: Packed
    method: str
    status: str
    table: DecisionTable | None = None
    """The table that the rules came from. It is not saved with them."""
    only: Mapping[str, object] = field(default_factory=dict)
    """How these were picked from all of the method's rules."""
    own_weights: Floats | None = None
    decided: Floats | None = None
    """For a list in which the first match decides: by class, the training rows of each rule."""
    choice: Mapping[str, Any] = field(default_factory=dict)
    """For rules chosen from a `pool` of candidates: how, and whether that is `proven` best."""
    left_out: int | None = None
    """`uncovered`, as it was counted while the rules had their table."""
    chance: Chance | None = None
    """What the p-values allow for; None if a file did not say."""
    basis: Basis = field(default_factory=Basis)
    """What the heading says of the table; it outlives the table."""

    def __post_init__(self) -> None:
        subject = subject_of(self.method, self.vocabulary.missing)
        self.subject = replace(subject.narrowed(**self.only), basis=self.basis)

    def __repr__(self) -> str:
        parts = [super().__repr__()]
        if self.decided is not None:
            parts.append("the first match decides")
        if self.choice:
            proven, pool = self.choice.get("proven"), self.choice.get("pool", 0)
            parts.append(f"{'' if proven else 'not '}proven best of {counted(pool, 'candidate')}")
        if self.uncovered:
            rows = counted(sum(self.vocabulary.class_sizes), "training row")
            parts.append(f"no rule matches {self.uncovered:,} of {rows}")
        return "; ".join(parts)

    @cached_property
    def uncovered(self) -> int | None:
        """How many training rows match no rule; None for a part of loaded rules."""
        if self.table is None:
            return self.left_out
        matcher = Matcher(self.vocabulary, self.packed, self.table)
        return count_uncovered(matcher, rows_taking_part(self.vocabulary, self.table))

    @property
    def attributes(self) -> tuple[str, ...]:
        return self.vocabulary.attributes

    @property
    def decision(self) -> str:
        return self.vocabulary.decision

    @property
    def classes(self) -> tuple[Any, ...]:
        return self.vocabulary.classes

    @property
    def cuts(self) -> Cuts:
        return self.vocabulary.cuts

    @property
    def sizes(self) -> Ints:
        """How many conditions each rule has."""
        return self.packed.conditions.sizes

    @property
    def support(self) -> Floats:
        return self._measure("support")

    @property
    def confidence(self) -> Floats:
        return self._measure("confidence")

    @property
    def coverage(self) -> Floats:
        return self._measure("coverage")

    @property
    def lift(self) -> Floats:
        return self._measure("lift")

    @property
    def right(self) -> Ints:
        return self.packed.right

    @property
    def matched(self) -> Ints:
        return self.packed.matched.astype(np.int64)

    @property
    def intervals(self) -> Floats:
        """A line for each rule, with the two ends of `Rule.interval`."""
        return intervals(self.packed)

    @property
    def p_values(self) -> Floats:
        """As `Rule.p_value`, with NaN for None."""
        if self.chance is None:
            return np.full(len(self), np.nan)
        return self.chance.p_values(self.vocabulary, self.packed)

    @property
    def weights(self) -> Floats:
        """Each rule's weight in a vote, unless `predict` is given others."""
        if self.own_weights is not None:
            return self.own_weights
        if self.decided is not None:
            return np.ones(len(self))
        return self.packed.backed * gains(self.vocabulary, self.packed)

    def _measure(self, name: str) -> Floats:
        return np.asarray(np.divide(*measures(self.vocabulary, self.packed)[name]))

    def __len__(self) -> int:
        return self.packed.number

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: Picks) -> "RuleSet": ...
    def __getitem__(self, index: int | Picks) -> "Rule | RuleSet":
        if isinstance(index, int | np.integer):
            if not -len(self) <= index < len(self):
                raise IndexError(f"there is no rule {index}; there are {len(self):,}")
            return next(self._rules(self.packed.take(np.array([index % len(self)]))))
        if isinstance(index, slice):
            which = np.arange(*index.indices(len(self)))
        else:
            which = np.arange(len(self))[index if len(index) else slice(0)]
        only = {"picked_from": len(self), **self.only} if len(which) != len(self) else self.only
        weights, decided = (
            None if a is None else a[which] for a in (self.own_weights, self.decided)
        )
        kept: dict[str, Any] = {"own_weights": weights, "decided": decided, "left_out": None}
        if self.choice and not np.array_equal(which, np.arange(len(self))):
            kept["choice"] = {}
        return replace(self, packed=self.packed.take(which), only=only, **kept)

    def __iter__(self) -> Iterator[Rule]:
        return chain.from_iterable(map(self._rules, self.packed.in_chunks()))

    def _rules(self, some: Packed) -> Iterator[Rule]:
        return Batch(self._wording, some, self.table).rules()

    def strongest_first(self) -> "RuleSet":
        """The same rules in the order of `find_rules`."""
        return self[self.packed.strongest_first()]

    def without_table(self, shuffling: bool = True) -> "RuleSet":
        """The same rules, to pickle or pass on without the rows that they came from.

        With `shuffling` off it is quicker, and leaves the p-values at their cautious bound.
        """
        chance = self.chance and self.chance.settled(shuffling)
        return replace(self, table=None, left_out=self.uncovered, chance=chance)

    def matching_rows(self, rule: int, table: DecisionTable | None = None) -> tuple[int, ...]:
        """The rows that match the rule at a position, in the rules' own table or in another."""
        return rows_of_rule(
            self.vocabulary, self.packed, range(len(self))[rule], self._or_own(table)
        )

    def cover(self, table: DecisionTable | None = None) -> "RuleSet":
        """A small subset in which each row still matches a rule for each conclusion that it did.

        It is chosen greedily, and none of its rules can be spared.
        """
        if self.decided is not None:
            raise OptionError(f"{self.method} rules are a list in which each is needed; omit cover")
        table = self._or_own(table)
        rows = rows_taking_part(self.vocabulary, table)
        return self[covering(self.packed, Matcher(self.vocabulary, self.packed, table), rows)]

    def satisfying(self, where: Formula) -> Bools:
        """For each rule, whether the set of its attributes satisfies a formula."""
        owners = np.array([attribute for attribute, _ in self.vocabulary.conditions], np.int64)
        return satisfying(where, self.packed.conditions, owners, len(self.attributes))

    def _or_own(self, table: DecisionTable | None) -> DecisionTable:
        table = self.table if table is None else table
        if not isinstance(table, DecisionTable):
            raise OptionError("saved rules do not hold their rows; pass a DecisionTable as table=")
        return table

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.vocabulary, self.chance)

    def texts(self) -> Iterator[str]:
        """What `str` gives for each rule, several times as fast."""
        return chain.from_iterable(map(self._wording.texts, self.packed.in_chunks()))

    def to_grid(self) -> Grid:
        """A row a rule, numbered from 1."""
        return self.grid_for("csv")

    def grid_for(self, format: str) -> Grid:
        """People read 72/77 and [0.86, 0.97]; programs get a number in each cell."""
        for_people, numbers = format in FOR_PEOPLE, count(1)
        columns = ["rule", *COLUMNS[for_people]]
        if for_people and self.decided is not None:
            columns.insert(3, "decides")

        def rows(some: Packed) -> Iterator[tuple[Any, ...]]:
            cells = self._wording.columns(some, for_people)
            cells["rule"] = list(islice(numbers, some.number))
            if "decides" in columns:
                cells["decides"] = [self._decides(number - 1) for number in cells["rule"]]
            return zip(*map(cells.__getitem__, columns), strict=True)

        numbered = chain.from_iterable(map(rows, self.packed.in_chunks()))
        spare = "lift", "support", "coverage", "confidence"  # `rows` gives the last at a glance
        return Grid(
            columns, numbered, [repr(self)], status=self.status, count=len(self), spare=spare
        )

    def _decides(self, at: int) -> str:
        """Of the rows that reach a rule of a list and match it, how many have its class."""
        rows = np.asarray(self.decided)[at]
        label = self.vocabulary.conclusions[self.packed.conclusions[at]][0]
        return f"{rows[label]:.0f}/{rows.sum():.0f}"

    def to_frame(self) -> Any:
        """A pandas frame: a rule's two sides as text, and its numbers. `attrs` has the status."""
        return frame_of(self._wording.columns(self.packed), self.status)

    def lines(self, format: str = "text") -> Iterator[str]:
        """The rules as text, csv, latex, jsonl, or the json that `load_rules` reads."""
        if format == "json":
            weights, decided = self.own_weights, self.decided
            about = {
                "method": self.method,
                "status": self.status,
                "only": dict(self.only),
                "uncovered": self.uncovered,
                "weights": None if weights is None else weights.tolist(),
                "decided": None if decided is None else decided.tolist(),
                "choice": dict(self.choice),
                **self.basis.facts,
            }
            return saving.document(self.vocabulary, self.packed, self.chance, about)
        if format == "jsonl":
            return json_lines(
                saving.records(self.vocabulary, self.packed, self.chance), self.status
            )
        return super().lines(format)

    def save(self, path: PathLike) -> None:
        """Write a JSON file with all that `predict` needs."""
        self.write(path, "json")


def subject_of(method: str, missing: str) -> Subject:
    return Subject(f"{method} rule", method, missing)
