"""`rslogic describe`."""

from typing import Annotated

import rslogic as rs
from rslogic.cli.options import File, Missing, Reading, Working, one_of
from rslogic.cli.output import Output
from rslogic.description import PARTS

_PART = "Only this table. Default: all in text and JSON; the columns in other formats."


def describe(
    file: File,
    /,
    *,
    missing: Missing = "tolerance",
    part: Annotated[str | None, one_of("part", PARTS, _PART)] = None,
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Show how a file was read: its columns, its inconsistent rows and its classes."""
    table = reading.read(file, missing, working)
    return output.show(rs.describe(table, missing=missing, part=part, **working.effort()))
