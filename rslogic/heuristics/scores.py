"""The scores that the greedy loop climbs: sums over rows, and Johnson's count of clauses."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import log2

import numpy as np

from rslogic.arrays import Bools, Ints
from rslogic.criteria.criterion import Criterion
from rslogic.heuristics.loops import Value, keeps_all_rows
from rslogic.measures import Seen
from rslogic.relations.cells import codes_of, first_equal
from rslogic.relations.classes import ClassCounts, counts_under
from rslogic.relations.relation import Relation, Separator, frozen

Sum = Callable[[Seen, ClassCounts], Value]
"""From some rows, and their counts under all attributes."""

_UNIT = 1 << 32


def same_decisions(rows: Seen, full: ClassCounts) -> int:
    return int(np.count_nonzero(rows.counts.variety == full.variety))


def same_distributions(rows: Seen, full: ClassCounts) -> int:
    return int(np.count_nonzero(full.same_shares(rows.counts)))


def conditional_entropy(rows: Seen, full: ClassCounts) -> Fraction:
    """The mean of log2(|S(x)| / |S(x) in the class of x|), in bits."""
    logs = _logarithms(rows.n)

    def total(counts: ClassCounts) -> int:
        return int((logs[counts.sizes] - logs[counts.count_of(rows.decisions)]).sum())

    found = total(rows.counts)
    # Only a partition's entropy is sure to differ from the goal while the distributions do.
    coincides = found == total(full) and not full.same_shares(rows.counts).all()
    return Fraction(found + coincides, rows.n * _UNIT)


@lru_cache(maxsize=1)
def _logarithms(most: int) -> Ints:
    """Whole numbers that add up exactly as logarithms do, so that equal entropies stay equal."""
    logs = np.zeros(most + 1, np.int64)
    for number in range(2, most + 1):
        power = most + 1 if logs[number] else number  # only a prime has no factor's share yet
        while power <= most:
            logs[power::power] += round(log2(number) * _UNIT)
            power *= number
    return logs


class RowScore:
    """A sum over rows that reaches its goal just when the criterion's kind is kept.

    A row is settled once no further attribute can change its part of the sum. Only the open rows
    are counted again, among the rows that they may still tolerate, so steps get ever cheaper.
    """

    def __init__(self, criterion: Criterion, total: Sum) -> None:
        self.criterion, self.total = criterion, total
        self.class_sizes = np.bincount(criterion.relation.labels)
        self.chosen = list[int]()
        self._look_at(criterion.relation)
        self.open: Ints = np.arange(len(self.relation))
        self.full, self.decisions = criterion.full, self.relation.labels
        self.goal = self._sum(self.full)
        self.settled: Value = 0
        self._settle()

    def with_each(self, candidates: Sequence[int]) -> Iterator[Value]:
        chosen = self._separators(self.chosen)
        for attribute in candidates:
            more = self.separators[attribute]
            yield self.settled + self._sum(self._counts(chosen + more)) if more else self.value

    def add(self, attribute: int) -> None:
        self.chosen.append(attribute)
        if self.separators[attribute]:
            self._settle()

    def reached_by(self, attributes: Sequence[int]) -> bool:
        return keeps_all_rows(self.criterion, attributes)

    def _look_at(self, relation: Relation) -> None:
        self.relation = relation
        self.separators = defaultdict[int, list[Separator]](list)
        for each in relation.separators:
            if each.values > 1:
                self.separators[each.attribute].append(each)

    def _separators(self, attributes: Sequence[int]) -> list[Separator]:
        return [each for attribute in attributes for each in self.separators[attribute]]

    def _counts(self, separators: list[Separator]) -> ClassCounts:
        asked = None if len(self.open) == len(self.relation) else self.open
        return counts_under(self.relation, separators, self.criterion.run, of=asked)

    def _sum(self, counts: ClassCounts) -> Value:
        return self.total(Seen(counts, self.decisions, self.class_sizes), self.full)

    def _settle(self) -> None:
        separators = self._separators(self.chosen)
        counts = self._counts(separators)
        self.value = self.settled + self._sum(counts)
        still = np.flatnonzero(~self._is_settled(counts))
        if self.value == self.goal or len(still) == len(self.open):
            return
        self.open, self.decisions = self.open[still], frozen(self.decisions[still])
        self.full = self.full.of(still)
        self.settled = self.value - self._sum(counts.of(still))
        # Rows that differ in a column without gaps are apart for good.
        block = first_equal(len(self.relation), codes_of(s for s in separators if s.is_partition))
        in_use = np.zeros(len(self.relation), np.bool_)
        in_use[block[self.open]] = True
        rows = np.flatnonzero(in_use[block])
        if 8 * len(rows) <= 7 * len(self.relation):
            self.open = rows.searchsorted(self.open)
            self._look_at(self.relation.take(rows))

    def _is_settled(self, counts: ClassCounts) -> Bools:
        if self.criterion.kind.filter:  # what is right now can go wrong again
            return np.asarray((counts.variety == 1) | (counts.sizes == self.full.sizes))
        return self.criterion.kind.keeps(self.decisions, self.full, counts)
