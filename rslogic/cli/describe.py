"""`rslogic describe`."""

from itertools import chain
from typing import Any, Literal

from rslogic import description
from rslogic.cli.options import File, Missing, Reading, Working
from rslogic.cli.output import Output
from rslogic.description import Description
from rslogic.errors import OptionError
from rslogic.output.grids import Grid


def describe(
    file: File,
    /,
    *,
    missing: Missing = "tolerance",
    part: Literal["columns", "classes", "inconsistent"] | None = None,
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Show how a file was read: its columns, its inconsistent rows and its classes.

    Args:
        part: Only this table. Default: all in text and JSON; the columns in other formats.
    """
    output.check(file)
    table = reading.read(file, missing, working)
    if part in ("classes", "inconsistent") and table.target is None:
        raise OptionError(f"--part {part} needs a decision, and the table has none")
    found = description.describe(table, missing=missing, **working.effort())
    if part is None and output.chosen == "json":
        return output.show(Grid((), (), facts=_facts(found), key="columns"))
    if part is None and output.chosen == "text" and found.classes:
        output.write(
            chain(found.column_grid().lines("text"), "\n", found.class_grid().lines("text"))
        )
        return 0
    if part == "inconsistent" and table.target is not None:
        rows = [(row + 1, str(table.target.cell(row))) for row in found.inconsistent]
        summary = found.class_grid().summary
        return output.show(Grid(["row", "decision"], rows, summary, key=part, count=len(rows)))
    return output.show(found.class_grid() if part == "classes" else found.column_grid())


def _facts(found: Description) -> dict[str, Any]:
    classes = found.class_grid()
    return {
        "rows": found.rows,
        "rows_used": found.rows_used,
        "missing": found.missing,
        "read_as": found.source and found.source.summary(),
        "notes": found.notes,
        "columns": [each._asdict() for each in found.columns],
        "dependency": found.dependency,
        "classes": [dict(zip(classes.columns, row, strict=True)) for row in classes.rows],
        "inconsistent": [row + 1 for row in found.inconsistent],
    }
