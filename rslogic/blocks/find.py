"""Finding the blocks of a table."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np

from rslogic.blocks.clique_form import CliqueForm, clique_form, row_by_row
from rslogic.blocks.family import Blocks
from rslogic.errors import OptionError
from rslogic.logic.cliques.listing import independent_sets
from rslogic.logic.engines.registry import check_engine
from rslogic.logic.lists import Lists
from rslogic.output.outcome import Subject, check_room
from rslogic.relations.relation import check_table, ordered_attributes, relation_of
from rslogic.runtime.run import Options, Run
from rslogic.table import DecisionTable

_BLOCKS_A_SECOND = 30_000  # sorted and written


def find_blocks(
    table: DecisionTable, *, missing: str = "tolerance", **options: Unpack[Options]
) -> Blocks:
    """Every maximal set of rows that are pairwise tolerant, in the order of their rows.

    `engine` may also be "networkx". `max_size` keeps the blocks of at most that many rows.
    """
    run = Run.searching(**options)
    search = _Search(table, missing, run)
    search.subject = search.subject.narrowed(max_size=run.max_size)
    with run.partial():
        for batch in search.batches():
            if run.max_size is not None:
                batch = search.no_larger(batch, run.max_size)
            admitted = run.admit(batch.number)
            search.hold(batch, admitted, "set a limit (limit, --limit), or take fewer attributes")
            if admitted < batch.number:
                break
    return search.blocks(run.status)


def blocks_of(table: DecisionTable, missing: str, run: Run) -> Blocks:
    """All blocks, as one step of the caller's run, whose `limit` and `max_size` are left alone.

    There is no partial answer: if the run stops, this unwinds to the caller's `Run.partial`.
    """
    search = _Search(table, missing, run)
    for batch in search.batches():
        search.hold(batch, batch.number, "take fewer attributes, or another meaning of missing")
    return search.blocks("complete")


class _Search:
    """A block is held as a list of groups of equal rows."""

    def __init__(self, table: DecisionTable, missing: str, run: Run) -> None:
        check_engine(run, graph=True)
        check_table(table)
        if ordered := ordered_attributes(table):
            raise OptionError(
                f"blocks have no meaning under an order, and {ordered[0]!r} is ordered"
            )
        self.table, self.run, self.relation = table, run, relation_of(table, missing)
        self.subject = Subject("maximal consistent block", None, missing).about(table)
        self.form: CliqueForm | None = None
        self.members, self.sizes = bytearray(), bytearray()

    def batches(self) -> Iterator[Lists]:
        self.form = clique_form(self.relation, self.run)
        for batch in independent_sets(self.form.graph, self.run):
            yield Lists(self.form.groups[batch.members], batch.starts)

    def no_larger(self, batch: Lists, rows: int) -> Lists:
        assert self.form is not None
        sizes = np.add.reduceat(self.form.weights[batch.members], batch.starts[:-1])
        return batch.take(np.flatnonzero(sizes <= rows))

    def hold(self, batch: Lists, count: int, ways_out: str) -> None:
        """Keep the first `count` blocks of a batch."""
        members, sizes = batch.members[: batch.starts[count]], batch.sizes[:count]
        size = len(self.members) + len(self.sizes) + members.nbytes + sizes.nbytes
        check_room(len(self.sizes) // sizes.itemsize + count, size, self.subject, ways_out)
        self.members += members.data
        self.sizes += sizes.data

    def blocks(self, status: str) -> Blocks:
        sizes = np.frombuffer(self.sizes, np.int64)
        sizes = sizes[: self.run.keepable(len(sizes), _BLOCKS_A_SECOND)]
        found = Lists.of(np.frombuffer(self.members, np.int32)[: sizes.sum()], sizes)
        form = self.form or row_by_row(self.relation)  # with no block found, any will do
        return Blocks(self.table, self.relation.rows, form, found, self.subject, status)
