"""How far to trust a rule: an interval for its confidence, and a p-value that allows for search.

A rule's score is the log of Fisher's one-sided p-value, times the number of rules like it: as long,
on any attributes, with any of their values. The reciprocals of those numbers sum to at most 1, so
that product is a p-value however the rule was found (Bonferroni's bound, weighted). It is cautious,
since rules overlap. Shuffles give the real chance of such a score, as far down as they reach.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, lgamma, log
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Codes, Floats, Ints
from rslogic.compiled import inline, kernel
from rslogic.rules.packed import Packed, compacted
from rslogic.rules.vocabulary import Vocabulary
from rslogic.table import Interval

SHUFFLES = 199
STATISTICS = ("right", "matched", "low", "high", "p_value")

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
_WAYS_AN_END = 2.25  # for each place to cut: two sides, and a little for the pairs of ends
_LEAST_SCORE = log(1e-300)  # floats end soon after
_TIE = 1e-9


class Shuffles(NamedTuple):
    """The best score in each shuffle that had a rule of at most `size` conditions, ascending."""

    size: int
    scores: tuple[float, ...]


NO_SHUFFLES = Shuffles(0, ())


@dataclass(frozen=True)
class Chance:
    """What the search had to choose from, and what it finds when there is nothing to find."""

    choices: tuple[int, ...]
    """For each attribute, its conditions; if it is `ranged`, the places for either end of one."""
    ranged: tuple[bool, ...]
    confidence: float = 1
    """What the rules of the shuffles reach. They say nothing of less confident ones."""
    source: Shuffles | Callable[[], Shuffles] = NO_SHUFFLES
    """Shuffling takes a moment and needs the table, so it waits until someone looks."""

    @cached_property
    def shuffles(self) -> Shuffles:
        return self.source() if callable(self.source) else self.source

    def settled(self, shuffling: bool = True) -> "Chance":
        """The same without the table."""
        return replace(self, source=self.shuffles if shuffling else NO_SHUFFLES)

    def p_values(self, words: Vocabulary, rules: Packed) -> Floats:
        tails = log_tails(words, rules)
        scores = tails + self.costs(words, rules)
        bounds: Floats = np.exp(scores.clip(_LEAST_SCORE, 0))
        is_comparable = (rules.hits.sizes == 1) | words.graded
        is_comparable &= (rules.right / rules.matched >= self.confidence) & (tails < 0)
        if not (is_comparable & (bounds > 1 / (SHUFFLES + 1))).any():
            return bounds
        is_comparable &= rules.conditions.sizes <= self.shuffles.size
        shares = (np.searchsorted(self.shuffles.scores, scores + _TIE) + 1) / (SHUFFLES + 1)
        # To allow for the search never makes a rule look better than it does on its own.
        return np.where(
            is_comparable, shares.clip(np.exp(tails.clip(_LEAST_SCORE)), bounds), bounds
        )

    def costs(self, words: Vocabulary, rules: Packed) -> Floats:
        """For each rule, the log of the number of rules like it."""
        (members, starts), used = compacted(rules.conditions, len(words.conditions))
        each = np.array([self._cost(*words.conditions[at]) for at in used.tolist()])
        sizes = rules.conditions.sizes
        costs = size_costs(len(self.choices))[sizes] + conclusion_costs(words)[rules.hits.sizes]
        costs[sizes > 0] += np.add.reduceat(each[members], starts[:-1][sizes > 0])
        return costs

    def _cost(self, at: int, value: object) -> float:
        is_closed = isinstance(value, Interval) and -inf < value.low and value.high < inf
        return condition_cost(self.choices[at], self.ranged[at]) * (1 + self.ranged[at] * is_closed)


def condition_cost(choices: int, ranged: bool) -> float:
    """The log of the number of conditions like one on this attribute; of a range, for each end."""
    return log(max(1, choices) * (_WAYS_AN_END if ranged else 1))


def size_costs(count: int) -> Floats:
    """For each k, the log of the ways to choose k of so many, where 1 / k(k + 1) is k's share."""
    k = np.arange(1, count + 1)
    costs = np.log((count + 1 - k) / k).cumsum() + np.log(k * (k + 1))
    return np.append(0.0, np.maximum.accumulate(costs))


def conclusion_costs(words: Vocabulary) -> Floats:
    """The same for conclusions, by their number of classes. Under an order they have two sides."""
    classes = len(words.classes)
    return np.full(classes + 1, log(2 * classes)) if words.graded else size_costs(classes)


def statistics(words: Vocabulary, rules: Packed, chance: Chance | None) -> dict[str, list[Any]]:
    """A list for each of STATISTICS."""
    p_values = chance.p_values(words, rules).tolist() if chance else [None] * rules.number
    columns = rules.right.tolist(), rules.matched.tolist(), *intervals(rules).T.tolist(), p_values
    return dict(zip(STATISTICS, columns, strict=True))


def intervals(rules: Packed) -> Floats:
    """Wilson's 95% interval for each confidence. A row that leans on a gap lifts no lower end."""
    right, backed = rules.right, rules.backed.astype(np.int64)
    low = _wilson(backed, backed + rules.matched - right)
    return np.stack([low, 1 - _wilson(rules.matched - right, rules.matched)], axis=1)


def _wilson(hits: Ints, rows: Ints | Codes) -> Floats:
    """The lower end."""
    spread = _Z * np.sqrt(hits * (1 - hits / np.maximum(rows, 1)) + _Z**2 / 4)
    return np.where(hits > 0, (hits + _Z**2 / 2 - spread) / (rows + _Z**2), 0.0)


def log_tails(words: Vocabulary, rules: Packed) -> Floats:
    """The log of Fisher's p-value for each rule, on the rows that have its values."""
    counts = np.stack([words.concluded[rules.conclusions], rules.having, rules.backed], axis=1)
    tails = np.empty(rules.number)
    _fill_tails(sum(words.class_sizes), counts, tails)
    return tails


@kernel
def _fill_tails(rows: int, counts: Ints, tails: Floats) -> None:
    last, tail = (-1, -1, -1), 0.0
    for rule in range(len(tails)):
        own = counts[rule, 0], counts[rule, 1], counts[rule, 2]
        if own != last:  # neighbours mostly share them
            last, tail = own, log_tail(rows, own[0], own[1], own[2])
        tails[rule] = tail


@inline
def log_tail(rows: int, good: int, drawn: int, hits: int) -> float:
    """The log of the chance that `hits` or more of the rows drawn are good: Fisher's test."""
    bad = rows - good
    if hits <= max(0, drawn - bad):
        return 0.0
    # Sum away from the mean, where the terms fall fast. Below it, that gives the complement.
    is_above = hits * rows >= drawn * good
    if not is_above:
        good, bad, hits = bad, good, drawn - hits + 1
    first = _log_ways(good, hits) + _log_ways(bad, drawn - hits) - _log_ways(rows, drawn)
    term = total = 1.0
    while term > 1e-13 * total:
        term *= (good - hits) / (hits + 1) * (drawn - hits) / (bad - drawn + hits + 1)
        total, hits = total + term, hits + 1
    return first + log(total) if is_above else float(np.log1p(-np.exp(first) * total))


@inline
def _log_ways(count: int, chosen: int) -> float:
    return lgamma(count + 1) - lgamma(chosen + 1) - lgamma(count - chosen + 1)
