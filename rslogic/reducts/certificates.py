"""Proofs that another program can check: a DIMACS formula and a DRUP refutation of it.

The formula is enough of the table's clauses and the opposite of the claim. Each of the former
comes with the two rows that it is sep(x, y) of, so a reader need not trust rslogic for either half.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from hashlib import sha256
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from rslogic.arrays import Bools, Words
from rslogic.criteria.criterion import Criterion, Table, criterion_of
from rslogic.errors import OptionError
from rslogic.files.writing import PathLike, replacing
from rslogic.logic import dimacs, sets
from rslogic.logic.answers import Names
from rslogic.logic.cnf import Cnf
from rslogic.logic.dropping import shrink
from rslogic.logic.engines import sat
from rslogic.output.grids import Grid
from rslogic.reducts.verdicts import shown_row
from rslogic.relations.relation import row_labels
from rslogic.runtime.run import Effort, Run

CLAUSES_AT_ONCE = 2000

_EXPLANATION = """\
Claim: {claim}

formula.cnf  Clauses 1 to {clauses}: every set that keeps what a {noun}{choices}
             must keep satisfies these. Comments name the attribute of each variable.
             The other clauses say that {opposite}.
proof.drup   A DRUP proof that the formula has no model.
pairs.csv    For each of the first clauses, two rows (numbered from 1) that must stay apart, and
             that exactly the attributes of the clause tell apart.

Check the proof with any DRUP or DRAT checker, as in: drat-trim formula.cnf proof.drup
"""
_FILES = "formula.cnf", "proof.drup", "pairs.csv", "README.txt"
_SEAL = b"\nSHA-256 of those three files and of the text above: "
_PAIRS = "clause", "row", "other_row", "attributes"


def certify_shortest(
    table: Table,
    size: int,
    folder: PathLike,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> Names | None:
    """Write to `folder` a proof that no reduct has fewer than `size` attributes.

    If one has, nothing is written and it is returned.
    """
    criterion = criterion_of(table, kind, missing, Run(**effort))
    variables = len(criterion.names)
    opposite = sat.at_most(min(size - 1, variables), range(1, variables + 1), count(variables + 1))
    words = f"no reduct has fewer than {size} attributes.", f"fewer than {size} attributes are true"
    return _certify(table, criterion, opposite, *words, Path(folder))


def certify_complete(
    table: Table,
    reducts: Iterable[Iterable[str]],
    folder: PathLike,
    *,
    kind: str | None = None,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> Names | None:
    """Write to `folder` a proof that every reduct holds, and so is, one of the given reducts.

    If there is another, nothing is written and it is returned.
    """
    criterion = criterion_of(table, kind, missing, Run(**effort))
    opposite = [[-at - 1 for at in table.positions(each)] for each in reducts]
    claim = f"every reduct holds one of {len(opposite):,} listed sets, so there is no other."
    words = "of each listed set, some attribute is false"
    return _certify(table, criterion, opposite, claim, words, Path(folder))


def check_folder(folder: Path) -> None:
    """A certificate may replace an earlier one, but no other file."""
    taken = [each for each in _FILES if lexists(folder / each)]
    with suppress(OSError):
        if taken and all((folder / each).is_file() for each in _FILES):
            *contents, readme = ((folder / each).read_bytes() for each in _FILES)
            if readme == _sealed(readme.rpartition(_SEAL)[0], contents):
                return
    if taken:
        raise OptionError(
            f"a certificate would replace {', '.join(taken)} in {folder}, and can replace only an "
            "earlier one that is as it was written; name another folder"
        )


def _sealed(explanation: bytes, others: Iterable[bytes]) -> bytes:
    """The README, with a last line by which an untouched certificate is known again."""
    return (
        explanation + _SEAL + sha256(b"".join([*others, explanation])).hexdigest().encode() + b"\n"
    )


def _certify(
    table: Table,
    criterion: Criterion,
    opposite: list[sat.Clause],
    claim: str,
    words: str,
    folder: Path,
) -> Names | None:
    from pysat.solvers import Glucose4

    check_folder(folder)
    run, names, subject = criterion.run, criterion.names, criterion.subject
    with run.whole(), Glucose4(with_proof=True) as solver:
        whole = criterion.cnf().packed
        run.stage = "proving"
        sat.add_clauses(solver, opposite, run)
        used, model = _solve(solver, whole, len(names), run)
        if model is not None:
            return tuple(names[each] for each in shrink(model, whole))
        cnf = Cnf(names, whole[used])
        clauses = [*sat.literals(cnf.packed, len(names)), *opposite]
        variables = max([len(names), *(abs(each) for clause in opposite for each in clause)])
        pairs = Grid(_PAIRS, list(_pairs(table, criterion, cnf)))
        facts = {"noun": subject.noun, "choices": subject.choices, "clauses": len(cnf)}
        parts = (
            dimacs.lines(names, variables, len(clauses), clauses),
            (f"{step}\n" for step in [*solver.get_proof(), "0"]),
            pairs.lines("csv"),
        )
        contents = ["".join(lines).encode() for lines in parts]
        explanation = _EXPLANATION.format(claim=claim, opposite=words, **facts)
        contents.append(_sealed(explanation.encode(), contents))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OptionError(f"cannot make the folder {folder}: {error.strerror}") from error
    with ExitStack() as together:
        for name, content in zip(_FILES, contents, strict=True):
            together.enter_context(replacing(folder / name)).write(content)
    return None


def _solve(solver: Any, clauses: Words, variables: int, run: Run) -> tuple[Bools, list[int] | None]:
    """Which clauses the solver was given, and a model of them all if there is one.

    It gets the smallest that its last model misses, so a proof rests on few of millions.
    """
    used, missed = np.zeros(len(clauses), np.bool_), np.arange(len(clauses))
    while True:
        more = missed[: max(CLAUSES_AT_ONCE, int(used.sum()) // 4)]
        used[more] = True
        sat.add_clauses(solver, sat.literals(clauses[more], variables), run)
        if not sat.satisfiable(solver, run):
            return used, None
        model = sat.model(solver, variables)
        missed = np.flatnonzero(~(clauses & sets.pack([model], variables)).any(axis=1))
        if not len(missed):
            return used, model


def _pairs(table: Table, criterion: Criterion, cnf: Cnf) -> Iterator[tuple[object, ...]]:
    """A pair for each clause, in order."""
    criterion.run.stage = "finding the pair behind each clause"
    relation, everything = criterion.relation, frozenset(range(len(cnf.variables)))
    pair_of: dict[bytes, Sequence[int]] = {}
    # With many clauses, going through the rows is quicker than asking for each clause's pair.
    # Each look-up goes over all the clauses, so it waits for as many pairs.
    everyone = range(len(relation) if len(relation) < 8 * len(cnf) else 0)
    step = 4 * len(cnf) // max(1, len(relation)) + 1
    for xs in (everyone[start : start + step] for start in everyone[::step]):
        criterion.run.check()
        others, seps = zip(*(criterion.clashes(x, []) for x in xs), strict=True)
        pairs = np.column_stack([np.repeat(xs, [*map(len, others)]), np.concatenate(others)])
        apart = np.concatenate(seps)
        wanted = sets.among(apart, cnf.packed)
        pair_of.update(
            zip(map(np.ndarray.tobytes, apart[wanted]), pairs[wanted].tolist(), strict=True)
        )
    for number, (clause, names) in enumerate(zip(cnf.packed, cnf.clauses, strict=True), 1):
        if clause.tobytes() not in pair_of:
            pair = criterion.conflict(
                everything.difference(*sets.unpack(clause[None], range(len(everything))))
            )
            assert pair is not None
            pair_of[clause.tobytes()] = pair
        rows = row_labels(table, relation.rows[list(pair_of[clause.tobytes()])].tolist())
        yield number, *(shown_row(criterion.subject, each) for each in rows), names
