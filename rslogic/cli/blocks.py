"""`rslogic blocks`."""

import rslogic as rs
from rslogic.cli.options import File, Missing, Reading, Searching
from rslogic.cli.output import Output
from rslogic.cli.streams import note

DIFFERENT = 1


def blocks(
    file: File,
    /,
    *,
    missing: Missing = "tolerance",
    cross_check: bool = False,
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """List the maximal consistent blocks: the largest sets of rows that are pairwise tolerant.

    Args:
        cross_check: Find them with NetworkX too, and exit with 1 if the two lists differ.
    """
    table = reading.read(file, missing, searching)
    with searching.options() as options:
        if not cross_check:
            return output.show(rs.find_blocks(table, missing=missing, **options))
        checked = rs.cross_check_blocks(table, missing=missing, **options)
    code = output.show(checked)
    for line in checked.finding.splitlines():
        note(line)
    return DIFFERENT if checked.agreed is False else code
