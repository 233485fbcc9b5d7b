"""The weighted vote of the rules that match a row, or else of those that come nearest."""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Floats, Ints, Words
from rslogic.compiled import NONE, ONE, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic.lists import Lists
from rslogic.rules.matching import Matcher
from rslogic.rules.meeting import SPAN
from rslogic.rules.packed import Packed, as_lists
from rslogic.rules.vocabulary import Vocabulary
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import each

ROWS_AT_ONCE = 4 * SPAN
_LEAST_GAIN = 0.001


def default_weights(words: Vocabulary, rules: Packed) -> Floats:
    """A rule's supporting rows, times how far it moves a class from its usual share to certainty.

    That factor is 1 for a certain rule. It keeps a broad rule that says little from outvoting the
    sharp ones.
    """
    if not rules.number:
        return rules.right.astype(np.float64)
    usual = (np.array(words.class_sizes) / sum(words.class_sizes))[_classes(words, rules).members]
    shares = rules.hits.members / np.repeat(rules.matched, rules.hits.sizes)
    gains = np.divide(shares - usual, 1 - usual, out=np.ones_like(usual), where=usual < 1)
    gain = np.maximum(np.maximum.reduceat(gains, rules.hits.starts[:-1]), _LEAST_GAIN)
    return np.asarray(rules.right * gain)


def _classes(words: Vocabulary, rules: Packed) -> Lists:
    return as_lists(words.conclusions).take(rules.conclusions.astype(np.int64))


class Ballots(NamedTuple):
    """Rule r gives `amounts[i]` to class `classes.members[i]`, for each i of its list."""

    classes: Lists
    amounts: Floats
    weights: Floats

    @classmethod
    def of(cls, words: Vocabulary, rules: Packed, weights: Floats) -> "Ballots":
        """A rule with several decisions splits its weight as its rows are split."""
        amounts = np.repeat(weights / rules.right, rules.hits.sizes) * rules.hits.members
        return cls(_classes(words, rules), amounts, weights)


class Tally(NamedTuple):
    """For each row: the votes, how many rules cast them, the first of those rules, and how many
    conditions each of them misses."""

    votes: Floats
    counts: Ints
    voters: Codes
    misses: Ints


def tally(
    matcher: Matcher, ballots: Ballots, classes: int, rows: Ints, named: int, run: Run
) -> Tally:
    """The vote on these rows, naming up to `named` voters of each."""
    conditions = matcher.conditions
    longest = int(conditions.sizes.max(initial=0))
    result = Tally(
        np.zeros((len(rows), classes)),
        np.zeros(len(rows), np.int64),
        np.full((len(rows), named), -1, np.int32),
        np.zeros(len(rows), np.int64),
    )

    def vote(places: Ints) -> None:
        scratch = np.empty((result.misses[places[0]] + 1, LANES), np.uint64)
        _vote(matcher.bitsets(rows[places]), conditions, ballots, places, scratch, result)

    for misses in range(max(1, longest)):
        left = np.flatnonzero(result.counts == 0)
        if not len(left):
            break
        result.misses[left] = misses
        pieces = (left[at : at + ROWS_AT_ONCE] for at in range(0, len(left), ROWS_AT_ONCE))
        list(each(vote, pieces, run))
    return result


@kernel
def _vote(
    lines: Words, conditions: Lists, ballots: Ballots, places: Ints, within: Words, out: Tally
) -> None:
    """`within[k]` marks the rows that miss at most k of a rule's conditions so far."""
    misses, whole = len(within) - 1, v.first(LANES)
    for w in range(0, lines.shape[1], LANES):
        present = v.load(lines, len(lines) - 1, w)
        for rule in range(len(ballots.weights)):
            start, end = conditions.starts[rule], conditions.starts[rule + 1]
            if ballots.weights[rule] == 0 or (misses and end - start <= misses):
                continue
            exact = present
            for k in range(1, misses + 1):
                v.pack(within, k, 0, present, whole)
            for at in range(start, end):
                meeting, fewer = v.load(lines, np.int64(conditions.members[at]), w), exact
                exact = exact & meeting
                for k in range(1, misses + 1):
                    before = v.load(within, k, 0)
                    v.pack(within, k, 0, before & meeting | fewer, whole)
                    fewer = before
            v.pack(within, 0, 0, exact, whole)
            lanes = v.as_word(~v.is_zero(v.load(within, misses, 0)))
            share = 1 - misses / max(1, end - start)
            while lanes != NONE:
                word, first = within[misses, lowest(lanes)], 64 * (w + lowest(lanes))
                lanes &= lanes - ONE
                while word != NONE:
                    row = np.uint64(places[first + lowest(word)])
                    word &= word - ONE
                    for at in range(ballots.classes.starts[rule], ballots.classes.starts[rule + 1]):
                        out.votes[row, ballots.classes.members[at]] += share * ballots.amounts[at]
                    if out.counts[row] < out.voters.shape[1]:
                        out.voters[row, out.counts[row]] = rule
                    out.counts[row] += 1
