"""The options that say how a table's values compare, and the little language of their values."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from rslogic.cli.streams import note
from rslogic.errors import OptionError
from rslogic.table import DecisionTable
from rslogic.table.declaring import declare, worst_first

_Texts = Annotated[
    list[str] | None, Parameter(allow_leading_hyphen=True, group="How values compare")
]


@dataclass(kw_only=True)
class Declaring:
    """
    Args:
        within: How far apart numbers are still alike: age=5,chol=10%; or 10% for all numbers.
        increasing: The columns in which more is better, the decision among them; or all.
        decreasing: The columns in which less is better; or all.
        order: A text column's values from low to high: "safety=low<med<high".
    """

    within: _Texts = None
    increasing: _Texts = None
    decreasing: _Texts = None
    order: _Texts = None

    def declared(self, table: DecisionTable) -> DecisionTable:
        if not (self.within or self.increasing or self.decreasing or self.order):
            return table
        directions: dict[str, Any] = {
            "increasing": _columns(self.increasing),
            "decreasing": _columns(self.decreasing),
            "order": _orders(self.order),
        }
        for within in _distances(self.within) or [None]:
            table = declare(table, within=within, **directions)
        for name, ranking in worst_first(table).items():
            note(f"{name}, {ranking}")
        return table


def _columns(texts: list[str] | None) -> str | list[str]:
    names = [_unquoted(each) for text in texts or () for each in _split(text, ",") if each]
    return "all" if names == ["all"] else names


def _distances(given: Any) -> list[Any]:
    """The distance for all numbers, if there is one, and then those by name, which override it."""
    if _is_table(given):
        return list(given)
    for_all, named = list[str](), list[str]()
    for text in given or ():
        first, *others = _split(text, ",")  # only the first may be bare, or 0,5 would pass
        (named if "=" in first else for_all).append(first)
        named += others
    if len(for_all) > 1:
        raise OptionError("--within has two distances for all numbers; name columns, as in age=5")
    by_name = _by_name("--within", named, "age=0.5,chol=10%")
    return [*for_all, by_name] if by_name else for_all


def _orders(given: Any) -> dict[str, Any]:
    if _is_table(given):
        [given] = given
    else:
        items = [each for text in given or () for each in _split(text, ",")]
        given = _by_name("--order", items, '"safety=low<med<high"')
    return {
        name: list(map(_unquoted, _split(levels, "<"))) if isinstance(levels, str) else levels
        for name, levels in given.items()
    }


def _is_table(given: Any) -> bool:
    """Whether a study file has given a table, in place of texts."""
    return bool(given) and isinstance(given[0], Mapping)


def _by_name(option: str, items: list[str], example: str) -> dict[str, str]:
    found = {}
    for item in filter(None, items):
        name, *value = _split(item, "=")
        if not value:
            raise OptionError(f"{option} cannot read {item!r}; write it as {example}")
        if (name := _unquoted(name)) in found:
            raise OptionError(f"{option} names {name!r} twice")
        found[name] = "=".join(value)
    return found


def _split(text: str, sign: str) -> Iterator[str]:
    """The pieces between those signs that are not in double quotes."""
    start = 0
    for mark in re.finditer(f'"[^"]*"|{sign}', text):
        if mark[0] == sign:
            yield text[start : mark.start()].strip()
            start = mark.end()
    yield text[start:].strip()


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch('".*"', text, re.DOTALL) else text
