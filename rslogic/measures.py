"""How well a set of attributes determines the decision, in exact fractions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from typing import Any, NamedTuple, Unpack

import numpy as np

from rslogic.arrays import Codes, Ints
from rslogic.output import latex
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Subject
from rslogic.output.result import FOR_PEOPLE, Result
from rslogic.relations.classes import ClassCounts, class_counts, is_equivalence
from rslogic.relations.relation import Relation, Table, check_decision, relation_of
from rslogic.runtime.run import Effort, Run

_LONGEST_FRACTION = 40


@dataclass(frozen=True, repr=False)
class Measures(Result):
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
    subject: Subject = field(default=Subject("measures"), compare=False)

    def to_dict(self) -> dict[str, Fraction | int | None]:
        """Each measure by name. `relation_function` counts pairs, so here it is an int."""
        found = {name: getattr(self, name) for name in MEASURES}
        if self.relation_function is not None:
            found["relation_function"] = int(self.relation_function)
        return found

    def grid_for(self, format: str) -> Grid:
        def exactly(value: object) -> str | None:
            too_long = format in FOR_PEOPLE and len(str(value)) > _LONGEST_FRACTION
            return None if value is None or too_long else str(value)

        values, subject = self.to_dict(), self.subject
        exact = {name: exactly(value) for name, value in values.items()}
        facts = {"missing": None, **subject.facts, "attributes": self.attributes}
        summary = [subject.noun + subject.choices]
        if self.dependency is None:
            summary.append("all but one need a decision, and the table has none")
        elif self.qian_certainty is None:
            gaps_only = subject.missing and not subject.basis.declared
            way_out = ", as under --missing value" if gaps_only else ""
            summary.append(f"the last four need an equivalence relation{way_out}")
        spell = latex.heading if format == "latex" else str
        rows = [(spell(name), values[name], exact[name]) for name in MEASURES]
        facts |= {"measures": values, "exact": exact}
        return Grid(["measure", "value", "exact"], rows, summary, facts, "measures")


MEASURES = tuple(each.name for each in fields(Measures)[1:-1])


class Growth(Result, list[Measures]):
    """Item k has the measures of the first k attributes; item 0, of none."""

    def to_grid(self) -> Grid:
        rows = [
            (size, each.attributes[-1] if size else None, *each.to_dict().values())
            for size, each in enumerate(self)
        ]
        subject = self[0].subject
        summary = [f"measures as attributes are added{subject.choices}"]
        facts = {"missing": None, **subject.facts}
        return Grid(["size", "added", *MEASURES], rows, summary, facts, "steps")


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
        return _headed(measures_of(relation, positions, run), table, relation, attributes is None)


def measure_stepwise(
    table: Table,
    attributes: Iterable[str] | None = None,
    *,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> Growth:
    """The measures as attributes are added, in the order given."""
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
    return Growth(_headed(each, table, relation) for each in steps)


def _headed(found: Measures, table: Table, relation: Relation, of_all: bool = False) -> Measures:
    which = "all attributes" if of_all else shown(found.attributes)
    subject = Subject(f"measures of {which}", missing=relation.missing).about(table)
    return replace(found, subject=subject)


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


def _of_partition(rows: Seen) -> dict[str, Any]:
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
