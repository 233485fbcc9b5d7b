"""The DIMACS CNF format. Names travel in comments, as JSON: `c variable 3 "body temp"`."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from rslogic.errors import InputError, TooLargeError
from rslogic.files.reading import File, naming, read_text

_NAME = re.compile(r'c\s+variable\s+(\d{1,9})\s+("(?:[^"\\]|\\.)*"|-?\d{1,18})')
_HEADER = re.compile(r"p\s+cnf\s+(\d{1,18})\s+(\d{1,18})", re.IGNORECASE)
_LITERALS = re.compile(r"(?:[0-9]{1,18}(?:\s+|$))*+")


def lines(
    names: Sequence[str], variables: int, count: int, clauses: Iterable[Iterable[int]]
) -> Iterator[str]:
    """A file's lines. The first variables have the names; JSON keeps each on one line of ASCII."""
    for number, name in enumerate(names, 1):
        yield f"c variable {number} {json.dumps(name, default=str)}\n"
    yield f"p cnf {variables} {count}\n"
    for clause in clauses:
        yield " ".join([*map(str, clause), "0\n"])


def read(path: File, most_variables: int) -> tuple[list[str], list[list[str]]]:
    """The variables and the clauses of a positive CNF, as names."""
    with naming(path):
        return _parse(read_text(path).split("\n"), most_variables)


def _parse(file_lines: list[str], most_variables: int) -> tuple[list[str], list[list[str]]]:
    given: dict[int, str] = {}
    variables, promised = -1, 0
    literals: list[int] = []
    for number, line in enumerate(map(str.strip, file_lines), 1):
        if line == "%":  # how the SATLIB files end
            break
        if named := _NAME.fullmatch(line):
            given[int(named[1])] = _decoded(named[2], number)
        elif not line or line[0] in "cC":
            continue
        elif variables >= 0:
            literals += _literals(line, number, variables)
        elif header := _HEADER.fullmatch(line):
            variables, promised = int(header[1]), int(header[2])
            if variables > most_variables:
                raise TooLargeError(f"a formula may have at most {most_variables:,} variables")
        else:
            raise InputError(f"line {number}: expected the DIMACS line 'p cnf VARIABLES CLAUSES'")
    if variables < 0:
        raise InputError("there is no line 'p cnf VARIABLES CLAUSES', so this is not a DIMACS file")
    names = [given.get(each, str(each)) for each in range(1, variables + 1)]
    clauses: list[list[str]] = [[]]
    for literal in literals:
        if literal:
            clauses[-1].append(names[literal - 1])
        else:
            clauses.append([])
    if clauses.pop():
        raise InputError("the last clause does not end with 0; is the file cut short?")
    if len(clauses) != promised:
        raise InputError(f"the 'p cnf' line promises {promised:,} clauses, not {len(clauses):,}")
    return names, clauses


def _decoded(name: str, number: int) -> str:
    try:
        decoded: str = json.loads(name)
    except ValueError:
        raise InputError(f"line {number}: the variable's name is not valid JSON") from None
    return decoded


def _literals(line: str, number: int, variables: int) -> list[int]:
    if not _LITERALS.fullmatch(line):
        if re.search(r"(?:^|\s)-\d", line):
            raise InputError(f"line {number}: a negative literal; only positive formulas are read")
        raise InputError(f"line {number}: a clause is numbers ended by 0, not {line[:40]!r}")
    literals = list(map(int, line.split()))
    if max(literals) > variables:
        raise InputError(f"line {number}: variable {max(literals)}, of only {variables} declared")
    return literals
