"""The core, as `find_core` gives it."""

from collections.abc import Iterable
from typing import Self

from rslogic.logic.writing import CUTS_MAKE_THE_CORE
from rslogic.output.escaping import quoted, visible
from rslogic.output.grids import Grid
from rslogic.output.outcome import Subject
from rslogic.output.phrases import counted
from rslogic.output.result import Result


class Core(Result, tuple[str, ...]):
    """A tuple of names, which prints as one unless more must be said of it."""

    subject: Subject

    def __new__(cls, names: Iterable[str], subject: Subject) -> Self:
        core = super().__new__(cls, names)
        core.subject = subject
        return core

    def __getnewargs__(self) -> tuple[tuple[str, ...], Subject]:
        return tuple(self), self.subject

    def __repr__(self) -> str:
        return tuple.__repr__(self) + self.subject.caveats

    def to_grid(self) -> Grid:
        subject, size = self.subject, counted(len(self), "attribute") if self else "empty"
        summary = [f"core of the {subject.noun}s{subject.choices}: {size}"]
        summary += [CUTS_MAKE_THE_CORE] * (bool(self) and subject.basis.discerning_cuts)
        facts = subject.facts | {"core": tuple(self)}
        return Grid(["attribute"], zip(self), summary, facts, "core")

    def prose(self) -> list[str]:
        return [*(f"# {visible(line)}" for line in self.to_grid().summary), *map(quoted, self)]
