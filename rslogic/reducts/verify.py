"""Verdicts: is a given set of attributes a reduct, and is it a shortest one?"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Unpack

from rslogic.criteria.criterion import Table, criterion_of
from rslogic.errors import OptionError
from rslogic.logic import sets
from rslogic.logic.answers import Names
from rslogic.logic.problem import Bounds
from rslogic.logic.shortest.costs import Costs
from rslogic.logic.shortest.optimum import Optimiser
from rslogic.output import notebook
from rslogic.output.outcome import Outcome, Subject
from rslogic.reducts.by_size import ReductsBySize
from rslogic.reducts.reduction import Reduction
from rslogic.relations.relation import row_labels
from rslogic.runtime.run import Options, Run
from rslogic.table import DecisionTable

Pair = tuple[Hashable, Hashable]

_POLISH_SECONDS = 2  # spent on making a shorter reduct the shortest, once the verdict is settled


@dataclass(repr=False)
class Verdict(Outcome):
    """What is known of one set. None means not decided: time ran out, or it was not asked.

    Rows are positions from 0; those of a covering system are its objects.
    """

    attributes: Names
    subject: Subject
    status: str = "complete"
    sufficient: bool | None = None
    """Whether the set keeps what all attributes keep."""
    is_reduct: bool | None = None
    is_shortest: bool | None = None
    conflict: Pair | None = None
    """If it is not sufficient: two rows that it fails to tell apart."""
    redundant: Names = ()
    """The attributes that some sufficient subset does without; not always all at once."""
    witnesses: dict[str, Pair] = field(default_factory=dict)
    """For each other attribute: two rows that, within the set, only it tells apart."""
    shorter: Names | None = None
    """A shorter reduct, if the set is sufficient and there is one."""

    @property
    def finding(self) -> str:
        noun = self.subject.noun + self.subject.choices
        if self.is_reduct is None:
            return f"not decided whether a {noun}"
        if not self.is_reduct:
            return f"not a {noun}: " + ("not minimal" if self.sufficient else "not sufficient")
        if self.is_shortest is None:
            return f"a {noun}"
        return f"a shortest {noun}" if self.is_shortest else f"a {noun}, but not a shortest one"

    def __repr__(self) -> str:
        ending = "" if self.complete else f", partial ({self.status})"
        return f"{{{', '.join(self.attributes)}}}: {self.finding}{ending}"

    def _repr_html_(self) -> str:
        fields = ("sufficient", "is_reduct", "is_shortest", "conflict", "redundant", "shorter")
        return notebook.listing(self, fields, [[getattr(self, each) for each in fields]])


def verify_reduct(
    table: Table,
    attributes: Iterable[str],
    shortest: bool = True,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    **options: Unpack[Options],
) -> Verdict:
    """Judge a set of attributes, with the rows and the sets that prove the verdict.

    With `shortest=False` no shorter reduct is looked for, which is the only costly part.
    """
    return verify_reducts(table, [attributes], shortest, kind=kind, missing=missing, **options)[0]


def verify_reducts(
    table: Table,
    family: Iterable[Iterable[str]],
    shortest: bool = True,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    **options: Unpack[Options],
) -> list[Verdict]:
    """Judge several sets, sharing the work and the time-out."""
    run = Run.searching("limit", "max_size", **options)
    judge = _Judge(table, Reduction(criterion_of(table, kind, missing, run)))
    chosen = [judge.positions(attributes) for attributes in family]
    verdicts = [Verdict(judge.named(each), judge.criterion.subject) for each in chosen]
    judged = 0
    with run.partial():
        for verdict, positions in zip(verdicts, chosen, strict=True):
            judge.minimality(verdict, positions)
            judged += 1
        if shortest:
            judge.length([each for each in verdicts if each.sufficient])
    return [
        replace(each, status=run.status)
        if at >= judged or (shortest and each.is_shortest is None)
        else each
        for at, each in enumerate(verdicts)
    ]


class _Judge:
    def __init__(self, table: Table, reduction: Reduction) -> None:
        self.table, self.reduction = table, reduction
        self.criterion, self.names, self.run = reduction.criterion, reduction.names, reduction.run

    def positions(self, attributes: Iterable[str]) -> list[int]:
        if not isinstance(attributes, Iterable):
            raise OptionError(f"expected the names of attributes, not {attributes!r}")
        return sorted(set(self.table.positions(attributes)))

    def named(self, positions: Iterable[int]) -> Names:
        return tuple(self.names[each] for each in positions)

    def minimality(self, verdict: Verdict, positions: list[int]) -> None:
        self.run.stage = "checking the set"
        verdict.conflict = self._conflict(positions)
        verdict.sufficient = verdict.conflict is None
        if not verdict.sufficient:
            verdict.is_reduct = verdict.is_shortest = False
            return
        for each in self._maybe_needed(positions):
            if pair := self._conflict([other for other in positions if other != each], each):
                verdict.witnesses[self.names[each]] = pair
        verdict.redundant = tuple(a for a in verdict.attributes if a not in verdict.witnesses)
        verdict.is_reduct = not verdict.redundant
        verdict.is_shortest = False if verdict.redundant else None

    def length(self, verdicts: list[Verdict]) -> None:
        """Settle, for sufficient sets, whether a shorter reduct exists."""
        if not verdicts:
            return
        run, size = self.run, min(len(each.attributes) for each in verdicts)
        optimiser = Optimiser(self.names, Costs(None, self.names), self.criterion.subject, run)
        try:
            optimiser.start(self.reduction.family(few=True))
            optimiser.narrow(lambda: optimiser.upper < size)
            until = run.seconds + _POLISH_SECONDS
            optimiser.narrow(lambda: run.seconds > until)
        finally:
            for verdict in verdicts:
                if optimiser.upper < len(verdict.attributes):
                    verdict.is_shortest = False
                    verdict.shorter = next(sets.unpack(optimiser.best, self.names))
                elif optimiser.lower >= len(verdict.attributes):
                    verdict.is_shortest = True

    def _maybe_needed(self, positions: list[int]) -> Iterable[int]:
        """Without monotony, an attribute that cannot go alone may still go along with others."""
        if self.criterion.monotone:
            return positions
        inside = ReductsBySize(self.criterion, within=positions)
        for _ in inside.batches(Bounds(len(positions))):
            if not inside.shared.any():
                break
        return next(sets.unpack(inside.shared, range(len(self.names))))

    def _conflict(self, positions: list[int], told_by: int | None = None) -> Pair | None:
        pair = self.criterion.conflict(positions, told_by)
        if pair is None:
            return None
        x, y = row_labels(self.table, self.criterion.relation.rows[list(pair)].tolist())
        return x, y


def shown_row(table: Table, label: Hashable) -> Hashable:
    """A row for people, who count a table's rows from 1."""
    return label + 1 if isinstance(table, DecisionTable) and isinstance(label, int) else label
