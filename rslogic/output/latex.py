"""Tables that LaTeX sets without editing, under the packages in `PREAMBLE`.

A long table comes in pieces that each fit a page, so that it can be written as it is found. Long
texts are wrapped, and a table that is still too wide is scaled to the line.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from math import ceil
from textwrap import wrap
from typing import NamedTuple

from rslogic.output.escaping import visible

PREAMBLE = r"\usepackage[T1]{fontenc}\usepackage{amssymb,array,booktabs,graphicx}"
LINES_A_PAGE = 38

# Widths are in characters, of which an article's line holds about 68.
_LINE, _GAP, _SHORT, _EM = 68, 1.6, 22, 0.5
_LEAST_SCALE = 0.8  # about \footnotesize
_REMEMBERED = 4096  # cells, of which a column repeats few

_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {sign: "{" + sign + "}" for sign in "[]*"}  # after \\ these would be read as its argument
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        '"': r'\texttt{"}',
        "|": r"\textbar{}",
    }
)
# The part of pylatexenc's table that needs no further package: Latin, Greek and the usual signs.
_SETTABLE = re.compile(
    "[\xa0-\u0148\u014a-\u017f\u0391-\u03ce\u2012-\u2052\u2070-\u20ac\u2122\u2126\u2190-\u2199"
    "\u21d0-\u21d4\u2200-\u221e\u2227-\u222b\u2248\u2260-\u2265\u2282-\u2287]"
)
_OPERATORS = {
    " & ": r" $\wedge$ ",
    " | ": r" $\vee$ ",
    " => ": r" $\Rightarrow$ ",
    " >= ": r"~$\geq$~",
    " <= ": r"~$\leq$~",
    " > ": "~$>$~",
    " < ": "~$<$~",
    " != ": r"~$\neq$~",
    " = ": "~$=$~",
    " in ": r"~$\in$~",
    "(-inf, ": r"($-\infty$,~",
    ", inf)": r",~$\infty$)",
}
_PARTS = re.compile("(" + "|".join(['"[^"]*"', *map(re.escape, _OPERATORS)]) + ")")


@lru_cache(_REMEMBERED)
def text(words: str) -> str:
    """Users' text, to be printed as it is."""
    escaped = re.sub("([-,'`!?])(?=[-,'`])", r"\1{}", visible(words).translate(_SIGNS))
    return escaped if escaped.isascii() else re.sub(r"[^\0-\x7f]", lambda m: _letter(m[0]), escaped)


@cache
def _letter(letter: str) -> str:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    if _SETTABLE.match(letter) and (known := get_builtin_uni2latex_dict().get(ord(letter))):
        return "{" + str(known) + "}"
    if "\u0218" <= letter <= "\u021b":  # Romanian, which LaTeX knows and pylatexenc does not
        return letter
    # XeLaTeX and LuaLaTeX can set any script. pdfLaTeX would stop, so it gets the letter's number.
    return rf"{{\ifdefined\Umathchar {letter}\else [U+{ord(letter):04X}]\fi}}"


def formula(words: str) -> str:
    """A rule's side. A name or value that looks like an operator is in quotes, and stays."""
    conditions = [words] if '"' in words else words.split(" & ")
    return _OPERATORS[" & "].join(map(_condition, conditions))


@lru_cache(_REMEMBERED)
def _condition(words: str) -> str:
    parts = (_OPERATORS.get(part) or text(part) for part in _PARTS.split(words))
    return re.sub(r"(~|\{\[\}|, )-(?=\d)", r"\1$-$", "".join(parts))


@lru_cache(_REMEMBERED)
def number(words: str) -> str:
    if words == "-":
        return "--"
    signed = re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", words).replace("inf", r"\infty")
    return words if signed == words and words[0] != "-" else f"${signed}$"


def heading(name: str) -> str:
    """A column's name in JSON, as a heading."""
    words = name.replace("p_value", "p-value").replace("_", " ")
    return words if words.startswith("p-") else words[:1].upper() + words[1:]


class ColumnSize(NamedTuple):
    heading: str
    numeric: bool
    longest: int
    longest_word: int


class Tabular:
    """The widths of a table's columns, and what goes round its rows."""

    def __init__(self, columns: Sequence[ColumnSize]) -> None:
        long = [each.longest * (each.longest > _SHORT and not each.numeric) for each in columns]
        heads = [
            wrap(each.heading, max(each.longest, 10), break_long_words=False) or [""]
            for each in columns
        ]
        least = [
            max(each.longest_word if size else each.longest, *map(len, head))
            for each, size, head in zip(columns, long, heads, strict=True)
        ]
        gaps = _GAP * (len(columns) - 1)
        room = _LINE - gaps - sum(n for n, size in zip(least, long, strict=True) if not size)
        self._wrapped = {
            at: width
            for at, size in enumerate(long)
            if size > (width := max(least[at], _SHORT + 6, room * size // max(1, sum(long)))) - 1
        }
        widths = (self._wrapped.get(at, max(least[at], long[at])) for at in range(len(columns)))
        self.legible = _LEAST_SCALE * (gaps + sum(widths)) <= _LINE
        self._columns = len(columns)
        self._header = " & ".join(
            _stacked(head, each.numeric) for head, each in zip(heads, columns, strict=True)
        )
        self._alignment = "".join(
            rf">{{\raggedright\arraybackslash}}p{{{self._wrapped[at] * _EM:g}em}}"
            if at in self._wrapped
            else "lr"[each.numeric]
            for at, each in enumerate(columns)
        )

    def height(self, lengths: Sequence[int]) -> int:
        """About how many lines a row takes, whose cells have these lengths."""
        return max((ceil(1.2 * lengths[at] / w) for at, w in self._wrapped.items()), default=1) or 1

    def opening(self) -> str:
        scale = (
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\tabcolsep=4pt%" + "\n"
        )
        return (
            f"\\noindent\n{scale}\\begin{{tabular}}{{@{{}}{self._alignment}@{{}}}}\n"
            f"\\toprule\n{self._header} \\\\\n\\midrule\n"
        )

    def closing(self, status: str = "complete") -> str:
        mark = f"\\multicolumn{{{self._columns}}}{{@{{}}l}}{{partial: {status}}} \\\\\n"
        return f"\\bottomrule\n{mark * (status != 'complete')}\\end{{tabular}}}}\n"

    def page_break(self) -> str:
        return f"{self.closing()}\n{self.opening()}"

    def paged(self, rows: Iterable[tuple[str, int]]) -> Iterator[str]:
        """Rows, each with its height, with a break wherever a page is full."""
        used = 0
        for row, height in rows:
            if used and used + height > LINES_A_PAGE:
                yield self.page_break()
                used = 0
            used += height
            yield row


def _stacked(lines: list[str], right: bool) -> str:
    if len(lines) == 1:
        return text(lines[0])
    return f"\\shortstack[{'lr'[right]}]{{" + r"\\".join(map(text, lines)) + "}"
