"""The approximate reducts of a criterion, as a family that can be searched within bounds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rslogic.arrays import Bools, Codes, Words
from rslogic.criteria.criterion import Criterion
from rslogic.logic import sets
from rslogic.logic.dropping import indispensable, spare
from rslogic.logic.problem import NO_BOUNDS, Bounds, Problem
from rslogic.logic.where.tree import Formula
from rslogic.reducts.approximate.clauses import MOST_WORDS, clauses_of_pairs, clauses_of_rows
from rslogic.reducts.approximate.evidence import Evidence, of_clauses, of_columns
from rslogic.reducts.approximate.walker import Walk, Walker


class ApproximateReducts:
    """Sets go in and out in the criterion's numbering. An exact criterion may lose nothing."""

    def __init__(self, criterion: Criterion, where: Formula | None = None) -> None:
        self.run, self.variables = criterion.run, len(criterion.names)
        self.filter = Problem.single(self.variables, sets.no_sets(self.variables), where=where)
        lay_out, allowed = _evidence_of(criterion)
        self.run.stage, self.walker = "finding the core", Walker(lay_out())
        self.allowed = self.walker.loss(range(self.variables)) + allowed
        needed = indispensable(range(self.variables), self._enough, self.run)
        self.core = sorted(self.walker.evidence.order[needed].tolist())
        # What every wanted set holds is taken first, and what none holds is never looked at.
        forced, banned = _settled(where, self.variables)
        self.first = sorted({*self.core, *forced} - banned)
        if self.first or banned:
            self.walker = Walker(lay_out(self.first, sorted(banned)))
        self._any = not banned or self._enough(range(self.walker.variables))

    def first_bounds(self, weights: Sequence[int]) -> tuple[int, Words]:
        """The cost of what all must hold; and a reduct made by adding the best buy in turn."""
        walker, bound = self.walker, sum(weights[each] for each in self.first)
        if not self._any:
            return bound, sets.no_sets(self.variables)
        most = max(weights, default=0) or 1
        prices = np.array([weights[each] / most for each in walker.evidence.order]) + 1e-12
        chosen = list(range(walker.variables - len(self.first), walker.variables))
        lost = walker.loss(chosen)
        while lost > self.allowed:
            self.run.check()
            added, lost = walker.best_addition(chosen, prices)
            chosen.append(added)
        chosen.sort(key=lambda each: -prices[each])
        kept = set(chosen).difference(spare(chosen, self._enough, self.run))
        guess = walker.evidence.restored(sets.pack([kept], walker.variables))
        return bound, guess[self.filter.allows(guess)]

    def batches(self, bounds: Bounds = NO_BOUNDS) -> Iterator[Words]:
        """A budget is left for the caller to apply."""
        self.run.stage = "searching"
        if self._enough([]):
            found: Iterable[Words] = [sets.pack([[]], self.walker.variables)]
        else:
            found = self.search(bounds).batches(self.run) if self._any else []
        for batch in map(self.walker.evidence.restored, found):
            yield batch if self.filter.where is None else batch[self.filter.allows(batch)]

    def search(self, bounds: Bounds) -> Walk:
        # Under a constraint, smaller sets may suffice and only be unwanted.
        bounds = replace(bounds, none_smaller=False) if self.filter.where else bounds
        return Walk(self.walker, self.allowed, bounds.no_larger(self.run.max_size), len(self.first))

    def holds(self, family: Words) -> Bools:
        """Which of these sets are reducts. There must be no constraint."""
        walker, chosen = self.walker, self.walker.evidence.renumbered(family)
        good = walker.losses(chosen) <= self.allowed
        for each in range(walker.variables - len(self.core)):
            self.run.check()
            if len(tried := np.flatnonzero(good & sets.holding(chosen, each))):
                without = chosen[tried] & ~sets.pack([[each]], walker.variables)
                good[tried] = walker.losses(without) > self.allowed
        return good

    def _enough(self, chosen: Iterable[int]) -> bool:
        return self.walker.loss(chosen) <= self.allowed


def _evidence_of(criterion: Criterion) -> tuple[Callable[..., Evidence], int]:
    """How to lay the evidence out, and how much more than all attributes a set may lose on it."""
    loss, variables = criterion.loss or "pairs", len(criterion.names)
    if (labels := _labels_of(criterion, loss)) is not None:
        columns = [each.right for each in criterion.relation.separators]
        unordered = criterion.allowed // 2 if loss == "pairs" else criterion.allowed
        return partial(of_columns, columns, labels, loss), unordered
    # Absorbing pays where nothing may be lost, but on a short, wide table it finds little.
    words = sets.words_for(variables)
    if not criterion.allowed and (words == 1 or len(criterion.relation) ** 2 * words > MOST_WORDS):
        clauses = criterion.cnf().packed
        return partial(of_clauses, clauses, np.ones(len(clauses), np.int64), None, variables), 0
    if loss == "pairs":
        return partial(of_clauses, *clauses_of_pairs(criterion), None, variables), criterion.allowed
    return partial(of_clauses, *clauses_of_rows(criterion), variables), criterion.allowed


def _labels_of(criterion: Criterion, loss: str) -> Codes | None:
    """Labels such that the loss depends only on which of them meet in each group, if any do."""
    relation = criterion.relation
    if not relation.is_partition or len(relation.separators) != len(relation.names):
        return None
    if not criterion.kind.needs_decision:
        return criterion.full.groups
    if relation.graded:
        return None
    if loss == "errors" or (loss, criterion.subject.kind) == ("rows", "positive"):
        return relation.labels
    if not criterion.demand.mutual:
        return None
    # Where equal rows differ in label, one may be kept while its twin is lost.
    if loss == "rows" and criterion.together.any():
        return None
    return criterion.demand.labels


def _settled(where: Formula | None, variables: int) -> tuple[set[int], set[int]]:
    """Attributes that every model of the constraint holds, and some that none does."""
    if where is None:
        return set(), set()
    required, possible = sets.unpack(np.array(where.settled(variables)), range(variables))
    return set(required), set(range(variables)).difference(possible)
