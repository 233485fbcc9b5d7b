"""What every format's reader gives."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rslogic.errors import InputError
from rslogic.files.limits import check_shape
from rslogic.output.phrases import counted
from rslogic.table.column import Column

Line = tuple[int, list[str]]  # a line's number from 1, and its cells


@dataclass
class RawColumn:
    """A column as spelt in the file: its distinct texts, and each row's position among them.

    A long column of measurements has too many texts to keep. Its plain numbers are parsed in
    bulk and stand in `numbers`, in pieces and in row order, for the rows whose index is -1.
    """

    texts: list[str]
    index: NDArray[np.signedinteger[Any]]
    numbers: Sequence[NDArray[np.float64]] = ()


@dataclass(frozen=True)
class Attribute:
    """What a file declares of a column."""

    name: str
    type: Literal["numeric", "symbolic", "string", "nominal"] | None = None
    values: tuple[Any, ...] = ()  # of a nominal or ordered attribute


@dataclass
class RawTable:
    attributes: list[Attribute]
    columns: Sequence[RawColumn | Callable[[], Column]]  # the latter if the file holds no text
    marks: frozenset[str]
    quotes: str = ""  # the quotes that texts still carry; a quoted mark is a value
    decimal: str | None = "."  # None where the file leaves the decimal mark open
    outputs: Sequence[int] = ()
    ignored: Sequence[int] = ()
    directions: Mapping[str, str] = field(default_factory=dict)  # increasing or decreasing, by name
    facts: Mapping[str, Any] = field(default_factory=dict)  # for the Source


def index_type(texts: Sequence[str]) -> np.dtype[Any]:
    """The smallest type that holds -1 and every position in `texts`."""
    return np.min_scalar_type(-1 - len(texts))


def collect(rows: Iterator[Sequence[str]], width: int) -> list[RawColumn]:
    """The raw columns of rows that all have `width` cells."""
    seen: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    indexes = [array("i") for _ in range(width)]
    while batch := list(islice(rows, max(1, 200_000 // width))):
        check_shape(len(indexes[0]) + len(batch), width)
        for texts, index, cells in zip(seen, indexes, zip(*batch, strict=True), strict=True):
            index.extend(map(texts.__getitem__, cells))
    return [
        RawColumn(list(texts), np.array(index, np.int32))
        for texts, index in zip(seen, indexes, strict=True)
    ]


def ragged(line: int, cells: int, width: int, hint: str = "") -> InputError:
    return InputError(
        f"line {line} has {counted(cells, 'cell')}, but the table has "
        f"{counted(width, 'column')}{hint and '; '}{hint}"
    )


def unclosed_quote(line: int) -> InputError:
    return InputError(f"line {line} has a quote that is not closed where its cell ends")
