"""Attributes by importance, alone or with partners, each with a p-value from shuffled decisions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, takewhile
from math import comb, log
from typing import NamedTuple, Unpack

import numpy as np

from rslogic.arrays import Codes, Floats
from rslogic.errors import OptionError, TooLargeError, whole_number, whole_or_none
from rslogic.learning.folds import decision_of, fitted_cuts
from rslogic.output.grids import Grid
from rslogic.output.outcome import Subject
from rslogic.output.phrases import counted
from rslogic.output.records import Records
from rslogic.runtime.run import Effort, Run
from rslogic.selection.evidence import Gains, Sets
from rslogic.selection.preparing import BINS, Preparation, categories
from rslogic.selection.stable import LEAST_SHUFFLES
from rslogic.table import DecisionTable

LEVEL = 0.05
MOST_CLASSES = 200
MOST_HELD = 1 << 26  # sets of one size x shuffles
USUAL_WORK = {2: 3e10, 3: 3e9}  # by the size of the sets


class Importance(NamedTuple):
    attribute: str
    importance: float
    """In bits a row: its evidence, beyond what it reaches in one shuffle of twenty; or else 0."""
    p_value: float
    """The share of the shuffles in which any attribute at all is as important."""
    partners: tuple[str, ...]
    """The attributes beside which it tells most; none if it does so alone, or tells nothing."""


@dataclass(repr=False, eq=False)
class Ranking(Records[Importance]):
    """An `Importance` for each attribute, best first. Sets of up to `max_size` were weighed."""

    records: list[Importance]
    subject: Subject
    status: str
    max_size: int
    shuffles: int
    seed: int
    preparation: Preparation

    @property
    def significant(self) -> tuple[str, ...]:
        """The attributes with a p-value under 0.05."""
        return tuple(each.attribute for each in self if each.p_value < LEVEL)

    def to_grid(self) -> Grid:
        weighed = "alone" if self.max_size < 2 else f"in all sets of up to {self.max_size}"
        number = len(self.significant)
        summary = [
            f"{number or 'none'} more than chance (p < {LEVEL}, allowing for all attributes); "
            f"weighed {weighed}, against {counted(self.shuffles, 'shuffle')} with seed {self.seed}",
            *self.preparation.notes,
        ]
        facts = {"max_size": self.max_size, "shuffles": self.shuffles, "seed": self.seed}
        rows, facts = [(*e[:-1], e.partners or None) for e in self], facts | self.preparation.facts
        return self.make_grid(
            "attributes", Importance._fields, rows, count=len(self), notes=summary, facts=facts
        )


def rank_attributes(
    table: DecisionTable,
    *,
    max_size: int | None = None,
    shuffles: int = 199,
    seed: int = 0,
    missing: str = "value",
    bins: int = BINS,
    **effort: Unpack[Effort],
) -> Ranking:
    """The attributes by what they tell of the decision, alone or beside other attributes.

    Every set of up to `max_size` attributes is weighed: left out, 3, or fewer for a wide table.
    A time-out ends with the sizes that were finished. Measurements are cut into `bins` of equal
    frequency, and ids are left out.
    """
    run, prepared = Run(**effort), Preparation(table, "auto", bins, missing)
    whole_or_none("max_size", max_size, 1)
    whole_number("shuffles", shuffles, LEAST_SHUFFLES, 10**5)
    whole_number("seed", seed, 0)
    _check_blind(table)
    binned = prepared.binned(run)
    target, names = decision_of(binned), binned.attributes
    if len(target.values) > MOST_CLASSES:
        raise TooLargeError(
            f"the decision {target.name!r} has {len(target.values):,} values, and the limit is "
            f"{MOST_CLASSES} classes; name another with --decision, or give cuts for it"
        )
    columns = np.array(categories(binned), np.int32).reshape(len(names), len(binned))
    sets = Sets(columns, target.codes, shuffles + 1, seed)
    deepest, found = _deepest(sets, max_size), list[Gains]()
    while len(found) < deepest and run.status == "complete":
        run.stage = f"weighing sets of {len(found) + 1}"
        with run.partial() if found else run.whole():
            found.append(sets.grow(run, last=len(found) + 1 == deepest))
    if measured := prepared.table.positions(prepared.measurements):
        ranks = np.array([_centred_ranks(prepared.table.conditions[at].codes) for at in measured])
        alone = found[0].most
        alone[measured] = np.maximum(alone[measured], sets.trends(ranks))
    ranked = list(_ranked(found, names, len(binned))) if found else []
    subject = prepared.subject("ranked attribute")
    return Ranking(ranked, subject, run.status, len(found), shuffles, seed, prepared)


def _check_blind(table: DecisionTable) -> None:
    """Shuffles cannot undo cuts that were chosen to fit the true decisions."""
    decision_of(table)
    if fitted := fitted_cuts(table):
        raise OptionError(
            f"the cuts of {fitted[0]!r} were chosen to fit the decision, so its p-value would be "
            "too small; give the measurements as they are, which ranking bins by itself"
        )


def _centred_ranks(codes: Codes) -> Floats:
    """The rows below less the rows above: whole numbers, so their sums are exact. A gap has 0."""
    counts = np.bincount(codes[codes >= 0])
    ranks = 2 * counts.cumsum() - counts - counts.sum()
    return np.append(ranks, [0.0, 0.0])[codes]


def _deepest(sets: Sets, wanted: int | None) -> int:
    attributes = len(sets.columns)
    if wanted is None:
        affordable = takewhile(
            lambda k: (
                k <= attributes and comb(attributes, k) * sets.work(k) <= USUAL_WORK.get(k, 0)
            ),
            count(2),
        )
        wanted = max(affordable, default=1)
    size = min(wanted, attributes)
    if max((comb(attributes, k) for k in range(size)), default=0) * sets.lanes > MOST_HELD:
        raise TooLargeError(
            f"{attributes:,} attributes have too many sets of {size} for {sets.lanes - 1:,} "
            "shuffles; lower max_size (--max-size) or the shuffles"
        )
    return size


def _ranked(found: list[Gains], names: tuple[str, ...], rows: int) -> Iterator[Importance]:
    """Westfall and Young's test by the greatest statistic. The true decisions count as a shuffle.

    Each attribute is measured from its own shuffles, so none is favoured for its number of values.
    """
    evidence: Floats = np.max([each.most for each in found], axis=0)
    excess = (evidence - np.quantile(evidence, 1 - LEVEL, axis=1, keepdims=True)).round(6)
    true, greatest = excess[:, 0], np.sort(excess.max(axis=0))
    p_values = 1 - greatest.searchsorted(true) / len(greatest)
    outdone = (excess >= true[:, None]).sum(axis=1)
    sizes = np.argmax([each.most[:, 0] for each in found], axis=0)
    order = np.lexsort([outdone, -np.maximum(true, 0)])
    p_values[order] = np.maximum.accumulate(p_values[order])  # among those of no importance too
    for at in order.tolist():
        together = found[sizes[at]].together[at] if true[at] > 0 else ()
        partners = tuple(names[other] for other in together if other != at)
        bits = max(0.0, float(true[at]) / log(2) / rows)
        yield Importance(names[at], bits, round(float(p_values[at]), 12), partners)
