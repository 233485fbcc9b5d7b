"""What is known of the least cost, and the plain way to learn more: search within a budget.

A tactic is a generator that tightens a bracket and yields every few milliseconds, so that several
can take turns. Turns are counted in work, never in time: on one thread, every run ends alike.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from itertools import count

from rslogic.arrays import Words
from rslogic.logic import sets
from rslogic.logic.problem import Bounds
from rslogic.logic.shortest.costs import Costs

Tactic = Generator[None, None, None]


class Bracket:
    """No set costs less than `lower`, and `best` costs `upper`, in the units of `costs`."""

    def __init__(self, costs: Costs) -> None:
        self.costs = costs
        self.beyond = sum(costs.weights) + 1
        """What stands for infinity."""
        self.lower, self.upper = 0, self.beyond
        self.best = sets.no_sets(len(costs.weights))

    @property
    def closed(self) -> bool:
        return self.lower >= self.upper

    def offer(self, batch: Words) -> None:
        """Keep the cheapest of these answers, if it is the best so far."""
        prices = self.costs.of(batch)
        if len(batch) and prices.min() < self.upper:
            self.upper, self.best = int(prices.min()), batch[[prices.argmin()]]

    def prove(self, bound: int) -> None:
        """Take note that nothing but the best so far can cost less than this."""
        self.lower = max(self.lower, min(bound, self.upper))

    def within(self, budget: int) -> Bounds:
        tight = self.costs.by_size and budget <= self.lower
        return replace(self.costs.bounds(budget), none_smaller=tight)


def by_budgets(
    bracket: Bracket, search: Callable[[Bounds], Iterator[Words]], improving: bool = True
) -> Tactic:
    """Raise the lower bound by showing that nothing is as cheap as a budget, until it closes.

    If `improving`, a quarter of the turns look for anything cheaper than the best so far, so that
    a run that is cut short has a good answer too.
    """
    searches: dict[int, Iterator[Words]] = {}
    step = min(filter(None, bracket.costs.weights), default=1)
    proving = -1
    for turn in count():
        if bracket.closed:
            return
        if not bracket.lower <= proving < bracket.upper:
            # Close to the answer, each rung takes nearly as long as the last: so not too many.
            gap = bracket.upper - bracket.lower
            stride = max(step, bracket.lower // 32, 0 if bracket.costs.by_size else gap // 8)
            proving = bracket.lower - 1 + min(gap, stride)
        cheaper = bracket.upper - 1
        searches = {b: each for b, each in searches.items() if b in (proving, cheaper)}
        budget = cheaper if improving and (turn % 4 == 3 or not len(bracket.best)) else proving
        if budget not in searches:
            searches[budget] = search(bracket.within(budget))
        if (batch := next(searches[budget], None)) is None:
            bracket.prove(budget + 1)
        else:
            bracket.offer(batch)
        yield


def until_stalled(tactic: Tactic, bracket: Bracket, patience: int) -> Tactic:
    """Play until the bracket closes, or so many turns in a row have left it as it was."""
    fruitless = 0
    while fruitless < patience and not bracket.closed:
        gap = bracket.upper - bracket.lower
        yield next(tactic)
        fruitless = fruitless + 1 if bracket.upper - bracket.lower == gap else 0
