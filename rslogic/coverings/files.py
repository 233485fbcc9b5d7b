"""Reading a covering system: from JSON, or from a table whose cells hold several values."""

import io
import re
from collections.abc import Hashable
from reprlib import repr as brief
from typing import Any

from rslogic.coverings.multivalued import system_from_table
from rslogic.coverings.system import CoveringSystem
from rslogic.errors import InputError, OptionError, unknown
from rslogic.files.reading import File, held, name_of, naming, parse_json, read_text
from rslogic.table import read_table
from rslogic.table.roles import by_name, tidy

_KEYS = ("coverings", "decisions", "description")
_SHAPE = '{"coverings": {"price": [["x", "y"], ["y"]]}, "decisions": {"x": "no", "y": "yes"}}'
_OPENING = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')


def read_system(
    path: File, *, separator: str = "|", objects: str | None = None, **reading: Any
) -> CoveringSystem:
    """Read a system from a path, an open file, or "-" for standard input.

    JSON holds the arguments of `CoveringSystem`, under "coverings" and "decisions". Any other file
    is a table, read with the keywords of `read_table`, in which each value is a block.

    Args:
        separator: What stands between the values in a table's cell, as in `good|fair`.
        objects: The table's column of names. Left out, objects are row positions from 0.
    """
    path = held(path)
    if not is_json(path, reading.get("format")):
        spelling = {key: reading.get(key) for key in ("na", "case", "decimal")}
        return system_from_table(read_table(path, **reading), separator, objects, **spelling)
    for key, value in {"objects": objects, **reading}.items():
        if key not in ("format", "encoding") and value is not None:
            raise OptionError(f"{key} is for reading a table, and {name_of(path)} is JSON")
    with naming(path):
        text = read_text(path, reading.get("encoding"))
        return _from_json(parse_json(text, object_pairs_hook=by_name))


def is_json(file: io.BytesIO | io.StringIO, format: str | None = None) -> bool:
    """Whether the format says JSON, or else the name or the start of a `held` file."""
    if format is not None:
        return format == "json"
    start = file.getvalue()[:1024]
    opens = _OPENING.match(start.encode() if isinstance(start, str) else start)
    return bool(opens) or file.name.lower().removesuffix(".gz").endswith(".json")


def _from_json(document: Any) -> CoveringSystem:
    if not isinstance(document, dict) or not isinstance(document.get("coverings"), dict):
        raise InputError(f"a covering system is written as {_SHAPE}")
    for key in () if "decisions" in document else document:
        if key not in _KEYS:  # it may be the decisions, misspelt
            raise InputError(str(unknown("key", key, _KEYS)))
    coverings = {name: _blocks(name, each) for name, each in document["coverings"].items()}
    # A key in JSON is always text, so the object 1 of a block has its decision under "1".
    numbers = {
        str(x): x
        for blocks in coverings.values()
        for block in blocks.values()
        for x in block
        if not isinstance(x, str)
    }
    for blocks in coverings.values():
        for block in blocks.values():
            block[:] = [numbers.get(x, x) for x in block]
    decisions = document.get("decisions")
    if isinstance(decisions, dict):
        decisions = {numbers.get(x, x): _decision(x, value) for x, value in decisions.items()}
    elif decisions is not None:
        raise InputError(f'"decisions" gives each object its class, as in {_SHAPE}')
    return CoveringSystem(coverings, decisions)


def _blocks(name: str, given: Any) -> dict[Hashable, list[Any]]:
    """The blocks by their names, or by their numbers from 1."""
    if not isinstance(given, list | dict):
        raise InputError(f"covering {name!r} must be a list of blocks, not {brief(given)}")
    blocks: dict[Hashable, list[Any]] = {}
    for key, block in given.items() if isinstance(given, dict) else enumerate(given, 1):
        if not isinstance(block, list) or not all(type(x) in (str, int) for x in block):
            raise InputError(
                f"covering {name!r}: block {brief(key)} must be a list of names or whole numbers, "
                f"not {brief(block)}"
            )
        blocks[key] = [tidy(x) if isinstance(x, str) else x for x in block]
    return blocks


def _decision(x: str, value: Any) -> Hashable:
    if isinstance(value, list | dict):
        raise InputError(
            f"the decision of {brief(x)} must be one value, not {brief(value)}; "
            'write "decisions" as {object: class}'
        )
    value = tidy(value) if isinstance(value, str) else value
    return None if value in ("", "?") else value
