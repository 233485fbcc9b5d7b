"""Maximal consistent blocks: the largest sets of rows that are pairwise tolerant."""

from collections.abc import Iterable

from tests.reference.logic import subsets
from tests.reference.relations import LOST, Row, Table, known, tolerance_classes


def blocks(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> set[frozenset[int]]:
    """The blocks, as sets of rows. Under a one-way relation, rows must tolerate each other."""
    classes = tolerance_classes(table, attributes, missing)
    consistent = {
        rows
        for members in classes.values()
        for rows in subsets(members)
        if all(rows <= classes[x] for x in rows)
    }
    return {rows for rows in consistent if not any(rows < larger for larger in consistent)}


def description(table: Table, block: frozenset[int]) -> Row:
    """In each column, the value that some row of the block knows, else None."""
    columns = zip(*(table.rows[x] for x in block), strict=True)
    return tuple(next(filter(known, column), LOST) for column in columns)
