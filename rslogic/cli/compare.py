"""`rslogic compare`."""

import runpy
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import rslogic as rs
from rslogic.cli.options import Kind, Missing, Reading, Texts, Working, names_in
from rslogic.cli.output import Output
from rslogic.cli.systems import read_table_or_system
from rslogic.errors import OptionError
from rslogic.table.roles import repeated


def compare(
    files: list[str],
    /,
    *,
    methods: Texts = None,
    measures: Texts = None,
    folds: int | None = None,
    seed: int = 0,
    no_last_pass: bool = False,
    kind: Annotated[
        Kind, Parameter(help="Judge all by this kind. Default: each by the kind it aims at.")
    ] = None,
    missing: Missing = "tolerance",
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Run heuristics on one table or many, and hold each to the shortest reduct.

    Args:
        files: One table, or several; - is standard input.
        methods: Names separated by commas, such as eiqbar,johnson; or mine.py:reduce, which runs
            that file and calls reduce(table) for names. Default: the usual ones that suit.
        measures: The measures to show, or all. Default: three in text and LaTeX, else all.
        folds: For the accuracy; 0 leaves it out. Default: 10 for several tables, 0 for one.
        seed: Settles the folds and the classifier.
        no_last_pass: Keep every attribute that a greedy method added.
    """
    given = methods and names_in(methods)
    unbinned = replace(reading, discretize=None)  # each fold finds its own cuts
    with redirect_stdout(sys.stderr):  # what the user's function prints is no part of the table
        entrants = [_loaded(each) if ":" in each else each for each in given or ()]
        tables = {
            name: read_table_or_system(file, unbinned, missing, working)
            for name, file in zip(_table_names(files), files, strict=True)
        }
        comparison = rs.compare_heuristics(
            tables if len(files) > 1 else tables.popitem()[1],
            None if given is None else entrants,
            folds=folds,
            seed=seed,
            kind=kind,
            missing=missing,
            last_pass=not no_last_pass,
            discretize=None if reading.discretize is None else reading.method(),
            bins=reading.bins,
            measures=measures and names_in(measures),
            **working.effort(),
        )
    return output.show(comparison)


def _table_names(files: list[str]) -> list[str]:
    """A file's name without its ending, unless another has the same."""
    if twice := repeated(files):
        raise OptionError(f"{twice[0]} is named twice, and would count twice in the means")
    stems = [Path(file).stem for file in files]
    return [stem if stems.count(stem) == 1 else files[at] for at, stem in enumerate(stems)]


def _loaded(method: str) -> tuple[str, Any]:
    """The function that `FILE.py:NAME` names. The file may import those beside it."""
    file, _, name = method.rpartition(":")
    sys.path.append(str(Path(file).resolve().parent))
    try:
        function = runpy.run_path(file).get(name)
    except (Exception, SystemExit) as error:
        raise OptionError(f"cannot run {file}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise OptionError(f"{file} has no function {name!r}")
    return f"{Path(file).stem}:{name}", function
