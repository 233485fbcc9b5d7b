"""From the user's objects to positions, refusing whatever is not a covering."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from reprlib import repr as brief
from typing import Any

from rslogic.errors import InputError, TooLargeError
from rslogic.output.phrases import listed

GivenBlocks = Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]]

# A covering keeps a few bit matrices of objects by blocks, and one of blocks by blocks.
MAX_BITS = 2_500_000_000


class StrangerError(InputError):
    """A block holds objects from outside the universe. The arguments are the fact and advice."""

    def __str__(self) -> str:
        return ", ".join(self.args)


def _as_list(items: object, what: str) -> list[Any]:
    """The items as a list. Text is refused: "x1" is far likelier one name than two objects."""
    if not isinstance(items, str | bytes):
        try:
            iterator = iter(items)  # type: ignore[call-overload]
        except TypeError:
            pass
        else:
            return list(iterator)
    raise InputError(f"{what} must be a list or set, not {brief(items)}; put it in brackets")


def objects_of(items: object, what: str) -> list[Hashable]:
    objects = _as_list(items, what)
    for x in objects:
        try:
            hash(x)
        except TypeError:
            raise InputError(
                f"{what} holds {brief(x)}, which cannot name an object; "
                "use strings, numbers or tuples"
            ) from None
        # NaN is unequal to itself, so that each would count as an object of its own.
        if isinstance(x, float) and x != x:
            raise InputError(f"{what} holds NaN, which cannot name an object; leave it out")
    return objects


def number_objects(
    blocks: GivenBlocks, universe: Iterable[Hashable] | None
) -> tuple[dict[Hashable, int], list[frozenset[int]]]:
    """The position of each object, and the distinct blocks as sets of positions."""
    named = _named_blocks(blocks)
    covered = {x: None for _, block in named for x in block}
    objects = _in_order(covered) if universe is None else objects_of(universe, "the universe")
    position = {x: i for i, x in enumerate(objects)}
    if len(position) < len(objects):
        [(twice, _)] = Counter(objects).most_common(1)
        raise InputError(f"the universe lists {brief(twice)} more than once; name each object once")
    for name, block in named:
        if strangers := [x for x in block if x not in position]:
            raise StrangerError(
                f"{name} holds {some_objects(strangers)}",
                "which the universe does not; correct the block or extend the universe",
            )
    if uncovered := [x for x in objects if x not in covered]:
        raise InputError(
            f"no block holds {some_objects(uncovered)}; the blocks must cover the universe, "
            "so put every object in one"
        )
    members = list(dict.fromkeys(frozenset(position[x] for x in block) for _, block in named))
    if max(len(objects), len(members)) * len(members) > MAX_BITS:
        raise TooLargeError(
            f"{len(members):,} blocks over {len(objects):,} objects are too many: the blocks times "
            f"the larger number may be at most {MAX_BITS:,}; merge blocks or take fewer objects"
        )
    return position, members


def _named_blocks(blocks: GivenBlocks) -> list[tuple[str, list[Hashable]]]:
    """Each block, with what to call it in a message."""
    if isinstance(blocks, Mapping):
        given = [(f"block {brief(key)}", block) for key, block in blocks.items()]
    else:
        given = [(f"block {i}", block) for i, block in enumerate(_as_list(blocks, "the blocks"), 1)]
    if not given:
        raise InputError("a covering needs at least one block, as in [[1, 2], [2, 3]]")
    named = [(name, objects_of(block, name)) for name, block in given]
    for name, block in named:
        if not block:
            raise InputError(f"{name} is empty; a covering has no empty block, so leave it out")
    return named


def _in_order(objects: Iterable[Any]) -> list[Hashable]:
    """Sorted if they can be, since blocks given as sets have no order that repeats."""
    with suppress(TypeError):
        return sorted(objects)
    return list(objects)


def some_objects(objects: list[Hashable]) -> str:
    return listed(list(map(brief, objects)), 5)
