"""ISF, the format of ROSE2 and jMAF: attributes, their preferences, and examples."""

import re
from collections.abc import Iterator

from rslogic.errors import InputError
from rslogic.files.limits import check_limit
from rslogic.table.readers.hints import Hints
from rslogic.table.readers.raw import Attribute, Line, RawTable, collect
from rslogic.table.readers.tokens import even_lines, split_words, unquote
from rslogic.table.roles import tidy

_ATTRIBUTE = re.compile(
    r"([+-]?) ?([^:]+): ?(?:\( ?(\w+) ?\)|\[(.*)\]) ?(decision|description)?", re.I
)
_PAIR = re.compile(r"([^:]+): ?([^\[(].*)")
_TYPES = ("continuous", "real", "integer", "numbercoded", "nominal", "omit")
_DIRECTIONS = {"gain": "increasing", "cost": "decreasing", "none": None}


def read_isf(data: bytes, hints: Hints) -> RawTable:
    lines = split_words(data, "#(?!\\w)|^\\s*+#|//", ",")
    sections = _read_header(lines)
    attributes: list[Attribute] = []
    ignored, outputs, pointers = [], [], []
    for number, words in sections["ATTRIBUTES"]:
        text = " ".join(words)
        if (pair := _PAIR.fullmatch(text)) and pair[1].strip().lower() == "decision":
            pointers.append((number, pair[2]))
            continue
        attribute, role = _read_attribute(number, text)
        if role == "decision":
            outputs.append(len(attributes))
        elif role == "description":
            ignored.append(len(attributes))
        attributes.append(attribute)
    if not attributes:
        raise InputError("the file declares nothing under **ATTRIBUTES")
    check_limit("columns", len(attributes))
    position = {attribute.name: at for at, attribute in enumerate(attributes)}

    def find(number: int, name: str) -> int:
        if (name := unquote(tidy(name))) not in position:
            raise InputError(f"line {number} names {name!r}, which is not declared above")
        return position[name]

    outputs = list(dict.fromkeys(outputs + [find(*each) for each in pointers]))
    directions = {}
    for number, words in sections["PREFERENCES"]:
        pair = _PAIR.fullmatch(" ".join(words))
        if pair is None or pair[2].lower() not in _DIRECTIONS:
            raise InputError(f"line {number} should be a name, a colon, and gain, cost or none")
        if direction := _DIRECTIONS[pair[2].lower()]:
            directions[attributes[find(number, pair[1])].name] = direction
    columns = collect(even_lines(_until_end(lines), len(attributes)), len(attributes))
    marks = hints.marks(["?"])
    return RawTable(attributes, columns, marks, '"', ".", outputs, ignored, directions)


def _read_header(lines: Iterator[Line]) -> dict[str, list[Line]]:
    """The lines of each section above the examples."""
    sections: dict[str, list[Line]] = {"ATTRIBUTES": [], "PREFERENCES": []}
    current: list[Line] = []
    for number, words in lines:
        if not words[0].startswith("**"):
            if current and "".join(current[-1][1]).count("[") > "".join(current[-1][1]).count("]"):
                current[-1][1].extend(words)  # a list of values may go on over lines
            else:
                current.append((number, words))
        elif (title := _title(words)) == "EXAMPLES":
            return sections
        else:
            current = sections.get(title, [])  # the others, such as FILEINFO, are prose
    raise InputError("the file has no **EXAMPLES line")


def _title(words: list[str]) -> str:
    return "".join(words).lstrip("*").upper()


def _read_attribute(number: int, text: str) -> tuple[Attribute, str]:
    """An attribute and its role. One that is switched off counts as a description."""
    found = _ATTRIBUTE.fullmatch(text)
    if found is None or (kind := (found[3] or "nominal").lower()) not in _TYPES:
        raise InputError(
            f"line {number} should be a name, a colon, and a list in [ ] or one of "
            + ", ".join(f"({each})" for each in _TYPES)
        )
    name = unquote(tidy(found[2]))
    role = "description" if found[1] == "-" or kind == "omit" else (found[5] or "").lower()
    if found[4] is None:
        return Attribute(name, "symbolic" if kind in ("nominal", "omit") else "numeric"), role
    values = (unquote(tidy(word), '"') for word in re.findall(r'"[^"]*"|\S+', found[4]))
    return Attribute(name, "nominal", tuple(values)), role


def _until_end(lines: Iterator[Line]) -> Iterator[Line]:
    for number, words in lines:
        if words[0].startswith("**") and _title(words) == "END":
            if after := next(lines, None):
                raise InputError(f"line {after[0]} comes after **END; move it above, or remove it")
            return
        yield number, words
