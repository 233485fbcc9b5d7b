"""The best rules that chance gives: the walk, repeated with the decisions shuffled among the rows.

This is Westfall and Young's method. It goes a size at a time for a fixed amount of work, so a table
always gives the same p-values, and gives them soon. Longer rules are left to Bonferroni's bound.
"""

import zlib
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Floats, Ints, Words
from rslogic.compiled import NONE, inline, kernel, popcount
from rslogic.logic import sets
from rslogic.logic.lists import Lists
from rslogic.relations.relation import relation_of
from rslogic.rules.induction import Induction, Joining
from rslogic.rules.probable.goals import Conditions, aims_of
from rslogic.rules.probable.walk import Goal, Stack, walk
from rslogic.rules.statistics import (
    NO_SHUFFLES,
    SHUFFLES,
    Shuffles,
    conclusion_costs,
    condition_cost,
    log_tail,
    size_costs,
)
from rslogic.runtime.run import Run
from rslogic.table import DecisionTable

MOST_WORK = 1 << 29  # words read: about a quarter of a second
MOST_RULES = 1 << 15  # of one size, conclusion and shuffle

_WORK_A_ROW = 16  # to deal out its class
_HEAD_START = 10  # shuffles' worth of work, before a size is judged too dear


@dataclass(frozen=True)
class Shuffling:
    """The search to repeat. It omits `target`, `where` and `limit`, which only pick from it."""

    table: DecisionTable
    method: str
    missing: str
    terms: tuple[float, float, bool, Joining]
    """Those that follow `run` in an Induction."""
    max_size: int | None

    def __call__(self) -> Shuffles:
        relation = relation_of(self.table, self.missing)
        return _shuffled(
            Induction(self.table, relation, self.method, Run(), *self.terms), self.max_size
        )


class _Trials(NamedTuple):
    """One conclusion in every shuffle."""

    marks: Words
    """For each shuffle, the last two lines of the goal."""
    concluded: Words
    having: Words
    costs: Floats
    """This and `having` are for each of the goal's conditions."""
    rows: int
    floors: Floats
    """For each number of supporting rows, the least that the log of Fisher's p-value can be."""


def _shuffled(induction: Induction, max_size: int | None) -> Shuffles:
    columns, aims, rows = induction.table.conditions, aims_of(induction), len(induction.relation)
    joins = [induction.joins_values(column) for column in columns]
    choices = [induction.values_of(column) for column in columns]
    work = SHUFFLES * len(aims) * (_WORK_A_ROW * rows + sum(choices) * sets.words_for(rows))
    if not (columns and aims) or work > MOST_WORK:
        return NO_SHUFFLES
    order, labelings = deal(induction)
    conditions = Conditions(induction, order)
    costs = np.array([*map(condition_cost, choices, joins)])[conditions.ranges[:, 0]]
    searches = []
    for aim in aims:
        goal, numbers, marks, concluded = conditions.goals(aim, labelings)
        taken = np.arange(sum(induction.blank.class_sizes[each] for each in aim.classes))
        floors = np.append(0.0, np.log((len(taken) - taken) / (rows - taken)).cumsum())
        having = conditions.having[numbers]
        searches.append((goal, _Trials(marks, concluded, having, costs[numbers], rows, floors)))
    by_size = size_costs(len(columns)) + conclusion_costs(induction.blank)[1]
    return _by_size(searches, by_size[: None if max_size is None else max_size + 1], work)


def deal(induction: Induction) -> tuple[Ints, Codes]:
    """An order of the rows that does not depend on the table's, and their classes in each shuffle.

    The decisions give the seed: with a fixed one, all questions to a table would share one error.
    """
    order = np.lexsort([induction.labels, *induction.codes])
    labels = induction.labels[order]
    generator = np.random.default_rng(zlib.crc32(labels.astype("<i4").data))
    return order, generator.permuted(np.tile(labels, (SHUFFLES, 1)), axis=1)


def _by_size(searches: list[tuple[Goal, _Trials]], by_size: Floats, work: int) -> Shuffles:
    best, done = np.full(SHUFFLES, inf), NO_SHUFFLES
    for size in range(1, len(by_size)):
        has_longer = False
        for goal, trials in searches:
            candidates = np.arange(len(trials.costs), dtype=np.int32)
            stack = Stack.of(goal, size, candidates[:0], candidates)
            cheapest = by_size[size] + size * trials.costs.min(initial=inf)
            prices, room = (by_size[size], cheapest), stack.room(MOST_RULES)
            spent, goes_on = _improve(
                goal, trials, stack, size, *prices, MOST_WORK - work, room, best
            )
            work, has_longer = work + spent, has_longer or goes_on
            if work > MOST_WORK:
                return done
        done = Shuffles(
            size if has_longer else len(by_size) - 1, tuple(sorted(best[best < inf].tolist()))
        )
        if not has_longer:
            break
    return done


@kernel
def _improve(
    goal: Goal,
    trials: _Trials,
    stack: Stack,
    size: int,
    price: float,
    cheapest: float,
    budget: int,
    out: Lists,
    best: Floats,
) -> tuple[int, bool]:
    """Lower each shuffle's best score by its rules of one size. Return the work, or too much."""
    lines, backing, right, wrong, ranges, wider, chains, least_rows, confidence = goal
    work, has_longer, count = 0, False, len(trials.costs)
    base = stack.sizes[0]  # 0, but numba would compile the walk again for a literal
    for shuffle in range(len(best)):
        least = least_rows  # and more, where a rule with fewer could not be the best
        while least < len(trials.floors) and trials.floors[least] + cheapest >= best[shuffle]:
            least += 1
        for w in range(lines.shape[1]):
            lines[-2, w], lines[-1, w] = trials.marks[shuffle, 0, w], trials.marks[shuffle, 1, w]
        for condition in range(count):
            stack.candidates[0, condition] = condition
        stack.cursors[0], stack.ends[0] = 0, count
        own = Goal(lines, backing, right, wrong, ranges, wider, chains, least, confidence)
        allowed = budget * (shuffle + _HEAD_START) // (len(best) + _HEAD_START) - work
        depth, made, spent, goes_on = walk(own, stack, base, size, size, allowed, out)
        if depth >= 0:
            return budget + 1, True
        work, has_longer = work + spent, has_longer or goes_on
        for rule in range(made):
            premise = out.members[out.starts[rule] : out.starts[rule + 1]]
            best[shuffle] = price + _lesser(trials, shuffle, premise, best[shuffle] - price)
    return work, has_longer


@inline
def _lesser(trials: _Trials, shuffle: int, premise: Codes, score: float) -> float:
    """A rule's score, but for the price of its size; or `score`, if that is less."""
    cost, having, backed = 0.0, 0, 0
    for condition in premise:
        cost += trials.costs[condition]
    for w in range(trials.concluded.shape[1]):
        rows = ~NONE
        for condition in premise:
            rows &= trials.having[condition, w]
        having += popcount(rows)
        backed += popcount(rows & trials.concluded[shuffle, w])
    if cost + trials.floors[backed] >= score:
        return score
    return min(score, cost + log_tail(trials.rows, len(trials.floors) - 1, having, backed))
