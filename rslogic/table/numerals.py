"""Which texts spell numbers."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from math import isinf

EXACT = 2**53  # floats hold every integer below this

Number = int | float

_NUMBER = re.compile(r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|infinity)", re.A | re.I)
_PLAIN = re.compile(r"(?:-?+(?:0|[1-9]\d{0,14}+|(?=\.))(?:\.\d++)?+(?:[eE]-\d\d?+)?+,)*+", re.A)
# Full-width digits and signs, and the typesetter's minus.
_TO_ASCII = {ord(each) + 0xFEE0: each for each in "0123456789+-."} | {0x2212: "-"}
_ZERO_PADDED = re.compile(r"[+-]?0\d")
_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9]\d{{0,2}}([{other} '\xa0\u202f\u2019])\d{{3}}(\1\d{{3}})*([{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}
_UNIT = re.compile(r"\s?(?:[$£¥\u20a0-\u20bf]|%$)\s?")  # the range is Unicode's currency signs


def parse_number(text: str, *, padded: bool = False) -> Number | None:
    """The number that `text` spells, whole numbers as int. `007` is a label unless `padded`."""
    text = text if text.isascii() else text.translate(_TO_ASCII)
    if not _NUMBER.fullmatch(text) or (not padded and _ZERO_PADDED.match(text)):
        return None
    value = float(text)
    if abs(value) < EXACT:
        return int(value) if value.is_integer() else value
    if isinf(value):
        return value if text[-1].isalpha() else None  # 1e999 is not 2e999
    return value if "e" in text.lower() else int(Decimal(text))


def parse_plain(texts: Sequence[str]) -> list[Number] | None:
    """A quick way to floats, if all of `texts` are spelt as simply as 12, -0.5 or 1e-05."""
    joined = ",".join(texts) + ","
    plain = _PLAIN.fullmatch(joined) and joined.count(",") == len(texts)
    return list(map(float, texts)) if plain else None


def parse_column(texts: Sequence[str]) -> dict[str, list[Number]]:
    """The numbers under each decimal mark with which all of `texts` are numbers or amounts."""
    texts = plain_amounts(texts) or texts
    readings = {
        "point": parse_numbers(texts, "."),
        "either": parse_all(texts, parse_either_mark),
        "comma": parse_numbers(texts, ","),
    }
    return {mark: numbers for mark, numbers in readings.items() if numbers is not None}


def parse_alone(text: str, mark: str) -> list[Number]:
    """What one text may be: its number under `mark` if it has one, else those under the others."""
    if mark != "comma" and (number := parse_number(text)) is not None:
        return [number]
    owed = text.startswith("(") and text.endswith(")")
    readings = parse_column([f"-{without_unit(text[1:-1])}" if owed else text])
    return readings.get(mark) or list(dict.fromkeys(each for [each] in readings.values()))


def parse_numbers(texts: Sequence[str], decimal: str) -> list[Number] | None:
    """All of `texts` as numbers with that decimal mark and any grouping of thousands, or None."""
    grouped = _GROUPED[decimal].fullmatch

    def parse(text: str) -> Number | None:
        if match := grouped(text):
            text = text.replace(match[1], "")
        elif ("," if decimal == "." else ".") in text:
            return None
        return parse_number(text.replace(",", "."))

    return parse_all(texts, parse)


def parse_all(texts: Sequence[str], parse: Callable[[str], Number | None]) -> list[Number] | None:
    numbers = []
    for text in texts:
        number = parse(text)
        if number is None:
            return None
        numbers.append(number)
    return numbers


def parse_either_mark(text: str) -> Number | None:
    """As `parse_number`, with a point or a comma for the decimal mark."""
    return parse_number(text.replace(",", "."))


def without_unit(text: str) -> str:
    """`text` less one currency sign or a closing percent sign."""
    before, *after = _UNIT.split(text, maxsplit=1)
    is_inside = after and before[-1:].isdigit() and after[0][:1].isdigit()
    return text if is_inside else before + "".join(after)


def plain_amounts(texts: Sequence[str]) -> list[str] | None:
    """Amounts such as $5, (5) or 5% spelt as plain numbers; None unless they share one unit."""
    if not texts or not any(map(str.isdigit, texts[0])):
        return None
    found = [match[0].strip() for match in map(_UNIT.search, texts) if match]
    if len(set(found)) > 1 or ("%" in found and len(found) < len(texts)):
        return None  # beside 5%, a bare 0.5 may be 0.5% or 50%
    bare = list(map(without_unit, texts))
    owed = [text.startswith("(") and text.endswith(")") for text in bare]
    if not found and (all(owed) or not any(owed)):
        return None  # brackets throughout are labels or pairs, not an accountant's minus
    return [f"-{text[1:-1]}" if minus else text for text, minus in zip(bare, owed, strict=True)]
