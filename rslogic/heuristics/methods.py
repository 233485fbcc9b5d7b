"""The heuristics by name, and running one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Unpack

from rslogic import measures
from rslogic.criteria.criterion import Criterion, Table, criterion_of
from rslogic.criteria.kinds import KINDS
from rslogic.errors import OptionError, check_choice
from rslogic.heuristics.evidence import by_evidence
from rslogic.heuristics.fc_reduct import fc_reduct
from rslogic.heuristics.loops import Move, Value, greedy
from rslogic.heuristics.scores import (
    RowScore,
    Sum,
    conditional_entropy,
    same_decisions,
    same_distributions,
)
from rslogic.logic.dropping import shrink
from rslogic.logic.shortest.bounds import greedy_cover
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Outcome, Subject
from rslogic.relations.relation import relation_of
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable


class Heuristic(NamedTuple):
    kind: str | None
    """The kind of reduct that it aims at; None if that can be any."""
    moves: Callable[[Table, Criterion, bool], Iterator[Move]]
    """The truth value asks for the last pass."""
    from_all: bool = False
    """Whether it starts from all attributes, rather than from none."""
    usual_for: tuple[str, ...] = ("table",)
    """Whether a comparison takes it unasked, for a "table" or a "system"."""
    needs_cells: bool = False
    takes_orders: bool = True


def _by_rows(kind: str, total: Sum, *more: str) -> Heuristic:
    def moves(_: Table, criterion: Criterion, last_pass: bool) -> Iterator[Move]:
        score, attributes = RowScore(criterion, total), len(criterion.names)
        return greedy(score, attributes, criterion.run, last_pass, criterion.monotone)

    return Heuristic(kind, moves, usual_for=("table", *more))


def _johnson(_: Table, criterion: Criterion, last_pass: bool) -> Iterator[Move]:
    """The score is how many of the absorbed clauses are hit."""
    clauses, run, chosen, hit = criterion.cnf().packed, criterion.run, list[int](), 0
    run.stage = "choosing attributes"
    for attribute, gain in greedy_cover(clauses, [1] * len(criterion.names), run):
        chosen.append(attribute)
        yield Move("add", attribute, hit := hit + gain)
    # Spare ones go in the order in which they came, and `shrink` starts from the last.
    kept = shrink(chosen[::-1], clauses) if last_pass else chosen
    yield from (Move("drop", attribute, hit) for attribute in chosen if attribute not in kept)


def _evidence(stop: bool) -> Heuristic:
    return Heuristic(
        "generalized",
        lambda table, aim, _: by_evidence(table, aim, stop),
        from_all=True,
        needs_cells=True,
    )


def _fc_reduct(exact: bool) -> Heuristic:
    return Heuristic(
        "positive",
        lambda _, aim, __: fc_reduct(aim, exact),
        from_all=True,
        usual_for=("system",),
        takes_orders=exact,
    )


_posbar = _by_rows("positive", lambda rows, _: measures.dependency(rows), "system")

METHODS = {
    "fc-reduct": _fc_reduct(exact=False),
    "fc-exact": _fc_reduct(exact=True),
    "eiqbar": _by_rows("generalized", lambda rows, _: measures.extended_information(rows)),
    "relation": _by_rows("generalized", lambda rows, _: measures.relation_function(rows)),
    "mbar": _by_rows("metric", lambda rows, _: measures.metric(rows)),
    "posbar": _posbar,
    "quickreduct": _posbar._replace(
        moves=lambda table, aim, _: _posbar.moves(table, aim, False), usual_for=()
    ),
    "entropy": _by_rows("distribution", conditional_entropy)._replace(usual_for=()),
    "gdbar": _by_rows("generalized", same_decisions),
    "dfbar": _by_rows("distribution", same_distributions),
    "johnson": Heuristic(None, _johnson, usual_for=("table", "system")),
    "evidence": _evidence(stop=True),
    "evidence-full": _evidence(stop=False),
}


class Step(NamedTuple):
    """`score` is the method's score after the step; for `evidence`, the mass of ignorance."""

    action: Literal["add", "drop"]
    attribute: str
    score: Value | None


@dataclass(frozen=True, repr=False)
class Selection(Outcome):
    """What a heuristic chose, in column order: sufficient for `kind`, but maybe no reduct."""

    method: str
    attributes: tuple[str, ...]
    steps: tuple[Step, ...]
    subject: Subject
    status: str = "complete"

    def __repr__(self) -> str:
        aim = f"{self.subject.noun}s{self.subject.choices}"
        return f"<{self.method}, which aims at {aim}: {shown(self.attributes)}>"

    def to_grid(self) -> Grid:
        facts = {"method": self.method, "attributes": self.attributes}
        return self.make_grid("steps", Step._fields, self.steps, count=len(self.steps), facts=facts)

    def summary(self) -> list[str]:
        return [repr(self)[1:-1]]


def greedy_reduct(
    table: Table,
    method: str,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    last_pass: bool = True,
    **effort: Unpack[Effort],
) -> Selection:
    """One sufficient set of attributes, by a heuristic; `verify_reduct` tells how good it is.

    Only `johnson` can aim at any `kind`. Without the last pass, nothing that was added is dropped
    again. An unfinished set would mislead, so running out of time raises `OutOfTimeError`.
    """
    check_choice("method", method, METHODS)
    run, own = Run(**effort), METHODS[method].kind
    if own is not None and kind not in (None, own):
        raise OptionError(f"{method} aims at {own} reducts, not {kind!r}; johnson takes any kind")
    if why := objection(table, method):
        raise OptionError(why)
    criterion = criterion_of(table, own or kind, missing, run)
    with run.whole():
        moves = list(METHODS[method].moves(table, criterion, last_pass))
    names = criterion.names
    held = set(range(len(names)) if METHODS[method].from_all else ())
    for move in moves:
        held ^= {move.attribute}
    steps = tuple(Step(action, names[attribute], score) for action, attribute, score in moves)
    return Selection(method, tuple(names[at] for at in sorted(held)), steps, criterion.subject)


def objection(table: Table, method: str) -> str | None:
    """Why a method does not suit a table, if it does not."""
    about = METHODS[method]
    if not isinstance(table, DecisionTable):
        if about.needs_cells:
            return f"{method} goes by missing cells, which only a table has; try fc-reduct"
        decided, graded = relation_of(table).decisions is not None, False
    else:
        decided, graded = table.decision is not None, table.decision in table.comparisons
    if about.kind and not decided:
        return f"{method} needs a decision, and the table has none; johnson does not"
    if about.kind and graded and not (about.takes_orders and KINDS[about.kind].graded):
        return f"{method} has no meaning under an order; choose another method"
    return None
