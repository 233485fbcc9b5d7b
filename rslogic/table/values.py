"""Values outside their table: matching them to another table's, and saving them as JSON."""

from collections.abc import Callable, Hashable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import Any

from rslogic.arrays import Codes
from rslogic.errors import InputError
from rslogic.table.column import Column, identity, is_number, recode
from rslogic.table.interval import Interval
from rslogic.table.numerals import EXACT, parse_either_mark, without_unit
from rslogic.table.roles import tidy


def value_key(value: Any) -> Hashable:
    """A key that is the same for one cell however its column was typed.

    The cell `1` is text in a column of `1, 2, more` and a number in a column of `1, 2`; a frame's
    True or date is text once saved as CSV. `007` stays apart from 7, and True from 1.
    """
    if isinstance(value, date | time):
        value = str(value).removesuffix(" 00:00:00")
    if isinstance(value, Decimal) and value != value.to_integral_value():
        return float(value)
    if not isinstance(value, str):
        return identity(value)
    text = tidy(value)
    if text.lower() in ("true", "false"):
        return identity(text.lower() == "true")
    number = parse_either_mark(without_unit(text))
    return text if number is None else number


def same_value(a: Any, b: Any) -> bool:
    """Whether values from two tables stand for the same cell."""
    return value_key(a) == value_key(b)


def match_codes(column: Column, values: Sequence[Any]) -> Codes:
    """The column's cells as positions in another table's `values`; len(values) for a new value.

    An equal value wins over one that only shares its `value_key`, and texts that differ once tidied
    never match, so "1.1" and "1.10" stay apart. Missing cells keep their codes.
    """
    exact = {identity(value): at for at, value in enumerate(values)}
    alike: dict[Hashable, list[int]] = {}
    for at, value in enumerate(values):
        alike.setdefault(value_key(value), []).append(at)

    def find(value: Any) -> int:
        if identity(value) in exact:
            return exact[identity(value)]
        near = alike.get(value_key(value), [])
        if isinstance(value, str):
            text = tidy(value)
            near = [
                at for at in near if not isinstance(values[at], str) or tidy(values[at]) == text
            ]
        return min(near, key=lambda at: values[at] != str(value), default=len(values))

    return recode(column.codes, [find(value) for value in column.values])


# What JSON cannot hold is saved as {tag: text}.
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "Decimal": Decimal,
    "Fraction": lambda text: Fraction(*map(int, text.split("/"))),
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda text: timedelta(microseconds=int(text)),
}


def value_to_json(value: Any) -> Any:
    """A cell's value as strict JSON data, from which `value_from_json` gives it back whole."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int | float) and abs(value) < EXACT:
        return value
    if isinstance(value, float):
        return value if isfinite(value) else {"float": str(value)}
    if isinstance(value, Interval):
        return {"interval": [value_to_json(value.low), value_to_json(value.high)]}
    data = None
    if isinstance(value, timedelta):
        data = {"timedelta": str(value // timedelta(microseconds=1))}
    elif isinstance(value, date | time):
        data = {
            "datetime" if isinstance(value, datetime) else type(value).__name__: value.isoformat()
        }
    elif type(value) in (int, Decimal, Fraction):
        data = {type(value).__name__: str(value)}
    if data is None or value_from_json(data) != value:
        raise InputError(
            f"the value {value!r} cannot be saved exactly; turn its column into text or numbers"
        )
    return data


def value_from_json(data: Any) -> Any:
    """The value that `value_to_json` saved."""
    value = None
    try:
        match data:
            case None | str() | int() | float():
                return data
            case {"interval": [low, high]}:
                ends = value_from_json(low), value_from_json(high)
                if all(map(is_number, ends)) and ends[0] < ends[1]:
                    value = Interval(*ends)
            case dict():
                [(tag, text)] = data.items()
                value = _FROM_TEXT[tag](text) if isinstance(text, str) else None
        if value is not None and value == value:
            return value
    except (ValueError, ArithmeticError, KeyError, TypeError):
        pass
    raise InputError(f"{data!r:.80} is not a saved value")
