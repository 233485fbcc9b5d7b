"""The `rslogic` command: choosing a subcommand, and turning every ending into an exit code."""

import gc
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from rslogic.cli import streams
from rslogic.cli.streams import BAD_INPUT, INTERRUPTED, OUT_OF_TIME
from rslogic.errors import OutOfTimeError, RslogicError

if TYPE_CHECKING:
    from cyclopts import App, ArgumentCollection

# Each is a function of that name in the module given. Only the one that runs is imported.
COMMANDS = {
    "reducts": "reducts",
    "core": "reducts",
    "verify": "verify",
    "subsets": "selection",
    "rank": "selection",
    "stability": "stability",
    "compare": "compare",
    "measures": "measures",
    "blocks": "blocks",
    "rules": "rules",
    "predict": "predict",
    "evaluate": "evaluate",
    "covering": "covering",
    "describe": "describe",
    "report": "report",
    "encode": "formulas",
    "implicants": "formulas",
}


def main() -> NoReturn:
    # Start-up makes many objects and no garbage: collecting meanwhile would add a fifth to it.
    gc.set_threshold(200_000)
    sys.set_int_max_str_digits(0)  # a count may have thousands of digits
    streams.open_closed()
    code = run_command(sys.argv[1:])
    streams.flush_notes()
    gc.freeze()
    sys.exit(code)


def run_command(arguments: Sequence[str]) -> int:
    """Run a command line and give its exit code."""
    try:
        return _dispatch(list(arguments))
    except OutOfTimeError as error:
        return _fail(error, OUT_OF_TIME)
    except RslogicError as error:
        return _fail(error, BAD_INPUT)
    except MemoryError:
        return _fail("out of memory; try --count, --limit or --max-size", BAD_INPUT)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:
        streams.silence(sys.stdout)  # the reader of --help has left
        return 0


def _dispatch(arguments: list[str]) -> int:
    from cyclopts import CycloptsError

    app = _app(arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS)
    try:
        return app(arguments, print_error=False, exit_on_error=False) or 0
    except CycloptsError as error:
        return _fail(f"{' '.join(str(error).split())} See rslogic --help.", BAD_INPUT)


def _app(commands: Iterable[str]) -> "App":
    from cyclopts import App, Parameter

    app = App(
        name="rslogic",
        help="Exact rough-set reasoning: reducts, the core, minimal rules and consistent blocks.",
        version=_version,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        suppress_keyboard_interrupt=False,
        result_action="return_value",
        config=_complete,
    )
    for place, name in enumerate(commands):
        module = import_module(f"{__name__}.{COMMANDS[name]}")
        app.command(getattr(module, name), sort_key=place)
    return app


def _complete(_: "App", commands: tuple[str, ...], arguments: "ArgumentCollection") -> None:
    """Between parsing a command line and converting its values."""
    from rslogic.cli.options import refuse_fractions
    from rslogic.cli.output import check_destination
    from rslogic.cli.study import apply_study, by_key

    def all_keys() -> set[str]:
        app = _app(COMMANDS)
        return {
            key for name in COMMANDS for key in by_key(app[name].assemble_argument_collection())
        }

    apply_study(commands[0], arguments, COMMANDS, all_keys)
    refuse_fractions(arguments)
    check_destination(arguments)


def _version() -> str:
    from importlib.metadata import version

    return version("rslogic")


def _fail(message: object, code: int) -> int:
    streams.note(f"rslogic: {message}")
    return code
