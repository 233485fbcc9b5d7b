"""From a batch of prime implicants to measured rules, each once.

Seeds with one goal and the same values on an implicant all give the same rule. Only the first of
them keeps it. That takes no memory of what was found, so it holds on any thread or machine.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Ints, Words, starts_of
from rslogic.compiled import NONE, ONE, inline, kernel, lowest, plain_parts
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets
from rslogic.logic.lists import Lists
from rslogic.logic.problem import Found, Problem
from rslogic.rules.conditions import offered_ranges, spans_of
from rslogic.rules.exact.implied import Grades, is_implied
from rslogic.rules.exact.seeds import Seeds
from rslogic.rules.induction import Induction, Thresholds
from rslogic.rules.measuring import ByClass, count_rows, word_between
from rslogic.rules.meeting import SPAN, Sliced, Spans, between, meeting
from rslogic.rules.packed import Packed


class _Seeds(NamedTuple):
    conditions: Codes
    """A line a seed: its condition on each attribute, or -1."""
    conclusions: Codes
    sliced: Sliced
    """The seeds goal by goal, each attribute's conditions counted from `offsets`."""
    offsets: Ints
    places: Ints
    """With `first_places`: where a seed and the first of its goal stand in `sliced`."""
    first_places: Ints


class Harvest:
    """The digest of the seeds' problems. Its rules are in terms of `ranges` and `conclusions`."""

    def __init__(self, seeds: Seeds, induction: Induction, keep_implied: bool) -> None:
        self.thresholds, self.table = induction.thresholds, induction.by_class
        self.where = induction.where
        self.conclusions = tuple(sorted(set(seeds.conclusions), key=lambda each: (len(each), each)))
        self.classes = Lists.holding(self.conclusions)
        number = {each: at for at, each in enumerate(self.conclusions)}
        conclusions = np.array([number[each] for each in seeds.conclusions], np.int32)
        codes = seeds.offered.take(seeds.rows, axis=1)
        self.ranges, codes = offered_ranges(induction.table, codes, seeds.downward)
        self.spans = spans_of(induction.table, self.ranges)
        counts = np.bincount(self.ranges[:, 0], minlength=len(codes))
        offsets = starts_of(counts)
        self.grades = None
        if seeds.mirror is not None and not keep_implied:
            self.grades = Grades.of(induction, self.ranges, self.spans, self.classes)
        by_goal = np.argsort(seeds.goals, kind="stable")
        self.seeds = _Seeds(
            np.where(codes < 0, -1, codes + offsets[:-1, None]).T.astype(np.int32, order="C"),
            conclusions[seeds.goals],
            Sliced.of(np.where(codes < 0, counts[:, None], codes).take(by_goal, axis=1)),
            offsets,
            np.argsort(by_goal),
            seeds.goals[by_goal].searchsorted(seeds.goals),
        )

    def __call__(self, smallest: int, problem: Problem, found: Found) -> Packed:
        """The batch's new rules of at least `smallest` conditions."""
        implicants, owners = found.implicants(), found.owners() + problem.label
        if self.where is not None:
            allowed = self.where.holds(sets.to_flags(implicants, problem.variables))
            implicants, owners = implicants[allowed], owners[allowed]
        widths = self.classes.sizes[self.seeds.conclusions[owners]]
        out = Packed.room(
            _room(len(owners), sets.sizes(implicants).sum()),
            np.empty(len(owners), np.int32),
            _room(len(owners), widths.sum()),
        )
        lines, words = problem.variables + 1, self.table.rows.lines.shape[1]
        made = _harvest(
            implicants,
            owners,
            smallest,
            self.thresholds,
            plain_parts(self.seeds),
            plain_parts(self.table),
            plain_parts(self.spans),
            plain_parts(self.classes),
            np.empty((lines, self.seeds.sliced.lines.shape[1]), np.uint64),
            np.empty((lines, words), np.uint64),
            np.empty((1, words), np.uint64),
            np.empty(lines, np.int32),
            out,
        )
        rules = out.take(np.arange(made))
        if self.grades is None:
            return rules
        return rules.take(np.flatnonzero(~is_implied(plain_parts(self.grades), rules)))


def _room(lists: int, items: int) -> Lists:
    return Lists(np.empty(items, np.int32), np.zeros(lists + 1, np.int64))


@kernel
def _harvest(
    implicants: Words,
    owners: Ints,
    smallest: int,
    thresholds: Thresholds,
    seeds: _Seeds,
    table: ByClass,
    spans: Spans,
    classes: Lists,
    earlier: Words,
    agreeing: Words,
    common: Words,
    members: Codes,
    out: Packed,
) -> int:
    made, compared, measured = 0, -1, -1
    for i in range(len(owners)):
        seed, size = owners[i], 0
        for w in range(implicants.shape[1]):
            word = implicants[i, w]
            while word != NONE:
                members[size] = 64 * w + lowest(word)
                size, word = size + 1, word & (word - ONE)
        if size < smallest:
            continue
        if seed != compared:
            _find_equal(seeds, seed, earlier)
            compared = seed
        if _any_in_all(earlier, members[:size], seeds.first_places[seed], seeds.places[seed]):
            continue
        if seed != measured:
            _find_meeting(table.rows, spans, seeds.conditions[seed], agreeing)
            measured = seed
        out.conclusions[made] = seeds.conclusions[seed]
        right = count_rows(agreeing, table, members[:size], classes, common, out, made)
        if out.backed[made] < thresholds.rows or right / out.matched[made] < thresholds.confidence:
            continue
        first = out.conditions.starts[made]
        for j in range(size):
            out.conditions.members[first + j] = seeds.conditions[seed, members[j]]
        made += 1
        out.conditions.starts[made] = first + size
    return made


@inline
def _find_equal(seeds: _Seeds, seed: int, out: Words) -> None:
    """For each attribute, the seeds with this one's condition; then its goal's earlier seeds."""
    start, end = seeds.first_places[seed], seeds.places[seed]
    for w in range(start // SPAN * LANES, (end + 63) >> 6, LANES):
        for a, condition in enumerate(seeds.conditions[seed]):
            code = condition - seeds.offsets[a]
            v.pack(out, a, w, between(seeds.sliced, a, code, code, w), v.first(LANES))
        for each in range(w, w + LANES):
            out[len(out) - 1, each] = word_between(each, start, end)


@inline
def _find_meeting(rows: Sliced, spans: Spans, conditions: Codes, out: Words) -> None:
    """For each attribute, the rows that meet the seed's condition; then all rows."""
    for w in range(0, out.shape[1], LANES):
        for a, condition in enumerate(conditions):
            if condition >= 0:
                v.pack(out, a, w, meeting(rows, spans, condition, w), v.first(LANES))
        v.pack(out, len(out) - 1, w, v.load(rows.lines, len(rows.lines) - 1, w), v.first(LANES))


@inline
def _any_in_all(lines: Words, members: Codes, start: int, end: int) -> bool:
    for w in range(start // SPAN * LANES, (end + 63) >> 6, LANES):
        common = v.load(lines, len(lines) - 1, w)
        for line in members:
            common = common & v.load(lines, np.int64(line), w)
        if v.as_word(~v.is_zero(common)) != NONE:
            return True
    return False
