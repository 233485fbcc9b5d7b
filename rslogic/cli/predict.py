"""`rslogic predict`."""

from dataclasses import replace
from typing import Annotated

from cyclopts import Parameter

import rslogic as rs
from rslogic.cli.options import File, Reading, Working
from rslogic.cli.output import Output
from rslogic.cli.streams import warn
from rslogic.errors import OptionError, whole_number
from rslogic.table import DecisionTable


def predict(
    rules: Annotated[str, Parameter(help="A file from: rslogic rules TABLE -o rules.json")],
    file: File,
    /,
    *,
    voters: int = 10,
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Predict the decision of each row of a table, by the vote of saved rules.

    Args:
        voters: How many of the rules that voted on a row to name, strongest first.
    """
    whole_number("--voters", voters, 0)
    saved = rs.load_rules(rules)
    table = _read(file, reading, saved)
    made = rs.predict(saved, table, case=reading.case, voters=voters, **working.effort())
    warn(*made.notes())
    return output.show(made)


def _read(file: str, reading: Reading, saved: rs.RuleSet) -> DecisionTable:
    """Every column, with cells read as the training file's were unless an option says otherwise."""
    if reading.discretize is not None:
        raise OptionError(
            "predict applies the cuts that are saved with the rules; omit --discretize"
        )
    if reading.decision not in (None, saved.decision):
        raise OptionError(f"the rules predict {saved.decision!r}; omit --decision")
    decision = saved.decision if reading.drop_undecided else None
    reading = replace(reading, decision=decision, no_decision=not decision)
    return reading.read_raw(file, like=saved.vocabulary.reading)
