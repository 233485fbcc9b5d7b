"""One covering of a universe, with its descriptions, its reduct and its approximations."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cached_property

from rslogic.coverings.bitsets import bitset, positions, union
from rslogic.coverings.closure_maps import Counterexample, breaches
from rslogic.coverings.incidence import Incidence
from rslogic.coverings.labels import GivenBlocks, number_objects, objects_of
from rslogic.errors import OptionError, check_choice, unknown

Objects = frozenset[Hashable]

OPERATORS = ("lower", "first", "second", "third", "interior", "closure")


class Covering:
    """Non-empty blocks of objects whose union is the universe. Immutable.

    `blocks` is a list of blocks, or a mapping from their names; repeats count once. An object is
    any hashable value. Give `universe` to fix the order of the objects and to have it checked that
    the blocks cover just these. Coverings with the same blocks are equal.

    >>> covering = Covering([[1, 2], [2, 3]])
    >>> sorted(covering.neighbourhood(2)), sorted(covering.first_upper([2]))
    ([2], [1, 2, 3])

    `bits` is the same covering on bitsets, where bit i stands for `universe[i]`.
    """

    def __init__(self, blocks: GivenBlocks, universe: Iterable[Hashable] | None = None) -> None:
        self._position, members = number_objects(blocks, universe)
        self._universe = tuple(self._position)
        self.bits = Incidence(len(self._universe), members)

    @property
    def universe(self) -> tuple[Hashable, ...]:
        """The objects: as given, or else sorted if they can be."""
        return self._universe

    @property
    def blocks(self) -> tuple[Objects, ...]:
        """The distinct blocks, in the order given."""
        return self._blocks

    def __len__(self) -> int:
        return len(self.bits.blocks)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Covering):
            return NotImplemented
        return set(self.blocks) == set(other.blocks)

    def __hash__(self) -> int:
        return hash(frozenset(self.blocks))

    def __repr__(self) -> str:
        if sum(block.bit_count() for block in self.bits.blocks) > 50:
            return f"<Covering: {len(self.universe):,} objects, {len(self):,} blocks>"
        blocks = [[self.universe[x] for x in positions(block)] for block in self.bits.blocks]
        return f"Covering({blocks})"

    def minimal_description(self, x: Hashable) -> tuple[Objects, ...]:
        """Md(x): the minimal blocks that hold x."""
        return self._chosen(self.bits.minimal[self._find(x)])

    def close_friends(self, x: Hashable) -> Objects:
        """M(x): the union of Md(x)."""
        return self.third_upper([x])

    def neighbourhood(self, x: Hashable) -> Objects:
        """N(x): the intersection of the blocks that hold x."""
        return self._labels(self.bits.meet(self.bits.holders[self._find(x)]))

    def induced(self) -> "Covering":
        """The covering whose blocks are the neighbourhoods."""
        return Covering(map(self._labels, dict.fromkeys(self.bits.neighbourhoods)), self.universe)

    def reducible_blocks(self) -> tuple[Objects, ...]:
        """The blocks that are unions of other blocks: just those that are in no Md(x)."""
        return self._chosen(union(self.bits.holders) & ~union(self.bits.minimal))

    def reduct(self) -> "Covering":
        """The covering without its reducible blocks."""
        return Covering(self._chosen(union(self.bits.minimal)), self.universe)

    @property
    def is_partition(self) -> bool:
        return all(held.bit_count() == 1 for held in self.bits.holders)

    @property
    def is_unary(self) -> bool:
        """Whether every Md(x) has one block."""
        return all(minimal.bit_count() == 1 for minimal in self.bits.minimal)

    @property
    def is_semi_reduced(self) -> bool:
        """Whether no block lies inside another."""
        return not any(self.bits.larger)

    @property
    def is_pointwise_covered(self) -> bool:
        """Whether every block that holds an object x lies inside M(x)."""
        bits = self.bits
        pairs = set(zip(bits.holders, bits.minimal, strict=True))
        return all(held == least or bits.join(held) == bits.join(least) for held, least in pairs)

    def lower(self, objects: Iterable[Hashable]) -> Objects:
        """The union of the blocks inside the set."""
        return self.apply("lower", objects)

    def first_upper(self, objects: Iterable[Hashable]) -> Objects:
        """The lower approximation, and M(x) for each x of the set that it leaves out."""
        return self.apply("first", objects)

    def second_upper(self, objects: Iterable[Hashable]) -> Objects:
        """The union of the blocks that meet the set."""
        return self.apply("second", objects)

    def third_upper(self, objects: Iterable[Hashable]) -> Objects:
        """The union of M(x) for each x of the set."""
        return self.apply("third", objects)

    def interior(self, objects: Iterable[Hashable]) -> Objects:
        """The objects whose neighbourhood lies inside the set."""
        return self.apply("interior", objects)

    def closure(self, objects: Iterable[Hashable]) -> Objects:
        """The objects whose neighbourhood meets the set."""
        return self.apply("closure", objects)

    def apply(self, operator: str, objects: Iterable[Hashable]) -> Objects:
        """The approximation of the set by one of `OPERATORS`."""
        check_choice("operator", operator, OPERATORS)
        target = bitset([self._find(x) for x in objects_of(objects, "the set to approximate")])
        return self._labels(getattr(self.bits, operator)(target))

    def is_closure_map(self, operator: str) -> bool:
        """Whether the operator is extensive, monotone and idempotent on this covering."""
        return self.closure_counterexample(operator) is None

    def closure_counterexample(self, operator: str) -> Counterexample | None:
        """Why the operator is no closure map on this covering; None if it is one."""
        check_choice("operator", operator, OPERATORS)
        for law, x, superset in breaches(self.bits, operator):
            larger = None if superset is None else self._labels(superset)
            return Counterexample(law, self._labels(1 << x), larger)
        return None

    @cached_property
    def _blocks(self) -> tuple[Objects, ...]:
        return tuple(map(self._labels, self.bits.blocks))

    def _chosen(self, blocks: int) -> tuple[Objects, ...]:
        return tuple(self.blocks[k] for k in positions(blocks))

    def _labels(self, objects: int) -> Objects:
        return frozenset(self._universe[x] for x in positions(objects))

    def _find(self, x: Hashable) -> int:
        with suppress(KeyError, TypeError):
            return self._position[x]
        # The usual hint prints names as text, which would hide that "1" was given for 1.
        for other in self.universe:
            if str(other) == str(x):
                raise OptionError(f"unknown object {x!r}; did you mean {other!r}?")
        raise unknown("object", x, self.universe)
