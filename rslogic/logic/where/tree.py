"""Boolean formulas over variables: the constraints of `where=`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import islice
from typing import Literal

import numpy as np

from rslogic.arrays import Bools, Words
from rslogic.logic import sets

Operator = Literal["variable", "not", "and", "or", "xor"]

MOST_CUBES = 4096


@dataclass(frozen=True)
class Formula:
    """An empty `and` is true and an empty `or` is false."""

    operator: Operator
    operands: tuple["Formula", ...] = ()
    variable: int = -1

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
        combine = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}
        return reduce(combine[self.operator], values, np.full(len(flags), self.operator == "and"))

    def substitute(self, replace: Callable[[int], "Formula"]) -> "Formula":
        if self.operator == "variable":
            return replace(self.variable)
        return combine(self.operator, [operand.substitute(replace) for operand in self.operands])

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

    @cached_property
    def _paths(self) -> list[tuple[tuple[int, ...], tuple[int, ...]]] | None:
        leaves = list(islice(self._decision_tree(), MOST_CUBES + 1))
        if len(leaves) > MOST_CUBES:
            return None
        return [(true, false) for value, true, false in leaves if value]

    def _decision_tree(self) -> Iterator[tuple[bool, tuple[int, ...], tuple[int, ...]]]:
        """Each leaf's value, with the variables made true and false on the way to it."""
        pending: list[tuple[Formula, tuple[int, ...], tuple[int, ...]]] = [(self, (), ())]
        while pending:
            formula, true, false = pending.pop()
            if formula in (TRUE, FALSE):
                yield formula == TRUE, true, false
                continue
            first = formula
            while first.operands:
                first = first.operands[0]
            pending.append((formula.given(first.variable, False), true, (*false, first.variable)))
            pending.append((formula.given(first.variable, True), (*true, first.variable), false))


TRUE, FALSE = Formula("and"), Formula("or")


def variable(position: int) -> Formula:
    return Formula("variable", variable=position)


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
