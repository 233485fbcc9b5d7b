"""What an approximate reduct may lose, and how each loss is counted on the table."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from rslogic.arrays import Bools, Ints
from rslogic.errors import OptionError, check_choice
from rslogic.relations.classes import class_counts
from rslogic.relations.pairs import Demand
from rslogic.relations.relation import Relation, System, Table, check_table
from rslogic.relations.separators import GAPLESS
from rslogic.runtime.run import Run
from rslogic.table import DecisionTable
from rslogic.table.column import is_number

LOSSES = "errors", "pairs", "rows"

Epsilon = float | Fraction | Decimal | None


def exact_share(name: str, value: Any) -> Fraction:
    """A float is taken as it prints, so that 0.29 of 100 rows is 29."""
    if not is_number(value) or not 0 <= float(value) <= 1:
        raise OptionError(f"{name} must be a share from 0 to 1, such as 0.05, not {value!r}")
    return Fraction(str(value))


def choose_loss(table: Table, loss: str | None, kind: str | None, missing: str | None) -> str:
    """The loss asked for, if the table allows it; or else the usual one for the table."""
    if not isinstance(table, System):
        check_table(table)
    obstacle = _against_errors(table, missing)
    if loss is None:
        decision = (
            table.decision if isinstance(table, DecisionTable) else table.relation().decisions
        )
        if kind == "information" or decision is None:
            return "pairs"
        return "rows" if obstacle else "errors"
    check_choice("loss", loss, LOSSES)
    if loss == "errors" and obstacle:
        raise OptionError(f"the loss 'errors' {obstacle}; use the loss 'rows' or 'pairs'")
    return loss


def _against_errors(table: Table, missing: str | None) -> str | None:
    if not isinstance(table, DecisionTable):
        return "is for tables, not for covering systems"
    if table.decision is None:
        return "needs a decision, and this table has none"
    for name, comparison in table.comparisons.items():
        return f"needs equal comparisons, and {name!r} is declared {comparison}"
    if missing not in (None, *GAPLESS) and any(each.missing for each in table.conditions):
        return f"takes missing cells as 'value' or 'drop', not as {missing!r}"
    return None


def erring(relation: Relation, attributes: Iterable[int] | None, run: Run) -> Bools:
    """The rows outside the largest class of their group. Of equal classes, the first is right."""
    counts = class_counts(relation, attributes, run)
    groups = np.repeat(np.arange(len(counts.starts) - 1), np.diff(counts.starts))
    largest = np.lexsort((-counts.counts, groups))[counts.starts[:-1]]
    return np.asarray(relation.labels != counts.labels[largest][counts.groups])


def left_together(
    relation: Relation, demand: Demand, attributes: Iterable[int] | None, run: Run
) -> Ints:
    """For each row x, how many rows of S(x) it demands to be apart from."""
    if relation.graded and not len(demand.starts):
        _, examples, labels = np.unique(demand.labels, return_index=True, return_inverse=True)
        counts = class_counts(relation, attributes, run, labels.astype(np.int32))
        each = (demand.wants(slice(None), y) * counts.count_of(at) for at, y in enumerate(examples))
        return sum(each, np.zeros(len(relation), np.int64))
    counts = class_counts(relation, attributes, run, demand.labels)
    demanding = demand.groups >= 0
    starts, lengths = (
        demand.starts[demand.groups],
        np.diff(demand.starts)[demand.groups] * demanding,
    )
    together = counts.sizes * demanding
    for nth in range(lengths.max()):
        xs = np.flatnonzero(lengths > nth)
        together[xs] -= counts.of(xs).count_of(demand.exempt[starts[xs] + nth])
    return together
