"""What the user says about a file, checked; and the usual missing marks."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from rslogic.errors import OptionError, check_choice, whole_or_none
from rslogic.table.roles import one_or_many, tidy
from rslogic.table.source import ALIGNED, DELIMITERS

# As Excel writes them into a CSV file, in its commonest languages.
_SHEET_ERRORS = """
    #N/A #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL! #SPILL! #CALC! #FIELD! #BLOCKED! #ERROR!
    #NV #WERT! #BEZUG! #ZAHL! #ÜBERLAUF! #VALEUR! #NOMBRE! #NOM? #NUL! #EPARS! #N/D #N/D! #VALOR!
    #¡VALOR! #¡DIV/0! #¡REF! #¡NUM! #¿NOMBRE? #NÚM! #NOME? #VALORE! #RIF! #N/B #WAARDE! #DEEL/0!
    #VERW! #GETAL! #NAAM? #ARG! #DZIEL/0! #ADR! #LICZBA! #NAZWA?
    #Н/Д #ЗНАЧ! #ДЕЛ/0! #ССЫЛКА! #ЧИСЛО! #ИМЯ?
""".split()  # noqa: RUF001, SIM905
MISSING_MARKS = ("", "?", "*", "NA", "N/A", "n/a", "NaN", "nan", *_SHEET_ERRORS)

TYPES = ("text", "number", "point", "comma", "either")
"""How a column may be read: as text, or as numbers with no, that or either decimal mark known."""

_MOST_SKIPPED = 100_000  # lines on end
_DECIMALS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Hints:
    """What the user said about the file."""

    header: bool | None = None
    header_row: int | None = None
    skip: frozenset[int] = frozenset()  # lines, by number from 1
    usually_headed: bool = True
    delimiter: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    na: frozenset[str] | None = None
    case: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, **given: Any) -> "Hints":
        """From the keywords of `read_table`, which are checked."""
        given = {key: value for key, value in given.items() if value is not None}
        if "case" in given:
            check_choice("--case", given["case"], ("fold", "keep"))
        if given.get("decimal", ".") not in (".", ","):
            check_choice("--decimal", given["decimal"], _DECIMALS)
            given["decimal"] = _DECIMALS[given["decimal"]]
        if "na" in given:
            given["na"] = frozenset(tidy(str(mark)) for mark in one_or_many(given["na"]))
        row = whole_or_none("--header-row", given.get("header_row"), 1, _MOST_SKIPPED)
        if row and given.get("header") is False:
            raise OptionError("--header-row and --no-header exclude each other")
        if "skip" in given:
            given["skip"] = frozenset(chain.from_iterable(map(_lines, one_or_many(given["skip"]))))
        if "delimiter" in given:
            given["delimiter"] = _delimiter(given["delimiter"])
        if not isinstance(given.get("types", {}), Mapping):
            raise OptionError('types maps names of columns to their types, as in {"zip": "text"}')
        for each in given.get("types", {}).values():
            check_choice("type", each, TYPES)
        return cls(**given)

    @property
    def has_header(self) -> bool:
        return bool(
            self.header_row or (self.usually_headed if self.header is None else self.header)
        )

    @property
    def decimal_word(self) -> str | None:
        return next((word for word, sign in _DECIMALS.items() if sign == self.decimal), None)

    def marks(self, own: Iterable[str] | None = None) -> frozenset[str]:
        """The missing marks: `na` replaces the usual ones, but adds to a format's `own`."""
        if own is not None:
            added = (self.na or frozenset()).difference(own)
            return frozenset(own) | {q + mark + q for mark in added for q in ("", "'", '"')}
        return frozenset(MISSING_MARKS) if self.na is None else self.na


def _lines(given: object) -> Iterator[int]:
    for part in str(given).split(","):
        found = re.fullmatch(r"\s*([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?\s*", part)
        lines = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(lines) <= _MOST_SKIPPED:
            raise OptionError(
                f"--skip-lines takes the numbers of lines, from 1, as in 2,3 or 1-4; not {given!r}"
            )
        yield from lines


def _delimiter(given: str) -> str:
    mark = (DELIMITERS | {r"\t": "\t"}).get(given, str(given))
    if mark != ALIGNED and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
        raise OptionError(
            f"--delimiter takes one ASCII character or {', '.join(DELIMITERS)}, not {given!r}"
        )
    return mark
