"""The errors that a user can cause, and the checks that many modules share."""

import sys
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from importlib import import_module
from math import inf
from numbers import Integral
from types import ModuleType


class RslogicError(Exception):
    """Base of every error that a user can cause. The message names the cause and the way out."""


class InputError(RslogicError, ValueError):
    """A file, table or formula that cannot be read as given."""


class OptionError(RslogicError, ValueError):
    """An argument that is unknown, out of range, or meaningless for this table."""


class TooLargeError(RslogicError):
    """An input or an answer past a stated limit."""


class OutOfTimeError(RslogicError):
    """Time ran out on a question that has no partial answer."""


class MissingExtraError(RslogicError, ImportError):
    """A feature whose optional dependency is not installed."""


def unknown(what: str, name: object, known: Iterable[object]) -> OptionError:
    """The error for a name that is not among `known`, with the nearest ones."""
    names = [str(each) for each in known]
    folded = {each.casefold(): each for each in names}
    near = [folded[each] for each in get_close_matches(str(name).casefold(), folded)]
    if near and len(names) > 10:
        hint = "did you mean " + " or ".join(map(repr, near)) + "?"
    elif names:
        hint = "choose from " + ", ".join(map(repr, names[:10])) + (", ..." if names[10:] else "")
    else:
        hint = "there is none to choose from"
    return OptionError(f"unknown {what} {name!r}; {hint}")


def check_choice(what: str, name: object, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise unknown(what, name, known)


def whole_number(name: str, value: int, least: int, most: float = inf) -> int:
    """`value` as an int, if it is a whole number in range."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= value <= most:
        span = f"{least} or more" if most == inf else f"from {least} to {most}"
        raise OptionError(f"{name} must be a whole number, {span}, not {value!r}")
    return int(value)


def whole_or_none(name: str, value: int | None, least: int, most: float = inf) -> int | None:
    return None if value is None else whole_number(name, value, least, most)


# The packages are named, so that the command works however rslogic itself was installed.
EXTRAS = {
    "pyeda": "pyeda",
    "pandas": "pandas",
    "sklearn": "scikit-learn",
    "dask": '"dask[distributed]"',
    "report": "jinja2 matplotlib",
}
# Without this, gcc 14 and later refuse its C source.
_PYEDA_FLAGS = "CFLAGS=-Wno-error=incompatible-pointer-types "


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say in one line how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        flags = _PYEDA_FLAGS if extra == "pyeda" and sys.platform != "win32" else ""
        raise MissingExtraError(
            f"this needs the extra rslogic[{extra}]; install it with: "
            f"{flags}pip install {EXTRAS[extra]}"
        ) from error
