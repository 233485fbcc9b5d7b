"""Columns that are read exactly as given, but perhaps not as meant."""

import re
from collections.abc import Container, Sequence
from itertools import islice
from unicodedata import normalize

from rslogic.output.phrases import listed
from rslogic.table.column import Column
from rslogic.table.numerals import parse_number, without_unit

FEW = 8  # below this many values, a column's look says little
FEWEST_IDS = 5  # unless it names or numbers the rows
MOST_CLASSES = 30  # of numbers, in a decision that nobody named


def notes_on(columns: Sequence[Column], declared: Container[str]) -> list[str]:
    notes = []
    if not columns:
        notes.append("the table has no condition attributes; if it should, check --delimiter")
    columns = [column for column in columns if column.name not in declared]
    if unique := [repr(column.name) for column in columns if is_nearly_unique(column)]:
        subject = "column {} is" if len(unique) == 1 else "columns {} are"
        notes.append(
            f"{subject.format(listed(unique))} different in nearly every row, which alone tells "
            "the rows apart; leave out an id with --drop, or give a measurement --within or "
            "--discretize"
        )
    for column in columns:
        if words := _words_among_numbers(column):
            notes.append(
                f"column {column.name!r} is compared as text, since it holds {listed(words)} among "
                "its numbers; if that marks a missing cell, list it with --na"
            )
        if twins := _twins(column):
            notes.append(
                f"column {column.name!r} holds both {twins[0]!r:.60} and {twins[1]!r:.60}, which "
                "count as two values; if they are one, spell them alike"
            )
    return notes


def doubt_on(last: Column) -> str | None:
    """What speaks against the last column as the decision."""
    if not last.numeric or len(last.values) <= MOST_CLASSES:
        return None
    return (
        f"no decision is named, and the last column, {last.name!r}, holds {len(last.values):,} "
        "different numbers, which look like measurements and not classes; name the decision with "
        "--decision (decision= in Python), even if it is this column, or use --no-decision"
    )


def is_nearly_unique(column: Column) -> bool:
    values = column.values
    if len(values) >= FEW:
        known = len(column) - column.missing
        return len(values) >= 0.9 * known and 2 * known >= len(column)
    if not len(values) == len(column) >= FEWEST_IDS:
        return False
    return bool(
        values[-1] - values[0] == len(values) - 1 if column.numeric else type(values[0]) is str
    )


def _twins(column: Column) -> tuple[str, str] | None:
    """Two texts that differ only in spacing, in the width of letters, or by a full stop."""
    seen: dict[str, str] = {}
    for text in () if column.numeric else column.values[:1000]:
        if isinstance(text, str):
            key = " ".join(normalize("NFKC", text).split()).removesuffix(".")
            if (other := seen.setdefault(key, text)) != text:
                return other, text
    return None


def _words_among_numbers(column: Column) -> list[str]:
    count = len(column.values)
    if column.numeric or count < FEWEST_IDS:
        return []
    if count < FEW + 2 and not any(re.fullmatch(r"-?\d+\.\d+", str(v)) for v in column.values):
        return []  # 1, 2, 3, 4 and "more" are grades
    words = (
        value
        for value in column.values
        if not isinstance(value, str) or parse_number(without_unit(value), padded=True) is None
    )
    first = list(islice(words, 3))
    return [repr(word) for word in first] if len(first) < 3 else []
