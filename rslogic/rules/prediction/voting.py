"""The weighted vote of the rules that match a row, or else of those that come nearest.

The votes are added up one class at a time, so a row needs room for its leader only.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Bools, Codes, Floats, Ints, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic.lists import Lists
from rslogic.rules.matching import Matcher
from rslogic.rules.meeting import SPAN
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import each

ROWS_AT_ONCE = 4 * SPAN
_TIE = 1 + 1e-12  # sums that differ only by rounding are equal


class Ballots(NamedTuple):
    """Box b has the list b of `rules`. Entry i is worth `amounts[i]`, and one entry of each rule
    is `counted`. Of boxes that tie, the first wins."""

    rules: Lists
    amounts: Floats
    counted: Bools

    @classmethod
    def of(cls, rules: Ints, boxes: Ints, amounts: Floats, count: int) -> "Ballots":
        """From entries whose rules ascend."""
        order, counted = np.argsort(boxes, kind="stable"), np.diff(rules, prepend=-1) > 0
        lists = Lists.of(rules[order], np.bincount(boxes, minlength=count))
        return cls(lists, amounts[order], counted[order])


class Poll(NamedTuple):
    """A line for each row."""

    leaders: Ints
    top: Floats
    """What the leading box got, of `totals`."""
    totals: Floats
    counts: Ints
    """How many rules voted, each missing `misses` conditions."""
    misses: Ints
    voters: Codes
    """The first few of them, box by box."""
    votes: Floats
    """What each box got, if that was asked for."""


def tally(
    matcher: Matcher,
    ballots: Ballots,
    rows: Ints,
    run: Run,
    *,
    partly: bool,
    named: int = 0,
    by_box: bool = False,
) -> Poll:
    """The vote on these rows. With `partly`, rules that miss conditions may stand in."""
    conditions, size = matcher.conditions, len(rows)
    result = Poll(
        np.zeros(size, np.int64),
        np.zeros(size),
        np.zeros(size),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.full((size, named), -1, np.int32),
        np.zeros((size, ballots.rules.number * by_box)),
    )

    def vote(places: Ints) -> None:
        within = np.empty((result.misses[places[0]] + 1, LANES), np.uint64)
        scratch = within, np.zeros(LANES, np.uint64), np.zeros(SPAN)
        _vote(matcher.bitsets(rows[places]), conditions, ballots, places, *scratch, result)

    for misses in range(conditions.sizes.max(initial=1) if partly else 1):
        left = np.flatnonzero(result.counts == 0)
        if not len(left):
            break
        result.misses[left] = misses
        pieces = (left[at : at + ROWS_AT_ONCE] for at in range(0, len(left), ROWS_AT_ONCE))
        list(each(vote, pieces, run))
    return result


@kernel
def _vote(
    lines: Words,
    conditions: Lists,
    ballots: Ballots,
    places: Ints,
    within: Words,
    touched: Words,
    sums: Floats,
    out: Poll,
) -> None:
    misses = len(within) - 1
    for w in range(0, lines.shape[1], LANES):
        rows = places[64 * w :]
        for box in range(len(ballots.rules.starts) - 1):
            for entry in range(ballots.rules.starts[box], ballots.rules.starts[box + 1]):
                rule = ballots.rules.members[entry]
                own = conditions.members[conditions.starts[rule] : conditions.starts[rule + 1]]
                if misses and len(own) <= misses:
                    continue
                lanes = _near(lines, own, w, within)
                amount = (1 - misses / max(1, len(own))) * ballots.amounts[entry]
                while lanes != NONE:
                    lane, lanes = lowest(lanes), lanes & (lanes - ONE)
                    word = within[misses, lane]
                    touched[lane] |= word
                    while word != NONE:
                        at, word = np.uint64(64 * lane + lowest(word)), word & (word - ONE)
                        sums[at] += amount
                        if ballots.counted[entry]:
                            row = np.uint64(rows[at])
                            if out.counts[row] < out.voters.shape[1]:
                                out.voters[row, out.counts[row]] = rule
                            out.counts[row] += 1
            _close(box, rows, touched, sums, out)


@inline
def _near(lines: Words, own: Codes, w: int, within: Words) -> np.uint64:
    """Mark in `within[k]` the rows that miss at most k conditions; return the last line's lanes."""
    misses, whole = len(within) - 1, v.first(LANES)
    exact = v.load(lines, len(lines) - 1, w)
    for k in range(1, misses + 1):
        v.pack(within, k, 0, exact, whole)
    for condition in own:
        meeting, fewer = v.load(lines, np.int64(condition), w), exact
        exact = exact & meeting
        for k in range(1, misses + 1):
            before = v.load(within, k, 0)
            v.pack(within, k, 0, before & meeting | fewer, whole)
            fewer = before
    v.pack(within, 0, 0, exact, whole)
    return np.uint64(v.as_word(~v.is_zero(v.load(within, misses, 0))))


@inline
def _close(box: int, rows: Ints, touched: Words, sums: Floats, out: Poll) -> None:
    """Move a box's sums to their rows."""
    for lane in range(LANES):
        word, touched[lane] = touched[lane], NONE
        while word != NONE:
            at, word = 64 * lane + lowest(word), word & (word - ONE)
            row, amount, sums[at] = rows[at], sums[at], 0.0
            out.totals[row] += amount
            if amount > out.top[row] * _TIE:
                out.leaders[row], out.top[row] = box, amount
            if out.votes.shape[1]:
                out.votes[row, box] = amount
