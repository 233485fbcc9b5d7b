"""An estimate as users get it."""

from collections.abc import Mapping, Sequence
from typing import Any

from rslogic.logic.counting.estimate import CONFIDENCE, Figure, Figures
from rslogic.logic.writing import SetOutcome
from rslogic.output.grids import Grid
from rslogic.output.outcome import Subject


class Estimate(SetOutcome):
    """About how many there are: in all, by size, and by attribute, with 95% intervals.

    `exact` says that the family was small enough to count. If the run was cut short before there
    was any estimate, `count` and `interval` are None and the rest is empty.
    """

    def __init__(
        self,
        figures: Figures,
        names: Sequence[str],
        subject: Subject,
        status: str,
        facts: Mapping[str, Any],
    ) -> None:
        total, self._sizes, by_variable, self.descents = figures
        self.subject, self.status, self._facts = subject, status, dict(facts)
        self.count = total.number if total else None
        self.interval = total.interval if total else None
        self.exact = total is not None and not self.descents
        unmet = Figure.known(0, 1)
        self._names = {name: by_variable.get(at, unmet) for at, name in enumerate(names) if total}
        self.by_size = {size: each.number for size, each in self._sizes.items()}
        self.size_intervals = {size: each.interval for size, each in self._sizes.items()}
        self.by_attribute = {name: each.number for name, each in self._names.items()}
        self.shares = {name: each.share for name, each in self._names.items()}
        self.share_intervals = {name: each.share_interval for name, each in self._names.items()}

    def total(self) -> int:
        return self.count or 0

    def __repr__(self) -> str:
        subject, partial = self.subject, "" if self.complete else f", partial ({self.status})"
        if self.interval is None:
            return f"no estimate of the {subject.noun}s{subject.choices}{partial}"
        if self.exact:
            return subject.headline(self.total(), self.status)
        low, high = self.interval
        return (
            f"about {self.count:,} {subject.noun}s{subject.choices}, "
            f"{CONFIDENCE:.0%} interval {low:,} to {high:,}{partial}"
        )

    def summary(self) -> list[str]:
        return [repr(self), *super().summary()[1:]]

    def to_grid(self) -> Grid:
        """A row for each size and then for each attribute; `low` and `high` bound the share."""
        labelled = [
            *((size, None, each) for size, each in self._sizes.items()),
            *((None, name, each) for name, each in self._names.items()),
        ]
        rows = [
            (*label, each.number, each.share, *each.share_interval) for *label, each in labelled
        ]
        fields = {"confidence": CONFIDENCE} | {name: getattr(self, name) for name in _FIELDS}
        columns = ["size", "attribute", "count", "share", "low", "high"]
        return self.make_grid("by_size", columns, rows, facts=fields)


_FIELDS = (
    *("count", "interval", "exact", "descents", "by_size", "size_intervals"),
    *("by_attribute", "shares", "share_intervals"),
)
