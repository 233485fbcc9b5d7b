"""A table made fit for counting errors in groups: ids left out, and measurements in bins."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rslogic.arrays import Codes
from rslogic.cuts.methods import discretize
from rslogic.errors import InputError, check_choice
from rslogic.learning.folds import decision_of
from rslogic.learning.recipe import Binning
from rslogic.output.grids import shown
from rslogic.output.outcome import Subject
from rslogic.output.phrases import listed
from rslogic.runtime.run import Run
from rslogic.table import DecisionTable, apply_cuts
from rslogic.table.basis import ids_of, measurements_of

BINS = 4  # quartiles: they part at the median, and two of them still leave rows in each group


@dataclass(frozen=True)
class Preparation:
    """`given` is the user's table. With `binning` None, its columns are taken as they are."""

    given: DecisionTable
    binning: Binning
    bins: int
    missing: str

    @cached_property
    def ids(self) -> tuple[str, ...]:
        undeclared = [c for c in self.given.conditions if c.name not in self.given.comparisons]
        return () if self.binning is None else ids_of(undeclared)

    @cached_property
    def table(self) -> DecisionTable:
        """The rows and attributes that take part, not yet binned."""
        decision_of(self.given)
        check_choice("semantics for counting errors", self.missing, ("value", "drop"))
        table = replace(self.given, comparisons={})
        table = table.select(name for name in table.attributes if name not in self.ids)
        if self.missing == "drop":
            whole = np.ones(len(table), bool)
            for column in table.conditions:
                whole &= column.codes >= 0
            if not whole.any():
                raise InputError("no rows are left: each has a missing cell; try --missing value")
            table = table.take(whole)
        if not isinstance(self.binning, str | None):  # given cuts may be the decision's too
            table = apply_cuts(table, self.binning)
        return table

    @cached_property
    def measurements(self) -> tuple[str, ...]:
        return measurements_of(self.table.conditions) if isinstance(self.binning, str) else ()

    def binned(self, run: Run, training: DecisionTable | None = None) -> DecisionTable:
        """The table in bins, whose cuts are chosen on the training rows alone."""
        if not isinstance(self.binning, str):
            return self.table
        chosen = discretize(
            training or self.table,
            self.binning,
            attributes=self.measurements,
            bins=self.bins,
            missing=self.missing,
            **run.share(),
        )
        if training is None:
            return chosen
        return apply_cuts(self.table, {name: chosen.cuts[name] for name in self.measurements})

    def subject(self, noun: str) -> Subject:
        """With only the columns that are still compared value by value."""
        unbinned = (each for each in self.table.attributes if each not in self.measurements)
        return Subject(noun, missing=self.missing).about(self.table.select(unbinned))

    @property
    def notes(self) -> list[str]:
        method = (
            f"into {self.bins} by frequency" if self.binning == "auto" else f"by {self.binning}"
        )
        named = {
            f"binned {method}": self.measurements,
            "left out as ids": self.ids,
            "taken as categories, whatever was declared": tuple(self.given.comparisons),
        }
        return [f"{how}: {some(names)}" for how, names in named.items() if names]

    @property
    def facts(self) -> dict[str, Any]:
        return {"rows_used": len(self.table), "binned": self.measurements, "ids": self.ids}


def some(names: tuple[str, ...]) -> str:
    return listed([shown((name,)) for name in names], 10)


def categories(table: DecisionTable) -> list[Codes]:
    """Each attribute's codes, from 0, where a gap is one more value."""
    return [np.maximum(column.codes + 1, 0) for column in table.conditions]
