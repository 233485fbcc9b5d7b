"""`--options study.toml`: a command's options, from a file.

A key at the top serves every command that has such an option, and a table named after a command
serves that one alone. The command line wins over that table, and the table over the top.
"""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from cyclopts import Argument, ArgumentCollection, Token

from rslogic.errors import InputError, OptionError, unknown
from rslogic.files.reading import load, naming, to_utf8

PATHS = {"file", "files", "rules", "costs", "reducts", "certificate", "output", "save"}
_TABLES = {"within", "order", "costs", "discretize", "class-weight"}
_RIVALS = [{"decision", "no-decision"}, {"header", "no-header"}, {"attributes", "reducts"}]
# Saved rules hold these choices, so `predict` leaves them to the commands that learn.
_LEARNT = {"discretize", "bins", "within", "increasing", "decreasing", "order"}


def by_key(arguments: ArgumentCollection) -> dict[str, Argument]:
    """A command's arguments, by the names that a study file has for them."""
    return {
        _key(name.lstrip("-").lower()): argument
        for argument in arguments
        if not argument.children
        for name in argument.names
        if name != "*" and len(name) > 2
    }


def apply_study(
    command: str,
    arguments: ArgumentCollection,
    commands: Collection[str],
    all_keys: Callable[[], Collection[str]],
) -> None:
    """Fill in what the command line left unsaid. `all_keys` is slow: it imports every command."""
    options = by_key(arguments)
    if "files" in options:
        options["file"] = options["files"]
    if not (named := options.pop("options").tokens):
        return
    path = named[-1].value
    study = _read(path)
    tables = {name: study.pop(name) for name in commands if isinstance(study.get(name), dict)}
    own, shared = _keyed(tables.get(command, {})), _keyed(study)
    for key in own.keys() - options.keys():
        raise OptionError(f"{path}: {unknown(f'option of {command}', key, options)}")
    for key in shared.keys() - options.keys():
        if key not in (known := set(all_keys()) - {"options"}):
            raise OptionError(f"{path}: {unknown('option', key, sorted({*known, *commands}))}")
    for key in _LEARNT if command == "predict" else ():
        shared.pop(key, None)
    for layer in own, shared:
        said = {key for key, argument in options.items() if argument.tokens}
        said = said.union(*(rivals for rivals in _RIVALS if rivals & said))
        for key, value in layer.items():
            if key in options and key not in said:
                options[key].tokens.extend(_tokens(key, value, options[key], path))


def _read(path: str) -> dict[str, Any]:
    import tomllib

    with naming(path):
        text = to_utf8(load(path), None)[0].decode()
        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not valid TOML: {error}") from None


def _key(name: str) -> str:
    return name.replace("_", "-")


def _keyed(table: dict[str, Any]) -> dict[str, Any]:
    keyed = {_key(key): value for key, value in table.items()}
    if len(keyed) < len(table):
        raise OptionError("a study file has one option twice, with - and with _")
    return keyed


def _tokens(key: str, value: Any, argument: Argument, path: str) -> Iterable[Token]:
    """The value as if it had been typed. A table, which cannot be typed, goes as it is."""

    def token(**content: Any) -> Token:
        return Token(keyword=key, source=path, **content)

    def refusal(expected: str) -> OptionError:
        return OptionError(f"{path}: {key} takes {expected}, not {value!r:.60}")

    if argument.hint in (bool, bool | None):
        if not isinstance(value, bool):
            raise refusal("true or false")
        return [token(implicit_value=value != (f"--{key}" in argument.negatives))]
    takes_many = argument.token_count()[1]
    if (isinstance(value, dict) and key in _TABLES) or (value == [] and takes_many):
        return [token(implicit_value=value)]
    items = value if isinstance(value, list) and takes_many else [value]
    if any(isinstance(each, bool | list | dict) for each in items):
        raise refusal("a list of names or numbers" if takes_many else "one text or number")
    texts = [_placed(key, str(each), Path(path).parent) for each in items]
    if items is value and key not in PATHS | _TABLES:  # an item is one name, commas and all
        texts = ['"' + each.replace('"', '""') + '"' for each in texts]
    return [token(value=text, index=at) for at, text in enumerate(texts)]


def _placed(key: str, text: str, folder: Path) -> str:
    """A path starts from the study file's folder, so that the study runs from anywhere."""
    is_path = key in PATHS or (key in ("discretize", "methods") and "." in text)
    return str(folder / Path(text).expanduser()) if is_path and text != "-" else text
