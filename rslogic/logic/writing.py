"""Writing a family of packed sets, in compiled code and without unpacking them.

A family that fits in a few megabytes is sorted, with its summary on top. A larger one is written
as it is found, with the summary at the end, so memory stays flat and a time-out or Ctrl-C never
waits for a long write.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from io import StringIO
from itertools import chain
from typing import Any

import numpy as np

from rslogic.arrays import Words
from rslogic.errors import check_choice
from rslogic.logic import sets
from rslogic.output import latex
from rslogic.output.escaping import csv_cell, quoted, visible
from rslogic.output.grids import partial_mark, shown
from rslogic.output.outcome import Outcome
from rslogic.output.result import SHOWN, the_rest
from rslogic.output.spelling import Speller
from rslogic.output.strict_json import SCHEMA, to_json

HELD_WORDS = 1 << 20
CUTS_MAKE_THE_CORE = (
    "these cuts were chosen to leave nothing spare, so other cuts give another core"
)

Pieces = Iterator[str | bytes]


class SetOutcome(Outcome):
    """Some sets or their number, and what else the search has shown."""

    _facts: Mapping[str, Any]

    @property
    def facts(self) -> Mapping[str, Any]:
        return self._facts

    def total(self) -> int:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.subject.headline(self.total(), self.status)

    @property
    def core(self) -> tuple[str, ...] | None:
        """What all the sets hold, whatever the filters; None until the search has shown it."""
        return self.facts.get("core")

    def summary(self) -> list[str]:
        lines = [self.subject.headline(self.total(), self.status)]
        for name, value in self.facts.items():
            if self.complete and not self.total() and name != "core":
                continue  # there is no set whose size or cost could be told
            text = "not known" if value is None else "empty" if value == () else shown(value)
            label = "core of all" if name == "core" and self.subject.only else name
            if name == "core" and value and self.subject.basis.discerning_cuts:
                text += f" ({CUTS_MAKE_THE_CORE})"
            lines.append(f"{label.replace('_', ' ')}: {text}")
        return list(map(visible, lines))

    def fields(self) -> dict[str, Any]:
        return {**self.subject.facts, "status": self.status, "count": self.total(), **self.facts}


class PackedSets(SetOutcome):
    """Sets that come packed, in batches."""

    names: tuple[str, ...]
    is_sorted = True
    """False once the family has proved too long to be held and sorted for writing."""

    def batches(self) -> Iterator[Words]:
        raise NotImplementedError

    def start(self) -> tuple[Words, Iterator[Words] | None]:
        """The first sets and the other batches; or all the sets, sorted, and None."""
        batches, held, words = self.batches(), [sets.no_sets(len(self.names))], 0
        for batch in batches:
            held.append(batch)
            if (words := words + batch.size) > HELD_WORDS:
                self.is_sorted = False
                return np.concatenate(held), batches
        return sets.sort(np.concatenate(held), len(self.names)), None

    def encoded(self, format: str) -> Iterator[bytes]:
        return (each.encode() if isinstance(each, str) else each for each in self._pieces(format))

    def lines(self, format: str = "text") -> Iterator[str]:
        check_choice("format", format, _WRITERS)
        return _whole_lines(PackedSets.encoded(self, format))

    def _pieces(self, format: str) -> Pieces:
        check_choice("format", format, _WRITERS)
        first, rest = self.start()
        return _WRITERS[format](chain([first], rest or ()), self, rest is None)

    def preview(self, width: int | None = None) -> Iterator[str]:
        variables = len(self.names)
        first, by_size = sets.no_sets(variables), Counter[int]()
        for batch in self.batches():
            sizes = sets.sizes(batch)
            by_size.update(dict(enumerate(np.bincount(sizes).tolist())))
            contenders = batch if len(first) < SHOWN else batch[sizes <= sets.sizes(first).max()]
            first = sets.sort(np.concatenate([first, contenders]), variables)[:SHOWN]
        yield from (f"# {line}\n" for line in self.summary())
        if by_size.total() > SHOWN:
            spread = (f"{count:,} of {size}" for size, count in sorted((+by_size).items()))
            yield f"# {'' if self.complete else 'found so far, '}by size: {', '.join(spread)}\n"
        yield from (shown(each) + "\n" for each in sets.unpack(first, self.names))
        if by_size.total() > SHOWN:
            yield the_rest(by_size.total())


def _whole_lines(pieces: Iterable[bytes]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        whole, newline, rest = (rest + piece.decode()).rpartition("\n")
        yield from StringIO(whole + newline)


def _spelled(batches: Iterable[Words], speller: Speller) -> Iterator[bytes]:
    return chain.from_iterable(map(speller, batches))


def _commented(sign: str, body: Pieces, family: PackedSets, whole: bool) -> Pieces:
    if not whole:
        yield from body
    yield from (f"{sign} {line}\n" for line in family.summary())
    yield from body


def _text(batches: Iterable[Words], family: PackedSets, whole: bool) -> Pieces:
    speller = Speller([quoted(str(name)) for name in family.names], "", ", ", "\n", "{}\n")
    return _commented("#", _spelled(batches, speller), family, whole)


def _latex(batches: Iterator[Words], family: PackedSets, whole: bool) -> Pieces:
    def table() -> Pieces:
        names, first = [quoted(str(name)) for name in family.names], next(batches)
        # Of a sorted list the last are the largest; of another, any sets will do.
        longest = max(
            (len(", ".join(each)) for each in sets.unpack(first[-999:], names)), default=0
        )
        heading = latex.heading(f"{family.subject.noun}s")
        layout = latex.Tabular(
            [latex.ColumnSize(heading, False, longest, max(map(len, ["", *names])))]
        )
        speller = Speller([*map(latex.text, names)], "", ", ", " \\\\\n", "$\\emptyset$ \\\\\n")
        rows, page_break = (
            max(1, latex.LINES_A_PAGE // layout.height([longest])),
            layout.page_break(),
        )
        yield layout.opening()
        pages = (
            b[at : at + rows] for b in chain([first], batches) for at in range(0, len(b), rows)
        )
        for number, page in enumerate(pages):
            yield page_break * bool(number)
            yield from speller(page)
        yield layout.closing(family.status)

    return _commented("%", table(), family, whole)


def _json(batches: Iterable[Words], family: PackedSets, whole: bool) -> Pieces:
    opening = {"schema": SCHEMA} | (family.fields() if whole else {})
    yield f'{to_json(opening)[:-1]}, "{family.subject.noun.split()[-1]}s": ['
    speller = Speller(list(map(to_json, family.names)), ",\n[", ", ", "]", ",\n[]")
    spelled = _spelled(batches, speller)
    yield next(spelled, b"")[1:]  # no comma before the first
    yield from spelled
    yield "]}\n" if whole else f"], {to_json(family.fields())[1:]}\n"


def _jsonl(batches: Iterable[Words], family: PackedSets, *_: object) -> Pieces:
    yield from _spelled(
        batches, Speller(list(map(to_json, family.names)), "[", ", ", "]\n", "[]\n")
    )
    yield partial_mark("jsonl", family.status)


def _csv(batches: Iterable[Words], family: PackedSets, *_: object) -> Pieces:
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
