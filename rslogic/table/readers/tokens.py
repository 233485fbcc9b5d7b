"""Words and quoted strings, as ARFF, LERS and RSES files spell them."""

import re
from collections.abc import Iterator

from rslogic.files.reading import lines_of
from rslogic.table.readers.raw import Line, unclosed_quote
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


def split_words(data: bytes, comment: str, separators: str = "") -> Iterator[Line]:
    """The words of each line that has some. Double quotes hold a word together and stay on it."""
    word = re.compile(rf'"(?:[^"\\]|\\.)*+"|"|{comment}.*|[^\s{separators}]+')
    special = re.compile(f'["{comment}{separators}]')
    for number, line in enumerate(lines_of(data), 1):
        words = word.findall(line) if special.search(line) else line.split()
        if words and words[-1].startswith(comment):
            words.pop()
        if '"' in words:
            raise unclosed_quote(number)
        if words:
            yield number, words
