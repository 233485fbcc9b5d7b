"""`rslogic measures`."""

import rslogic as rs
from rslogic.cli.options import File, Missing, Reading, Texts, Working, names_in
from rslogic.cli.output import Output
from rslogic.cli.systems import read_table_or_system


def measures(
    file: File,
    /,
    *,
    attributes: Texts = None,
    stepwise: bool = False,
    missing: Missing = "tolerance",
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Measure how well some attributes determine the decision.

    Args:
        attributes: Names separated by commas; '' is the empty set. Default: all.
        stepwise: One line for each attribute, as they are added in the order given.
    """
    table = read_table_or_system(file, reading, missing, working)
    names = None if attributes is None else names_in(attributes)
    ask = rs.measure_stepwise if stepwise else rs.measure
    return output.show(ask(table, names, missing=missing, **working.effort()))
