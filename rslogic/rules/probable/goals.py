"""What a rule may conclude and which conditions it may have, laid out for the walk."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes, Ints, Words
from rslogic.compiled.lanes import LANES
from rslogic.errors import TooLargeError
from rslogic.logic import sets
from rslogic.logic.lists import Lists
from rslogic.output.outcome import MAX_ANSWER_BYTES
from rslogic.rules.conditions import OPEN, Range, as_array
from rslogic.rules.induction import Induction
from rslogic.rules.probable.walk import Goal
from rslogic.rules.vocabulary import Classes
from rslogic.table import LOST
from rslogic.table.comparisons import Order

UP, DOWN, EITHER = 1, -1, 0


class Aim(NamedTuple):
    """A conclusion. Under an order it looks UP or DOWN, and `stronger` is the next one that way."""

    classes: Classes
    side: int = EITHER
    stronger: Classes = ()


def aims_of(induction: Induction) -> list[Aim]:
    """The wanted ones of: each class; under an order, each "at least" and "at most" of some use."""
    sizes = induction.blank.class_sizes
    present = [each for each, size in enumerate(sizes) if size]
    order = induction.table.comparisons.get(induction.blank.decision)
    aims = [Aim((each,)) for each in present]
    if isinstance(order, Order):
        up, ends = UP if order.increasing else DOWN, range(1, len(present))
        above = [tuple(range(each, len(sizes))) for each in present] + [()]
        below = [()] + [tuple(range(each + 1)) for each in present]
        aims = [Aim(below[end], -up, below[end - 1]) for end in ends]
        aims += [Aim(above[end], up, above[end + 1]) for end in ends]
    return [aim for aim in aims if induction.wants(aim.classes)]


class Goals(NamedTuple):
    """Goals that differ only in their last two lines, which are each one's `marks`."""

    first: Goal
    numbers: Codes
    """The place of each of their conditions among all."""
    marks: Words
    concluded: Words


class Conditions:
    """Every condition with its rows. A chain is a run of them, each a step narrower than the last.

    A criterion has a chain for either side. So has a column whose bins may be joined, and there a
    rule may take one condition from each, as the two ends of an interval. Bit i of a set of rows is
    the row `order[i]`.
    """

    def __init__(self, induction: Induction, order: Ints) -> None:
        self.least_rows = max(1, induction.thresholds.rows)
        self.confidence = float(induction.thresholds.confidence)
        chains = [each for at in induction.allowed for each in _chains(induction, at)]
        self.ranges = as_array([each for _, ranges in chains for each in ranges])
        if len(self.ranges) * len(order) // 8 > MAX_ANSWER_BYTES // 4:
            raise TooLargeError(
                f"the columns have {len(self.ranges):,} conditions to choose from, too many for "
                "so many rows; discretise the measurements, drop the ids, or raise min_support"
            )
        self.chains = np.repeat(np.arange(len(chains)), [len(ranges) for _, ranges in chains])
        self.sides = np.array([side for side, _ in chains], np.int64)[self.chains]
        self.labels, self.classes = induction.labels[order], len(induction.blank.classes)
        self.matching = self.having = induction.rows_meeting(self.ranges, order)
        if (induction.codes == LOST).any():
            self.having = induction.rows_meeting(self.ranges, order, has=True)

    def goals(self, aim: Aim, labelings: Codes) -> Goals:
        """The goal for each line of classes of the rows. Rows in class order keep it small."""
        flags = np.zeros((3, self.classes), np.bool_)
        flags[0, list(aim.classes)] = flags[1, list(aim.stronger)] = True
        flags[2] = ~flags[0]
        inside, stronger, outside = (sets.from_flags(each[labelings]) for each in flags)
        right, wrong = np.flatnonzero(inside.any(axis=0)), np.flatnonzero(outside.any(axis=0))
        ever = np.bitwise_or.reduce(inside[:, right])
        support = np.bitwise_count(self.having[:, right] & ever).sum(axis=1)
        numbers = self._in_order(support, self.sides * aim.side >= 0)
        parts = [(self.matching, right, inside), (self.matching, wrong, outside)]
        if self.having is not self.matching:
            parts.insert(0, (self.having, right, inside))
        ends = [0, *accumulate(-(-len(words) // LANES) * LANES for _, words, _ in parts)]
        lines = np.zeros((len(numbers) + 2, ends[-1]), np.uint64)
        marks = np.zeros((len(labelings), 2, ends[-1]), np.uint64)
        for start, (source, words, rows) in zip(ends, parts, strict=False):
            part = slice(start, start + len(words))
            lines[:-2, part] = source[numbers][:, words]
            marks[:, 0, part], marks[:, 1, part] = stronger[:, words], rows[:, words]
        lines[-2:] = marks[0]
        chains, wider = self.chains[numbers], np.arange(-1, len(numbers) - 1)
        wider[:1] = wider[1:][chains[1:] != chains[:-1]] = len(lines) - 1
        layout, bounds = (ends[1], ends[-3], ends[-2]), (self.least_rows, self.confidence)
        goal = Goal(lines, *layout, self.ranges[numbers], wider, chains, *bounds)
        return Goals(goal, numbers.astype(np.int32), marks, inside)

    def _in_order(self, support: Ints, is_allowed: Bools) -> Ints:
        """The rarest first, which keeps the branches small; then the chains, as they stand."""
        numbers = np.flatnonzero((support >= self.least_rows) & is_allowed)
        keys = np.where((self.ranges == OPEN).any(axis=1), len(self.labels) + 1, support)
        return numbers[np.argsort(keys[numbers], kind="stable")]

    def joined(self, premises: Lists) -> tuple[Ints, Lists]:
        """The premises with the two ends of each interval as one range, and all ranges in order."""
        members, starts, ranges = premises.members, premises.starts, self.ranges
        if (ranges == OPEN).any():
            owners = ranges[:, 0].astype(np.int32)[members]
            is_second = np.zeros(len(members) + 1, np.bool_)
            is_second[1:-1], is_second[starts] = owners[1:] == owners[:-1], False
            seconds, count = np.flatnonzero(is_second), np.int64(len(ranges))
            pairs = members[seconds - 1] * count + members[seconds]
            distinct = np.unique(pairs)
            intervals = ranges[distinct // count]
            intervals[:, 2] = ranges[distinct % count, 2]
            members = members.copy()
            members[seconds - 1] = count + distinct.searchsorted(pairs)
            members, starts = members[~is_second[:-1]], starts - seconds.searchsorted(starts)
            ranges = np.concatenate([ranges, intervals])
        order = np.lexsort(ranges.T[::-1])
        return ranges[order], Lists(order.argsort().astype(np.int32)[members], starts).ascending()


def _chains(induction: Induction, at: int) -> Iterator[tuple[int, Sequence[Range]]]:
    """An attribute's chains, each with the side of the conclusions that it serves."""
    column = induction.table.conditions[at]
    values, comparison = len(column.values), induction.table.comparisons.get(column.name)
    counts = np.bincount(np.maximum(induction.codes[at], -1) + 1, minlength=values + 2)
    wild, own = int(counts[0]), counts[1:-1]
    if isinstance(comparison, Order):
        up, codes = UP if comparison.increasing else DOWN, own.nonzero()[0].tolist()
        yield up, [Range(at, code, OPEN) for code in codes]
        yield -up, [Range(at, OPEN, code) for code in reversed(codes)]
    elif induction.joins_values(column):
        yield EITHER, [Range(at, code, OPEN) for code in range(1, values)]
        yield EITHER, [Range(at, OPEN, code) for code in reversed(range(values - 1))]
    else:
        # A column of ids has no value that enough rows could have, and so takes no room.
        least = 1 if comparison else max(1, induction.thresholds.rows - wild)
        for code in (own >= least).nonzero()[0].tolist():
            yield EITHER, [Range(at, code, code)]
    if induction.missing == "value" and column.missing:
        yield EITHER, [Range(at, values, values)]
