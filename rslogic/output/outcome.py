"""What every search result shares: a status, and a first line that shows it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeVar, overload

from rslogic.errors import TooLargeError
from rslogic.output.escaping import quoted
from rslogic.output.grids import Grid
from rslogic.output.phrases import counted, listed
from rslogic.output.result import Result

Answer = TypeVar("Answer")

_MOST_NAMES = 12  # of one sort, in a heading
_ENDINGS = {
    "complete": "complete",
    "limit": "partial (limit reached)",
    "timeout": "partial (timeout)",
    "interrupted": "partial (interrupted)",
    "running": "partial (still running)",
}


@dataclass(frozen=True)
class Basis:
    """How a table's values were compared, where a reader could not guess it."""

    declared: Mapping[str, str] = field(default_factory=dict, hash=False)
    """By column: "increasing", "within 5" and the like."""
    raw: tuple[str, ...] = ()
    """Ids and measurements, in which each value was taken for a category of its own."""
    discerning_cuts: bool = False
    """Whether cuts were chosen to tell rows apart and no more, which makes their columns needed."""

    @property
    def ordered(self) -> bool:
        return not {"increasing", "decreasing"}.isdisjoint(self.declared.values())

    @property
    def phrases(self) -> dict[str, str]:
        groups: dict[str, list[str]] = {}
        for name, declaration in self.declared.items():
            how, _, distance = declaration.partition(" ")
            groups.setdefault(how, []).append(quoted(name) + f"={distance}" * bool(distance))
        groups["compared value by value"] = list(map(quoted, self.raw))
        named = {how: listed(names, _MOST_NAMES) for how, names in groups.items() if names}
        return named | ({"cuts": "chosen for discernibility"} if self.discerning_cuts else {})

    @property
    def facts(self) -> dict[str, object]:
        facts = {"declared": dict(self.declared), "value_by_value": self.raw}
        return facts | {"cuts_for_discernibility": self.discerning_cuts}


@dataclass(frozen=True)
class Subject:
    """What a result is a list of, such as "generalized reduct", and under which choices."""

    noun: str
    kind: str | None = None
    missing: str | None = None
    only: Mapping[str, object] = field(default_factory=dict, hash=False)
    """The filters that were asked for. A result is complete within them, so it must name them."""
    basis: Basis = field(default=Basis(), hash=False, compare=False)
    loss: str | None = None
    epsilon: Fraction | None = None

    def about(self, table: object) -> "Subject":
        """With what a heading must say of the table that the question was put to."""
        return replace(self, basis=getattr(table, "basis", self.basis))

    def narrowed(self, **filters: object) -> "Subject":
        given = {name: value for name, value in filters.items() if value is not None}
        return replace(self, only={**self.only, **given})

    @property
    def _lossy(self) -> dict[str, object]:
        return {} if self.epsilon is None else {"loss": self.loss, "epsilon": float(self.epsilon)}

    @property
    def choices(self) -> str:
        named = {**({"missing": self.missing} if self.missing else {}), **self._lossy, **self.only}
        said = "; ".join(f"{k}: {value}" for k, value in {**named, **self.basis.phrases}.items())
        return f" ({said})" if said else ""

    @property
    def caveats(self) -> str:
        """The choices, for a result that prints bare unless its table gives cause."""
        return self.choices if self.basis.phrases else ""

    @property
    def facts(self) -> dict[str, object]:
        """The choices, as keys of a JSON object."""
        facts = {"kind": self.kind, "missing": self.missing, "only": dict(self.only) or None}
        return {
            name: value
            for name, value in (facts | self.basis.facts).items()
            if value or (self.kind and name == "missing")
        } | self._lossy

    def headline(self, count: int, status: str) -> str:
        return f"{counted(count, self.noun)}{self.choices}, {_ENDINGS[status]}"


class Outcome(Result):
    """A search result. `status` is "complete", "limit", "timeout" or "interrupted"."""

    status: str
    subject: Subject

    @property
    def complete(self) -> bool:
        """Whether the search was exhausted, so that nothing is left out."""
        return self.status == "complete"

    @property
    def kind(self) -> str | None:
        return self.subject.kind

    @property
    def missing(self) -> str | None:
        return self.subject.missing

    @property
    def loss(self) -> str | None:
        return self.subject.loss

    @property
    def epsilon(self) -> Fraction | None:
        return self.subject.epsilon

    def summary(self) -> list[str]:
        """The lines above its table."""
        return [repr(self)]

    def fields(self) -> dict[str, Any]:
        """The same as keys of a JSON object."""
        return self.subject.facts

    def make_grid(
        self,
        key: str,
        columns: Sequence[str],
        rows: Iterable[Sequence[Any]],
        *,
        count: int | None = None,
        notes: Iterable[str] = (),
        facts: Mapping[str, Any] | None = None,
    ) -> Grid:
        """Rows under this result's own heading, status and choices. JSON has them under `key`."""
        summary, fields = [*self.summary(), *notes], {**self.fields(), **(facts or {})}
        return Grid(columns, rows, summary, fields, key, self.status, count)


class Listing(Outcome, Sequence[Answer]):
    """A result that is a sequence. It equals any with the same answers in the same order."""

    def _unpacked(self, which: slice) -> Iterator[Answer]:
        """The answers at some positions."""
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> Answer: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Answer]: ...
    def __getitem__(self, index: int | slice) -> Answer | Sequence[Answer]:
        if isinstance(index, slice):
            return list(self._unpacked(index))
        at = range(len(self))[index]
        return next(self._unpacked(slice(at, at + 1)))

    def __iter__(self) -> Iterator[Answer]:
        return self._unpacked(slice(None))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (type(self), list, tuple)):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return self.subject.headline(len(self), self.status)


def _memory_for_answers() -> int:
    """An eighth of the machine's memory, since sorting and unpacking need room too."""
    if "SC_PHYS_PAGES" not in getattr(os, "sysconf_names", ()):
        return 1 << 30
    return min(1 << 30, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 8)


MAX_ANSWER_BYTES = _memory_for_answers()


def check_room(count: int, size: int, subject: Subject, ways_out: str) -> None:
    """Refuse to hold `count` answers that take `size` bytes."""
    if size > MAX_ANSWER_BYTES:
        raise TooLargeError(
            f"there are more than {count - 1:,} {subject.noun}s, too many to hold in "
            f"{MAX_ANSWER_BYTES >> 20:,} MB; {ways_out}"
        )
