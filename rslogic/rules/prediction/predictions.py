"""Decisions for new rows, by the vote of the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rslogic.arrays import Floats, Ints
from rslogic.errors import (
    OptionError,
    TooLargeError,
    check_choice,
    import_extra,
    whole_or_none,
)
from rslogic.output.grids import Grid
from rslogic.output.outcome import MAX_ANSWER_BYTES
from rslogic.output.phrases import counted, listed
from rslogic.output.result import Result
from rslogic.rules.matching import Matcher, in_intervals, respelled
from rslogic.rules.prediction.deciding import MOST_CELLS, decider
from rslogic.rules.rule_set import RuleSet
from rslogic.runtime.run import Effort, Run
from rslogic.table import Column, DecisionTable, match_codes, read_like

MATCHES = ("one", "several", "partial", "none")


class Predictions(Result, Sequence[Any]):
    """The predicted decision of each row. The arrays have an entry, or a line, for each row.

    Attributes:
        classes: The decisions that the rules know.
        codes: The predicted decision's position in `classes`.
        shares: Its share of the votes.
        match: "one" or "several" rules matched; or none did, and the vote was that of the nearest
            rules ("partial"); or no rule had a condition met, and the majority class won ("none").
        counts: How many rules voted.
    """

    def __init__(
        self, rules: RuleSet, table: DecisionTable, weights: Floats, named: int, run: Run
    ) -> None:
        words = self._words = rules.vocabulary
        self.classes, self._rules, self._named, self._jobs = words.classes, rules, named, run.jobs
        self._matcher = Matcher(words, rules.packed, table)
        self._decider = decider(rules, self._matcher, weights)
        run.stage = "predicting"
        made = self._decider.decide(np.arange(len(table)), run)
        self.codes, self.shares, self.counts, self._misses = made

    @cached_property
    def votes(self) -> Floats:
        """The weight cast for each class; for a row that no rule reaches, the classes' shares."""
        if 8 * len(self) * len(self.classes) > MAX_ANSWER_BYTES:
            raise TooLargeError(
                f"the votes of {len(self):,} rows for {len(self.classes):,} classes are too many "
                "to hold; use .shares, or predict fewer rows at a time"
            )
        return self._decider.votes(np.arange(len(self)), Run(jobs=self._jobs))

    @cached_property
    def match(self) -> NDArray[np.str_]:
        cases = [self.counts == 0, self._misses > 0, self.counts > 1]
        return np.select(cases, ["none", "partial", "several"], "one")

    @property
    def probabilities(self) -> Floats:
        """Each class's share of a row's votes."""
        return np.asarray(self.votes / self.votes.sum(axis=1, keepdims=True))

    @cached_property
    def actual(self) -> Column | None:
        """The table's own column of decisions, if it has one."""
        name, cuts = self._words.decision, self._words.cuts
        column = self._matcher.named.get(name)
        return in_intervals(column, cuts[name]) if column is not None and name in cuts else column

    @property
    def accuracy(self) -> float | None:
        """The share of right predictions among the rows whose decision is given, if any is."""
        if self.actual is None or self.actual.missing == len(self):
            return None
        actual = respelled(self.actual, self.classes, self._words.reading.get("case"))
        truth = match_codes(actual, self.classes)
        return float((truth == self.codes).sum() / (truth >= 0).sum())

    @property
    def unseen(self) -> dict[str, list[Any]]:
        """For each column of text that the rules use, its values that training did not have."""
        words, found = self._words, {}
        for name, column in self._matcher.columns.items():
            if known := words.labels.get(name):
                case = words.reading.get("case") or "keep"
                is_new = match_codes(respelled(column, known, case), known) == len(known)
                if is_new.any():
                    codes = np.unique(column.codes[is_new]).tolist()
                    found[name] = [column.values[code] for code in codes]
        return found

    def rules_of(self, row: int) -> tuple[int, ...]:
        """The positions of the rules that voted on a row."""
        row = range(len(self))[row]
        return next(self._voters(np.array([row]), int(self.counts[row])))

    def voters(self, most: int | None = None) -> Iterator[tuple[int, ...]]:
        """The same for each row in turn, or only its first `most` rules."""
        named, most = int(self.counts.max(initial=0)), whole_or_none("most", most, 0)
        named = named if most is None else min(named, most)
        step = max(1, MOST_CELLS // max(1, named))
        for start in range(0, len(self), step):
            yield from self._voters(np.arange(start, min(start + step, len(self))), named)

    def _voters(self, rows: Ints, named: int) -> Iterator[tuple[int, ...]]:
        result = self._decider.roll(rows, named, Run(jobs=self._jobs))
        for line, count in zip(result.voters, self.counts[rows].tolist(), strict=True):
            yield tuple(line[:count].tolist())

    def __len__(self) -> int:
        return len(self.codes)

    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(map(self.classes.__getitem__, self.codes[index].tolist()))
        return self.classes[self.codes[index]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Predictions | list | tuple):
            return NotImplemented
        return self[:] == list(other)

    def __repr__(self) -> str:
        shares = ", ".join(f"{each} {(self.match == each).sum():,}" for each in MATCHES)
        caveats = self._rules.subject.caveats
        made = f"{counted(len(self), 'prediction')} (match: {shares})"
        return made + f", by rules{caveats}" * bool(caveats)

    def notes(self) -> list[str]:
        """What a user should know before trusting these."""
        notes = [
            f"column {name!r} has values that the rules never saw: "
            + listed([f"{value!r:.40}" for value in values], 5)
            for name, values in self.unseen.items()
        ]
        return notes if self._rules.complete else [*notes, f"these are {self._rules!r}"]

    def to_grid(self) -> Grid:
        """A row for each row, with rows and rules numbered from 1."""
        return self.grid_for("json")

    def grid_for(self, format: str) -> Grid:
        columns: dict[str, Any] = {"row": range(1, len(self) + 1), "prediction": self[:]}
        if self.actual is not None:
            columns["actual"] = self.actual.cells()
        if format not in ("json", "jsonl"):  # a class is a label, however much like a number
            for name in columns.keys() - {"row"}:
                columns[name] = [None if each is None else str(each) for each in columns[name]]
        columns |= {
            "share": self.shares.tolist(),
            "match": self.match.tolist(),
            "voters": self.counts.tolist(),
            "rules": (tuple(each + 1 for each in some) for some in self.voters(self._named)),
        }
        accuracy = self.accuracy
        summary = [repr(self), *([] if accuracy is None else [f"accuracy {accuracy:.4f}"])]
        facts: dict[str, Any] = {
            "count": len(self),
            "accuracy": accuracy,
            "rules_status": self._rules.status,
        }
        facts |= {name: each for name, each in self._rules.basis.facts.items() if each}
        rows = zip(*columns.values(), strict=True)
        return Grid(list(columns), rows, summary, facts, "predictions", count=len(self))

    def to_frame(self, most: int | None = 10) -> Any:
        """A pandas frame, which names the first `most` rules that voted on each row."""
        return import_extra("pandas", "pandas").DataFrame(
            {
                "prediction": self[:],
                "share": self.shares,
                "match": self.match,
                "voters": self.counts,
                "rules": list(self.voters(most)),
            }
        )


def predict(
    rules: RuleSet,
    table: Any,
    *,
    weights: ArrayLike | None = None,
    case: str | None = None,
    voters: int = 10,
    **effort: Unpack[Effort],
) -> Predictions:
    """A decision for each row of a table, a data frame or a file, or for one row as a dict.

    The rules that match a row vote with their `weights`, by default `rules.weights`; a rule of
    weight 0 takes no part. If none matches, those that miss the fewest conditions vote, each with
    the share of its weight that it has conditions met. `case` says whether the table's "Yes" is
    the rules' "yes" ("fold") or not ("keep"), where training left that open. A written result
    names up to `voters` rules for each row.
    """
    if not isinstance(rules, RuleSet):
        raise OptionError(
            f"predict takes the rules first, from find_rules or load_rules, not a "
            f"{type(rules).__name__}"
        )
    run = Run(**effort)
    whole_or_none("voters", voters, 0)
    if case is not None:
        check_choice("case", case, ("fold", "keep"))
        words = rules.vocabulary
        rules = replace(rules, vocabulary=replace(words, reading={**words.reading, "case": case}))
    table = read_like(rules.vocabulary.reading, table)
    with run.whole():
        return Predictions(rules, table, _checked(weights, rules), voters, run)


def _checked(weights: ArrayLike | None, rules: RuleSet) -> Floats:
    if weights is None:
        return rules.weights
    try:
        numbers = np.array(weights, np.float64)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if numbers.shape != (len(rules),) or not np.isfinite(numbers.sum()) or (numbers < 0).any():
        raise OptionError(
            f"weights must be {len(rules):,} finite numbers, one for each rule and none negative"
        )
    return numbers
