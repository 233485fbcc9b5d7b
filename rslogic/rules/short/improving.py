"""Local search for a decision list of low cost: its errors, and a price for each condition.

A step takes a rule out or leaves all in, grows a rule for a row that the list gets wrong, and drops
whatever no longer pays. The rule without conditions that ends a list is a rule like any other.
"""

from itertools import cycle
from math import sqrt
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest, popcount
from rslogic.rules.conditions import OPEN
from rslogic.rules.greedy.drawing import random_below
from rslogic.rules.short.offering import most_telling
from rslogic.rules.short.rows import Candidate, RowBits

# A list is a matrix with a line for each rule: its class, its size, and its conditions.
LABEL, SIZE, FIRST = 0, 1, 2

STEPS = 160  # at each price, and as many again for every four rules
_MOST_WORDS = 1 << 25  # that one search reads at one price


class Terms(NamedTuple):
    """What a condition costs, and what a list must keep to."""

    price: int
    most_rules: int
    most_size: int
    graded: bool
    """Whether the classes must descend along the list."""


class Improver:
    """One list, which is `best` at the last price that it was improved for."""

    def __init__(
        self, rows: RowBits, ranges: Ints, names: Ints, terms: Terms, default: int, seed: int
    ) -> None:
        """`names` has the number by which `best` is to call each of the conditions."""
        self.best: list[Candidate] = [(default, ())]
        self.cost = rows.errors(self.best)
        self._rows, self._names, self._terms = rows, names, terms
        words, lines = len(rows.used), terms.most_rules + 2
        self._rules = np.zeros((lines, FIRST + terms.most_size), np.int64)
        self._rules[0, LABEL] = default
        right, stake, met = np.zeros((3, words), np.uint64)
        self._work = _Work(
            np.where(ranges == OPEN, [0, 0, 1 << 62], ranges),
            np.zeros_like(self._rules),
            np.zeros_like(self._rules[:1]),
            np.zeros((lines, words), np.uint64),
            right,
            stake,
            met,
            np.zeros(words, np.int64),
            np.array([seed], np.uint64),
        )

    @classmethod
    def several(
        cls, count: int, rows: RowBits, ranges: Ints, terms: Terms, random: np.random.Generator
    ) -> list["Improver"]:
        """They start from the two largest classes in turn, since a list seldom swaps its last."""
        defaults = np.argsort(-rows.sizes, kind="stable")[: min(2, np.count_nonzero(rows.sizes))]
        names = most_telling(rows)
        rows, seeds = rows._replace(lines=rows.lines[names]), random.integers(1 << 63, size=count)
        return [
            cls(rows, ranges[names], names, terms, default, seed)
            for default, seed in zip(cycle(defaults.tolist()), seeds.tolist())
        ]

    def improve(self, price: int) -> None:
        rows, count = self._rows, len(self.best)
        words = len(rows.used) * (len(rows.lines) + 50 * count)  # that a step reads, roughly
        steps = max(10, min(STEPS * (4 + count) // 4, _MOST_WORDS // words))
        terms = self._terms._replace(price=price)
        count, self.cost = _improve(rows, terms, self._rules, count, steps, self._work)
        count = int(self._rules[:count, SIZE].argmin()) + 1  # none is reached after an empty rule
        self.best = [
            (label, tuple(sorted(self._names[conditions[:size]].tolist())))
            for label, size, *conditions in self._rules[:count].tolist()
        ]


class _Work(NamedTuple):
    ranges: Ints
    trial: Ints
    rule: Ints
    reach: Words
    """For each place in a list, the rows that no earlier rule matches."""
    right: Words
    """The rows that the rules from some place on get right."""
    stake: Words
    """The rows that a rule at that place would turn right or wrong, if it matched them."""
    met: Words
    own: Ints
    """The worth of each word that has that rule's class; 0 for the others."""
    state: Words


@kernel
def _improve(
    rows: RowBits, terms: Terms, best: Ints, count: int, steps: int, work: _Work
) -> tuple[int, int]:
    """Take some steps from the first `count` rules of `best`; return the new count and cost."""
    count, cost = _tidy(rows, terms, best, count, work)
    for _ in range(steps):
        _copy(best, 0, work.trial, 0, count)
        size, charge = _tidy(rows, terms, work.trial, _change(rows, terms, count, work), work)
        if charge <= cost and 0 < size <= terms.most_rules:
            count, cost = size, charge
            _copy(work.trial, 0, best, 0, count)
    return count, cost


@inline
def _change(rows: RowBits, terms: Terms, count: int, work: _Work) -> int:
    """Change the trial list at random, and return its length."""
    trial, rule, state = work.trial, work.rule[0], work.state
    place, rule[SIZE], label = random_below(count, state), 0, -1
    if random_below(3, state):  # take a rule out, and start from some of its conditions
        label = trial[place, LABEL] if random_below(4, state) else -1
        for at in range(trial[place, SIZE] if label >= 0 else 0):
            rule[FIRST + rule[SIZE]] = trial[place, FIRST + at]
            rule[SIZE] += random_below(3, state) > 0
        count -= 1
        _copy(trial, place + 1, trial, place, count - place)
        if not random_below(3, state):
            place = random_below(count + 1, state)
    seed = _wrong_row(rows, count, place, label, work)
    if seed < 0:
        return count
    label = rule[LABEL] = rows.labels[seed >> 6]
    if terms.graded:
        while place > 0 and trial[place - 1, LABEL] < label:
            place -= 1
        while place < count and trial[place, LABEL] > label:
            place += 1
        _look_from(rows, count, place, work)
    _set_stake(rows, place, label, work)
    _grow(rows, terms.price, seed, rule, work)
    _copy(trial, place, trial, place + 1, count - place)
    _copy(work.rule, 0, trial, place, 1)
    return count + 1


@inline
def _wrong_row(rows: RowBits, count: int, place: int, label: int, work: _Work) -> int:
    """A row that reaches a place, meets the new rule and is wrong, drawn by its worth; or -1."""
    _look_from(rows, count, place, work)
    wrong = work.met
    _match(rows, work.rule[0], -1, work.reach[place], wrong)
    for w in range(len(wrong)):
        wrong[w] &= ~work.right[w] if label < 0 or rows.labels[w] == label else NONE
    left = _worth(rows, wrong) * random_below(1 << 16, work.state) >> 16
    for w in range(len(wrong)):
        word = wrong[w]
        if left < popcount(word) * rows.worth[w]:
            for _ in range(left // rows.worth[w]):
                word &= word - ONE
            return int(64 * w + lowest(word))
        left -= popcount(word) * rows.worth[w]
    return -1


@inline
def _grow(rows: RowBits, price: int, seed: int, rule: Ints, work: _Work) -> None:
    """Add conditions that the seed meets until no row is lost, and keep as many as pay best."""
    met, own, bit = work.met, work.own, ONE << np.uint64(seed & 63)
    best, kept = -1 << 62, 0
    while True:
        _match(rows, rule, -1, work.stake, met)
        won, lost = _split(rows, own, met, met)
        if won - lost - price * rule[SIZE] > best:
            best, kept = won - lost - price * rule[SIZE], rule[SIZE]
        if not lost or FIRST + rule[SIZE] == len(rule) or won - price * (rule[SIZE] + 1) <= best:
            break
        usual, top = won / (won + lost), 0.0
        for condition in range(len(rows.lines)):
            if rows.lines[condition, seed >> 6] & bit != NONE:
                won, lost = _split(rows, own, met, rows.lines[condition])
                # How far the rows won exceed chance, in standard deviations.
                score = (won - usual * (won + lost)) / sqrt(won + lost + 1)
                if score > top and _agrees(work.ranges, rule, condition):
                    top, rule[FIRST + rule[SIZE]] = score, condition
        if top < 1e-6:
            break
        rule[SIZE] += 1
    rule[SIZE] = kept


@inline
def _agrees(ranges: Ints, rule: Ints, condition: int) -> bool:
    """Whether the rule would still have one range for each attribute. A gap may meet any two."""
    attribute, first, last = ranges[condition]
    for each in rule[FIRST : FIRST + rule[SIZE]]:
        if ranges[each, 0] == attribute and (ranges[each, 1] > last or ranges[each, 2] < first):
            return False
    return True


@inline
def _tidy(rows: RowBits, terms: Terms, rules: Ints, count: int, work: _Work) -> tuple[int, int]:
    """From the last rule up, drop what does not pay. Return the count and the cost."""
    _find_reach(rows, rules, count, work)
    work.right[:] = NONE
    cost = 0
    for place in range(count - 1, -1, -1):
        rule = rules[place]
        _set_stake(rows, place, rule[LABEL], work)
        if _prune(rows, terms.price, rule, work) > 0:
            _prepend(rows, rule, work)
            cost += terms.price * rule[SIZE]
        else:
            count -= 1
            _copy(rules, place + 1, rules, place, count - place)
    return count, cost + _worth(rows, rows.used) - _worth(rows, work.right)


@inline
def _prune(rows: RowBits, price: int, rule: Ints, work: _Work) -> int:
    """Drop conditions while that costs nothing; return what the rule then saves."""
    while True:
        best, spare = -1 << 62, -1
        for without in range(-1, rule[SIZE]):
            _match(rows, rule, without, work.stake, work.met)
            won, lost = _split(rows, work.own, work.met, work.met)
            saved = won - lost - price * (rule[SIZE] - (without >= 0))
            if saved >= best:
                best, spare = saved, without
        if spare < 0:
            return best
        rule[SIZE] -= 1
        rule[FIRST + spare] = rule[FIRST + rule[SIZE]]


@inline
def _look_from(rows: RowBits, count: int, place: int, work: _Work) -> None:
    """Find `reach` and `right` for a place in the trial list."""
    _find_reach(rows, work.trial, place, work)
    work.right[:] = NONE
    for later in range(count - 1, place - 1, -1):
        _prepend(rows, work.trial[later], work)


@inline
def _find_reach(rows: RowBits, rules: Ints, count: int, work: _Work) -> None:
    for w in range(len(rows.used)):
        work.reach[0, w] = rows.used[w]
    for place in range(count):
        _match(rows, rules[place], -1, work.reach[place], work.met)
        for w in range(len(rows.used)):
            work.reach[place + 1, w] = work.reach[place, w] & ~work.met[w]


@inline
def _prepend(rows: RowBits, rule: Ints, work: _Work) -> None:
    """Let a rule decide its rows in `right`, whatever later rules made of them."""
    right, met = work.right, work.met
    _match(rows, rule, -1, rows.used, met)
    for w in range(len(met)):
        right[w] = right[w] | met[w] if rows.labels[w] == rule[LABEL] else right[w] & ~met[w]


@inline
def _set_stake(rows: RowBits, place: int, label: int, work: _Work) -> None:
    for w in range(len(rows.used)):
        is_own = rows.labels[w] == label
        work.stake[w] = work.reach[place, w] & (~work.right[w] if is_own else work.right[w])
        work.own[w] = rows.worth[w] if is_own else 0


@inline
def _match(rows: RowBits, rule: Ints, without: int, among: Words, met: Words) -> None:
    for w in range(len(met)):
        met[w] = among[w]
    for at in range(rule[SIZE]):
        if at != without:
            line = rows.lines[rule[FIRST + at]]
            for w in range(len(met)):
                met[w] &= line[w]


@inline
def _split(rows: RowBits, own: Ints, these: Words, those: Words) -> tuple[int, int]:
    """The worth of the common rows that have the rule's class, and of the others."""
    won = total = 0
    for w in range(len(these)):
        count = popcount(these[w] & those[w])
        won += count * own[w]
        total += count * rows.worth[w]
    return won, total - won


@inline
def _worth(rows: RowBits, some: Words) -> int:
    return _split(rows, rows.worth, some, some)[0]


@inline
def _copy(source: Ints, start: int, target: Ints, to: int, count: int) -> None:
    """Copy rules, which may overlap."""
    for step in range(count):
        at = count - 1 - step if to > start else step
        for cell in range(FIRST + source[start + at, SIZE]):
            target[to + at, cell] = source[start + at, cell]
