"""Estimating a family that is out of reach, with intervals.

The descents are dealt to independent groups, and the intervals come from how the groups differ.
Each round's descents are twice as broad as the last's: a broad descent leaves less to chance than
narrow ones of the same cost.
"""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import count as naturals
from numbers import Real
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Floats
from rslogic.errors import OptionError, whole_number
from rslogic.logic.counting.descents import SIZES, VARIABLES, Sampler, check_magnitude
from rslogic.logic.counting.tally import Tally, count
from rslogic.logic.problem import Problem
from rslogic.logic.structure import parts
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import each

CONFIDENCE = 0.95
GROUPS = 24
ROUNDS, MOST_WORK = 7, 1 << 35  # where no time-out ends the work; some seconds
_FEWEST_GROUPS = 5  # that give an interval


class Figure(NamedTuple):
    """A count and its share of the whole, each with its interval."""

    number: int
    interval: tuple[int, int]
    share: float
    share_interval: tuple[float, float]

    @classmethod
    def known(cls, number: int, total: int) -> "Figure":
        share = number / total if total else 0.0
        return cls(number, (number, number), share, (share, share))


class Figures(NamedTuple):
    total: Figure | None
    by_size: dict[int, Figure]
    by_variable: dict[int, Figure]
    descents: int = 0


def estimate(problem: Callable[[], Problem], seed: int, precision: float, run: Run) -> Figures:
    """Descend until the interval is within `precision` of the count, or the time is used."""
    whole_number("seed", seed, 0)
    if isinstance(precision, bool) or not (isinstance(precision, Real) and 0 <= precision < 1):
        raise OptionError(f"precision must be a share from 0 to below 1, not {precision!r}")
    groups = None
    with run.partial():
        formula = problem()
        run.stage = "estimating"
        (part,) = parts(formula.clauses, formula.variables, split=False, merge=True)
        sampler = Sampler(part, run.clock)
        if not part.twins or sampler.is_small():
            tally = count(formula, run)
            return _exact(tally) if run.status == "complete" else Figures(None, {}, {})
        work = GROUPS * sampler.calibrate(np.random.default_rng(seed), run)
        groups, near = _Groups(sampler, seed), 0
        for round in naturals():
            list(each(partial(groups.descend, round), range(GROUPS), run))
            run.check()
            if total := groups.figures().total:
                low, high = total.interval
                enough = round + 1 >= ROUNDS or work << (round + 2) > MOST_WORK
                # Twice, or the run would end whenever the groups happened to agree.
                near = near + 1 if high - low <= 2 * precision * total.number else 0
                if near == 2 or (enough and run.clock.left == math.inf):
                    break
    figures = groups.figures() if groups else Figures(None, {}, {})
    if figures.total and run.status == "timeout":
        run.status = "complete"  # the time was there to be used: it shows in the interval
    return figures


def _exact(tally: Tally) -> Figures:
    def known(counts: Counter[int]) -> dict[int, Figure]:
        return {key: Figure.known(each, tally.total) for key, each in sorted((+counts).items())}

    whole = Figure.known(tally.total, tally.total)
    return Figures(whole, known(tally.by_size), known(tally.by_variable))


class _Groups:
    """Each group's descents, weighed by their breadth."""

    def __init__(self, sampler: Sampler, seed: int) -> None:
        self.sampler, self.seed = sampler, seed
        self.sums = [(0, np.zeros((2, sampler.variables + 1)))] * GROUPS

    def descend(self, round: int, group: int) -> None:
        rng, breadth = np.random.default_rng([self.seed, round, group]), 1 << round
        if (tally := self.sampler.tally(rng, breadth)) is not None:
            breadths, tallies = self.sums[group]
            self.sums[group] = breadths + breadth, tallies + breadth * tally

    def figures(self) -> Figures:
        """With no total while the groups are too few, or have met no answer."""
        done = [(breadth, sums / breadth) for breadth, sums in self.sums if breadth]
        weights, tallies = (np.array([each[i] for each in done], np.float64) for i in (0, 1))
        if len(done) < _FEWEST_GROUPS or not tallies.any():
            return Figures(None, {}, {})
        totals, twins = tallies[:, SIZES].sum(axis=1), self.sampler.part.twins
        check_magnitude(totals)
        summary = partial(_summarised, totals=totals, weights=weights / weights.sum())
        of_class = summary(tallies[:, VARIABLES, :-1] / self.sampler.twins)
        return Figures(
            summary(totals[:, None])[0],
            summary(tallies[:, SIZES]),
            {each: figure for at, figure in of_class.items() for each in twins[at]},
            sum(breadth.bit_count() for breadth, _ in done),
        )


def _summarised(counts: Floats, totals: Floats, weights: Floats) -> dict[int, Figure]:
    """The figure of each column that is not all zeros, from a row for each group."""
    from scipy.special import stdtrit

    met, freedom, total = np.flatnonzero(counts.any(axis=0)), len(weights) - 1, weights @ totals
    means = weights @ counts[:, met]
    relative = counts[:, met] / means

    def factor(deviations: Floats) -> Floats:
        """Student's interval, on the scale of logarithms: descents err far more up than down."""
        error = np.sqrt(weights @ deviations**2 / freedom)
        return np.asarray(np.exp(stdtrit(freedom, (1 + CONFIDENCE) / 2) * error))

    # A share strays only as far as its count does not stray with the total.
    factors = factor(relative - 1), factor(relative - totals[:, None] / total)
    figures = {}
    for at, mean, wide, narrow in np.column_stack([met, means, *factors]).tolist():
        interval, share = (math.floor(mean / wide), math.ceil(mean * wide)), min(1.0, mean / total)
        shares = float(share / narrow), float(min(1.0, share * narrow))
        figures[int(at)] = Figure(max(1, round(mean)), interval, float(share), shares)
    return figures
