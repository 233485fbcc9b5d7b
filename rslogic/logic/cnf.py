"""A positive formula in conjunctive normal form."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from rslogic.arrays import Words
from rslogic.errors import InputError, TooLargeError, unknown
from rslogic.files.reading import File
from rslogic.files.writing import PathLike
from rslogic.logic import dimacs, sets
from rslogic.logic.absorption import absorb
from rslogic.logic.answers import Implicants
from rslogic.output.grids import Grid
from rslogic.output.outcome import Subject
from rslogic.output.phrases import counted
from rslogic.output.result import Result
from rslogic.runtime.run import Run

MAX_VARIABLES = 100_000
MAX_BYTES = 1 << 30
_CLAUSES = Subject("clause")


class Cnf(Result):
    """Clauses of variables with no negation. No clause holds another; the smallest come first.

    Its prime implicants are the minimal sets of variables that meet every clause.
    """

    def __init__(
        self, variables: Sequence[str], absorbed: Words, subject: Subject = _CLAUSES
    ) -> None:
        self.variables = tuple(variables)
        self.packed, self.subject = absorbed, subject

    @classmethod
    def from_clauses(
        cls, clauses: Iterable[Iterable[str]], variables: Iterable[str] | None = None
    ) -> "Cnf":
        """From lists of names. `variables` fixes the names' order; left out, they are sorted."""
        listed = [_names(clause) for clause in clauses]
        used = {name for clause in listed for name in clause}
        names = sorted(used, key=_sort_key) if variables is None else _names(variables)
        position = {name: at for at, name in enumerate(names)}
        if len(position) < len(names):
            raise InputError("two variables have the same name")
        if negated := [name for name in used if isinstance(name, Integral) and int(name) < 0]:
            raise InputError(
                f"{max(negated)} is a negated variable, and only positive formulas are taken; "
                "if it is a name, give it as text"
            )
        if stray := used.difference(position):
            raise unknown("variable", min(stray, key=_sort_key), names)
        check_formula_size(len(listed), len(names))
        packed = sets.pack((map(position.__getitem__, clause) for clause in listed), len(names))
        return cls(names, absorb(packed, len(names), Run()))

    @classmethod
    def read_dimacs(cls, path: File) -> "Cnf":
        """From a DIMACS file. A variable that the file does not name is called by its number."""
        variables, clauses = dimacs.read(path, MAX_VARIABLES)
        return cls.from_clauses(clauses, variables)

    @cached_property
    def clauses(self) -> tuple[tuple[str, ...], ...]:
        return tuple(sets.unpack(self.packed, self.variables))

    @property
    def core(self) -> tuple[str, ...]:
        """The variables that every prime implicant holds: the clauses of one variable."""
        units = self.packed[sets.sizes(self.packed) == 1]
        return tuple(name for (name,) in sets.unpack(units, self.variables))

    def to_grid(self) -> Grid:
        return self._as_family().to_grid()

    def lines(self, format: str = "text") -> Iterator[str]:
        """As text, a formula is DIMACS."""
        if format != "text":
            return self._as_family().lines(format)
        clauses = sets.unpack(self.packed, range(1, len(self.variables) + 1))
        heading = [f"c {self.subject.caveats.strip()}\n"] * bool(self.subject.caveats)
        return chain(heading, dimacs.lines(self.variables, len(self.variables), len(self), clauses))

    def preview(self, width: int | None = None) -> Iterator[str]:
        return self.lines()

    def write_dimacs(self, path: PathLike) -> None:
        """Write DIMACS, with the names in comments that `read_dimacs` reads back."""
        self.write(path, "text")

    def _as_family(self) -> Implicants:
        facts = {"variables": self.variables}
        return Implicants(self.packed.copy(), self.variables, self.subject, "complete", facts)

    def to_sympy(self) -> Any:
        import sympy

        symbols = [sympy.Symbol(str(name)) for name in self.variables]
        return sympy.And(*(sympy.Or(*clause) for clause in sets.unpack(self.packed, symbols)))

    def __len__(self) -> int:
        return len(self.packed)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Cnf)
            and self.variables == other.variables
            and np.array_equal(self.packed, other.packed)
        )

    def __hash__(self) -> int:
        return hash((self.variables, len(self)))

    @property
    def size(self) -> str:
        """In words."""
        return f"{counted(len(self), 'clause')} over {counted(len(self.variables), 'variable')}"

    def __repr__(self) -> str:
        return f"<Cnf: {self.size}{self.subject.caveats}>"


def check_formula_size(clauses: int, variables: int) -> None:
    if variables > MAX_VARIABLES:
        raise TooLargeError(f"a formula may have at most {MAX_VARIABLES:,} variables")
    if 8 * clauses * sets.words_for(variables) > MAX_BYTES:
        raise TooLargeError(
            f"the formula has more than {MAX_BYTES // 8 // sets.words_for(variables):,} clauses "
            f"over its {variables:,} variables, the most that fit in {MAX_BYTES >> 20:,} MB"
        )


def _names(clause: Iterable[str]) -> list[str]:
    if isinstance(clause, str) or not isinstance(clause, Iterable):
        raise InputError(f"expected a list of names, such as [{clause!r}], not {clause!r}")
    return list(clause)


def _sort_key(name: Any) -> tuple[bool, Any]:
    return (False, name) if isinstance(name, int) else (True, str(name))
