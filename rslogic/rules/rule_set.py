"""Rules as users get them: a sequence that stays packed until a rule is looked at."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Floats, Ints
from rslogic.errors import OptionError, check_choice, import_extra
from rslogic.files.reading import File
from rslogic.files.writing import PathLike, replacing
from rslogic.output import notebook
from rslogic.output.grids import Grid
from rslogic.output.outcome import Listing, Subject
from rslogic.relations.relation import relation_of
from rslogic.rules import saving
from rslogic.rules.cover import covering
from rslogic.rules.matching import Matcher
from rslogic.rules.meeting import rows_matching
from rslogic.rules.packed import MEASURES, Packed, measures, spelled
from rslogic.rules.prediction.voting import default_weights
from rslogic.rules.rule import Rule, conclusion_text, condition_text, premise_text
from rslogic.rules.vocabulary import Vocabulary
from rslogic.table import Cuts, DecisionTable
from rslogic.table.column import sort_values

Selection = slice | Sequence[int] | NDArray[np.integer] | NDArray[np.bool_]


@dataclass(eq=False, repr=False)
class RuleSet(Listing[Rule]):
    """Rules, strongest first. A slice, a mask or a list of positions gives another RuleSet.

    `support`, `confidence`, `coverage`, `lift` and `sizes` are arrays with an entry for each rule.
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

    def __post_init__(self) -> None:
        self.subject = subject_of(self.method, self.vocabulary.missing).narrowed(**self.only)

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
    def weights(self) -> Floats:
        """Each rule's weight in a vote, unless `predict` is given others."""
        if self.own_weights is not None:
            return self.own_weights
        return default_weights(self.vocabulary, self.packed)

    def _measure(self, name: str) -> Floats:
        return np.asarray(np.divide(*measures(self.vocabulary, self.packed)[name]))

    def __len__(self) -> int:
        return self.packed.number

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: Selection) -> "RuleSet": ...
    def __getitem__(self, index: int | Selection) -> "Rule | RuleSet":
        if isinstance(index, int | np.integer):
            if not -len(self) <= index < len(self):
                raise IndexError(f"there is no rule {index}; there are {len(self):,}")
            return next(self._rules(self.packed.take(np.array([index % len(self)]))))
        if isinstance(index, slice):
            which = np.arange(*index.indices(len(self)))
        else:
            which = np.arange(len(self))[index if len(index) else slice(0)]
        only = {"picked_from": len(self), **self.only} if len(which) != len(self) else self.only
        weights = None if self.own_weights is None else self.own_weights[which]
        return replace(self, packed=self.packed.take(which), only=only, own_weights=weights)

    def __iter__(self) -> Iterator[Rule]:
        return chain.from_iterable(map(self._rules, self.packed.in_chunks()))

    def _rules(self, some: Packed) -> Iterator[Rule]:
        words, known = self.vocabulary, dict[tuple[int, ...], list[Fraction]]()
        terms = np.stack([*chain.from_iterable(measures(words, some).values())], axis=1).tolist()
        for at, (own, conclusion, numbers) in enumerate(
            zip(spelled(some.conditions), some.conclusions.tolist(), terms, strict=True)
        ):
            if (key := tuple(numbers)) not in known:  # fractions are slow to make, and few differ
                known[key] = list(map(Fraction, numbers[::2], numbers[1::2]))
            support, confidence, coverage, lift = known[key]
            yield Rule(
                {words.attributes[a]: value for a, value in map(words.conditions.__getitem__, own)},
                frozenset(words.classes[each] for each in words.conclusions[conclusion]),
                support,
                confidence,
                coverage,
                lift,
                words.decision,
                None if self.table is None else partial(_rows_of, words, some, at, self.table),
            )

    def _repr_html_(self) -> str:
        start = self[: notebook.ROWS_SHOWN].to_grid()
        return notebook.listing(self, start.columns, start.rows, len(self))

    def strongest_first(self) -> "RuleSet":
        """The same rules in the order of `find_rules`."""
        return self[self.packed.strongest_first()]

    def without_table(self) -> "RuleSet":
        """The same rules, to pickle or pass on without the rows that they came from."""
        return replace(self, table=None)

    def matching_rows(self, rule: int, table: DecisionTable | None = None) -> tuple[int, ...]:
        """The rows that match the rule at a position, in the rules' own table or in another."""
        return _rows_of(self.vocabulary, self.packed, range(len(self))[rule], self._or_own(table))

    def cover(self, table: DecisionTable | None = None) -> "RuleSet":
        """A small subset in which each row still matches a rule for each conclusion that it did.

        It is chosen greedily, and none of its rules can be spared.
        """
        table = self._or_own(table)
        rows = relation_of(table, self.vocabulary.missing).rows
        return self[covering(self.packed, Matcher(self.vocabulary, self.packed, table), rows)]

    def _or_own(self, table: DecisionTable | None) -> DecisionTable:
        table = self.table if table is None else table
        if not isinstance(table, DecisionTable):
            raise OptionError("saved rules do not hold their rows; pass a DecisionTable as table=")
        return table

    @cached_property
    def _texts(self) -> tuple[list[str], list[str]]:
        words = self.vocabulary
        concluded = (sort_values(words.classes[c] for c in each) for each in words.conclusions)
        return (
            [condition_text(words.attributes[at], value) for at, value in words.conditions],
            [conclusion_text(words.decision, values) for values in concluded],
        )

    def _columns(self, some: Packed) -> list[Any]:
        conditions, conclusions = self._texts
        return [
            list(map(premise_text, spelled(some.conditions, conditions))),
            list(map(conclusions.__getitem__, some.conclusions.tolist())),
            *(np.divide(*terms).tolist() for terms in measures(self.vocabulary, some).values()),
        ]

    def to_grid(self) -> Grid:
        """A row a rule, numbered from 1."""
        rows = (zip(*self._columns(some), strict=True) for some in self.packed.in_chunks())
        numbered = ((at, *row) for at, row in enumerate(chain.from_iterable(rows), 1))
        columns = ["rule", "if", "then", *MEASURES]
        return Grid(columns, numbered, [repr(self)], status=self.status, count=len(self))

    def to_frame(self) -> Any:
        """A pandas frame: a rule's two sides as text, and its measures. `attrs` has the status."""
        columns = zip(["if", "then", *MEASURES], self._columns(self.packed), strict=True)
        frame = import_extra("pandas", "pandas").DataFrame(dict(columns))
        frame.attrs["status"] = self.status
        return frame

    def lines(self, format: str = "text") -> Iterator[str]:
        """The rules as text, csv, latex, jsonl, or the json that `load_rules` reads."""
        check_choice("format", format, ("text", "csv", "latex", "json", "jsonl"))
        if format == "json":
            about = saving.About(self.method, self.status, self.only, self.own_weights)
            return saving.document(self.vocabulary, self.packed, about)
        if format == "jsonl":
            return saving.json_lines(self.vocabulary, self.packed, self.status)
        return self.to_grid().lines(format)

    def save(self, path: PathLike) -> None:
        """Write a JSON file with all that `predict` needs."""
        with replacing(path) as stream:
            stream.writelines(line.encode() for line in self.lines("json"))


def subject_of(method: str, missing: str) -> Subject:
    return Subject(f"{method} rule", method, missing)


def _rows_of(words: Vocabulary, rules: Packed, at: int, table: DecisionTable) -> tuple[int, ...]:
    rows = relation_of(table, "drop").rows if words.missing == "drop" else np.arange(len(table))
    matcher = Matcher(words, rules.take(np.array([at])), table)
    return tuple(rows[rows_matching(matcher.bitsets(rows), matcher.conditions, 0)].tolist())


def load_rules(path: File) -> RuleSet:
    """The rules that `RuleSet.save` or `rslogic rules -o FILE.json` wrote."""
    words, packed, about = saving.read(path)
    return RuleSet(words, packed, about.method, about.status, None, about.only, about.weights)
