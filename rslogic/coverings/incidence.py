"""A covering on bitsets: objects and blocks are positions, and a set of either is an int."""

from collections.abc import Sequence
from functools import cached_property

from rslogic.coverings.bitsets import bitset, intersection, positions, union


class Incidence:
    """Which objects each block holds (`blocks`), and which blocks hold each object (`holders`)."""

    def __init__(self, size: int, members: Sequence[frozenset[int]]) -> None:
        holders: list[list[int]] = [[] for _ in range(size)]
        for k, block in enumerate(members):
            for x in block:
                holders[x].append(k)
        self.blocks = tuple(map(bitset, members))
        self.holders = tuple(map(bitset, holders))
        self.universe = (1 << size) - 1

    @cached_property
    def larger(self) -> tuple[int, ...]:
        """For each block, the other blocks that contain it: those that hold all its objects."""
        return tuple(
            intersection(self.holders[x] for x in positions(block)) & ~(1 << k)
            for k, block in enumerate(self.blocks)
        )

    @cached_property
    def minimal(self) -> tuple[int, ...]:
        """Md(x) for each object, as a set of blocks."""
        found = {
            held: held & ~union(self.larger[k] for k in positions(held))
            for held in set(self.holders)
        }
        return tuple(found[held] for held in self.holders)

    @cached_property
    def neighbourhoods(self) -> tuple[int, ...]:
        """N(x) for each object. Objects in the same blocks share one int."""
        found = {held: self.meet(held) for held in set(self.holders)}
        return tuple(found[held] for held in self.holders)

    def join(self, blocks: int) -> int:
        """The objects in any of these blocks."""
        return union(self.blocks[k] for k in positions(blocks))

    def meet(self, blocks: int) -> int:
        """The objects in all of these blocks."""
        return intersection(self.blocks[k] for k in positions(blocks))

    def spread(self, target: int, blocks_of: tuple[int, ...]) -> int:
        """The objects in `blocks_of[x]` for any x in the target."""
        return self.join(union(blocks_of[x] for x in positions(target)))

    def lower(self, target: int) -> int:
        return union(block for block in self.blocks if block & target == block)

    def first(self, target: int) -> int:
        inside = self.lower(target)
        return inside | self.third(target & ~inside)

    def second(self, target: int) -> int:
        return self.spread(target, self.holders)

    def third(self, target: int) -> int:
        return self.spread(target, self.minimal)

    def interior(self, target: int) -> int:
        return self.universe & ~self.closure(self.universe & ~target)

    def closure(self, target: int) -> int:
        # One N(x) at a time: all of them together can take memory quadratic in the objects.
        meets = {held for held in set(self.holders) if self.meet(held) & target}
        return bitset([x for x, held in enumerate(self.holders) if held in meets])
