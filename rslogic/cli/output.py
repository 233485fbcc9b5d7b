"""Where a result goes, in which format, and the exit code that its status means."""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

from cyclopts import ArgumentCollection, Parameter

from rslogic.cli.options import split_names
from rslogic.cli.streams import INTERRUPTED, OUT_OF_TIME, note, silence
from rslogic.cli.study import PATHS, by_key
from rslogic.errors import OptionError
from rslogic.files.writing import replacing
from rslogic.output.result import Result, encoded, format_of

if TYPE_CHECKING:
    from rslogic.logic.answers import Stream

_PARTIAL = {
    "limit": (0, "the limit was reached"),
    "timeout": (OUT_OF_TIME, "time ran out"),
    "interrupted": (INTERRUPTED, "the run was interrupted"),
}


@Parameter(name="*", group="Output")
@dataclass(kw_only=True)
class Destination:
    """
    Args:
        output: Write to this file, which is replaced only once the result is all there.
        study: A TOML file of options, for this command or for several. The command line wins.
    """

    output: Annotated[str | None, Parameter(alias="-o")] = None
    study: Annotated[str | None, Parameter(name="--options", group="Parameters")] = None

    @property
    def path(self) -> Path | None:
        return None if self.output in (None, "-") else Path(self.output or "")

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        try:
            with _standard_output() if self.path is None else replacing(self.path) as stream:
                yield stream
                stream.flush()
        except OSError as error:
            if self.path is None:
                silence(sys.stdout)
            if not isinstance(error, BrokenPipeError):  # a reader that left has all that it wants
                raise OptionError(f"cannot write the output: {error.strerror}") from error

    def write(self, lines: Iterable[str]) -> None:
        with self.opened() as stream:
            stream.writelines(encoded(lines))


@Parameter(name="*", group="Output")
@dataclass(kw_only=True)
class Output(Destination):
    """
    Args:
        format: The format of the result. Default: what the ending of -o says, else text.
    """

    format: Literal["text", "json", "jsonl", "csv", "latex"] | None = None

    @property
    def chosen(self) -> str:
        return self.format or format_of(self.path or "")

    @property
    def abridged(self) -> bool:
        """Whether a person is reading, who should get only the start of a long list."""
        return self.path is None and self.chosen == "text" and sys.stdout.isatty()

    def show(self, result: Result) -> int:
        """Write a result, and give the exit code for its status."""
        if self.abridged:
            self.write(result.preview(shutil.get_terminal_size().columns))
        else:
            with self.opened() as stream:
                stream.writelines(result.encoded(self.chosen))
        return exit_code(getattr(result, "status", "complete"))

    def show_stream(self, stream: "Stream", sorted: bool = False) -> int:
        code = self.show(stream.collect(promptly=True) if sorted else stream)
        if not stream.is_sorted:
            note(
                "a long list: it was written as found, summary last (--sorted holds it to sort it)"
            )
        return code


def check_destination(arguments: ArgumentCollection) -> None:
    """Refuse, before any work, a file that cannot be written or that is one of the inputs."""
    given = {key: [t.value for t in each.tokens] for key, each in by_key(arguments).items()}
    written = [given.pop(key)[-1] for key in ("output", "save") if given.get(key)]
    paths = [Path(each) for each in written if each != "-"]
    if len({each.resolve() for each in paths}) < len(paths):
        raise OptionError("--save and -o name the same file; the figures would replace the rules")
    inputs = [text for key in (*PATHS, "options", "discretize") for text in given.get(key, ())]
    inputs += [each.rpartition(":")[0] for each in split_names(given.get("methods", []))]
    for path in paths:
        if path.is_dir() or not path.parent.is_dir():
            why = "it is a folder" if path.is_dir() else "there is no such folder"
            raise OptionError(f"cannot write {path}: {why}")
        if path.is_file() and any(_is_same(path, each) for each in inputs):
            raise OptionError(f"writing {path} would replace the input; name another file")


def _is_same(path: Path, source: str) -> bool:
    """Whether an input is that file, also where the shell has opened it as standard input."""
    try:
        return os.path.samestat(
            path.stat(), os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        )
    except (OSError, ValueError, AttributeError):  # there is no such input, which its reader says
        return False


def _standard_output() -> AbstractContextManager[BinaryIO]:
    # Under `python -u` the stream is raw, and a raw write that Ctrl-C interrupts drops the rest.
    if isinstance(sys.stdout.buffer, io.FileIO):
        return open(sys.stdout.fileno(), "wb", closefd=False)
    return nullcontext(sys.stdout.buffer)


def exit_code(status: str) -> int:
    """The code for a status; a partial one is also told on standard error."""
    if status in ("complete", "running"):  # a stream is left running when its reader leaves
        return 0
    code, why = _PARTIAL[status]
    note(f"the answer is partial: {why}")
    return code
