"""One question put to every covering of a system, as a table."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from rslogic.coverings.covering import OPERATORS
from rslogic.coverings.system import CoveringSystem
from rslogic.errors import unknown
from rslogic.output.grids import Grid, shown
from rslogic.output.result import Result
from rslogic.table.roles import tidy


@dataclass(repr=False)
class CoveringProperties(Result):
    """Which coverings are partitions, unary and so on, and their closure maps."""

    system: CoveringSystem

    def to_grid(self) -> Grid:
        tests = ["partition", "unary", "semi_reduced", "pointwise_covered"]
        rows = (
            [
                name,
                len(each),
                len(each.reducible_blocks()),
                *(getattr(each, f"is_{test}") for test in tests),
                tuple(filter(each.is_closure_map, OPERATORS)),
            ]
            for name, each in self.system.coverings.items()
        )
        columns = ["covering", "blocks", "reducible", *tests, "closure_maps"]
        return Grid(columns, rows, key="coverings")


@dataclass(repr=False)
class CoveringNeighbourhoods(Result):
    """Each object's neighbourhood and minimal description, in each covering."""

    system: CoveringSystem

    def grid_for(self, format: str) -> Grid:
        system, in_order = self.system, _ordering(self.system)

        def rows() -> Iterator[list[Any]]:
            for x in system.objects:
                for name, each in system.coverings.items():
                    blocks: Any = [in_order(block) for block in each.minimal_description(x)]
                    if format not in ("json", "jsonl", "frame"):
                        blocks = " ".join(f"{{{shown(block)}}}" for block in blocks)
                    yield [x, name, in_order(each.neighbourhood(x)), blocks]

        columns = ["object", "covering", "neighbourhood", "minimal_description"]
        count = len(system) * len(system.coverings)
        return Grid(columns, rows(), key="neighbourhoods", count=count)


@dataclass(repr=False)
class CoveringApproximations(Result):
    """Some objects, under each operator of each covering."""

    system: CoveringSystem
    objects: Iterable[Hashable]

    def to_grid(self) -> Grid:
        known, in_order = {str(x): x for x in self.system.objects}, _ordering(self.system)
        wanted = [tidy(str(x)) for x in self.objects if x != ""]
        if strangers := [name for name in wanted if name not in known]:
            raise unknown("object", strangers[0], known)
        target = in_order({known[name] for name in wanted})
        rows = (
            [name, operator, in_order(each.apply(operator, target))]
            for name, each in self.system.coverings.items()
            for operator in OPERATORS
        )
        summary, facts = [f"approximations of {shown(target)}"], {"of": target}
        return Grid(["covering", "operator", "objects"], rows, summary, facts, "approximations")


def _ordering(system: CoveringSystem) -> Callable[[Iterable[Hashable]], tuple[Hashable, ...]]:
    """A function that lists objects in the system's own order."""
    position = {x: at for at, x in enumerate(system.objects)}
    return lambda objects: tuple(sorted(objects, key=position.__getitem__))
