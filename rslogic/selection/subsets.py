"""For each size, the attributes with the fewest errors, and how well that choice predicts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from math import asin, comb, sqrt
from typing import Any, NamedTuple, Unpack

import numpy as np

from rslogic.arrays import Bools, Codes
from rslogic.errors import OutOfTimeError, whole_number, whole_or_none
from rslogic.learning.folds import decision_of, stratified_folds
from rslogic.learning.recipe import Binning
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Subject
from rslogic.output.phrases import counted
from rslogic.output.records import Records
from rslogic.reducts.approximate.fewest import Fewest, fewest_errors
from rslogic.runtime.run import Effort, Run, worst
from rslogic.selection.lookup import looked_up, merged_by_class
from rslogic.selection.preparing import BINS, Preparation, categories, some, with_given_cuts
from rslogic.table import DecisionTable

FOLDS = 10
USUAL_SIZE = 6
USUAL_WORK = 1e8  # sets of the largest size x rows
MOST_WORK = 1e9  # the same, while the largest size is the one suggested
MOST_VALUES = 12
LUCKY_GAIN = 3.5  # standard errors, which about one table of pure noise in twenty reaches


class Subset(NamedTuple):
    size: int
    errors: int
    """The rows outside the largest class of their group, when rows are grouped by `attributes`."""
    lower_bound: int
    """No set of this size has fewer errors."""
    held_out: float
    """The accuracy, on rows that took no part, of choosing a set of this size in this way."""
    standard_error: float
    attributes: tuple[str, ...]

    @property
    def proven(self) -> bool:
        return self.errors == self.lower_bound


@dataclass(repr=False, eq=False)
class Subsets(Records[Subset]):
    """A `Subset` for each size from 0."""

    records: list[Subset]
    subject: Subject
    status: str
    folds: int
    """Those that were done, which a time-out may leave fewer than were asked for."""
    seed: int
    merged: tuple[str, ...]
    """The columns of many values, which were merged by their commonest class."""
    preparation: Preparation

    @property
    def suggested(self) -> Subset:
        """The smallest set whose held-out accuracy is within a standard error of the best."""
        best = max(self, key=lambda each: each.held_out)
        return next(each for each in self if each.held_out >= best.held_out - best.standard_error)

    @property
    def may_be_luck(self) -> bool:
        """Whether the suggested set gains no more over the largest class than noise often does."""
        # On the arcsine scale, every share has one standard error.
        ours, guessed = (2 * asin(sqrt(each.held_out)) for each in (self.suggested, self[0]))
        return 0 < (ours - guessed) * sqrt(len(self.preparation.table)) <= LUCKY_GAIN

    def to_grid(self) -> Grid:
        suggested, rows = self.suggested, len(self.preparation.table)
        gain = f"{suggested.held_out:.1%} of held-out rows right, against {self[0].held_out:.1%}"
        summary = [
            f"suggested: {shown(suggested.attributes)}; {gain} with no attribute"
            if suggested.size
            else "suggested: no attribute; none predicts clearly better than the largest class",
            f"errors among {counted(rows, 'row')}; held out in {self.folds} folds with seed "
            f"{self.seed}, each making its own choice",
            *self.preparation.notes,
        ]
        if self.may_be_luck:
            summary.insert(1, "a gain this small may be luck; ranking the attributes tests that")
        if suggested is self[-1] and suggested.size < len(self.preparation.table.attributes):
            summary.append("larger sets may predict better still: raise max_size (--max-size)")
        if self.merged:
            summary.append(f"many values, merged by their commonest class: {some(self.merged)}")
        facts = {"folds": self.folds, "seed": self.seed, "suggested": suggested.size}
        facts["may_be_luck"] = self.may_be_luck
        more: dict[str, Any] = self.preparation.facts | facts | {"merged": self.merged}
        return self.make_grid("subsets", Subset._fields, self.records, notes=summary, facts=more)


def best_subsets(
    table: DecisionTable,
    max_size: int | None = None,
    *,
    folds: int | None = None,
    seed: int = 0,
    missing: str = "value",
    discretize: Binning = "auto",
    bins: int = BINS,
    **effort: Unpack[Effort],
) -> Subsets:
    """For each size up to `max_size`, the set with the fewest errors, and its held-out accuracy.

    Left out, `max_size` is 6, or less for a wide table, or more while the largest set is the one
    suggested; and `folds` is 10. Measurements are binned by `discretize`, and ids left out; with
    None, every column is taken as it is. After a time-out each size still has a set, with a bound.
    """
    run, prepared = Run(**effort), Preparation(*with_given_cuts(table, discretize), bins, missing)
    rows, attributes = len(prepared.table), len(prepared.table.attributes)
    whole_number("seed", seed, 0)
    folds = max(2, min(FOLDS, rows)) if folds is None else folds
    if (size := whole_or_none("max_size", max_size, 0)) is not None:
        return _up_to(min(size, attributes), prepared, folds, seed, run)

    def affordable(size: int, work: float) -> bool:
        return size <= attributes and comb(attributes, size) * rows <= work

    sizes = takewhile(lambda size: affordable(size, USUAL_WORK), range(2, USUAL_SIZE + 1))
    size = max(sizes, default=min(1, attributes))
    found = _up_to(size, prepared, folds, seed, run)
    while found.complete and found.suggested.size == size and affordable(size + 1, MOST_WORK):
        size += 1
        with suppress(OutOfTimeError):
            if (more := _up_to(size, prepared, folds, seed, run)).complete:
                found = more
    return found


def _up_to(size: int, prepared: Preparation, folds: int, seed: int, run: Run) -> Subsets:
    table, choice = prepared.table, _Choice(prepared, size, run)
    labels, fold = choice.labels, stratified_folds(table, folds, seed)
    # The whole table gets twice a fold's time, as only its sets come with a claim of proof.
    found, _ = choice.among(np.ones(len(table), bool), 2 / (folds + 2))
    right, tested = np.zeros(size + 1, int), list[int]()
    for at in range(folds):
        training = fold != at
        try:
            best, columns = choice.among(training, 1 / (folds - at))
        except OutOfTimeError:  # while binning, which has no partial answer
            if not tested:
                raise
            run.status = "timeout"
            break
        tested.append(int(np.count_nonzero(~training)))
        for each in best:
            guesses = looked_up([columns[a] for a in each.attributes], labels, training)
            right[len(each.attributes)] += np.count_nonzero(guesses == labels[~training])
    # Among classes of like size, what a fold has most of the other folds have least of. Counted
    # by folds, guessing would so look worse than it is, and any attribute good beside it.
    right[0] = np.bincount(labels[fold < len(tested)]).max()
    records = list(_subsets(found, right.tolist(), sum(tested), table.attributes))
    subject = prepared.subject("best subset")
    return Subsets(records, subject, run.status, len(tested), seed, choice.merged, prepared)


class _Choice:
    """Everything that looks at the data is done here, so that each fold does it anew."""

    def __init__(self, prepared: Preparation, size: int, run: Run) -> None:
        self.prepared, self.size, self.run = prepared, size, run
        table = prepared.table
        self.labels = decision_of(table).codes
        self.merged = tuple(
            each.name
            for each in table.conditions
            if prepared.binning is not None
            and len(each.values) > MOST_VALUES
            and each.name not in (*prepared.measurements, *table.cuts)
        )

    def among(self, training: Bools, share: float) -> tuple[list[Fewest], list[Codes]]:
        """The best sets for the training rows, and the columns of all rows as they were binned."""
        prepared = self.prepared
        rows = prepared.table.take(training) if prepared.measurements else None
        columns = categories(prepared.binned(self.run, rows))
        for at in prepared.table.positions(self.merged):
            columns[at] = merged_by_class(columns[at], self.labels, training)
        run = Run(**self.run.share(share))
        best = fewest_errors([c[training] for c in columns], self.labels[training], self.size, run)
        self.run.status = worst([self.run.status, run.status])
        return best, columns


def _subsets(
    found: list[Fewest], right: list[int], tested: int, names: Sequence[str]
) -> Iterator[Subset]:
    for (positions, errors, bound), count in zip(found, right, strict=True):
        share, chosen = count / tested, tuple(names[at] for at in positions)
        yield Subset(len(chosen), errors, bound, share, sqrt(share * (1 - share) / tested), chosen)
