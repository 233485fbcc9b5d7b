"""What a condition asks of a cell, where that is more than one value; and how rules are written."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil, floor, inf
from typing import Any

from rslogic.output.escaping import quoted, visible
from rslogic.table import Interval, value_to_json
from rslogic.table.column import is_number
from rslogic.table.comparisons import as_printed
from rslogic.table.interval import WHOLE


@dataclass(frozen=True)
class Between:
    """The values from `low` to `high`, both included. An end that is None sets no bound."""

    low: Any = None
    high: Any = None
    order: Sequence[Any] = field(default=(), compare=False, repr=False)
    """The values from low to high, if they have no order of their own."""
    whole: str | None = field(default=None, compare=False, repr=False)
    """As for an `Interval`: a rule says `= 0` for the whole numbers from -0.3 to 0.3."""

    def __contains__(self, x: object) -> bool:
        chain: list[Any] = [each for each in (self.low, x, self.high) if each is not None]
        with suppress(TypeError, ValueError):
            if self.order or all(map(is_number, chain)):
                chain = list(map(self.order.index if self.order else as_printed, chain))
            return x is not None and chain == sorted(chain)
        return False


@dataclass(frozen=True)
class Like:
    """`values` are `value` itself, and those of the training table that count as alike to it."""

    value: Any
    values: tuple[Any, ...] = field(compare=False, repr=False)

    def __contains__(self, x: object) -> bool:
        return x in self.values


def condition_to_json(value: Any) -> Any:
    if isinstance(value, Between):
        return {"between": [value_to_json(value.low), value_to_json(value.high)]}
    if isinstance(value, Like):
        return {"like": value_to_json(value.value)}
    return value_to_json(value)


_SIGNS = ("&", "=", "}", " in ", " like ", " < ", " > ", " | ")


def _word(text: str) -> str:
    """In quotes if it could be taken for a part of the rule."""
    if text == "?" or any(sign in text for sign in _SIGNS):
        return visible('"' + text.replace('"', '""') + '"')
    return quoted(text)


def value_text(value: Any) -> str:
    if value is None:
        return "?"
    return str(value) if isinstance(value, Interval) else _word(str(value))


def condition_text(name: str, value: Any) -> str:
    """As people write it: `a = 1`, `age >= 55`, `18 <= age < 65`, `town like Hue`."""
    name = _word(name)
    if isinstance(value, Like):
        return f"{name} like {value_text(value.value)}"
    if isinstance(value, Interval):
        return _interval_text(name, value)
    if isinstance(value, Between) and value.whole:
        return _bounds_text(name, ceil(value.low), floor(value.high), "<=")
    if isinstance(value, Between):
        return _bounds_text(name, value.low, value.high, "<=")
    return f"{name} = {value_text(value)}"


def _interval_text(name: str, interval: Interval) -> str:
    low, high = (None if abs(end) == inf else end for end in (interval.low, interval.high))
    if interval.whole is None:
        ends = (None if end is None else str(end).removesuffix(".0") for end in (low, high))
        return _bounds_text(name, next(ends), next(ends), "<")
    least, greatest = WHOLE[interval.whole]
    first, last = None if low is None else ceil(low), None if high is None else ceil(high) - 1
    if (only := least if first is None else first) == (greatest if last is None else last):
        return f"{name} = {only}"
    return _bounds_text(name, first, last, "<=")


def _bounds_text(name: str, low: Any, high: Any, below: str) -> str:
    if high is None:
        return f"{name} != ?" if low is None else f"{name} >= {value_text(low)}"
    if low == high:
        return f"{name} = {value_text(low)}"
    return f"{value_text(low)} <= " * (low is not None) + f"{name} {below} {value_text(high)}"


def premise_text(conditions: Iterable[str]) -> str:
    return " & ".join(conditions) or "always"


def conclusion_text(name: str, values: Sequence[Any]) -> str:
    if len(values) == 1:
        return condition_text(name, values[0])
    return f"{_word(name)} in {{{', '.join(map(value_text, values))}}}"
