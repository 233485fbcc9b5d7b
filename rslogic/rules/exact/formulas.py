"""A formula for each seed, many to a problem."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Ints, Words
from rslogic.compiled import NONE, inline, kernel, plain, plain_parts
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic.absorption import strike
from rslogic.logic.clause_lists import narrowest
from rslogic.logic.problem import Bounds, Maker, Problem
from rslogic.relations.cells import Rows
from rslogic.relations.pairs import Demand, append_clauses, fill_tile, new_tile, separating
from rslogic.relations.planes import Planes, planes_of
from rslogic.relations.relation import Relation
from rslogic.rules.exact.seeds import Seeds
from rslogic.rules.induction import Induction

FIRST_SEEDS = 8
MOST_SEEDS = 256
MOST_PAIR_WORDS = 1 << 21
PATIENCE = 8  # rounds of the sieve that may strike little, in a row


class _Side(NamedTuple):
    """Right rows, sorted by label, and what the seeds demand of them."""

    tile: Words
    demand: Demand


class Formulas:
    """The seeds' formulas. They skip some rules that have too little support."""

    def __init__(self, seeds: Seeds, induction: Induction) -> None:
        table, where = induction.relation, induction.where
        self.variables, self.least_rows = len(table.names), induction.thresholds.rows
        self.where = where if where and where.has_few_cubes else None  # or the harvest tests it
        self.left = planes_of(seeds.relation).left[seeds.rows]
        self.no_right = planes_of(seeds.relation).right[:0].copy()  # its shape tells the depth
        if seeds.mirror is not None:
            self.left[seeds.downward] = planes_of(seeds.mirror).left[seeds.rows[seeds.downward]]
        self.excluded = _side(seeds.relation, seeds.demand(seeds.labels, seeds.exempt))
        # Every rule is supported by one row, so asking for no more prunes nothing.
        self.supporting = None
        if self.least_rows > 1:
            self.supporting = _side(table, seeds.demand(induction.labels, seeds.conclusions))

    def bounds(self, max_size: int | None) -> Bounds:
        return Bounds(max_size, least_spared=self.least_rows if self.supporting else 0)

    def makers(self) -> Iterator[Maker]:
        """Each problem's label is the number of its first seed."""
        pair_words = self._rows() * self.left.shape[1]
        most = max(1, min(MOST_SEEDS, MOST_PAIR_WORDS // pair_words))
        first, step = 0, min(FIRST_SEEDS, most)
        while first < len(self.left):
            yield partial(self._problem, first, min(first + step, len(self.left)))
            first, step = first + step, min(2 * step, most)

    def _rows(self) -> int:
        return sum(side.tile.shape[1] for side in (self.excluded, self.supporting) if side)

    def _problem(self, first: int, end: int) -> Problem:
        words, left = self.left.shape[1], plain(self.left)
        clauses = np.empty(((end - first) * self._rows(), words), np.uint64)
        starts, spare = np.zeros(end - first + 1, np.int64), np.zeros(end - first, np.int64)
        _write_formulas(
            Planes(left, plain(self.no_right)),
            first,
            plain_parts(self.excluded),
            plain_parts(self.supporting or self.excluded),
            self.supporting is not None,
            words if words > 1 else None,
            PATIENCE,
            np.empty((words, self._rows() + LANES), np.uint64),
            np.full((1, words), ~NONE),
            clauses,
            starts,
            spare,
        )
        clauses = clauses[: starts[-1]].copy()
        return Problem(self.variables, clauses, starts, self.where, spare=spare, label=first)


def _side(relation: Relation, demand: Demand) -> _Side:
    planes = planes_of(relation)
    tile, rows = new_tile(planes, len(relation)), np.argsort(demand.labels).astype(np.int32)
    _fill(tile, planes, rows, demand.labels)
    return _Side(tile, demand._replace(labels=demand.labels[:0]))


@kernel
def _fill(tile: Words, planes: Planes, rows: Rows, labels: Codes) -> None:
    fill_tile(tile, planes, rows, labels)


@kernel
def _write_formulas(
    planes: Planes,
    first: int,
    excluded: _Side,
    supporting: _Side,
    sparing: bool,
    wide: int | None,
    patience: int,
    buffer: Words,
    everything: Words,
    clauses: Words,
    starts: Ints,
    spare: Ints,
) -> None:
    words, made = 1 if wide is None else wide, 0
    for formula in range(len(spare)):
        x, rows = first + formula, excluded.tile.shape[1] - LANES
        filled = append_clauses(planes, x, excluded.tile, 0, rows, excluded.demand, buffer, 0)
        # Sieve: the narrowest clause strikes those that it absorbs, for as long as that pays.
        idle = 0
        while filled and idle < patience:
            _, place = narrowest(buffer, words, 0, filled, 0, NONE, everything, 0)
            for w in range(words):
                clauses[made, w] = buffer[w, place]
            before, filled = filled, strike(buffer, words, 0, filled, clauses, made)
            made, idle = made + 1, idle + 1 if 128 * (before - filled) < before else 0
        if sparing:
            spare[formula] = _append_supporting(planes, x, supporting, buffer, filled) - filled
        for i in range(filled + spare[formula]):
            for w in range(words):
                clauses[made, w] = buffer[w, i]
            made += 1
        starts[formula + 1] = made


@inline
def _append_supporting(planes: Planes, x: int, side: _Side, buffer: Words, filled: int) -> int:
    """Add sep(x, y), empty or not, for each row y of a concluded class."""
    tile, demand = side
    goal, rows = demand.groups[x], tile.shape[1] - LANES
    for j in range(0, rows, LANES):
        keep = v.first(0)
        for label in demand.exempt[demand.starts[goal] : demand.starts[goal + 1]]:
            keep = keep | v.is_zero(v.load(tile, len(tile) - 1, j) ^ v.splat(np.uint64(label)))
        keep = keep & v.first(rows - j)
        for w in range(len(buffer)):
            v.pack(buffer, w, filled, separating(planes, x, w, tile, j), keep)
        filled += v.count(keep)
    return filled
