"""The folds of cross-validation."""

import numpy as np

from rslogic.arrays import Ints
from rslogic.errors import OptionError, whole_number
from rslogic.output.phrases import counted
from rslogic.relations.relation import check_table
from rslogic.table import Column, DecisionTable

FLATTERED = "cut beforehand to fit all rows, which flatters held-out figures"


def stratified_folds(table: DecisionTable, folds: int, seed: int) -> Ints:
    """Each row's fold. The folds' sizes differ by one at most, and so do their rows of a class."""
    labels = decision_of(table).codes
    whole_number("folds", folds, 2)
    if folds > len(table):
        way_out = f"use --folds {len(table)} or fewer" if len(table) > 1 else "add rows"
        raise OptionError(f"{folds} folds are too many for {counted(len(table), 'row')}; {way_out}")
    shuffled = np.random.default_rng(seed).permutation(len(table))
    fold = np.empty(len(table), np.int64)
    fold[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(table)) % folds
    return fold


def decision_of(table: DecisionTable) -> Column:
    check_table(table)
    if table.target is None:
        raise OptionError("this question needs a table that has a decision; name one")
    table.check_decision()
    return table.target


def fitted_cuts(table: DecisionTable) -> tuple[str, ...]:
    """The attributes whose cuts were chosen by looking at the decision."""
    return tuple(name for name, each in table.cuttings.items() if each.method and not each.is_blind)
