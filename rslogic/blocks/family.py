"""Blocks as users get them: a sequence that stays packed until it is looked at."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from rslogic.arrays import Int32s, Ints
from rslogic.blocks.block import Block, tabulated
from rslogic.blocks.clique_form import CliqueForm
from rslogic.compiled import kernel
from rslogic.logic.lists import Lists
from rslogic.output.grids import Grid
from rslogic.output.outcome import Listing, Subject, check_room
from rslogic.output.result import abridged
from rslogic.table import DONT_CARE, Column, DecisionTable
from rslogic.table.comparisons import Within

AT_ONCE = 1 << 18  # rows and cells unpacked


class Blocks(Listing[Block]):
    """Blocks, in the order in which a dictionary would list their rows."""

    def __init__(
        self,
        table: DecisionTable,
        rows: Ints,
        form: CliqueForm,
        found: Lists,
        subject: Subject,
        status: str,
    ) -> None:
        self.table, self.subject, self.status = table, subject, status
        self._rows, self._form, self._found = rows, form, found

    def __len__(self) -> int:
        return self._found.number

    def _unpacked(self, which: slice) -> Iterator[Block]:
        return self._blocks(self._order[which])

    def grid_for(self, format: str) -> Grid:
        grid = self.make_grid("blocks", *tabulated(self, self.table, format), count=len(self))
        headings = {name: name for name in (*self.table.attributes, self.table.decision) if name}
        return replace(grid, facts={**grid.facts, "count": len(self)}, headings=headings)

    def preview(self, width: int | None = None) -> Iterator[str]:
        return abridged(self.grid_for("preview"), width)

    @cached_property
    def sizes(self) -> Ints:
        """How many rows each block has."""
        return self._sizes[self._order]

    @cached_property
    def descriptions(self) -> Int32s:
        """A row a block and a column an attribute: the table's codes, negative for missing."""
        self._check_room(4 * len(self.table.conditions))
        return self._describe(self._order)

    @cached_property
    def class_counts(self) -> Ints:
        """A row a block and a column for each of `table.target.values`: how many rows have it."""
        classes = 0 if self.table.target is None else len(self.table.target.values)
        self._check_room(8 * classes)
        counts = np.zeros((len(self), classes), np.int64)
        if classes:
            _count(self._packed, self._order, *self._group_classes, counts)
        return counts

    def rows(self) -> Iterator[tuple[int, ...]]:
        """The rows of each block: much quicker than making whole `Block`s."""
        return chain.from_iterable(map(self._row_tuples, self._chunks(self._order)))

    @cached_property
    def _groups(self) -> Lists:
        """The table's rows in each group of equal rows."""
        return Lists.of(self._rows[self._form.first.argsort(kind="stable")], self._form.weights)

    @cached_property
    def _packed(self) -> Lists:
        """The groups of each block, ascending: blocks sort by them just as they do by rows."""
        members, starts = self._found
        for start, end in _spans(starts):
            some = members[starts[start] : starts[end]]
            some[:] = Lists(some, starts[start : end + 1] - starts[start]).ascending().members
        return self._found

    @cached_property
    def _order(self) -> Ints:
        return self._packed.dictionary_order()

    @cached_property
    def _sizes(self) -> Ints:
        sizes = np.zeros((len(self), 1), np.int64)
        groups = self._groups
        each_once = Lists(np.zeros(groups.number, np.int32), np.arange(groups.number + 1))
        _count(self._packed, np.arange(len(self)), each_once, groups.sizes, sizes)
        return sizes[:, 0]

    @cached_property
    def _group_codes(self) -> Int32s:
        """Equal rows may differ in a column that tells none apart, so each group is described."""
        groups = self._groups
        codes = np.empty((groups.number, len(self.table.conditions)), np.int32)
        for at, column in enumerate(self.table.conditions):
            codes[:, at] = np.maximum.reduceat(column.codes[groups.members], groups.starts[:-1])
        return codes

    @cached_property
    def _group_classes(self) -> tuple[Lists, Ints]:
        """The classes in each group, and how many rows each stands for."""
        assert self.table.target is not None
        groups, classes = self._groups, len(self.table.target.values)
        owners = np.repeat(np.arange(groups.number), groups.sizes)
        keys = owners * classes + self.table.target.codes[groups.members]
        keys, counts = np.unique(keys, return_counts=True)
        return Lists.of(keys % classes, np.bincount(keys // classes)), counts

    def _check_room(self, bytes_each: int) -> None:
        check_room(len(self), len(self) * bytes_each, self.subject, "set a limit")

    def _describe(self, chosen: Ints) -> Int32s:
        codes = np.full((len(chosen), len(self.table.conditions)), DONT_CARE, np.int32)
        _highest(self._packed, np.array(chosen), self._group_codes, codes)
        return codes

    def _chunks(self, chosen: Ints) -> Iterator[Ints]:
        costs = (self._sizes[chosen] + len(self.table.conditions)).cumsum()
        return (chosen[start:end] for start, end in _spans(np.concatenate([[0], costs])))

    def _row_lists(self, chosen: Ints) -> Lists:
        rows = self._groups.take(self._packed.take(chosen).members).members
        lists = Lists.of(rows, self._sizes[chosen])
        return lists if self._groups.number == len(self._rows) else lists.ascending()

    def _row_tuples(self, chosen: Ints) -> list[tuple[int, ...]]:
        lists = self._row_lists(chosen)
        rows = tuple(lists.members.tolist())
        return [rows[start:end] for start, end in pairwise(lists.starts.tolist())]

    def _blocks(self, chosen: Ints) -> Iterator[Block]:
        names = self.table.attributes
        for chunk in self._chunks(chosen):
            columns = [
                replace(column, codes=codes).cells()
                for column, codes in zip(
                    self.table.conditions, self._describe(chunk).T, strict=True
                )
            ]
            for at, column in enumerate(self.table.conditions):
                if comparison := self.table.comparisons.get(column.name):
                    ends_only = isinstance(comparison, Within)
                    columns[at] = [_known(column, r, ends_only) for r in self._row_tuples(chunk)]
            for rows, shares, *cells in zip(
                self._row_tuples(chunk), self._distributions(chunk), *columns, strict=True
            ):
                yield Block(rows, dict(zip(names, cells, strict=True)), shares)

    def _distributions(self, chosen: Ints) -> list[dict[Hashable, Fraction]]:
        shares: list[dict[Hashable, Fraction]] = [{} for _ in chosen]
        if (target := self.table.target) is None:
            return shares
        lists, classes = self._row_lists(chosen), len(target.values)
        keys = (
            np.repeat(np.arange(len(chosen)) * classes, lists.sizes) + target.codes[lists.members]
        )
        keys, counts = np.unique(keys, return_counts=True)
        sizes, share = lists.sizes.tolist(), cache(Fraction)
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
            block, label = divmod(key, classes)
            shares[block][target.values[label]] = share(count, sizes[block])
        return shares


def _known(column: Column, rows: tuple[int, ...], ends_only: bool) -> Any:
    codes = sorted({code for code in column.codes[list(rows)].tolist() if code >= 0})
    if len(codes) < 2:
        return column.values[codes[0]] if codes else None
    return tuple(column.values[code] for code in ((codes[0], codes[-1]) if ends_only else codes))


def _spans(before: Ints) -> Iterator[tuple[int, int]]:
    """Cut items into runs of about AT_ONCE, given what the items before each one add up to."""
    start = 0
    while start < len(before) - 1:
        end = min(int(before.searchsorted(before[start] + AT_ONCE)), len(before) - 1)
        yield start, end
        start = end


@kernel
def _highest(blocks: Lists, chosen: Ints, group_codes: Int32s, codes: Int32s) -> None:
    for i in range(len(chosen)):
        for group in blocks.members[blocks.starts[chosen[i]] : blocks.starts[chosen[i] + 1]]:
            for a in range(codes.shape[1]):
                codes[i, a] = max(codes[i, a], group_codes[group, a])


@kernel
def _count(blocks: Lists, chosen: Ints, labels: Lists, weights: Ints, counts: Ints) -> None:
    for i in range(len(chosen)):
        for group in blocks.members[blocks.starts[chosen[i]] : blocks.starts[chosen[i] + 1]]:
            for at in range(labels.starts[group], labels.starts[group + 1]):
                counts[i, labels.members[at]] += weights[at]
