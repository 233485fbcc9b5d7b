"""From a batch of prime implicants to measured rules, each once.

Seeds with one goal and the same values on an implicant all give the same rule. Only the first of
them keeps it. That takes no memory of what was found, so it holds on any thread or machine.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Codes, Ints, Word, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest, plain, popcount
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic import sets
from rslogic.logic.lists import Lists
from rslogic.logic.problem import Found, Problem
from rslogic.relations.relation import Relation
from rslogic.rules.exact.seeds import Seeds
from rslogic.rules.packed import Packed, as_lists

_SPAN = 64 * LANES  # rows in one vector


class Thresholds(NamedTuple):
    """What a rule must reach: supporting rows, and confidence."""

    rows: int
    confidence: float


class _Sliced(NamedTuple):
    """Columns of codes as bitsets over rows, in little room however many values there are.

    Attribute a has the lines from `starts[a]`: one for its wildcards, then one for each bit of the
    code plus one.
    """

    lines: Words
    starts: Ints


class _Seeds(NamedTuple):
    codes: Codes
    conclusions: Codes
    places: Ints
    """With `first_places`: where a seed and the first of its goal stand in `sliced`."""
    first_places: Ints


class Harvest:
    """The digest of the seeds' problems. Condition `offsets[a] + c` is code c of attribute a."""

    def __init__(self, seeds: Seeds, table: Relation, thresholds: Thresholds) -> None:
        self.thresholds = thresholds
        self.offsets = np.cumsum([0, *(each.values for each in table.separators)], dtype=np.int64)
        self.conclusions = tuple(sorted(set(seeds.conclusions), key=lambda each: (len(each), each)))
        self.classes = as_lists(self.conclusions)
        number = {each: at for at, each in enumerate(self.conclusions)}
        conclusions = np.array([number[each] for each in seeds.conclusions], np.int32)
        by_goal, codes = np.argsort(seeds.goals, kind="stable"), seeds.codes()
        first_places = seeds.goals[by_goal].searchsorted(seeds.goals)
        self.seeds = _Seeds(codes, conclusions[seeds.goals], np.argsort(by_goal), first_places)
        self.sliced_seeds = _slice(list(codes[by_goal].T), table, len(seeds), wildcards=False)
        by_class = np.argsort(table.labels)
        self.class_starts = np.cumsum([0, *np.bincount(table.labels)], dtype=np.int64)
        rights = [each.right[by_class] for each in table.separators]
        self.sliced_rows = _slice(rights, table, len(table), wildcards=True)

    def __call__(self, smallest: int, problem: Problem, found: Found) -> Packed:
        """The batch's new rules of at least `smallest` conditions."""
        implicants, owners = found.implicants(), found.owners() + problem.label
        widths = self.classes.sizes[self.seeds.conclusions[owners]]
        out = Packed(
            _room(len(owners), sets.sizes(implicants).sum()),
            np.empty(len(owners), np.int32),
            _room(len(owners), widths.sum()),
            np.empty(len(owners), np.int32),
        )
        lines = problem.variables + 1
        made = _harvest(
            implicants,
            owners,
            smallest,
            self.thresholds,
            _plain(self.seeds),
            _plain(self.sliced_seeds),
            _plain(self.sliced_rows),
            plain(self.offsets),
            _plain(self.classes),
            plain(self.class_starts),
            np.empty((lines, self.sliced_seeds.lines.shape[1]), np.uint64),
            np.empty((lines + 1, self.sliced_rows.lines.shape[1]), np.uint64),
            np.empty(lines, np.int64),
            out,
        )
        return out.take(np.arange(made))


def _plain(arrays: Any) -> Any:
    return arrays._make(map(plain, arrays))


def _room(lists: int, items: int) -> Lists:
    return Lists(np.empty(items, np.int32), np.zeros(lists + 1, np.int64))


def _slice(columns: Sequence[Codes], table: Relation, rows: int, wildcards: bool) -> _Sliced:
    depths = [each.values.bit_length() for each in table.separators]
    starts = np.cumsum([0, *(depth + 1 for depth in depths)], dtype=np.int64)
    lines = np.zeros((starts[-1], LANES * (rows // _SPAN + 1)), np.uint64)
    for codes, start, depth in zip(columns, starts, depths, strict=False):
        bits = np.maximum(codes + 1, 0) & 1 << np.arange(depth, dtype=np.int32)[:, None]
        flags = np.vstack([(codes < 0) & wildcards, bits > 0])
        lines[start : start + depth + 1, : sets.words_for(rows)] = sets.from_flags(flags)
    return _Sliced(lines, starts)


@kernel
def _harvest(
    implicants: Words,
    owners: Ints,
    smallest: int,
    thresholds: Thresholds,
    seeds: _Seeds,
    sliced_seeds: _Sliced,
    sliced_rows: _Sliced,
    offsets: Ints,
    classes: Lists,
    class_starts: Ints,
    earlier: Words,
    agreeing: Words,
    members: Ints,
    out: Packed,
) -> int:
    made, compared, measured, rows = 0, -1, -1, class_starts[-1]
    for i in range(len(owners)):
        seed, size = owners[i], 0
        for w in range(implicants.shape[1]):
            word = implicants[i, w]
            while word != NONE:
                members[size] = 64 * w + lowest(word)
                size, word = size + 1, word & (word - ONE)
        if size < smallest:
            continue
        members[size] = len(members) - 1  # the line that marks the rows in question
        start, end = seeds.first_places[seed], seeds.places[seed]
        if seed != compared:
            _agree(sliced_seeds, seeds.codes, seed, start, end, earlier)
            compared = seed
        if _any_in_all(earlier, members, size + 1, start, end):
            continue
        if seed != measured:
            _agree(sliced_rows, seeds.codes, seed, 0, rows, agreeing)
            measured = seed
        matched, right = _intersect(agreeing, members, size + 1, rows), 0
        conclusion, at = seeds.conclusions[seed], out.hits.starts[made]
        for each in classes.members[classes.starts[conclusion] : classes.starts[conclusion + 1]]:
            hits = _count_between(agreeing, class_starts[each], class_starts[each + 1])
            out.hits.members[at] = hits
            at, right = at + 1, right + hits
        if right < thresholds.rows or right / matched < thresholds.confidence:
            continue
        first = out.conditions.starts[made]
        for j in range(size):
            out.conditions.members[first + j] = offsets[members[j]] + seeds.codes[seed, members[j]]
        out.conclusions[made], out.matched[made] = conclusion, matched
        made += 1
        out.conditions.starts[made], out.hits.starts[made] = first + size, at
    return made


@inline
def _agree(sliced: _Sliced, codes: Codes, seed: int, start: int, end: int, out: Words) -> None:
    """For each attribute, the rows from `start` to `end` that agree with the seed on it."""
    attributes = codes.shape[1]
    for w in range(start // _SPAN * LANES, (end + 63) >> 6, LANES):
        for a in range(attributes):
            differ, code, first = v.splat(NONE), codes[seed, a] + 1, sliced.starts[a] + 1
            for line in range(first, sliced.starts[a + 1]):
                bit = v.splat(np.uint64(-(code >> (line - first) & 1)))
                differ = differ | (v.load(sliced.lines, line, w) ^ bit)
            v.pack(out, a, w, ~differ | v.load(sliced.lines, first - 1, w), v.first(LANES))
        for each in range(w, w + LANES):
            out[attributes, each] = _between(each, start, end)


@inline
def _between(w: int, start: int, end: int) -> Word:
    """Word w of the set of the numbers from `start` to `end`."""
    below, above = max(start - 64 * w, 0), max(64 * w + 64 - end, 0)
    if below + above >= 64:
        return NONE
    return ~NONE << np.uint64(below) & ~NONE >> np.uint64(above)


@inline
def _any_in_all(lines: Words, members: Ints, size: int, start: int, end: int) -> bool:
    for w in range(start // _SPAN * LANES, (end + 63) >> 6, LANES):
        common = v.splat(~NONE)
        for j in range(size):
            common = common & v.load(lines, members[j], w)
        if v.as_word(~v.is_zero(common)) != NONE:
            return True
    return False


@inline
def _intersect(lines: Words, members: Ints, size: int, rows: int) -> int:
    """Put the members' intersection in the last line, and return its size."""
    total = v.splat(NONE)
    for w in range(0, (rows + 63) >> 6, LANES):
        common = v.splat(~NONE)
        for j in range(size):
            common = common & v.load(lines, members[j], w)
        v.pack(lines, len(lines) - 1, w, common, v.first(LANES))
        total = v.add(total, v.popcounts(common))
    return int(v.sum_of(total))


@inline
def _count_between(lines: Words, start: int, end: int) -> int:
    """How many numbers from `start` to `end` the last line holds."""
    if start == end:
        return 0
    line, first, last = lines[len(lines) - 1], start >> 6, (end - 1) >> 6
    total = popcount(line[first] & _between(first, start, end))
    for w in range(first + 1, last):
        total += popcount(line[np.uint64(w)])
    return int(total + (last > first) * popcount(line[last] & _between(last, start, end)))
