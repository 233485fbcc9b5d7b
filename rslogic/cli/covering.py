"""`rslogic covering`."""

from typing import Any

import rslogic as rs
from rslogic.cli.keeping import Epsilon, Loss
from rslogic.cli.options import File, Reading, Searching, Texts, split_names
from rslogic.cli.output import Output
from rslogic.cli.systems import read_as_system
from rslogic.errors import OptionError


def covering(
    file: File,
    /,
    *,
    count: bool = False,
    where: str | None = None,
    epsilon: Epsilon = None,
    loss: Loss = None,
    properties: bool = False,
    neighbourhoods: bool = False,
    approximate: Texts = None,
    separator: str = "|",
    objects: str | None = None,
    reading: Reading = Reading(),
    searching: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """List the reducts of a covering system: JSON, or a table with cells such as good|fair.

    Args:
        count: Count the reducts by size and by covering, without listing them.
        where: Only the reducts that satisfy a formula over the coverings' names.
        properties: Instead, test each covering: unary, semi-reduced, closure maps and so on.
        neighbourhoods: Instead, give each object's neighbourhood and minimal description.
        approximate: Instead, approximate these objects, separated by commas, by each covering.
        separator: What stands between the values in a table's cell.
        objects: The table's column of names. Default: the rows' numbers from 1.
    """
    question: dict[str, Any] = {"where": where, "epsilon": epsilon, "loss": loss}
    of_reducts = count or any(each is not None for each in question.values())
    if properties + neighbourhoods + (approximate is not None) + of_reducts > 1:
        raise OptionError(
            "--properties, --neighbourhoods, --approximate and the reducts' --count, --where or "
            "--epsilon are different questions; ask one at a time"
        )
    system = read_as_system(file, reading, searching, separator, objects)
    if properties:
        return output.show(rs.CoveringProperties(system))
    if approximate is not None:
        return output.show(rs.CoveringApproximations(system, split_names(approximate)))
    if neighbourhoods:
        return output.show(rs.CoveringNeighbourhoods(system))
    with searching.options() as options:
        if count:
            return output.show(rs.count_reducts(system, **question, **options))
        return output.show_stream(rs.iter_reducts(system, **question, **options))
