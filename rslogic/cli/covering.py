"""`rslogic covering`."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from rslogic.cli.families import write_counts, write_family
from rslogic.cli.options import File, Reading, Searching, Texts, split_names
from rslogic.cli.output import Output
from rslogic.cli.systems import read_as_system
from rslogic.coverings import OPERATORS, Covering
from rslogic.coverings.system import CoveringSystem
from rslogic.criteria.criterion import criterion_of
from rslogic.errors import OptionError, unknown
from rslogic.output.grids import Grid, shown
from rslogic.reducts.reduction import Reduction
from rslogic.runtime.run import Run
from rslogic.table.roles import tidy


def covering(
    file: File,
    /,
    *,
    count: bool = False,
    where: str | None = None,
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
    if properties + neighbourhoods + (approximate is not None) + (count or where is not None) > 1:
        raise OptionError(
            "--properties, --neighbourhoods, --approximate and the reducts' --count or --where "
            "are different questions; ask one at a time"
        )
    output.check(file)
    system = read_as_system(file, reading, searching, separator, objects)
    if properties:
        return output.show(_properties(system))
    if approximate is not None:
        return output.show(_approximations(system, split_names(approximate)))
    if neighbourhoods:
        return output.show(_neighbourhoods(system, output.chosen.startswith("json")))
    with searching.options() as options:
        kind = "information" if system.decisions is None else None
        reduction = Reduction(
            criterion_of(system, kind, "tolerance", Run.searching(**options)), where
        )
        region = _region(system, reduction)
        if count:
            return write_counts(reduction.count(), {"core": reduction.core} | region, output)
        return write_family(reduction.stream(), lambda: {"core": reduction.core} | region, output)


def _region(system: CoveringSystem, reduction: Reduction) -> dict[str, Any]:
    """The search needs these counts too, so they are taken from it, under its clock."""
    if system.decisions is None:
        return {"objects": len(system)}
    certain = None
    with reduction.run.partial():
        certain = int((reduction.criterion.full.variety == 1).sum())
    consistent = None if certain is None else certain == len(system)
    return {"objects": len(system), "in_positive_region": certain, "consistent": consistent}


def _properties(system: CoveringSystem) -> Grid:
    tests = ["partition", "unary", "semi_reduced", "pointwise_covered"]
    rows = (
        [
            name,
            len(each),
            len(each.reducible_blocks()),
            *(getattr(each, f"is_{test}") for test in tests),
            tuple(filter(each.is_closure_map, OPERATORS)),
        ]
        for name, each in system.coverings.items()
    )
    return Grid(["covering", "blocks", "reducible", *tests, "closure_maps"], rows, key="coverings")


def _neighbourhoods(system: CoveringSystem, nested: bool) -> Grid:
    in_order = _ordering(system)

    def described(each: Covering, x: Hashable) -> Any:
        blocks = [in_order(block) for block in each.minimal_description(x)]
        return blocks if nested else " ".join(f"{{{shown(block)}}}" for block in blocks)

    def rows() -> Iterator[list[Any]]:
        for x in system.objects:
            for name, each in system.coverings.items():
                yield [x, name, in_order(each.neighbourhood(x)), described(each, x)]

    columns = ["object", "covering", "neighbourhood", "minimal_description"]
    return Grid(columns, rows(), key="neighbourhoods", count=len(system) * len(system.coverings))


def _approximations(system: CoveringSystem, names: list[str]) -> Grid:
    known, in_order = {str(x): x for x in system.objects}, _ordering(system)
    wanted = [tidy(name) for name in names if name]
    if strangers := [name for name in wanted if name not in known]:
        raise unknown("object", strangers[0], known)
    target = in_order({known[name] for name in wanted})
    rows = (
        [name, operator, in_order(each.apply(operator, target))]
        for name, each in system.coverings.items()
        for operator in OPERATORS
    )
    summary = [f"approximations of {shown(target)}"]
    return Grid(
        ["covering", "operator", "objects"], rows, summary, {"of": target}, "approximations"
    )


def _ordering(system: CoveringSystem) -> Callable[[Iterable[Hashable]], tuple[Hashable, ...]]:
    """A function that lists objects in the system's own order."""
    position = {x: at for at, x in enumerate(system.objects)}
    return lambda objects: tuple(sorted(objects, key=position.__getitem__))
