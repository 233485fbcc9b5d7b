"""How well a set of attributes determines the decision, in exact fractions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import NamedTuple, Unpack

import numpy as np

from rslogic.arrays import Codes, Ints
from rslogic.output import notebook
from rslogic.output.grids import Grid, shown
from rslogic.relations.classes import ClassCounts, class_counts, is_equivalence
from rslogic.relations.relation import Relation, Table, check_decision, relation_of
from rslogic.runtime.run import Effort, Run


@dataclass(frozen=True)
class Measures:
    """The measures of `attributes`. One that is undefined for the table is None.

    All but `tolerance_support` need a decision, and the last four an equivalence relation.
    """

    attributes: tuple[str, ...]
    dependency: Fraction | None = None
    tolerance_certainty: Fraction | None = None
    tolerance_consistency: Fraction | None = None
    tolerance_support: Fraction | None = None
    extended_information: Fraction | None = None
    relation_function: Fraction | None = None
    metric: Fraction | None = None
    qian_certainty: Fraction | None = None
    qian_consistency: Fraction | None = None
    qian_support: Fraction | None = None
    monotone_consistency: Fraction | None = None

    def to_dict(self) -> dict[str, Fraction | int | None]:
        """Each measure by name. `relation_function` counts pairs, so here it is an int."""
        found = {name: getattr(self, name) for name in MEASURES}
        if self.relation_function is not None:
            found["relation_function"] = int(self.relation_function)
        return found

    def _repr_html_(self) -> str:
        heading = f"measures of {shown(self.attributes)}"
        return notebook.display(Grid(["measure", "value"], self.to_dict().items(), [heading]))


MEASURES = tuple(field.name for field in fields(Measures)[1:])


def measure(
    table: Table,
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> Measures:
    """The measures of some attributes, or of all."""
    run = Run(**effort)
    relation, positions = _chosen(table, attributes, missing)
    with run.whole():
        return measures_of(relation, positions, run)


def measure_stepwise(
    table: Table,
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> list[Measures]:
    """Item k has the measures of the first k attributes, in the order given; item 0, of none."""
    run = Run(**effort)
    relation, positions = _chosen(table, attributes, missing)
    with run.whole():
        last, steps = measures_of(relation, positions, run), [measures_of(relation, [], run)]
        for k in range(1, len(positions) + 1):
            # Tolerance classes only shrink, so once their sizes are final nothing changes.
            if steps[-1].tolerance_support == last.tolerance_support:
                steps.append(replace(last, attributes=last.attributes[:k]))
            else:
                steps.append(measures_of(relation, positions[:k], run))
    return steps


def _chosen(
    table: Table, attributes: Iterable[str] | None, missing: str
) -> tuple[Relation, list[int]]:
    relation = relation_of(table, missing)
    if relation.decisions is not None:
        check_decision(table, relation, "measures")
    wanted = relation.names if attributes is None else attributes
    return relation, list(dict.fromkeys(table.positions(wanted)))


class Seen(NamedTuple):
    """Some rows, seen through some attributes. The functions below are sums over them, so that
    a greedy step can leave out the rows that it cannot change."""

    counts: ClassCounts
    decisions: Codes
    class_sizes: Ints
    """In the whole table."""

    @property
    def n(self) -> int:
        return int(self.class_sizes.sum())


def dependency(rows: Seen) -> Fraction:
    return Fraction(int(np.count_nonzero(rows.counts.variety == 1)), rows.n)


def extended_information(rows: Seen) -> Fraction:
    having = np.bincount(rows.counts.variety)
    sizes = np.flatnonzero(having).tolist()
    return _exact_sum({size: (size - 1) * int(having[size]) for size in sizes}) / rows.n


def relation_function(rows: Seen) -> int:
    return int((rows.n - rows.counts.allowed_weight(rows.class_sizes)).sum())


def metric(rows: Seen) -> Fraction:
    return Fraction(int(rows.counts.conflicts(rows.decisions).sum()), rows.n**2)


def measures_of(relation: Relation, attributes: Sequence[int], run: Run) -> Measures:
    run.stage = "measuring"
    names, n = tuple(relation.names[at] for at in attributes), len(relation)
    counts = class_counts(relation, attributes, run)
    support = Fraction(int(counts.sizes.sum()), n**2)
    if relation.decisions is None:
        return Measures(names, tolerance_support=support)
    rows = Seen(counts, relation.labels, np.bincount(relation.labels))
    certainty = 1 - extended_information(rows)
    return Measures(
        names,
        dependency=dependency(rows),
        tolerance_certainty=certainty,
        tolerance_consistency=_rescaled(certainty, n),
        tolerance_support=support,
        extended_information=1 - certainty,
        relation_function=Fraction(relation_function(rows)),
        metric=metric(rows),
        **(_of_partition(rows) if is_equivalence(relation, attributes, run) else {}),
    )


def _of_partition(rows: Seen) -> dict[str, Fraction | None]:
    """Each row brings the share p of its own decision in its class; c rows bring each such p."""
    n, agreeing = rows.n, rows.counts.count_of(rows.decisions)
    keys, repeats = np.unique(rows.counts.sizes * (n + 1) + agreeing, return_counts=True)
    shares, spreads = Counter[int](), Counter[int]()
    for key, times in zip(keys.tolist(), repeats.tolist(), strict=True):
        size, c = divmod(key, n + 1)
        shares[size] += times * c
        spreads[size**2] += times * c * (size - c)
    certainty = _exact_sum(shares) / n
    return {
        "qian_certainty": certainty,
        "qian_consistency": 1 - 4 * _exact_sum(spreads) / n,
        "qian_support": Fraction(int(agreeing.sum()), n**2),
        "monotone_consistency": _rescaled(certainty, int(np.count_nonzero(rows.class_sizes))),
    }


def _exact_sum(numerators: dict[int, int]) -> Fraction:
    """The sum of fractions that are given as {denominator: numerator}."""
    return sum((Fraction(above, below) for below, above in numerators.items()), Fraction(0))


def _rescaled(certainty: Fraction, k: int) -> Fraction | None:
    """From the range 1/k to 1, to the range 0 to 1."""
    return (k * certainty - 1) / (k - 1) if k > 1 else None
