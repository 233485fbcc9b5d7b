"""`rslogic compare`."""

from typing import Annotated

from cyclopts import Parameter

import rslogic as rs
from rslogic.cli.options import File, Kind, Missing, Reading, Texts, Working, split_names
from rslogic.cli.output import Output
from rslogic.cli.systems import read_table_or_system


def compare(
    file: File,
    /,
    *,
    methods: Texts = None,
    measures: Texts = None,
    no_last_pass: bool = False,
    kind: Annotated[
        Kind, Parameter(help="Judge all by this kind. Default: each by the kind it aims at.")
    ] = None,
    missing: Missing = "tolerance",
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Run the heuristics, and hold each to the shortest reduct.

    Args:
        methods: Names separated by commas, such as eiqbar,mbar,johnson. Default: all that suit.
        measures: The measures to show, or all. Default: three in text and LaTeX, else all.
        no_last_pass: Keep every attribute that a greedy method added.
    """
    output.check(file, reading.discretize)
    comparison = rs.compare_heuristics(
        read_table_or_system(file, reading, missing, working),
        _names(methods),
        kind=kind,
        missing=missing,
        last_pass=not no_last_pass,
        measures=_names(measures),
        **working.effort(),
    )
    return output.show(comparison)


def _names(texts: list[str] | None) -> list[str] | None:
    return None if texts is None else [name for name in split_names(texts) if name]
