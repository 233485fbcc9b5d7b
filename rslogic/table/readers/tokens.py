"""Words and quoted strings, as ARFF, LERS and RSES files spell them."""

import re
from collections.abc import Iterator

from rslogic.files.reading import lines_of
from rslogic.table.readers.raw import Line, ragged, unclosed_quote
from rslogic.table.roles import tidy

QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def unquote(token: str, quotes: str = "'\"") -> str:
    """The text of a token, which may be in quotes with backslash escapes."""
    if len(token) < 2 or token[0] not in quotes or token[-1] != token[0]:
        return token
    text = token[1:-1]
    if "\\" in text:
        text = re.sub(r"""\\([nrt\\'"%])""", lambda match: _ESCAPES.get(match[1], match[1]), text)
    return tidy(text)


def split_words(
    data: bytes, comment: str, separators: str = "", quotes: str = '"', touching: str = ""
) -> Iterator[Line]:
    """The words of each line that has some. Quotes hold a word together and stay on it.

    `comment` is a pattern that starts a comment where a word would start. A character of
    `touching` also ends the word before it.
    """
    quoted = "|".join(rf"{q}(?:[^{q}\\]|\\.)*+{q}" for q in quotes)
    word = re.compile(rf'(?:{comment}).*|({quoted}|"|[^\s{separators}{touching}]+)')
    special = re.compile(f"[{quotes}{separators}]|{comment}")
    for number, line in enumerate(lines_of(data), 1):
        words = list(filter(None, word.findall(line))) if special.search(line) else line.split()
        if '"' in words:
            raise unclosed_quote(number)
        if words:
            yield number, words


def even_lines(lines: Iterator[Line], width: int) -> Iterator[list[str]]:
    for number, words in lines:
        if len(words) != width:
            raise ragged(number, len(words), width)
        yield words
