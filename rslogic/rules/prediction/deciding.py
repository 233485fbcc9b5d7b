"""The three ways in which rules decide: by vote, by the first match, and grade by grade."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Floats, Ints
from rslogic.logic.lists import Lists
from rslogic.rules.matching import Matcher
from rslogic.rules.prediction.voting import Ballots, Poll, tally
from rslogic.rules.rule_set import RuleSet
from rslogic.runtime.run import Run

MOST_CELLS = 1 << 22  # of a matrix with a line for each row, at once


class Decisions(NamedTuple):
    """For each row: a class, its share of the votes, how many rules voted, and what each missed."""

    codes: Ints
    shares: Floats
    counts: Ints
    misses: Ints


class Vote:
    """Each rule splits its weight among its classes as its rows are split."""

    partly = True

    def __init__(self, rules: RuleSet, matcher: Matcher, weights: Floats) -> None:
        self.rules, self.matcher, self.weights = rules, matcher, weights
        self.active = np.flatnonzero(weights)
        words, sizes = rules.vocabulary, np.array(rules.vocabulary.class_sizes)
        self.classes = Lists.holding(words.conclusions).take(rules.packed.conclusions[self.active])
        self.usual: Floats = sizes / sizes.sum()
        self.by_size = np.argsort(-sizes, kind="stable")  # so that a tie goes to the larger class

    def decide(self, rows: Ints, run: Run) -> Decisions:
        result = self._tally(self._ballots(), rows, run)
        shares = np.full(len(rows), self.usual.max())
        np.divide(result.top, result.totals, out=shares, where=result.totals > 0)
        return Decisions(self.by_size[result.leaders], shares, result.counts, result.misses)

    def votes(self, rows: Ints, run: Run) -> Floats:
        """A line for each row, with the weight cast for each class."""
        result = self._tally(self._ballots(), rows, run, by_box=True)
        votes = result.votes[:, np.argsort(self.by_size)]
        votes[result.totals == 0] = self.usual
        return votes

    def roll(self, rows: Ints, named: int, run: Run) -> Poll:
        """A tally that names the first voters of each row."""
        zeros = np.zeros_like(self.active)
        return self._tally(
            Ballots.of(self.active, zeros, np.zeros(len(zeros)), 1), rows, run, named
        )

    def _ballots(self) -> Ballots:
        hits, rules = self.rules.packed.hits, np.repeat(self.active, self.classes.sizes)
        amounts = (self.weights / self.rules.packed.right)[rules] * hits.take(self.active).members
        boxes = np.argsort(self.by_size)[self.classes.members]
        return Ballots.of(rules, boxes, amounts, len(self.usual))

    def _tally(
        self, ballots: Ballots, rows: Ints, run: Run, named: int = 0, by_box: bool = False
    ) -> Poll:
        options = {"partly": self.partly, "by_box": by_box}
        return tally(self.matcher, ballots, rows, run, named=named, **options)


class FirstMatch(Vote):
    """A decision list. A row's votes are the training rows that its rule decides."""

    partly = False

    def __init__(self, rules: RuleSet, matcher: Matcher, weights: Floats) -> None:
        super().__init__(rules, matcher, weights)
        # After the rules' own entries comes one for no rule, whose position is -1.
        self.codes = np.full(len(rules) + 1, self.by_size[0])
        self.codes[self.active] = self.classes.members[self.classes.starts[:-1]]
        self.decided = np.vstack([np.asarray(rules.decided), self.usual])
        idle = np.flatnonzero(self.decided.sum(axis=1) == 0)
        self.decided[idle, self.codes[idle]] = 1

    def decide(self, rows: Ints, run: Run) -> Decisions:
        result = self.roll(rows, 1, run)
        rules, codes = result.voters[:, 0], self.codes[result.voters[:, 0]]
        shares = self.decided[rules, codes] / self.decided.sum(axis=1)[rules]
        return Decisions(codes, shares, np.minimum(result.counts, 1), result.misses)

    def votes(self, rows: Ints, run: Run) -> Floats:
        return self.decided[self.roll(rows, 1, run).voters[:, 0]]


class Grading(Vote):
    """For each class, the rules that say "at least this" vote against those that say "less".

    A better row matches more of the first and fewer of the second, so it never gets a worse class.
    Where neither speaks, the training rows' median settles it.
    """

    partly = False

    def decide(self, rows: Ints, run: Run) -> Decisions:
        made = Decisions(*(np.zeros(len(rows), kind) for kind in (np.int64, float, int, int)))
        for some, result, at_least in self._at_least(rows, run):
            codes = made.codes[some] = (at_least[:, 1:] > 0.5).sum(axis=1)
            made.shares[some] = -np.diff(at_least, append=0)[np.arange(len(codes)), codes]
            made.counts[some] = result.counts
        return made

    def votes(self, rows: Ints, run: Run) -> Floats:
        parts = [-np.diff(at_least, append=0) + 0 for _, _, at_least in self._at_least(rows, run)]
        return np.vstack([np.zeros((0, len(self.usual))), *parts])

    def _at_least(self, rows: Ints, run: Run) -> Iterator[tuple[slice, Poll, Floats]]:
        """For some rows at a time, each class's share of the votes that it is reached."""
        ballots, grades = self._ballots(), len(self.usual)
        sizes = np.array(self.rules.vocabulary.class_sizes)
        usual, step = np.cumsum(sizes[::-1])[::-1] / sizes.sum(), max(1, MOST_CELLS // grades // 2)
        for some in (slice(at, at + step) for at in range(0, len(rows), step)):
            result = self._tally(ballots, rows[some], run, by_box=True)
            up = np.cumsum(result.votes[:, grades - 1 :: -1], axis=1)[:, ::-1]
            down = np.cumsum(result.votes[:, grades - 1 : -1] * (np.arange(grades) > 0), axis=1)
            shares = np.tile(usual, (len(up), 1))
            yield some, result, np.divide(up, up + down, out=shares, where=up + down > 0)

    def _ballots(self) -> Ballots:
        """Box t is for "at least t", and the box `grades` further on for "at most t"."""
        members, starts, grades = *self.classes, len(self.usual)
        lowest, highest = members[starts[:-1]], members[starts[1:] - 1]
        boxes = np.where(highest == grades - 1, lowest, grades + highest)
        return Ballots.of(self.active, boxes, self.weights[self.active], 2 * grades)


def decider(rules: RuleSet, matcher: Matcher, weights: Floats) -> Vote:
    if rules.decided is not None:
        return FirstMatch(rules, matcher, weights)
    return (Grading if rules.vocabulary.graded else Vote)(rules, matcher, weights)
