"""Keeping users' text as text: in a terminal and in a spreadsheet."""

import re
import unicodedata

_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_SPECIAL_IN_CSV = re.compile('[,;"]|^ *[=+@-]')
_UNSAFE = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_MARKS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def visible(text: str) -> str:
    """The text with line breaks and terminal controls spelled out."""
    if text.isprintable():
        return text
    return "".join(
        ascii(each)[1:-1]
        if unicodedata.category(each) in _UNSAFE or each in _DIRECTION_MARKS
        else each
        for each in text
    )


def quoted(text: str) -> str:
    """A name in a list separated by commas: in quotes if it could be misread without them."""
    plain = text and text == text.strip() and text[0] not in "#{" and not set(text) & set(',"')
    return visible(text if plain else '"' + text.replace('"', '""') + '"')


def csv_cell(text: str) -> str:
    """A CSV cell. What a spreadsheet would run as a formula gets an apostrophe in front."""
    if text.isprintable() and not _SPECIAL_IN_CSV.search(text):
        return text
    bare = text.lstrip()
    if len(bare) > 1 and bare[0] in "=+-@" and not _NUMBER.fullmatch(bare):
        text = "'" + text
    if not text.isprintable():  # a quoted cell may hold line breaks and tabs
        text = "".join(each if each in "\n\r\t" else visible(each) for each in text)
    return '"' + text.replace('"', '""') + '"' if re.search('[,;"\t\r\n]', text) else text
