"""A table made fit for counting errors in groups: ids left out, and measurements in bins."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rslogic.arrays import Codes
from rslogic.cuts.methods import cuttable, discretize
from rslogic.errors import check_choice
from rslogic.learning.folds import FLATTERED, decision_of, fitted_cuts
from rslogic.learning.recipe import Binning
from rslogic.output.grids import shown
from rslogic.output.outcome import Subject
from rslogic.output.phrases import listed
from rslogic.relations.relation import check_table, relation_of
from rslogic.relations.separators import GAPLESS
from rslogic.runtime.run import Run
from rslogic.table import Column, DecisionTable, apply_cuts
from rslogic.table.basis import ids_of, measurements_of

BINS = 4  # quartiles: they part at the median, and two of them still leave rows in each group


@dataclass(frozen=True)
class Preparation:
    """`given` is the user's table. With `binning` None, its columns are taken as they are."""

    given: DecisionTable
    binning: str | None
    bins: int
    missing: str

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return () if self.binning is None else ids_of(undeclared(self.given))

    @cached_property
    def table(self) -> DecisionTable:
        """The rows and attributes that take part, not yet binned."""
        decision_of(self.given)
        check_choice("semantics for counting errors", self.missing, GAPLESS)
        table = replace(self.given, comparisons={})
        table = table.select(name for name in table.attributes if name not in self.ids)
        if self.missing == "drop":
            table = table.take(relation_of(table, "drop").rows)
        return table

    @cached_property
    def measurements(self) -> tuple[str, ...]:
        return to_bin(self.table, self.binning)

    def binned(self, run: Run, training: DecisionTable | None = None) -> DecisionTable:
        """The table in bins, whose cuts are chosen on the training rows alone."""
        if self.binning is None or not self.measurements:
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
            FLATTERED: fitted_cuts(self.given),
            "left out as ids": self.ids,
            "taken as categories, whatever was declared": tuple(self.given.comparisons),
        }
        return [f"{how}: {some(names)}" for how, names in named.items() if names]

    @property
    def facts(self) -> dict[str, Any]:
        return {"rows_used": len(self.table), "binned": self.measurements, "ids": self.ids}


def undeclared(table: DecisionTable) -> list[Column]:
    return [each for each in table.conditions if each.name not in table.comparisons]


def with_given_cuts(table: DecisionTable, binning: Binning) -> tuple[DecisionTable, str | None]:
    """The table with any cuts that the user gave, and the method for the measurements left."""
    if isinstance(binning, str | None):
        return table, binning
    check_table(table)
    return apply_cuts(table, binning), "auto"


def to_bin(table: DecisionTable, binning: str | None) -> tuple[str, ...]:
    """Left to ourselves we bin only measurements; a method that is named gets all numbers."""
    if binning == "auto":
        return measurements_of(undeclared(table))
    return tuple(cuttable(table)) if binning else ()


def some(names: tuple[str, ...]) -> str:
    return listed([shown((name,)) for name in names], 10)


def categories(table: DecisionTable) -> list[Codes]:
    """Each attribute's codes, from 0, where a gap is one more value."""
    return [np.maximum(column.codes + 1, 0) for column in table.conditions]
