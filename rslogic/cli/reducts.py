"""`rslogic reducts` and `rslogic core`."""

from typing import Any

import rslogic as rs
from rslogic.cli.keeping import Keeping
from rslogic.cli.options import File, Reading, Searching, Solving
from rslogic.cli.output import Output
from rslogic.cli.streams import warn
from rslogic.cli.systems import read_table_or_system
from rslogic.errors import OptionError
from rslogic.output.phrases import listed


def reducts(
    file: File,
    /,
    *,
    count: bool = False,
    estimate: bool = False,
    seed: int = 0,
    precision: float = 0.01,
    shortest: bool = False,
    costs: str | None = None,
    where: str | None = None,
    sorted: bool = False,
    keeping: Keeping = Keeping(),
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """List all reducts of a table, and its core.

    Args:
        count: Count them by size and by attribute, without listing them.
        estimate: Estimate those counts, with 95% intervals, where counting would not end.
        seed: Settles the estimate's random descents.
        precision: End the estimate once its interval is within this share of the count.
        shortest: Only the shortest; with --limit 1, one of them.
        costs: Only the cheapest, by a JSON or CSV file of names and costs. Others cost 1.
        where: Only those that satisfy a formula, such as 'age & ~(biopsy | "x-ray")'.
        sorted: Sort even a list of millions, which is otherwise written as it is found.
    """
    if estimate and (shortest or costs is not None or where is not None or keeping.has_loss):
        raise OptionError(
            "--estimate is of all exact reducts; omit --shortest, --costs, --where, --epsilon "
            "and --loss"
        )
    table = read_table_or_system(file, reading, keeping.semantics, searching)
    question: dict[str, Any] = keeping.keywords(table)
    with searching.options() as options:
        if estimate:
            question |= {"seed": seed, "precision": precision}
            return output.show(rs.estimate_reducts(table, **question, **options))
        question["where"] = where
        if shortest or costs is not None:
            prices = None if costs is None else _costs(costs, table.attributes)
            best = rs.shortest_reducts(table, costs=prices, **question, **options)
            return output.show(best.counts() if count else best)
        if count:
            return output.show(rs.count_reducts(table, **question, **options))
        return output.show_stream(rs.iter_reducts(table, **question, **options), sorted)


def _costs(given: str | dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """From a file, or from a table in a study file."""
    from rslogic.cli.lists import read_costs

    costs = read_costs(given) if isinstance(given, str) else given
    if unpriced := [repr(name) for name in names if name not in costs]:
        warn(f"no cost is given for {listed(unpriced)}, so each costs 1")
    return costs


def core(
    file: File,
    /,
    *,
    keeping: Keeping = Keeping(),
    reading: Reading = Reading(),
    solving: Solving = Solving(),
    output: Output = Output(),
) -> int:
    """Name the attributes that every reduct holds."""
    table = read_table_or_system(file, reading, keeping.semantics, solving)
    with solving.options() as options:
        return output.show(rs.find_core(table, **keeping.keywords(table), **options))
