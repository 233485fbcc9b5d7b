"""`rslogic verify`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rslogic.cli.lists import read_sets
from rslogic.cli.options import File, Kind, Missing, Reading, Searching, Texts, split_names
from rslogic.cli.output import Output, exit_code
from rslogic.cli.systems import read_table_or_system
from rslogic.cli.terminal import note
from rslogic.criteria.criterion import Table
from rslogic.errors import OptionError
from rslogic.output.escaping import quoted, visible
from rslogic.output.grids import Grid, shown
from rslogic.reducts.certificates import certify_complete, certify_shortest
from rslogic.reducts.verify import Pair, Verdict, shown_row, verify_reducts

NEGATIVE = 1
_FIELDS = (
    "attributes",
    "sufficient",
    "is_reduct",
    "is_shortest",
    "redundant",
    "conflict",
    "witnesses",
    "shorter",
)


def verify(
    file: File,
    /,
    *,
    attributes: Texts = None,
    reducts: str | None = None,
    no_shortest: bool = False,
    certificate: str | None = None,
    kind: Kind = None,
    missing: Missing = "tolerance",
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """Prove whether a set is a reduct, and a shortest one. Exits with 1 if it is no reduct.

    Args:
        attributes: The set, separated by commas.
        reducts: A file of sets, one a line, or as `rslogic reducts` wrote them.
        no_shortest: Do not look for a shorter reduct.
        certificate: A folder for a DRUP proof: with --attributes, that no reduct is shorter; with
            --reducts, that the list is complete. Exits with 1 if that is false.
    """
    if (attributes is None) == (reducts is None):
        raise OptionError("give either --attributes a,b,c or --reducts FILE")
    output.check(file, reducts)
    table = read_table_or_system(file, reading, missing, searching)
    family = (
        [[name for name in split_names(attributes or []) if name]]
        if reducts is None
        else read_sets(reducts, table.attributes)
    )
    with searching.options() as options:
        verdicts = verify_reducts(
            table, family, not no_shortest, kind=kind, missing=missing, **options
        )
    status = next((each.status for each in verdicts if not each.complete), "complete")
    _write(table, verdicts, status, reducts is None, output)
    if status != "complete":
        return exit_code(status)
    if not all(each.is_reduct for each in verdicts):
        if certificate is not None:
            note("no certificate is written for what is not a reduct")
        return NEGATIVE
    if certificate is None:
        return 0
    choices = {"kind": kind, "missing": missing, **searching.effort()}
    return _certify(table, verdicts, reducts is None, certificate, choices)


def _certify(
    table: Table, verdicts: list[Verdict], single: bool, folder: str, choices: dict[str, Any]
) -> int:
    if single:
        claim, first = "no reduct is shorter", verdicts[0]
        other = first.shorter
        if other is None:
            other = certify_shortest(table, len(first.attributes), folder, **choices)
    else:
        claim = "the list is complete"
        other = certify_complete(table, [each.attributes for each in verdicts], folder, **choices)
    if other is not None:
        note(f"no certificate: it is false that {claim}, as this reduct shows: {shown(other)}")
        return NEGATIVE
    note(f"wrote to {folder} a proof that {claim}")
    return 0


def _write(
    table: Table, verdicts: list[Verdict], status: str, single: bool, output: Output
) -> None:
    def rows(pair: Pair) -> Pair:
        return shown_row(table, pair[0]), shown_row(table, pair[1])

    numbered = [
        replace(
            each,
            conflict=each.conflict and rows(each.conflict),
            witnesses={name: rows(pair) for name, pair in each.witnesses.items()},
        )
        for each in verdicts
    ]
    if single and output.chosen == "text":
        output.write(visible(line) + "\n" for line in _explained(numbered[0]))
        return
    fields = [each for each in _FIELDS if each != "witnesses" or output.chosen.startswith("json")]
    cells = [[getattr(each, name) for name in fields] for each in numbered]
    subject, good = verdicts[0].subject, sum(bool(each.is_reduct) for each in verdicts)
    summary = f"{good:,} of {len(verdicts):,} sets are {subject.noun}s{subject.choices}"
    facts = {"kind": subject.kind, "missing": subject.missing}
    if single:
        facts |= dict(zip(fields, cells[0], strict=True))
    partial = "" if status == "complete" else f", partial ({status})"
    grid = Grid(fields, cells, [summary + partial], facts, "verdicts", count=len(cells))
    output.write_grid(replace(grid, status=status))


def _explained(verdict: Verdict) -> Iterator[str]:
    yield repr(verdict)
    if verdict.conflict:
        x, y = verdict.conflict
        yield f"  rows {x} and {y} must stay apart, and none of these attributes tells them apart"
    if verdict.redundant:
        yield f"  can go (not always all at once): {shown(verdict.redundant)}"
    for name, (x, y) in verdict.witnesses.items():
        yield f"  needed: only {quoted(name)} tells rows {x} and {y} apart"
    if verdict.shorter is not None:
        yield f"  a shorter reduct: {shown(verdict.shorter)}"
