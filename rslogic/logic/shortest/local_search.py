"""Good answers quickly, by local search with weights on the clauses, after Gao, Weise and Li.

The walk always stays cheaper than the best answer so far. A step adds the most useful variable of
a random unhit clause, and drops the least useful ones until the set is cheap enough again. A clause
that stays unhit grows heavier, which pushes the walk out of any local optimum.

Only active clauses count. A clause becomes active when a set that hits all the others misses it,
so a step is quick however many clauses there are.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Floats, Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, inline, kernel, lowest, plain
from rslogic.logic import sets
from rslogic.logic.shortest.bracket import Bracket, Tactic

WORK = 1 << 20  # a turn; about a millisecond
_STEP_WORK = 100
_ACTIVE, _UNHIT, _STEP, _COST, _SEED = range(5)


class _Walk(NamedTuple):
    active: Words
    """A column for each active clause; `hits`, `holder` and `weight` go with it."""
    hits: Ints
    holder: Ints
    """The sum of the chosen variables in the clause, which names the one if it is alone."""
    weight: Ints
    unhit: Ints
    chosen: Words
    worth: Ints
    """Of a chosen variable, the weight of the clauses that only it hits."""
    gain: Ints
    moved: Ints
    """The step at which a variable last came or went."""
    counters: Ints


class Walker:
    """A walk that can be taken up again, under any budget."""

    def __init__(self, clauses: Words, prices: Ints) -> None:
        self._clauses, self._prices, (count, words) = plain(clauses), prices, clauses.shape
        hits, holder, weight, unhit = np.zeros((4, count), np.int64)
        worth, gain, moved = np.zeros((3, len(prices)), np.int64)
        active, chosen = np.empty((words, count), np.uint64), np.zeros(words, np.uint64)
        counters = np.array([0, 0, 3, 0, 1], np.int64)
        self._walk = _Walk(
            active, hits, holder, weight, unhit, chosen, worth, gain, moved, counters
        )

    def seek(self, budget: int, turns: int = 1) -> Words:
        """Walk on. Gives the cheapest prime implicant within the budget that it met."""
        prices, found = self._prices, np.zeros_like(self._clauses[:1])
        work = turns * WORK
        success = _walk(self._clauses, prices, 1 / (prices + 1e-9), budget, self._walk, found, work)
        return found[:success]

    def hardest(self) -> Words:
        """The active clauses, those that were most often unhit first."""
        active = self._walk.counters[_ACTIVE]
        return self._walk.active.T[np.argsort(-self._walk.weight[:active], kind="stable")]


def local_search(clauses: Words, bracket: Bracket) -> Tactic:
    """Offer ever cheaper prime implicants. It never ends."""
    walker = Walker(clauses, bracket.costs.rounded)
    while True:
        turns = 1 + int(sets.sizes(bracket.best).sum()) // 40  # a long answer takes many steps
        bracket.offer(walker.seek((bracket.upper - 1) >> bracket.costs.shift, turns))
        yield


@kernel
def _walk(
    clauses: Words,
    prices: Ints,
    per_price: Floats,
    budget: int,
    walk: _Walk,
    found: Words,
    work: int,
) -> bool:
    """Walk on. True if it met a prime implicant within the budget: the cheapest is in `found`."""
    counters, success, newest = walk.counters, False, -1
    while True:
        dropped = False
        while counters[_COST] > budget >= 0:
            _flip(walk, _least_useful(walk, per_price, newest), prices)
            work, dropped = work - counters[_ACTIVE] - len(prices), True
        if work <= 0 or budget < 0:
            return success
        if dropped:
            for i in range(counters[_UNHIT]):
                walk.weight[walk.unhit[i]] += 1
        if counters[_UNHIT] == 0:
            work -= _activate(clauses, walk)
        if counters[_UNHIT]:
            counters[_STEP] += 1
            newest, effort = _most_useful(walk, per_price)
        else:
            newest, effort = _least_useful(walk, per_price, -1), len(prices)
        if counters[_UNHIT] or walk.worth[newest] == 0:
            _flip(walk, newest, prices)
            work -= effort + counters[_ACTIVE] + _STEP_WORK
        else:  # every clause is hit, and no variable can be spared
            for w in range(len(walk.chosen)):
                found[0, w] = walk.chosen[w]
            success, budget, newest = True, counters[_COST] - 1, -1


@inline
def _activate(clauses: Words, walk: _Walk) -> int:
    """Make active the first few clauses that the set misses. Returns the work done."""
    counters, words, i = walk.counters, clauses.shape[1], 0
    most = 8 + counters[_ACTIVE] // 32
    while i < len(clauses) and counters[_UNHIT] < most:
        met = NONE
        for w in range(words):
            met |= clauses[i, w] & walk.chosen[w]
        if met == NONE:
            new = counters[_ACTIVE]
            for w in range(words):
                walk.active[w, new] = clauses[i, w]
            walk.weight[new], walk.unhit[counters[_UNHIT]] = 1, new
            counters[_ACTIVE] += 1
            counters[_UNHIT] += 1
        i += 1
    return int(i * words)


@inline
def _most_useful(walk: _Walk, per_price: Floats) -> tuple[int, int]:
    """Of a random unhit clause, the variable that hits most weight for its price; and the work."""
    counters = walk.counters
    counters[_SEED] = counters[_SEED] * 48271 % 2147483647
    clause = walk.unhit[counters[_SEED] % counters[_UNHIT]]
    best, most, work = -1, -2.0, 0
    for w in range(len(walk.chosen)):
        members = walk.active[w, clause]
        for i in range(counters[_UNHIT] if members != NONE else 0):
            shared, weight = walk.active[w, walk.unhit[i]] & members, walk.weight[walk.unhit[i]]
            work += 4
            while shared != NONE:
                walk.gain[64 * w + lowest(shared)] += weight
                shared, work = shared & (shared - ONE), work + 1
        while members != NONE:
            variable = 64 * w + lowest(members)
            just_dropped = walk.moved[variable] >= counters[_STEP] - 1
            use = -1.0 if just_dropped else walk.gain[variable] * per_price[variable]
            if use > most or (use == most and walk.moved[variable] < walk.moved[best]):
                best, most = variable, use
            walk.gain[variable], members = 0, members & (members - ONE)
    return best, work


@inline
def _least_useful(walk: _Walk, per_price: Floats, newest: int) -> int:
    """The chosen variable whose own clauses weigh least for its price; the newest comes last."""
    best, least = newest, np.inf
    for w in range(len(walk.chosen)):
        members = walk.chosen[w]
        while members != NONE:
            variable = 64 * w + lowest(members)
            use = walk.worth[variable] * per_price[variable]
            if variable != newest and (
                use < least or (use == least and walk.moved[variable] < walk.moved[best])
            ):
                best, least = variable, use
            members &= members - ONE
    return best


@inline
def _flip(walk: _Walk, variable: int, prices: Ints) -> None:
    """Add the variable, or drop it if it is chosen."""
    counters, at, bit = walk.counters, variable >> 6, bit_of(variable)
    walk.chosen[at] ^= bit
    sign = 1 if walk.chosen[at] & bit else -1
    walk.moved[variable] = counters[_STEP]
    counters[_COST] += sign * prices[variable]
    for clause in range(counters[_ACTIVE]):
        if walk.active[at, clause] & bit:
            if walk.hits[clause] == 1:
                walk.worth[walk.holder[clause]] -= walk.weight[clause]
            walk.hits[clause] += sign
            walk.holder[clause] += sign * variable
            if walk.hits[clause] == 1:
                walk.worth[walk.holder[clause]] += walk.weight[clause]
            elif walk.hits[clause] == 0:
                walk.unhit[counters[_UNHIT]] = clause
                counters[_UNHIT] += 1
    still = 0
    for i in range(counters[_UNHIT]):
        walk.unhit[still] = walk.unhit[i]
        still += walk.hits[walk.unhit[i]] == 0
    counters[_UNHIT] = still
