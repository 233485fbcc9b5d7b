"""The two loops that every heuristic is made of: adding the best attribute, dropping spare ones."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol

from rslogic.criteria.criterion import Criterion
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


def spare(
    order: Sequence[int],
    enough: Callable[[Sequence[int]], bool],
    run: Run,
    monotone: bool = True,
    stop: bool = False,
) -> Iterator[int]:
    """Go through the attributes once, and drop each without which the others are `enough`.

    With `stop`, end at the first that must stay. Under a monotone test, a stretch that can go at
    once could also go one by one, so a wide table takes a few tests for each attribute that stays.
    """
    run.stage = "dropping attributes"
    kept, at, stretch = list[int](), 0, 1
    while at < len(order):
        run.check()
        if enough([*kept, *order[at + stretch :]]):
            yield from order[at : at + stretch]
            at += stretch
            stretch *= 2 if monotone else 1
        elif stretch > 1:
            stretch //= 2
        elif stop:
            return
        else:
            kept.append(order[at])
            at += 1


def suffices(criterion: Criterion, attributes: Sequence[int]) -> bool:
    return bool(criterion.kept(attributes).all())
