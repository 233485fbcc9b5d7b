"""From a file to its bytes, its text in any encoding, or its JSON."""

import codecs
import io
import json
import os
import re
import sys
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO, Any

from rslogic.errors import InputError, OptionError, TooLargeError
from rslogic.files.limits import LIMITS, check_limit, within_limits

File = str | os.PathLike[str] | IO[Any]

MOST_HELD = 200_000_000  # bytes, of a file that may yet turn out too large


def name_of(file: File) -> str:
    if isinstance(file, str | os.PathLike):
        return "standard input" if file == "-" else os.fsdecode(file)
    name = getattr(file, "name", None)
    return name if isinstance(name, str) else "input"


@contextmanager
def naming(file: File) -> Iterator[None]:
    """Put the file's name before whatever is found wrong with its content."""
    try:
        yield
    except (InputError, TooLargeError) as error:
        raise type(error)(f"{name_of(file)}: {str(error).removeprefix('input: ')}") from None


def read_text(file: File, encoding: str | None = None) -> str:
    """The text of a file, with a line feed for each kind of line end."""
    return lines_of(to_utf8(load(file), encoding)[0]).read()


def parse_json(text: str, advice: str = "", **hooks: Any) -> Any:
    """The data in a JSON text. `advice` closes the error, and `hooks` are those of `json.loads`."""
    try:
        return json.loads(text, **hooks)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        fault = f"this is not valid JSON: {error}" if text.strip() else "the file is empty"
        raise InputError(f"{fault}; {advice}" if advice else fault) from None


def load(file: File) -> bytes | str:
    """The content of a path, an open file or "-", unpacked if it is gzipped."""
    try:
        if isinstance(file, str) and file == "-":
            content = _read(sys.stdin.buffer)
        elif isinstance(file, str | os.PathLike):
            with open(file, "rb") as stream:  # noqa: PTH123
                check_limit("bytes", size := os.fstat(stream.fileno()).st_size)
                is_small = 0 < size <= LIMITS["bytes in a line"]  # a pipe has no size
                content = stream.read() if is_small else _read(stream, 0)
        elif hasattr(file, "read"):
            content = _read(file, 0 if isinstance(file, io.BytesIO) else MOST_HELD)
        else:
            raise InputError(
                f"a {type(file).__name__} is not a path or an open file; "
                "see DecisionTable.from_rows and from_frame"
            )
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    return (
        _gunzip(content) if isinstance(content, bytes) and content[:2] == b"\x1f\x8b" else content
    )


def held(file: File) -> io.BytesIO | io.StringIO:
    """The file in memory, under its name, so that even a pipe can be looked into beforehand."""
    with naming(file):
        content = load(file)
    stream = io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content)
    stream.name = name_of(file)
    return stream


def _read(stream: Any, most_held: int = MOST_HELD) -> bytes | str:
    """All of a stream. What is long, and can be read twice, is measured before it is kept."""
    if isinstance(stream.read(0), str):
        text: str = stream.read()
        check_limit("bytes", len(text))
        return text
    start = stream.tell() if hasattr(stream, "seekable") and stream.seekable() else None
    content, pieces = io.BytesIO(), within_limits(stream)
    for piece in pieces:
        content.write(piece)
        if start is not None and content.tell() > most_held:
            content.close()
            deque(pieces, 0)
            stream.seek(start)
            return bytes(stream.read())
    return content.getvalue()


def _gunzip(data: bytes) -> bytes | str:
    import gzip
    import zlib

    size = int.from_bytes(data[-4:], "little")  # unpacked, if the file is whole
    if LIMITS["bytes"] < size <= 1032 * len(data):  # deflate packs no tighter
        raise TooLargeError(
            f"the gzip file is cut off, or holds more than {LIMITS['bytes']:,} bytes, "
            "the most that rslogic reads"
        )
    try:
        return _read(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged: {error}") from None


def to_utf8(content: bytes | str, encoding: str | None) -> tuple[bytes, str | None]:
    """The text in UTF-8 with no byte order mark, and the encoding that it was in."""
    if isinstance(content, str):
        data, encoding = content.encode(errors="backslashreplace"), None
    elif encoding is None and content.isascii() and b"\0" not in content:
        return content, "ascii"  # nothing to guess, and loading chardet outlasts a small run
    else:
        encoding = encoding or _guess_encoding(content)
        try:
            data = content.decode(encoding).encode()
        except LookupError:
            raise OptionError(f"unknown --encoding {encoding!r}; try utf-8 or cp1252") from None
        except ValueError as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(
                f"line {line} is not {encoding} text; name the encoding with --encoding"
            ) from None
        encoding = codecs.lookup(encoding).name
    if b"\0" in data:
        raise InputError("this is not text; if it is, name its encoding with --encoding")
    return data.removeprefix(codecs.BOM_UTF8), encoding


def _guess_encoding(data: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB  # among all eras, prices in euros pass for DOS Hebrew
    return chardet.detect(data, encoding_era=era, max_bytes=len(data))["encoding"] or "utf-8"


def lines_of(data: bytes) -> IO[str]:
    """The lines of UTF-8 text, each ending in a line feed whatever ended it in the file."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")


def blanked(data: bytes, lines: Collection[int]) -> bytes:
    """The text with those lines empty, so that the others keep their numbers."""
    if not lines:
        return data
    end = after_line(data, max(lines))
    numbered = enumerate(data[:end].splitlines(keepends=True), 1)
    top = (line[len(line.rstrip(b"\r\n")) :] if at in lines else line for at, line in numbered)
    return b"".join([*top, memoryview(data)[end:]])


def after_line(data: bytes, line: int) -> int:
    """The offset at which the first `line` lines end."""
    found = re.match(rb"(?:[^\r\n]*+(?:\r\n?|\n)){%d}+" % line, data)
    return found.end() if found else len(data)
