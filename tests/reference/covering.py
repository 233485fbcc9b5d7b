"""Covering rough sets. A covering is any collection of frozensets; their union is the universe."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product

from tests.reference.logic import minimal_sets, subsets

Objects = frozenset[Hashable]
Blocks = Collection[Objects]
Decisions = Mapping[Hashable, Hashable]
Operator = Callable[[Blocks, Objects], Objects]


def union(sets: Iterable[Objects]) -> Objects:
    return frozenset(x for each in sets for x in each)


def minimal_description(blocks: Blocks, x: Hashable) -> set[Objects]:
    """Md(x): the minimal blocks that hold x."""
    holding = [block for block in blocks if x in block]
    return {block for block in holding if not any(other < block for other in holding)}


def close_friends(blocks: Blocks, x: Hashable) -> Objects:
    """M(x): the union of Md(x)."""
    return union(minimal_description(blocks, x))


def neighbourhood(blocks: Blocks, x: Hashable) -> Objects:
    """N(x): the intersection of the blocks that hold x."""
    return frozenset.intersection(*(block for block in blocks if x in block))


def induced(blocks: Blocks) -> set[Objects]:
    return {neighbourhood(blocks, x) for x in union(blocks)}


def reducible(blocks: Blocks) -> set[Objects]:
    """The blocks that are unions of other blocks."""
    return {
        block
        for block in blocks
        if any(union(others) == block for others in subsets(set(blocks) - {block}))
    }


def reduct(blocks: Blocks) -> set[Objects]:
    return set(blocks) - reducible(blocks)


def is_partition(blocks: Blocks) -> bool:
    return all(one == other or one.isdisjoint(other) for one, other in product(blocks, blocks))


def is_unary(blocks: Blocks) -> bool:
    return all(len(minimal_description(blocks, x)) == 1 for x in union(blocks))


def is_semi_reduced(blocks: Blocks) -> bool:
    return not any(one < other for one, other in product(blocks, blocks))


def is_pointwise_covered(blocks: Blocks) -> bool:
    return all(block <= close_friends(blocks, x) for block in blocks for x in block)


def lower(blocks: Blocks, target: Objects) -> Objects:
    return union(block for block in blocks if block <= target)


def first(blocks: Blocks, target: Objects) -> Objects:
    inside = lower(blocks, target)
    return inside | union(close_friends(blocks, x) for x in target - inside)


def second(blocks: Blocks, target: Objects) -> Objects:
    return union(block for block in blocks if block & target)


def third(blocks: Blocks, target: Objects) -> Objects:
    return union(close_friends(blocks, x) for x in target)


def interior(blocks: Blocks, target: Objects) -> Objects:
    return frozenset(x for x in union(blocks) if neighbourhood(blocks, x) <= target)


def closure(blocks: Blocks, target: Objects) -> Objects:
    return frozenset(x for x in union(blocks) if neighbourhood(blocks, x) & target)


OPERATORS: dict[str, Operator] = {
    operator.__name__: operator for operator in (lower, first, second, third, interior, closure)
}


def graph(blocks: Blocks, operator: str) -> dict[Objects, Objects]:
    """The operator's value on every set of objects."""
    return {target: OPERATORS[operator](blocks, target) for target in subsets(union(blocks))}


def closure_laws(blocks: Blocks, operator: str) -> dict[str, bool]:
    """Which of the three laws of a closure map the operator obeys."""
    image = graph(blocks, operator)
    return {
        "extensive": all(image[X] >= X for X in image),
        "monotone": all(image[X] <= image[Y] for Y in image for X in subsets(Y)),
        "idempotent": all(image[image[X]] == image[X] for X in image),
    }


# A covering decision system is a sequence of coverings, known by position, and {object: decision}.


def system_neighbourhoods(
    coverings: Sequence[Blocks], decisions: Decisions, chosen: Iterable[int] | None = None
) -> dict[Hashable, Objects]:
    """P_x for every object, for the chosen coverings (all, if None)."""
    family = list(coverings) if chosen is None else [coverings[i] for i in chosen]
    return {
        x: frozenset(decisions).intersection(*(neighbourhood(blocks, x) for blocks in family))
        for x in decisions
    }


def system_ratios(
    coverings: Sequence[Blocks], decisions: Decisions, chosen: Iterable[int] | None = None
) -> dict[Hashable, Fraction]:
    """The share of P_x that is in the class of x, for every object."""
    return {
        x: Fraction(sum(decisions[y] == decisions[x] for y in near), len(near))
        for x, near in system_neighbourhoods(coverings, decisions, chosen).items()
    }


def system_positive_region(
    coverings: Sequence[Blocks], decisions: Decisions, chosen: Iterable[int] | None = None
) -> Objects:
    ratios = system_ratios(coverings, decisions, chosen)
    return frozenset(x for x in ratios if ratios[x] == 1)


def system_reducts(coverings: Sequence[Blocks], decisions: Decisions) -> set[frozenset[int]]:
    goal = system_positive_region(coverings, decisions)
    return minimal_sets(
        range(len(coverings)), lambda P: system_positive_region(coverings, decisions, P) == goal
    )


def fc_reduct(
    coverings: Sequence[Blocks], decisions: Decisions, exact: bool = False
) -> frozenset[int]:
    """FC_Reduct as published; with `exact`, an inconsistent system need keep only its POS."""
    consistent = system_positive_region(coverings, decisions) == frozenset(decisions)

    def enough(chosen: frozenset[int]) -> bool:
        if consistent:
            near = system_neighbourhoods(coverings, decisions, chosen)
            pairs = product(decisions, decisions)
            return not any(near[x] & near[y] for x, y in pairs if decisions[x] != decisions[y])
        view = system_positive_region if exact else system_ratios
        return view(coverings, decisions, chosen) == view(coverings, decisions)

    kept = frozenset(range(len(coverings)))
    for i in range(len(coverings)):
        if enough(kept - {i}):
            kept -= {i}
    return kept
