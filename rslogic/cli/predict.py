"""`rslogic predict`."""

from dataclasses import replace
from typing import Annotated, Any

from cyclopts import Parameter

from rslogic import rules as library
from rslogic.cli.options import File, Reading, Working
from rslogic.cli.output import Output
from rslogic.cli.terminal import note
from rslogic.errors import OptionError, whole_number
from rslogic.output.grids import Grid
from rslogic.output.phrases import listed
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
    output.check(rules, file)
    whole_number("--voters", voters, 0)
    saved = library.load_rules(rules)
    table = _read(file, reading, saved)
    made = library.predict(saved, table, case=reading.case, **working.effort())
    columns: dict[str, Any] = {"row": range(1, len(made) + 1), "prediction": made[:]}
    if made.actual is not None:
        columns["actual"] = made.actual.cells()
    if output.chosen not in ("json", "jsonl"):  # a class is a label, however much like a number
        for name in columns.keys() - {"row"}:
            columns[name] = [None if each is None else str(each) for each in columns[name]]
    columns |= {
        "share": made.shares.tolist(),
        "match": made.match.tolist(),
        "voters": made.counts.tolist(),
        "rules": (tuple(each + 1 for each in some) for some in made.voters(voters)),
    }
    summary = [repr(made)]
    if made.accuracy is not None:
        summary.append(f"accuracy {made.accuracy:.4f}")
    for name, values in made.unseen.items():
        some = listed([f"{value!r:.40}" for value in values], 5)
        note(f"note: column {name!r} has values that the rules never saw: {some}")
    if not saved.complete:
        note(f"note: these are {saved!r}")
    facts = {"count": len(made), "accuracy": made.accuracy, "rules_status": saved.status}
    rows = zip(*columns.values(), strict=True)
    return output.show(Grid(list(columns), rows, summary, facts, "predictions", count=len(made)))


def _read(file: str, reading: Reading, saved: library.RuleSet) -> DecisionTable:
    """Every column, with cells read as the training file's were unless an option says otherwise."""
    if reading.discretize is not None:
        raise OptionError(
            "predict applies the cuts that are saved with the rules; omit --discretize"
        )
    if reading.decision not in (None, saved.decision):
        raise OptionError(f"the rules predict {saved.decision!r}; omit --decision")
    learnt = dict(saved.vocabulary.reading)
    if "na" in learnt:
        learnt["na"] = ['"' + mark.replace('"', '""') + '"' for mark in learnt["na"]]
    unset = {name: value for name, value in learnt.items() if getattr(reading, name) is None}
    decision = saved.decision if reading.drop_undecided else None
    return replace(reading, decision=decision, no_decision=not decision, **unset).read_raw(file)
