"""The exact choice: of the lists that a pool gives when rules are left out, one of least cost.

Branch and bound: a list that has begun will cost at least its conditions, its errors so far,
and the rows left that the later candidates cannot get right.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Ints, Words
from rslogic.compiled import kernel, popcount
from rslogic.logic import sets
from rslogic.rules.short.improving import Terms
from rslogic.rules.short.rows import Candidate, RowBits, size_of
from rslogic.runtime.run import Run

POOL = 32  # a proof takes a moment up to here, and seldom ends at 45
MOST_WORDS = 1 << 29  # that the search reads before it gives up its proof
_WORDS_AT_ONCE = 1 << 24


def pooled(lists: Sequence[Sequence[Candidate]], graded: bool) -> list[Candidate]:
    """The rules of the first list and of the others that fit, in an order that keeps each list's.

    The rules without conditions come last.
    """
    pool: list[Candidate] = []
    defaults: dict[Candidate, None] = {}
    for *rules, default in lists:
        merged, place = list(pool), 0
        for rule in rules:
            if rule not in merged[place:]:
                merged.insert(place, rule)
            place = merged.index(rule, place) + 1
        if len(merged) <= max(POOL, len(lists[0]) + 8):
            pool, defaults[default] = merged, None
    return [*(sorted(pool, key=lambda rule: -rule[0]) if graded else pool), *defaults]


class Choice:
    """`best` is the cheapest list so far, and `proven` says that the pool has none cheaper."""

    def __init__(
        self, rows: RowBits, terms: Terms, pool: Sequence[Candidate], start: Sequence[Candidate]
    ) -> None:
        self.rows, self.terms, self.pool = rows, terms, pool
        decided = zip(start, rows.decided(start), strict=True)
        useful = [rule for rule, own in decided if not rule[1] or own[rows.labels == rule[0]].any()]
        self.best, self.proven = useful, False
        self._words_left = MOST_WORDS

    def search(self, run: Run) -> None:
        self.proven = all(self._end_with(label, run) for label, own in self.pool if not own)

    def _end_with(self, default: int, run: Run) -> bool:
        """Try the lists whose last rule has this class; say whether that was all of them."""
        rows, terms = self.rows, self.terms
        rules = [each for each in self.pool if each[1] and (each[0] >= default or not terms.graded)]
        labels = np.array([label for label, _ in rules], np.int64)
        prices = np.array([terms.price * len(own) for _, own in rules], np.int64)
        covers, depth = rows.covers(rules), min(len(rules), terms.most_rules - 1)
        pool = _Pool(covers, labels, prices, _doomed(rows, covers, labels, default), default)
        left = np.tile(rows.used, (depth + 1, 1))
        spent, tried = np.zeros((2, depth + 1), np.int64)
        stack = _Stack(left, spent, tried, np.zeros(1, np.int64))
        self._consider([(default, ())])
        while stack.depth[0] >= 0 and self._words_left > 0:
            run.check()
            best = np.full(depth, -1, np.int64)
            self._words_left -= _branch(rows, pool, stack, self._cost(self.best), best)
            self._consider([*(rules[at] for at in best[best >= 0]), (default, ())])
        return bool(stack.depth[0] < 0)

    def _consider(self, rules: list[Candidate]) -> None:
        self.best = min(self.best, rules, key=self._cost)

    def _cost(self, rules: Sequence[Candidate]) -> int:
        return self.rows.errors(rules) + self.terms.price * size_of(rules)


class _Pool(NamedTuple):
    covers: Words
    labels: Ints
    prices: Ints
    doomed: Words
    default: int


class _Stack(NamedTuple):
    """For each length of the list in hand: the rows left, the cost, and the candidate to try."""

    left: Words
    spent: Ints
    tried: Ints
    depth: Ints


def _doomed(rows: RowBits, covers: Words, labels: Ints, default: int) -> Words:
    """For each place in the pool, rows that stand for the least errors of the rules from there on.

    Rows that match the same candidates get one class: at best, their largest that is on offer.
    """
    places = rows.places
    matches = sets.to_flags(covers, 64 * len(rows.used))[:, places]
    own, classes = rows.labels[places >> 6], rows.labels.max() + 1
    groups = np.unique(sets.from_flags(matches.T), axis=0, return_inverse=True)[1].ravel()
    parts = np.unique(groups * classes + own, return_inverse=True)[1]
    keys = np.bincount(parts, rows.worth[places >> 6]).astype(np.int64)[parts] * classes + own
    largest, doomed = np.full(len(places), -1), []
    for right in (own == default, *(matches & (own == labels[:, None]))[::-1]):
        np.maximum.at(largest, groups[right], keys[right])
        doomed.append(rows.only(places[keys != largest[groups]]).used)
    return np.array(doomed[::-1])


@kernel
def _branch(rows: RowBits, pool: _Pool, stack: _Stack, bound: int, best: Ints) -> int:
    """Go on for a while, writing each list that beats the bound to `best`; count the words read."""
    left, spent, tried, depth, words = stack.left, stack.spent, stack.tried, stack.depth[0], 0
    while depth >= 0 and words < _WORDS_AT_ONCE:
        rule = tried[depth]
        if rule == len(pool.labels) or depth == len(best):
            depth -= 1
            continue
        tried[depth] += 1
        words += len(rows.used) + 16  # the least that a step costs
        right = matched = doomed = others = 0
        for w in range(len(rows.used)):
            worth, met = rows.worth[w], left[depth, w] & pool.covers[rule, w]
            rest = left[depth + 1, w] = left[depth, w] ^ met
            matched += popcount(met) * worth
            right += popcount(met) * worth * (rows.labels[w] == pool.labels[rule])
            others += popcount(rest) * worth * (rows.labels[w] != pool.default)
            doomed += popcount(rest & pool.doomed[rule + 1, w]) * worth
        cost = spent[depth] + pool.prices[rule] + matched - right
        # A list is no worse without a rule whose right rows do not pay for it.
        if right > pool.prices[rule] and cost + doomed < bound:
            depth += 1
            spent[depth], tried[depth] = cost, rule + 1
            if cost + others < bound:
                bound = cost + others
                for at in range(len(best)):
                    best[at] = tried[at] - 1 if at < depth else -1
    stack.depth[0] = depth
    return words
