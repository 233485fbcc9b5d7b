"""Writing a family of sets, or its count.

A family that fits in a few megabytes is sorted, with its summary on top. A larger one is written
as it is found, with the summary at the end, so memory stays flat and a time-out or Ctrl-C never
waits for a long write.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from rslogic.arrays import Words
from rslogic.cli.output import SHOWN, Output, exit_code, the_rest
from rslogic.cli.terminal import note
from rslogic.logic import sets
from rslogic.logic.answers import Counts, Implicants, Stream
from rslogic.output.escaping import csv_cell, latex, quoted, visible
from rslogic.output.grids import (
    SCHEMA,
    Grid,
    latex_closing,
    latex_opening,
    partial_mark,
    shown,
    to_json,
)
from rslogic.output.outcome import Outcome
from rslogic.output.spelling import Speller

HELD_WORDS = 1 << 20

Facts = Callable[[], dict[str, Any]]
"""What else there is to say, such as the core. It is asked for once the search has ended."""


class _Summary(NamedTuple):
    lines: list[str]
    fields: dict[str, Any]


def write_counts(counts: Counts, facts: dict[str, Any], output: Output) -> int:
    lines, fields = _summary(counts, counts.count, facts)
    fields |= {"by_size": counts.by_size, "by_attribute": counts.by_attribute}
    rows = counts.by_size.items()
    return output.show(Grid(["size", "count"], rows, lines, fields, "by_size", counts.status))


def write_family(family: Stream | Implicants, facts: Facts, output: Output) -> int:
    # A stream's search goes on while it is written, so Ctrl-C must end it in good order there too.
    with family.run.clock.deferring_interrupts() if isinstance(family, Stream) else nullcontext():
        _write_family(family, facts, output)
    return exit_code(family.status)


def _write_family(family: Stream | Implicants, facts: Facts, output: Output) -> None:
    def summary() -> _Summary:
        return _summary(
            family, family.count if isinstance(family, Stream) else len(family), facts()
        )

    batches = family.batches() if isinstance(family, Stream) else iter([family.packed])
    if output.abridged:
        output.write(_abridged(batches, family.names, summary))
        return
    held, whole = (
        _hold(batches, len(family.names)) if isinstance(family, Stream) else (next(batches), True)
    )
    if not whole:
        note("a long list: it is written as found, summary last (--sorted holds it to sort it)")
    pieces = _WRITERS[output.chosen](chain([held], batches), family, summary, whole)
    with output.opened() as stream:
        for piece in pieces:
            stream.write(piece.encode() if isinstance(piece, str) else piece)


def _summary(outcome: Outcome, count: int, facts: dict[str, Any]) -> _Summary:
    lines = [visible(outcome.subject.headline(count, outcome.status))]
    for name, value in facts.items():
        text = "not known" if value is None else "empty" if value == () else shown(value)
        label = "core of all" if name == "core" and outcome.subject.only else name.replace("_", " ")
        lines.append(visible(f"{label}: {text}"))
    choices = outcome.subject.facts
    return _Summary(lines, choices | {"status": outcome.status, "count": count} | facts)


def _hold(batches: Iterator[Words], variables: int) -> tuple[Words, bool]:
    """The first batches as one, and whether that was all, in which case they are sorted."""
    held, words = [sets.no_sets(variables)], 0
    for batch in batches:
        held.append(batch)
        words += batch.size
        if words > HELD_WORDS:
            return np.concatenate(held), False
    return sets.sort(np.concatenate(held), variables), True


def _abridged(
    batches: Iterable[Words], names: tuple[str, ...], summary: Callable[[], _Summary]
) -> Iterator[str]:
    first, by_size = sets.no_sets(len(names)), Counter[int]()
    for batch in batches:
        sizes = sets.sizes(batch)
        by_size.update(dict(enumerate(np.bincount(sizes).tolist())))
        contenders = batch if len(first) < SHOWN else batch[sizes <= sets.sizes(first).max()]
        first = sets.sort(np.concatenate([first, contenders]), len(names))[:SHOWN]
    yield from (f"# {line}\n" for line in summary().lines)
    if by_size.total() > SHOWN:
        spread = (f"{count:,} of {size}" for size, count in sorted((+by_size).items()))
        yield f"# by size: {', '.join(spread)}\n"
    yield from (shown(each) + "\n" for each in sets.unpack(first, names))
    if by_size.total() > SHOWN:
        yield the_rest(by_size.total())


Family = Stream | Implicants
Pieces = Iterator[str | bytes]


def _spelled(batches: Iterable[Words], speller: Speller) -> Iterator[bytes]:
    return chain.from_iterable(map(speller, batches))


def _commented(sign: str, body: Pieces, summary: Callable[[], _Summary], whole: bool) -> Pieces:
    if not whole:
        yield from body
    yield from (f"{sign} {line}\n" for line in summary().lines)
    yield from body


def _text(
    batches: Iterable[Words], family: Family, summary: Callable[[], _Summary], whole: bool
) -> Pieces:
    speller = Speller([quoted(str(name)) for name in family.names], "", ", ", "\n", "{}\n")
    return _commented("#", _spelled(batches, speller), summary, whole)


def _latex(
    batches: Iterable[Words], family: Family, summary: Callable[[], _Summary], whole: bool
) -> Pieces:
    def table() -> Pieces:
        names = [latex(quoted(str(name))) for name in family.names]
        yield latex_opening([f"{family.subject.noun}s"], "l")
        yield from _spelled(batches, Speller(names, "", ", ", " \\\\\n", "$\\emptyset$ \\\\\n"))
        yield latex_closing(1, family.status)

    return _commented("%", table(), summary, whole)


def _json(
    batches: Iterable[Words], family: Family, summary: Callable[[], _Summary], whole: bool
) -> Pieces:
    opening = {"schema": SCHEMA} | (summary().fields if whole else {})
    yield f'{to_json(opening)[:-1]}, "{family.subject.noun.split()[-1]}s": ['
    speller = Speller(list(map(to_json, family.names)), ",\n[", ", ", "]", ",\n[]")
    spelled = _spelled(batches, speller)
    yield next(spelled, b"")[1:]  # no comma before the first
    yield from spelled
    yield "]}\n" if whole else f"], {to_json(summary().fields)[1:]}\n"


def _jsonl(batches: Iterable[Words], family: Family, *_: object) -> Pieces:
    yield from _spelled(
        batches, Speller(list(map(to_json, family.names)), "[", ", ", "]\n", "[]\n")
    )
    yield partial_mark("jsonl", family.status)


def _csv(batches: Iterable[Words], family: Family, *_: object) -> Pieces:
    """A column for each name, with 1 where the set holds it."""
    width = len(family.names)
    yield ",".join(csv_cell(str(name)) for name in family.names) + "\n"
    for chunk in chain.from_iterable(map(sets.in_chunks, batches)):
        lines = np.full((len(chunk), max(1, 2 * width)), ord(","), np.uint8)
        lines[:, : 2 * width : 2] = sets.to_flags(chunk, width).view(np.uint8) + ord("0")
        lines[:, -1] = ord("\n")
        yield lines.tobytes()
    yield partial_mark("csv", family.status)


_WRITERS: dict[str, Callable[..., Pieces]] = {
    "text": _text,
    "json": _json,
    "jsonl": _jsonl,
    "csv": _csv,
    "latex": _latex,
}
