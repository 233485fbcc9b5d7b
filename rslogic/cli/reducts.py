"""`rslogic reducts` and `rslogic core`."""

from rslogic.cli.families import write_counts, write_family
from rslogic.cli.options import File, Kind, Missing, Reading, Searching
from rslogic.cli.output import Output
from rslogic.cli.systems import read_table_or_system
from rslogic.cli.terminal import note
from rslogic.criteria.criterion import criterion_of
from rslogic.logic.answers import Counts
from rslogic.logic.counting.tally import tally_of
from rslogic.output.escaping import quoted
from rslogic.output.grids import Grid
from rslogic.output.phrases import counted, listed
from rslogic.reducts.reduction import Reduction
from rslogic.runtime.run import Run


def reducts(
    file: File,
    /,
    *,
    kind: Kind = None,
    missing: Missing = "tolerance",
    count: bool = False,
    shortest: bool = False,
    costs: str | None = None,
    where: str | None = None,
    sorted: bool = False,
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """List all reducts of a table, and its core.

    Args:
        count: Count them by size and by attribute, without listing them.
        shortest: Only the shortest; with --limit 1, one of them.
        costs: Only the cheapest, by a JSON or CSV file of names and costs. Others cost 1.
        where: Only those that satisfy a formula, such as 'age & ~(biopsy | "x-ray")'.
        sorted: Sort even a list of millions, which is otherwise written as it is found.
    """
    output.check(file, costs)
    table = read_table_or_system(file, reading, missing, searching)
    with searching.options() as options:
        reduction = Reduction(criterion_of(table, kind, missing, Run.searching(**options)), where)
        if shortest or costs is not None:
            return _shortest(reduction, costs, count, output)
        if count:
            return write_counts(reduction.count(), {"core": reduction.core}, output)
        family = reduction.stream().collect(promptly=True) if sorted else reduction.stream()
        return write_family(family, lambda: {"core": reduction.core}, output)


def _shortest(reduction: Reduction, costs_file: str | None, count: bool, output: Output) -> int:
    costs = None
    if costs_file is not None:
        from rslogic.cli.lists import read_costs

        costs = costs_file if isinstance(costs_file, dict) else read_costs(costs_file)
        if unpriced := [repr(name) for name in reduction.names if name not in costs]:
            note(f"note: no cost is given for {listed(unpriced)}, so each costs 1")
    found = reduction.shortest(costs)
    facts = {"core": reduction.core, "size" if costs is None else "cost": found.cost}
    facts |= {"lower_bound": found.lower_bound, "optimal": found.optimal}
    if count:
        tally = tally_of([found.packed], len(found.names), Run())
        return write_counts(Counts(tally, found.names, found.subject, found.status), facts, output)
    return write_family(found, lambda: facts, output)


def core(
    file: File,
    /,
    *,
    kind: Kind = None,
    missing: Missing = "tolerance",
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """Name the attributes that every reduct holds."""
    output.check(file)
    table = read_table_or_system(file, reading, missing, searching)
    with searching.options() as options:
        reduction = Reduction(
            criterion_of(table, kind, missing, Run.searching("limit", "max_size", **options))
        )
        names = reduction.find_core()
    subject = reduction.criterion.subject
    facts = subject.facts | {"core": names}
    if output.chosen == "text":
        size = counted(len(names), "attribute") if names else "empty"
        headline = f"core of the {subject.noun}s{subject.choices}: {size}"
        output.write(f"{line}\n" for line in [f"# {headline}", *map(quoted, names)])
        return 0
    return output.show(Grid(["attribute"], [[name] for name in names], (), facts, "core"))
