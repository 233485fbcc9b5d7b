"""What takes part in a comparison: our heuristics by name, and the user's own functions."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

from rslogic.criteria.criterion import Table
from rslogic.errors import OptionError, check_choice
from rslogic.heuristics.methods import METHODS, objection
from rslogic.logic.answers import Names
from rslogic.table import DecisionTable
from rslogic.table.roles import repeated

Function = Callable[[Any], Iterable[str]]
Given = str | Function | tuple[str, Function]


class Entrant(NamedTuple):
    name: str
    function: Function | None = None
    """The user's own; without one, `name` is a heuristic's."""

    @property
    def kind(self) -> str | None:
        """What it is known to aim at."""
        return None if self.function else METHODS[self.name].kind


class FunctionError(Exception):
    """The user's function raised, or gave no set of attributes."""


def entrants_of(methods: str | Iterable[Given]) -> list[Entrant]:
    given = [methods] if isinstance(methods, str) or callable(methods) else methods
    entrants = list(dict.fromkeys(map(_entrant, given)))
    names = [each.name for each in entrants]
    if not names:
        raise OptionError(f"name at least one method of {', '.join(METHODS)}")
    if twice := repeated(names):
        raise OptionError(f"two methods are named {twice[0]!r}; give each as (name, function)")
    return entrants


def usual_entrants(table: Table) -> list[Entrant]:
    sort = "table" if isinstance(table, DecisionTable) else "system"
    usual = (name for name, each in METHODS.items() if sort in each.usual_for)
    return [Entrant(name) for name in usual if not objection(table, name)]


def _entrant(given: Any) -> Entrant:
    if callable(given):
        return Entrant(getattr(given, "__name__", type(given).__name__), given)
    if isinstance(given, tuple | list) and len(given) == 2 and callable(given[1]):
        return Entrant(str(given[0]), given[1])
    if not isinstance(given, str):
        raise OptionError(f"a method is a name, a function or (name, function), not {given!r:.60}")
    check_choice("method", given, METHODS)
    return Entrant(given)


def chosen_by(function: Function, table: Table) -> Names:
    """What the function returns, checked, and in column order."""
    known = table.attributes
    most = 10 * len(known) + 1  # room for repeats, but not for a generator without end
    try:
        found: Any = function(table)
        found = [found] if isinstance(found, str) else getattr(found, "attributes", found)
        names = list(islice(found, most)) if isinstance(found, Iterable) else None
    except (Exception, SystemExit) as error:
        raise FunctionError(f"raised {type(error).__name__}: {error!s:.200}") from error
    if names is None or len(names) == most:
        raise FunctionError(f"returned {found!r:.60}, not the names of some attributes")
    allowed = set(known)
    for name in names:
        if not isinstance(name, str) or name not in allowed:
            raise FunctionError(f"returned {name!r:.60}, which is not the name of an attribute")
    return tuple(filter(set(names).__contains__, known))
