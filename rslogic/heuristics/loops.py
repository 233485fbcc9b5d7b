"""The greedy loop: add the best attribute until the goal, then drop the spare ones."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol

from rslogic.criteria.criterion import Criterion
from rslogic.logic.dropping import spare
from rslogic.runtime.run import Run

Value = Fraction | int


class Move(NamedTuple):
    action: Literal["add", "drop"]
    attribute: int
    score: Value | None


class Score(Protocol):
    """The score of a growing set of attributes, which starts empty."""

    value: Value
    goal: Value
    """The value of all attributes. No set does better."""

    def with_each(self, candidates: Sequence[int]) -> Iterator[Value]:
        """What the value would be with each one added."""

    def add(self, attribute: int) -> None: ...

    def reached_by(self, attributes: Sequence[int]) -> bool: ...


def greedy(
    score: Score, attributes: int, run: Run, last_pass: bool, monotone: bool = True
) -> Iterator[Move]:
    """Add the best attribute, the leftmost on a tie, until the goal; then drop the spare ones.

    A step that gains nothing is still taken: no single attribute tells anything of a parity.
    """
    chosen, rest = list[int](), list(range(attributes))
    while score.value != score.goal:
        run.stage = f"choosing attribute {len(chosen) + 1}"
        run.check()
        gaps = list[Value]()
        for value in score.with_each(rest):
            gaps.append(max(score.goal - value, value - score.goal))
            if value == score.goal:
                break
        chosen.append(rest.pop(gaps.index(min(gaps))))
        score.add(chosen[-1])
        yield Move("add", chosen[-1], score.value)
    if last_pass:
        for attribute in spare(chosen, score.reached_by, run, monotone):
            yield Move("drop", attribute, score.goal)


def keeps_all_rows(criterion: Criterion, attributes: Sequence[int]) -> bool:
    return bool(criterion.kept(attributes).all())
