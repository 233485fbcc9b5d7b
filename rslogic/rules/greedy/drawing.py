"""Drawing a minimal rule at random.

A draw takes a row and hits its discernibility clauses with conditions that are partly chosen by
chance, until it has a prime implicant.
"""

from collections import Counter
from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Word, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest, popcount
from rslogic.logic import sets
from rslogic.rules.conditions import OPEN, Range, joined
from rslogic.rules.greedy.choosing import Index
from rslogic.rules.induction import Induction
from rslogic.rules.vocabulary import Classes
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import each

PRIOR_ROWS = 10  # the m of the m-estimate, which makes a condition prefer many rows to a pure few
_DRAWS_AT_ONCE = 500


class Space(NamedTuple):
    """The conditions to choose from, and the rows that meet each.

    Range 2s has the codes at or above the index's slot s, and range 2s + 1 those at or below it.
    For a value that is no interval, both are that value. Each range has its line of rows.
    """

    cells: Index
    ranges: Ints
    lines: Words
    labels: Ints
    classes: Words
    """The rows of each class; then all rows."""

    @classmethod
    def of(cls, induction: Induction) -> "Space":
        table, labels = induction.table, induction.relation.labels.astype(np.int64)
        ordered = [len(each.values) * (each.name in table.cuts) for each in table.conditions]
        index = Index.of(induction, ordered)
        owners = np.repeat(np.arange(len(index.zeros)), index.values + 1)
        codes = np.maximum(np.arange(len(owners)) - index.zeros[owners], 0)
        other_end = np.where(codes < index.ordered[owners], OPEN, codes)
        ranges = np.stack([owners, codes, other_end, owners, other_end, codes], axis=1)
        ranges = ranges.reshape(-1, 3)
        lines = induction.rows_meeting(ranges)[:, : sets.words_for(len(labels))].copy()
        classes = _rows_by_code(labels, int(labels.max()) + 2)
        classes[-1] = np.bitwise_or.reduce(classes)
        return cls(index, ranges, lines, labels, classes)


def _rows_by_code(codes: Ints, count: int) -> Words:
    rows, lines = np.arange(len(codes)), np.zeros((count, sets.words_for(len(codes))), np.uint64)
    np.bitwise_or.at(lines, (codes, rows >> 6), ONE << (rows & 63).astype(np.uint64))
    return lines


Drawn = tuple[tuple[Range, ...], Classes]


def draw_rules(space: Space, seeds: Ints, random: np.random.Generator, run: Run) -> Counter[Drawn]:
    """A rule for each seed, and how often each came up."""
    index, rows = space.cells, len(space.labels)
    tries = max(2, round(2 * sqrt(len(index.zeros))))

    def draw(piece: tuple[Ints, Words]) -> Counter[tuple[int, ...]]:
        seeds, state = piece
        # A rule needs no more than two ends of each attribute, and a draft shuts out a row a line.
        out = np.empty(len(seeds) * (1 + min(2 * len(index.zeros), rows)) + rows, np.int64)
        ends, work = np.empty_like(seeds), np.empty((3, space.lines.shape[1]), np.uint64)
        _draw(space, seeds, tries, state, work, out, ends)
        flat, stops = out[: ends[-1]].tolist(), ends.tolist()
        return Counter(tuple(flat[a:b]) for a, b in zip([0, *stops], stops, strict=False))

    run.stage = "drawing rules"
    pieces = np.array_split(seeds, -(-len(seeds) // _DRAWS_AT_ONCE))
    states = random.integers(1 << 63, size=(len(pieces), 1), dtype=np.uint64)
    records, drawn = Counter[tuple[int, ...]](), Counter[Drawn]()
    with run.partial():
        for some in each(draw, zip(pieces, states, strict=True), run):
            records.update(some)
    for (*lines, label), times in records.items():
        drawn[joined(_opened(space.ranges[lines].tolist(), index.ordered)), (label,)] += times
    return drawn


def _opened(ranges: list[list[int]], bins: Ints) -> Iterator[Range]:
    """The outermost bins reach to infinity."""
    for a, first, last in ranges:
        if OPEN in (first, last):
            first, last = first or OPEN, OPEN if last + 1 == bins[a] else last
        yield Range(a, first, last)


@kernel
def _draw(
    space: Space, seeds: Ints, tries: int, state: Words, work: Words, out: Ints, ends: Ints
) -> None:
    """Write each seed's record, up to its end: a rule's lines, and its class."""
    lines, rivals, friends, foes, start = space.lines, work[0], work[1], work[2], 0
    for i, x in enumerate(seeds):
        own, chosen, size = space.classes[space.labels[x]], out[start:], 0
        for w in range(len(own)):
            rivals[w] = foes[w] = _told_apart(space, x, w, space.classes[-1, w] & ~own[w])
            friends[w] = own[w]
        prior, left = PRIOR_ROWS * _common(own, own) / len(space.labels), _common(foes, foes)
        while left:
            best = 0.0
            for _ in range(tries):
                line = _separating(space.cells, x, _any_row(foes, state), state)
                right, wrong = _common(friends, lines[line]), _common(foes, lines[line])
                score = (right + prior) / (right + wrong + PRIOR_ROWS)
                if score > best:
                    best, chosen[size], left = score, line, wrong
            for w in range(len(own)):
                friends[w] &= lines[chosen[size], w]
                foes[w] &= lines[chosen[size], w]
            size += 1
        size = _prune(lines, rivals, chosen[:size])
        chosen[size] = space.labels[x]
        start = ends[i] = start + size + 1


@inline
def _told_apart(space: Space, x: int, w: int, rows: Word) -> Word:
    """Those of the rows in word w that some attribute tells apart from x."""
    alike = rows
    for a, slot in enumerate(space.cells.slots[x]):
        if alike == NONE:
            break
        if 0 <= slot - space.cells.zeros[a] < space.cells.nameable[a]:
            alike &= space.lines[2 * slot, w] & space.lines[2 * slot + 1, w]
    return rows & ~alike


@inline
def _separating(index: Index, x: int, y: int, state: Words) -> int:
    """A random condition of the clause sep(x, y), which is not empty: x meets it, y does not."""
    while True:
        a = random_below(len(index.zeros), state)
        zero, bins = index.zeros[a], index.ordered[a]
        own, other = index.slots[x, a] - zero, index.slots[y, a] - zero
        if 0 <= own < index.nameable[a] and 0 <= other != own:
            break
    if own >= bins:
        return int(2 * (zero + own))
    if other >= bins:  # a gap, which any interval shuts out
        other = -1 if random_below(2, state) else bins
    if other < own:
        return int(2 * (zero + own - random_below(own - other, state)))
    return int(2 * (zero + own + random_below(other - own, state)) + 1)


@inline
def _prune(lines: Words, rivals: Words, chosen: Ints) -> int:
    """Move the lines that cannot be spared to the front, and count them."""
    kept = 0
    for at in range(len(chosen)):
        for w in range(len(rivals)):
            let_in = _meeting(lines, chosen[:kept], w, rivals[w])
            if _meeting(lines, chosen[at + 1 :], w, let_in) != NONE:
                chosen[kept], kept = chosen[at], kept + 1
                break
    return kept


@inline
def _meeting(lines: Words, chosen: Ints, w: int, rows: Word) -> Word:
    for line in chosen:
        rows &= lines[line, w]
    return rows


@inline
def _common(these: Words, those: Words) -> int:
    total = 0
    for w in range(len(these)):
        total += popcount(these[w] & those[w])
    return total


@inline
def _any_row(rows: Words, state: Words) -> int:
    w = random_below(len(rows), state)
    while rows[w] == NONE:
        w = w + 1 if w + 1 < len(rows) else 0
    word = rows[w]
    for _ in range(random_below(popcount(word), state)):
        word &= word - ONE
    return int(64 * w + lowest(word))


@inline
def random_below(end: int, state: Words) -> int:
    """A random number below `end`, from the high half of Knuth's linear congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int(np.int64((state[0] >> np.uint64(32)) * np.uint64(end) >> np.uint64(32)))
