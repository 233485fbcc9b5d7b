"""The walk cut into tasks, each a branch that any thread or machine can take."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes
from rslogic.compiled import plain_parts
from rslogic.logic.lists import Lists
from rslogic.rules.probable.walk import Goal, Stack, walk

WORDS_A_SLICE = 1 << 24  # a few milliseconds
RULES_A_SLICE = 1 << 12


class Batch(NamedTuple):
    """Rules of one goal; the work that they took; whether the bound on size cut a branch off."""

    conclusion: int
    premises: Lists
    work: int
    has_longer: bool


@dataclass(frozen=True)
class Branch:
    """The task of listing the rules that add some of `candidates` to `premise`."""

    goal: Goal
    numbers: Codes
    """What to call each of the goal's conditions in the answer."""
    conclusion: int
    smallest: int
    largest: int
    premise: Codes
    candidates: Codes

    @classmethod
    def whole(
        cls, goal: Goal, numbers: Codes, conclusion: int, smallest: int, largest: int
    ) -> "Branch":
        candidates = np.arange(len(numbers) if largest else 0, dtype=np.int32)
        return cls(goal, numbers, conclusion, smallest, largest, candidates[:0], candidates)

    def __call__(self) -> tuple[Batch, list["Branch"]]:
        base = len(self.premise)
        stack = Stack.of(self.goal, self.largest, self.premise, self.candidates)
        out = stack.room(RULES_A_SLICE)
        goal = plain_parts(self.goal)
        depth, made, work, has_longer = walk(
            goal, stack, base, self.smallest, self.largest, WORDS_A_SLICE, out
        )
        found = Lists(self.numbers[out.members[: out.starts[made]]], out.starts[: made + 1].copy())
        rest = [
            replace(self, premise=stack.chosen[:d].copy(), candidates=np.maximum(left, ~left))
            for d in range(base, depth + 1)
            if len(left := stack.candidates[d, stack.cursors[d] : stack.ends[d]])
        ]
        return Batch(self.conclusion, found, work, has_longer), rest
