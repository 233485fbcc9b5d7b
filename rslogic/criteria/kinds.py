"""The kinds of reduct. Each says what a set must keep, and so which pairs need a clause."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes
from rslogic.relations.classes import ClassCounts, GradedCounts
from rslogic.relations.pairs import TOP_GRADE, Demand
from rslogic.relations.relation import frozen

Lazy = Callable[[], ClassCounts]
Demander = Callable[[Codes, Lazy], Demand]


class Kind(NamedTuple):
    """All that the rest of the library knows of a kind."""

    demand: Demander
    """From the decisions and the counts under all attributes: the pairs that must stay apart."""
    keeps: Callable[[Codes, ClassCounts, ClassCounts], Bools]
    """From the same and the counts under a subset: the rows for which nothing is lost."""
    graded: Demander | None = None
    """The demand under an ordered decision, if the kind has a meaning there."""
    weaker: tuple[str, ...] = ()
    """The kinds that are kept whenever this one is."""
    needs_decision: bool = True
    filter: Demander | None = None
    """For a kind that is sure to be monotone only on a partition or a consistent table: the pairs
    that must stay apart elsewhere, though that is not enough."""


def different_labels(labels: Codes, among: Bools | None = None) -> Demand:
    """Each row, or each row `among` some, must stay apart from those with another label."""
    classes = int(labels.max()) + 1
    everyone = among is None or bool(among.all())
    groups = labels if among is None else np.where(among, labels, -1)
    starts = np.arange(classes + 1, dtype=np.int64)
    return Demand(frozen(labels), frozen(groups), starts, frozen(np.arange(classes)), everyone)


def all_pairs(decisions: Codes, _: Lazy) -> Demand:
    zeros = frozen(np.zeros_like(decisions))
    return Demand(zeros, zeros, np.zeros(2, np.int64), zeros[:0], mutual=True)


def from_positive_region(decisions: Codes, full: Lazy) -> Demand:
    return different_labels(decisions, among=full().variety == 1)


def outside_generalized_decision(decisions: Codes, full: Lazy) -> Demand:
    counts = full()
    if len(counts.labels) == len(counts.starts) - 1:
        return different_labels(decisions)
    return Demand(decisions, counts.groups, counts.starts, counts.labels, mutual=False)


def different_decisions(decisions: Codes, _: Lazy) -> Demand:
    return different_labels(decisions)


def different_distributions(decisions: Codes, full: Lazy) -> Demand:
    """Right only for an equivalence relation, or a consistent table."""
    counts = full()
    starts, lengths = counts.starts, np.diff(counts.starts)
    shares = counts.counts // np.repeat(np.gcd.reduceat(counts.counts, starts[:-1]), lengths)
    numbers, known = counts.labels[starts[:-1]], dict[bytes, int]()
    classes = int(decisions.max()) + 1
    for group in np.flatnonzero(lengths > 1).tolist():
        span = slice(starts[group], starts[group + 1])
        key = counts.labels[span].tobytes() + shares[span].tobytes()
        numbers[group] = classes + known.setdefault(key, len(known))
    return different_labels(numbers[counts.groups])


def worse_in_positive_region(grades: Codes, full: Lazy) -> Demand:
    """The pairs with d(y) < d(x), of which x or y is in the positive region."""
    certain = full().variety == 1
    return Demand.graded(
        (grades, np.where(certain, grades, TOP_GRADE)), (np.where(certain, grades, 0), grades)
    )


def outside_grade_bounds(grades: Codes, full: Lazy) -> Demand:
    """The pairs with d(y) < l(x), or u(y) < d(x)."""
    counts = full()
    assert isinstance(counts, GradedCounts)
    return Demand.graded((grades, counts.highest), (counts.lowest, grades))


KINDS = {
    "positive": Kind(
        from_positive_region,
        lambda _, full, part: (part.variety == 1) == (full.variety == 1),
        graded=worse_in_positive_region,
    ),
    "generalized": Kind(
        outside_generalized_decision,
        lambda _, full, part: part.variety == full.variety,
        graded=outside_grade_bounds,
        weaker=("positive",),
    ),
    "metric": Kind(
        different_decisions,
        lambda own, full, part: part.conflicts(own) == full.conflicts(own),
        graded=lambda grades, _: Demand.graded([grades], [grades]),
        weaker=("positive", "generalized"),
    ),
    "distribution": Kind(
        different_distributions,
        lambda _, full, part: full.same_shares(part),
        weaker=("positive", "generalized"),
        filter=outside_generalized_decision,
    ),
    "information": Kind(
        all_pairs,
        lambda _, full, part: part.sizes == full.sizes,
        graded=all_pairs,
        needs_decision=False,
    ),
}
