"""`rslogic measures`."""

from typing import Any

from rslogic.cli.options import File, Missing, Reading, Texts, Working, split_names
from rslogic.cli.output import Output
from rslogic.cli.systems import read_table_or_system
from rslogic.measures import MEASURES, Measures, measure, measure_stepwise
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Subject
from rslogic.table import DecisionTable

_LONGEST_FRACTION = 40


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
    output.check(file)
    table = read_table_or_system(file, reading, missing, working)
    names = None if attributes is None else [name for name in split_names(attributes) if name]
    subject = Subject("measure", missing=missing if isinstance(table, DecisionTable) else None)
    if stepwise:
        steps = measure_stepwise(table, names, missing=missing, **working.effort())
        return output.show(_stepwise(steps, subject))
    found = measure(table, names, missing=missing, **working.effort())
    return output.show(_single(found, names is None, subject, output.chosen in ("text", "latex")))


def _single(found: Measures, of_all: bool, subject: Subject, for_people: bool) -> Grid:
    def exactly(value: Any) -> str | None:
        if value is None or (for_people and len(str(value)) > _LONGEST_FRACTION):
            return None
        return str(value)

    values = found.to_dict()
    exact = {name: exactly(value) for name, value in values.items()}
    which = "all attributes" if of_all else shown(found.attributes)
    facts = {
        "missing": subject.missing,
        "attributes": found.attributes,
        "measures": values,
        "exact": exact,
    }
    rows = [(name, values[name], exact[name]) for name in MEASURES]
    summary = [f"measures of {which}{subject.choices}"]
    if found.dependency is None:
        summary.append("all but one need a decision, and the table has none")
    elif found.qian_certainty is None:
        way_out = ", as under --missing value" if subject.missing else ""
        summary.append(f"the last four need an equivalence relation{way_out}")
    return Grid(["measure", "value", "exact"], rows, summary, facts, "measures")


def _stepwise(steps: list[Measures], subject: Subject) -> Grid:
    rows = [
        (size, each.attributes[-1] if size else None, *each.to_dict().values())
        for size, each in enumerate(steps)
    ]
    summary = [f"measures as attributes are added{subject.choices}"]
    return Grid(["size", "added", *MEASURES], rows, summary, {"missing": subject.missing}, "steps")
