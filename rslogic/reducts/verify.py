"""Verdicts: is a given set of attributes a reduct, and is it a shortest one?"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Unpack

from rslogic.criteria.criterion import Table, criterion_of
from rslogic.criteria.losses import Epsilon
from rslogic.errors import OptionError
from rslogic.logic import sets
from rslogic.logic.answers import Names
from rslogic.logic.problem import Bounds
from rslogic.logic.shortest.costs import Costs
from rslogic.logic.shortest.optimum import Optimiser
from rslogic.reducts.by_size import ReductsBySize
from rslogic.reducts.reduction import Reduction
from rslogic.reducts.verdicts import Pair, Verdict, Verdicts
from rslogic.relations.relation import row_labels
from rslogic.runtime.run import Options, Run

_POLISH_SECONDS = 2  # spent on making a shorter reduct the shortest, once the verdict is settled


def verify_reduct(
    table: Table,
    attributes: Iterable[str],
    shortest: bool = True,
    *,
    kind: str | None = None,
    missing: str | None = None,
    epsilon: Epsilon = None,
    loss: str | None = None,
    **options: Unpack[Options],
) -> Verdict:
    """Judge a set of attributes, with the rows and the sets that prove the verdict.

    With `shortest=False` no shorter reduct is looked for, which is the only costly part. With
    `epsilon`, the verdict says what share the set has `lost`, and which rows are its `exceptions`.
    """
    choices: dict[str, Any] = {"kind": kind, "missing": missing, "epsilon": epsilon, "loss": loss}
    return verify_reducts(table, [attributes], shortest, **choices, **options)[0]


def verify_reducts(
    table: Table,
    family: Iterable[Iterable[str]],
    shortest: bool = True,
    *,
    kind: str | None = None,
    missing: str | None = None,
    epsilon: Epsilon = None,
    loss: str | None = None,
    **options: Unpack[Options],
) -> Verdicts:
    """Judge several sets, sharing the work and the time-out."""
    run = Run.searching("limit", "max_size", **options)
    judge = _Judge(table, Reduction(criterion_of(table, kind, missing, run, epsilon, loss)))
    chosen = [judge.positions(attributes) for attributes in family]
    verdicts = [Verdict(judge.named(each), judge.criterion.subject) for each in chosen]
    judged = 0
    with run.partial():
        for verdict, positions in zip(verdicts, chosen, strict=True):
            judge.minimality(verdict, positions)
            judged += 1
        if shortest:
            judge.length([each for each in verdicts if each.sufficient])
    for at, each in enumerate(verdicts):
        if at >= judged or (shortest and each.is_shortest is None):
            each.status = run.status
    return Verdicts(verdicts, judge.criterion.subject)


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
        needed = (self._by_loss if self.criterion.loss else self._by_pairs)(verdict, positions)
        if verdict.sufficient:
            verdict.redundant = tuple(each for each in verdict.attributes if each not in needed)
        verdict.is_reduct = bool(verdict.sufficient) and not verdict.redundant
        verdict.is_shortest = None if verdict.is_reduct else False

    def _by_pairs(self, verdict: Verdict, positions: list[int]) -> list[str]:
        """Settle whether the set suffices; if so, return the attributes that it needs."""
        verdict.conflict = self._conflict(positions)
        verdict.sufficient = verdict.conflict is None
        for each in self._maybe_needed(positions) if verdict.sufficient else ():
            if pair := self._conflict([other for other in positions if other != each], each):
                verdict.witnesses[self.names[each]] = pair
        return list(verdict.witnesses)

    def _by_loss(self, verdict: Verdict, positions: list[int]) -> list[str]:
        """The same where no one pair proves anything, and what is lost is the evidence."""
        criterion = self.criterion
        whole, epsilon = criterion.whole or 1, criterion.subject.epsilon or 0
        charged = criterion.relation.rows[criterion.charges(positions) > 0]
        verdict.exceptions = tuple(row_labels(self.table, charged.tolist()))
        verdict.lost = Fraction(criterion.lost(positions), whole)
        verdict.sufficient = verdict.lost <= epsilon
        for each in positions if verdict.sufficient else ():
            lost = criterion.lost([other for other in positions if other != each])
            verdict.lost_without[self.names[each]] = Fraction(lost, whole)
        return [name for name, lost in verdict.lost_without.items() if lost > epsilon]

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
