"""What `stability` finds, and how it says so."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import median_low
from typing import Any, NamedTuple

from rslogic.logic.answers import Names
from rslogic.output.escaping import quoted
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Subject
from rslogic.output.phrases import counted, listed
from rslogic.output.records import Records

LEVEL = Fraction(1, 20)
LEAST_SHUFFLES = 20  # so that a p-value can come under the level


class DynamicReduct(NamedTuple):
    attributes: Names
    share: Fraction
    """Of the subsamples, those of which it is a reduct too: Bazan's stability coefficient."""


@dataclass(frozen=True, repr=False)
class Baseline:
    """The size of the table's shortest reduct, beside the `sizes` on shuffled decisions."""

    size: int
    sizes: tuple[int, ...]
    dependency: Fraction
    shuffled_dependency: Fraction
    """The highest of any shuffle."""

    @property
    def typical(self) -> int:
        return median_low(self.sizes)

    @property
    def p_value(self) -> Fraction:
        return Fraction(1 + sum(each <= self.size for each in self.sizes), 1 + len(self.sizes))

    @property
    def shorter(self) -> bool:
        """Whether the reduct is shorter than chance gives, at the 5% level."""
        return self.p_value <= LEVEL

    @property
    def comparable(self) -> bool:
        """False if shuffling leaves clearly less to keep, which shortens a reduct by itself."""
        return self.dependency - self.shuffled_dependency <= LEVEL

    def __repr__(self) -> str:
        least, most = min(self.sizes), max(self.sizes)
        figures = (
            f"{counted(self.size, 'attribute')}, against {least}{f' to {most}' * (least < most)} "
            f"in {counted(len(self.sizes), 'shuffle')} of the decisions "
            f"(p = {float(self.p_value):.3f})"
        )
        if self.shorter:
            return f"shorter than chance gives: {figures}"
        if self.size < least:
            return f"too few shuffles to tell from chance: {figures}"
        if self.comparable:
            return f"no shorter than chance gives: {figures}; its size is no evidence of a pattern"
        return (
            f"no shorter than chance gives: {figures}; but the table decides "
            f"{float(self.dependency):.0%} of its rows and no shuffle more than "
            f"{float(self.shuffled_dependency):.0%}, so those have less to keep"
        )

    @property
    def facts(self) -> dict[str, Any]:
        derived = "typical", "p_value", "shorter", "comparable"
        return vars(self) | {name: getattr(self, name) for name in derived}


@dataclass(eq=False, repr=False)
class Stability(Records[DynamicReduct]):
    """The table's shortest reducts, the most stable first. Shares are of the subsamples."""

    subject: Subject
    status: str
    """It is "limit" if the table may have shortest reducts that are not rated here."""
    records: list[DynamicReduct]
    shortest: int
    """How many were found, of which a very long list has only the first rated."""
    by_attribute: dict[str, Fraction]
    """The share of a subsample's own shortest reducts that hold each attribute, on average."""
    in_core: dict[str, Fraction]
    core: Names
    """The dynamic core: what is in the core of the table and of every subsample."""
    chance: Baseline | None
    """None if the decision plays no part, or no shuffle was done in time."""
    rounds: int
    rows: int
    """In each subsample."""
    seed: int
    optimal: bool
    """Whether the table is proven to have no shorter reduct."""
    unfinished: int
    """How many searches ran out of work, and count with the best reduct that they found."""

    def __repr__(self) -> str:
        return "\n".join(self.summary())

    def summary(self) -> list[str]:
        return list(self._summary())

    def _summary(self) -> Iterator[str]:
        noun = f"{'shortest' if self.optimal else 'short'} {self.subject.noun}"
        yield replace(self.subject, noun=noun).headline(self.shortest, self.status)
        if self.chance is not None:
            yield repr(self.chance)
        rounds = f"{counted(self.rounds, 'subsample')} of {counted(self.rows, 'row')}"
        yield f"dynamic core, over {rounds} with seed {self.seed}: {shown(self.core or 'empty')}"
        usual = sorted(self.by_attribute.items(), key=lambda item: -item[1])
        if usual := [(name, share) for name, share in usual if share]:
            shares = [f"{quoted(name)} {float(share):.0%}" for name, share in usual]
            yield f"in their shortest reducts: {listed(shares, 10)}"
        if len(self) < self.shortest:
            yield f"only the first {len(self):,} reducts in column order are rated"
        if self.unfinished:
            yield (
                f"{self.unfinished:,} of the searches ran out of work, and count with the best "
                "reduct found; exhaustive (--exhaustive) takes each to its end"
            )

    def to_grid(self) -> Grid:
        rows = ((each.share, len(each.attributes), each.attributes) for each in self)
        names = "core", "by_attribute", "in_core", "rounds", "rows", "seed", "optimal", "unfinished"
        facts = {name: getattr(self, name) for name in names}
        facts |= {"count": self.shortest, "chance": self.chance and self.chance.facts}
        columns = ["share", "size", "attributes"]
        return self.make_grid("reducts", columns, rows, count=len(self), facts=facts)
