"""LERS: `< roles >` if any, `[ names ]`, then the cells as one stream of words."""

import re
from collections.abc import Iterator
from itertools import chain

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.raw import Attribute, Line, RawTable, collect, ragged
from rslogic.table.readers.tokens import split_words, unquote
from rslogic.table.roles import tidy


def read_lers(data: bytes, hints: Hints) -> RawTable:
    lines, letters = split_words(data, "!", touching="!"), None
    first = next(lines, (1, ["<"]))
    lines = chain([first], lines)
    if not first[1][0].startswith("["):
        letters, lines = _read_list(lines, "<", ">")
    names, lines = _read_list(lines, "[", "]")
    roles = "a" * (len(names) - 1) + "d" if letters is None else "".join(letters).lower()
    if not roles or set(roles) - set("adx"):
        raise InputError("the roles between < and > must each be a, d or x")
    if len(roles) != len(names):
        raise InputError(f"there are {len(roles)} roles in < >, but {len(names)} names in [ ]")
    check_limit("columns", len(names))
    return RawTable(
        [Attribute(unquote(tidy(name), '"')) for name in names],
        collect(_rows(lines, len(names)), len(names)),
        hints.marks() | {"?", "*", "-"},
        '"',
        outputs=[at for at, role in enumerate(roles) if role == "d" and letters],
        ignored=[at for at, role in enumerate(roles) if role == "x"],
    )


def _read_list(lines: Iterator[Line], start: str, end: str) -> tuple[list[str], Iterator[Line]]:
    """The words between two brackets, and the lines that follow."""
    items: list[str] = []
    for number, words in lines:
        if not items and not words[0].startswith(start):
            raise InputError(f"line {number} should start a list with {start!r}")
        for at, word in enumerate(words):
            items.append(word)
            # In `[ dose[mg] d ]` the first closing bracket is part of a name.
            if word.endswith(end) and not re.search(rf".\{start}", word):
                items[0] = items[0][1:]
                items[-1] = items[-1][:-1]
                rest = [(number, words[at + 1 :])] if words[at + 1 :] else []
                return list(filter(None, items)), chain(rest, lines)
    raise InputError(f"the file ends before its list in {start} {end} does")


def _rows(lines: Iterator[Line], width: int) -> Iterator[list[str]]:
    """A row may span lines, and a line may hold several rows.

    Where most lines are exactly one row, though, a row that ends within a line shows that a cell
    has been lost or added, and that those after it would land in the wrong columns.
    """
    pending: list[str] = []
    suspect, shifted, balance = (0, 0), False, 0
    for number, words in lines:
        if not pending and not shifted:
            suspect = number, len(words)
        balance += 1 if len(words) == width else -1
        shifted = shifted or (bool(pending) and len(pending) + len(words) > width)
        pending += words
        whole = len(pending) - len(pending) % width
        yield from (pending[at : at + width] for at in range(0, whole, width))
        del pending[:whole]
    if pending or (shifted and balance >= 0):
        raise ragged(*suspect, width)
