"""Zhang's reduction, which tries the attributes that are least known first."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from rslogic.criteria.criterion import Criterion, Table
from rslogic.heuristics.loops import Move, keeps_all_rows
from rslogic.logic.dropping import spare
from rslogic.relations.relation import check_table, relation_of
from rslogic.table import DecisionTable


@dataclass(frozen=True)
class MassFunction:
    """Each value's share of a column, and the share that is missing. They add up to 1."""

    masses: dict[Hashable, Fraction]
    ignorance: Fraction


def mass_functions(table: DecisionTable, *, missing: str = "tolerance") -> dict[str, MassFunction]:
    """The mass function of each attribute, in column order."""
    check_table(table)
    rows = relation_of(table, missing).rows
    found = {}
    for column in table.conditions:
        gaps, *counts = np.bincount(np.maximum(column.codes[rows], -1) + 1).tolist()
        values = zip(column.values, counts, strict=False)
        masses = {value: Fraction(count, len(rows)) for value, count in values if count}
        found[column.name] = MassFunction(masses, Fraction(gaps, len(rows)))
    return found


def by_evidence(table: Table, criterion: Criterion, stop: bool) -> Iterator[Move]:
    """Drop attributes, the most ignorant first. A move's score is the mass of ignorance."""
    assert isinstance(table, DecisionTable)
    n, complete = len(criterion.relation), criterion.relation.missing == "drop"
    gaps = [0 if complete else column.missing for column in table.conditions]
    order = sorted(range(len(gaps)), key=lambda attribute: -gaps[attribute])
    for attribute in spare(order, partial(keeps_all_rows, criterion), criterion.run, stop=stop):
        yield Move("drop", attribute, Fraction(gaps[attribute], n))
