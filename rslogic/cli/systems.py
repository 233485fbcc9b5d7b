"""Reading FILE for the commands that take a covering system as well as a table."""

from dataclasses import fields, replace

from rslogic.cli.options import Reading, Working, split_names
from rslogic.cli.streams import note, warn
from rslogic.coverings.files import is_json, read_system
from rslogic.coverings.multivalued import system_from_table
from rslogic.coverings.system import CoveringSystem
from rslogic.errors import OptionError
from rslogic.files.reading import File, held
from rslogic.output.phrases import counted
from rslogic.table import DecisionTable


def read_table_or_system(
    file: str, reading: Reading, missing: str, working: Working
) -> DecisionTable | CoveringSystem:
    """A system if the file is JSON, or a table under `--input-format covering`; else the table."""
    content = held(file)
    if reading.input_format == "covering" or is_json(content, reading.input_format):
        return read_as_system(content, reading, working)
    return reading.read(content, missing, working)


def read_as_system(
    file: File, reading: Reading, working: Working, separator: str = "|", objects: str | None = None
) -> CoveringSystem:
    if reading.input_format == "covering":
        reading = replace(reading, input_format=None)
    file = held(file)
    if not is_json(file, reading.input_format):
        table = _read_table(file, reading, working, objects)
        if table.comparisons:
            raise OptionError("a covering's blocks say what is alike; omit --within and the orders")
        return system_from_table(
            table,
            separator,
            range(1, len(table) + 1) if objects is None else objects,
            na=None if reading.na is None else split_names(reading.na),
            case=reading.case,
            decimal=reading.decimal,
        )
    given = [each.name for each in fields(reading) if getattr(reading, each.name) != each.default]
    for name in given + ["objects"] * (objects is not None):
        if name not in ("encoding", "input_format"):
            raise OptionError(f"--{name.replace('_', '-')} is for tables, and this file is JSON")
    system = read_system(file, format="json", encoding=reading.encoding)
    size = f"{counted(len(system), 'object')}, {counted(len(system.coverings), 'covering')}"
    note(f"read {size}{', no decision' * (system.decisions is None)} (json)")
    return system


def _read_table(
    file: File, reading: Reading, working: Working, objects: str | None
) -> DecisionTable:
    """As `Reading.read`, but with no advice to drop the column that names the objects."""
    if objects is None or reading.discretize is not None:
        return reading.read(file, "tolerance", working)
    table = reading.read_raw(file)
    warn(*table.select(name for name in table.attributes if name != objects).notes())
    return table
