"""Boolean formulas over variables: the constraints of `where=`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Literal

import numpy as np

from rslogic.arrays import Bools, Words
from rslogic.logic import sets

Operator = Literal["variable", "not", "and", "or", "xor", "atleast"]

MOST_CUBES = 4096
MOST_STEPS = 200_000  # names read while splitting a formula into cubes

Path = tuple[tuple[int, ...], tuple[int, ...]]
"""The variables made true, and those made false."""


@dataclass(frozen=True)
class Formula:
    """An empty `and` is true and an empty `or` is false."""

    operator: Operator
    operands: tuple["Formula", ...] = ()
    variable: int = -1
    least: int = 0
    """How many operands of an `atleast` must hold."""

    @cached_property
    def variables(self) -> frozenset[int]:
        if self.operator == "variable":
            return frozenset([self.variable])
        return frozenset().union(*(operand.variables for operand in self.operands))

    def holds(self, flags: Bools) -> Bools:
        """Its value on each row of a matrix with a column a variable."""
        if self.operator == "variable":
            return flags[:, self.variable]
        values = (operand.holds(flags) for operand in self.operands)
        if self.operator == "not":
            return ~next(values)
        if self.operator == "atleast":
            return sum(values, np.zeros(len(flags), np.int64)) >= self.least
        combine = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}
        return reduce(combine[self.operator], values, np.full(len(flags), self.operator == "and"))

    def substitute(self, replace: Callable[[int], "Formula"]) -> "Formula":
        if self.operator == "variable":
            return replace(self.variable)
        operands = [operand.substitute(replace) for operand in self.operands]
        if self.operator == "atleast":
            return at_least(self.least, operands)
        return combine(self.operator, operands)

    def given(self, known: int, value: bool) -> "Formula":
        constant = TRUE if value else FALSE
        return self.substitute(lambda each: constant if each == known else variable(each))

    @property
    def has_few_cubes(self) -> bool:
        return self._paths is not None

    def cubes(self, variables: int) -> tuple[Words, Words]:
        """Disjoint cubes (forced, allowed) that together hold exactly the formula's models."""
        assert self._paths is not None
        forced = sets.pack((true for true, _ in self._paths), variables)
        decided = sets.pack((true + false for true, false in self._paths), variables)
        return forced, ~decided & sets.pack([range(variables)], variables)

    def settled(self, variables: int) -> tuple[Words, Words]:
        """Two sets: variables that every model holds, and all that some model may hold."""
        every = sets.pack([range(variables)], variables)[0]
        if not self.has_few_cubes:
            return np.zeros_like(every), every
        forced, allowed = self.cubes(variables)
        return np.bitwise_and.reduce(forced) & every, np.bitwise_or.reduce(forced | allowed)

    @cached_property
    def _paths(self) -> list[Path] | None:
        """The ways through a decision tree that make the formula true; None if it is too large."""
        paths, steps = list[Path](), 0
        pending: list[tuple[Formula, Path]] = [(self, ((), ()))]
        while pending and len(paths) <= MOST_CUBES and steps <= MOST_STEPS:
            formula, (true, false) = pending.pop()
            steps += len(formula.variables)
            if (rest := formula._as_cube(True)) is not None:
                paths.append((true + rest[0], false + rest[1]))
            elif formula != FALSE:
                first = formula
                while first.operands:
                    first = first.operands[0]
                known = first.variable
                pending.append((formula.given(known, False), (true, (*false, known))))
                pending.append((formula.given(known, True), ((*true, known), false)))
        return None if pending else paths

    def _as_cube(self, value: bool) -> Path | None:
        """The one way in which the formula has this value, if it plainly has just one."""
        if self.operator == "variable":
            return ((self.variable,), ()) if value else ((), (self.variable,))
        if self.operator == "not":
            return self.operands[0]._as_cube(not value)
        if self.operator != ("and" if value else "or"):
            return None
        true, false = set[int](), set[int]()
        for operand in self.operands:
            if (cube := operand._as_cube(value)) is None:
                return None
            true.update(cube[0])
            false.update(cube[1])
        return None if true & false else (tuple(true), tuple(false))


TRUE, FALSE = Formula("and"), Formula("or")


def variable(position: int) -> Formula:
    return Formula("variable", variable=position)


def at_least(least: int, operands: Sequence[Formula]) -> Formula:
    open_ones = tuple(operand for operand in operands if operand not in (TRUE, FALSE))
    least -= operands.count(TRUE)
    if not 0 < least <= len(open_ones):
        return TRUE if least <= 0 else FALSE
    if least in (1, len(open_ones)):
        return combine("or" if least == 1 else "and", open_ones)
    return Formula("atleast", open_ones, least=least)


def combine(operator: Operator, operands: Sequence[Formula]) -> Formula:
    """Apply an operator, folding constants away."""
    if operator == "not":
        (operand,) = operands
        if operand in (TRUE, FALSE):
            return FALSE if operand == TRUE else TRUE
        return Formula("not", (operand,))
    open_ones = tuple(operand for operand in operands if operand not in (TRUE, FALSE))
    neutral, decisive = (TRUE, FALSE) if operator == "and" else (FALSE, TRUE)
    if operator != "xor" and decisive in operands:
        return decisive
    if len(open_ones) > 1:
        result = Formula(operator, open_ones)
    else:
        result = open_ones[0] if open_ones else neutral
    return combine("not", [result]) if operator == "xor" and operands.count(TRUE) % 2 else result
