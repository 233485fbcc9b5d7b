"""`rslogic encode` and `rslogic implicants`."""

import rslogic as rs
from rslogic.cli.options import File, Kind, Missing, Reading, Searching, Working
from rslogic.cli.output import Output
from rslogic.cli.streams import note
from rslogic.cli.systems import read_table_or_system
from rslogic.logic.cnf import Cnf


def encode(
    file: File,
    /,
    *,
    kind: Kind = None,
    missing: Missing = "tolerance",
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Write the formula whose prime implicants are a table's reducts. As text, it is DIMACS."""
    cnf = rs.encode(
        read_table_or_system(file, reading, missing, working),
        kind=kind,
        missing=missing,
        **working.effort(),
    )
    note(cnf.size)
    return output.show(cnf)


def implicants(
    file: File,
    /,
    *,
    count: bool = False,
    where: str | None = None,
    sorted: bool = False,
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """List the prime implicants of a positive CNF in DIMACS format.

    Args:
        count: Count them by size and by variable, without listing them.
        where: Only those that satisfy a formula over the variables.
        sorted: Sort even a list of millions, which is otherwise written as it is found.
    """
    cnf = Cnf.read_dimacs(file)
    note(f"read {cnf.size}, after absorption")
    with searching.options() as options:
        if count:
            return output.show(rs.count_implicants(cnf, where=where, **options))
        return output.show_stream(rs.iter_implicants(cnf, where=where, **options), sorted)
