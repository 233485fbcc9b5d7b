"""Which columns are conditions, which is the decision, and which are left out."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from numbers import Integral
from typing import Any

import numpy as np

from rslogic.errors import InputError, OptionError, unknown
from rslogic.output.phrases import listed
from rslogic.table.column import Column


class Declared(Enum):
    DECLARED = "the decision that the file declares, else the last column"

    def __repr__(self) -> str:
        return self.name


DECLARED = Declared.DECLARED
_SPACES = re.compile(r"[\xa0\u2007\u2009\u202f]")  # thin or not breaking

Decision = str | int | Declared | None
Names = str | int | Iterable[str | int]


def tidy(text: str) -> str:
    """Text without spaces round it, with plain spaces inside it, and with accents composed."""
    if text.isascii():
        return text.strip()
    text = _SPACES.sub(" ", text.strip().strip("\u200b\ufeff").strip())
    return unicodedata.normalize("NFC", text)


def one_or_many(given: Any) -> list[Any]:
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def by_name(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """A mapping from names as a person typed them, none of which may come twice."""
    if twice := repeated(tidy(name) for name, _ in pairs):
        raise InputError(f"the key {twice[0]!r:.60} is given more than once; remove or rename one")
    return {tidy(name): value for name, value in pairs}


def check_distinct(names: Iterable[str]) -> None:
    if twice := repeated(names):
        raise InputError(f"more than one column is named {twice[0]!r}; rename one of them")


def locate(columns: Names, names: Sequence[str], *, by_number: bool = True) -> list[int]:
    """Positions of columns given by name, by position from 0, or in text by number from 1."""
    position = {name: at for at, name in enumerate(names)}

    def find(column: object) -> int:
        if by_number and isinstance(column, Integral) and not isinstance(column, bool):
            if -len(names) <= int(column) < len(names):
                return int(column) % len(names)
            raise OptionError(f"no column is at position {column}; there are {len(names)}")
        if isinstance(column, str):
            for name in (column, tidy(column)):
                if name in position:
                    return position[name]
            if (
                by_number
                and column.isdecimal()
                and len(column) < 10
                and 1 <= int(column) <= len(names)
            ):
                return int(column) - 1
        raise unknown("column", column, names)

    return [find(column) for column in one_or_many(columns)]


def assign_roles(
    names: Sequence[str],
    decision: Decision,
    drop: Names,
    outputs: Sequence[int] = (),
    ignored: Iterable[int] = (),
) -> tuple[list[int], int | None]:
    """The positions of the conditions and of the decision.

    `outputs` and `ignored` are the decisions that a file declares and the columns that it omits.
    """
    check_distinct(names)
    dropped = set(locate(drop, names))
    left_out = dropped.union(ignored)
    if all(at in left_out for at in range(len(names))):
        raise InputError("the table has no columns" + " left after --drop" * bool(dropped))
    target = None
    if decision is DECLARED:
        choices = [at for at in outputs if at not in dropped] or outputs[:1]
        if len(choices) > 1:
            several = listed([repr(names[at]) for at in choices])
            raise InputError(
                f"several decisions are declared ({several}); pick one with --decision"
            )
        target = choices[0] if choices else max(set(range(len(names))) - left_out)
    elif decision is not None:
        [target] = locate([decision], names)
    if target is not None and target in dropped:
        raise OptionError(
            f"{names[target]!r} is the decision, so it cannot be dropped; "
            "name another with --decision, or use --no-decision"
        )
    if target in outputs:
        left_out.update(outputs)
    return [at for at in range(len(names)) if at not in left_out and at != target], target


def check_decided(target: Column, option: str = "--drop-undecided") -> None:
    if target.missing:
        rows = (np.flatnonzero(target.codes < 0) + 1).tolist()
        raise InputError(
            f"the decision {target.name!r} is missing in row{'s' * (len(rows) > 1)} "
            f"{listed(rows)} (counting from 1); {option} leaves such rows out"
        )
