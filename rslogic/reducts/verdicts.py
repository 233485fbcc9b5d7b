"""Verdicts on sets of attributes, as users get them."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from rslogic.logic.answers import Names
from rslogic.output.escaping import quoted, visible
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Outcome, Subject
from rslogic.output.phrases import counted, listed

Pair = tuple[Hashable, Hashable]

_FINDINGS = "attributes", "sufficient", "is_reduct", "is_shortest"
_EVIDENCE = "redundant", "conflict", "witnesses", "shorter"
_LOSSES = "lost", "exceptions", "redundant", "lost_without", "shorter"
_NESTED = "witnesses", "lost_without"
_ROWS_NAMED = 50  # in text; the other formats have them all


@dataclass(repr=False)
class Verdict(Outcome):
    """What is known of one set. None means not decided: time ran out, or it was not asked.

    Rows are positions from 0; those of a covering system are its objects.
    """

    attributes: Names
    subject: Subject
    status: str = "complete"
    sufficient: bool | None = None
    """Whether the set keeps what all attributes keep."""
    is_reduct: bool | None = None
    is_shortest: bool | None = None
    conflict: Pair | None = None
    """If it is not sufficient: two rows that it fails to tell apart."""
    redundant: Names = ()
    """The attributes that some sufficient subset does without; not always all at once."""
    witnesses: dict[str, Pair] = field(default_factory=dict)
    """For each other attribute: two rows that, within the set, only it tells apart."""
    shorter: Names | None = None
    """A shorter reduct, if the set is sufficient and there is one."""
    lost: Fraction | None = None
    """Under a loss, in place of pairs of rows: the share that is compared with epsilon."""
    exceptions: tuple[Hashable, ...] = ()
    """The rows that are given up. For errors, also those that all the attributes get wrong."""
    lost_without: dict[str, Fraction] = field(default_factory=dict)
    """If the set is sufficient: what it would lose without each of its attributes."""

    @property
    def finding(self) -> str:
        noun = self.subject.noun + self.subject.choices
        a = "an" if noun[0] in "aeiou" else "a"
        if self.is_reduct is None:
            return f"not decided whether {a} {noun}"
        if not self.is_reduct:
            return f"not {a} {noun}: " + ("not minimal" if self.sufficient else "not sufficient")
        if self.is_shortest is None:
            return f"{a} {noun}"
        return f"a shortest {noun}" if self.is_shortest else f"{a} {noun}, but not a shortest one"

    def __repr__(self) -> str:
        return f"{{{', '.join(self.attributes)}}}: {self.finding}{_ending(self.status)}"

    def numbered(self) -> "Verdict":
        """With the rows as people number them."""

        def rows(pair: Pair) -> Pair:
            return shown_row(self.subject, pair[0]), shown_row(self.subject, pair[1])

        witnesses = {name: rows(pair) for name, pair in self.witnesses.items()}
        conflict = self.conflict and rows(self.conflict)
        exceptions = tuple(shown_row(self.subject, each) for each in self.exceptions)
        return replace(self, conflict=conflict, witnesses=witnesses, exceptions=exceptions)

    def grid_for(self, format: str) -> Grid:
        grid = Verdicts([self], self.subject).grid_for(format)
        (cells,) = grid.rows
        facts = {**grid.facts, **dict(zip(grid.columns, cells, strict=True))}
        return replace(grid, summary=[repr(self)], facts=facts)

    def prose(self) -> Iterator[str]:
        return (visible(line) for line in self.numbered()._explained())

    def _explained(self) -> Iterator[str]:
        yield repr(self)
        conflict, needed = _UNDER_AN_ORDER if self.subject.basis.ordered else _APART
        if self.lost is not None:
            rows = counted(len(self.exceptions), "row")
            named = f": {listed(self.exceptions, _ROWS_NAMED)}" * bool(self.exceptions)
            yield f"  loses {shown(self.lost)}, and gives up {rows}{named}"
        if self.conflict:
            yield "  " + conflict.format(*self.conflict)
        if self.redundant:
            yield f"  can go (not always all at once): {shown(self.redundant)}"
        for name, pair in self.witnesses.items():
            yield "  needed: " + needed.format(*pair, quoted(name))
        for name, lost in self.lost_without.items():
            if name not in self.redundant:
                yield f"  needed: without {quoted(name)} it loses {shown(lost)}"
        if self.shorter is not None:
            yield f"  a shorter reduct: {shown(self.shorter)}"


_APART = (
    "rows {0} and {1} must stay apart, and none of these attributes tells them apart",
    "only {2} tells rows {0} and {1} apart",
)
_UNDER_AN_ORDER = (
    "row {1} must not count as at least as good as row {0}, and on these attributes it does",
    "only {2} keeps row {1} from being at least as good as row {0}",
)


class Verdicts(Outcome, list[Verdict]):
    """A list with a verdict for each set."""

    def __init__(self, verdicts: Sequence[Verdict], subject: Subject) -> None:
        super().__init__(verdicts)
        self.subject = subject
        self.status = next((each.status for each in self if not each.complete), "complete")

    def __repr__(self) -> str:
        good, subject = sum(bool(each.is_reduct) for each in self), self.subject
        found = f"{good:,} of {len(self):,} sets are {subject.noun}s{subject.choices}"
        return found + _ending(self.status)

    def grid_for(self, format: str) -> Grid:
        nested = format in ("json", "jsonl", "frame")
        evidence = _LOSSES if self.subject.loss else _EVIDENCE
        fields = [each for each in (*_FINDINGS, *evidence) if nested or each not in _NESTED]
        verdicts = self if format in ("frame", "html") else map(Verdict.numbered, self)
        rows = [[getattr(each, name) for name in fields] for each in verdicts]
        return self.make_grid("verdicts", fields, rows, count=len(self))


def shown_row(subject: Subject, label: Hashable) -> Hashable:
    """A row for people, who count a table's rows from 1. A covering system's objects stay."""
    return label + 1 if subject.missing and isinstance(label, int) else label


def _ending(status: str) -> str:
    return "" if status == "complete" else f", partial ({status})"
