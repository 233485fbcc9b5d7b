"""Sets of positions as Python ints, built and read in time linear in their length."""

from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from operator import and_, or_


def bitset(members: Collection[int]) -> int:
    packed = bytearray(max(members, default=0) // 8 + 1)
    for position in members:
        packed[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(packed, "little")


def positions(bits: int) -> Iterator[int]:
    """The set bits, lowest first."""
    digits = bin(bits)
    last = len(digits) - 1
    at = digits.rfind("1")
    while at >= 0:
        yield last - at
        at = digits.rfind("1", 0, at)


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def intersection(sets: Iterable[int]) -> int:
    """Of one set or more."""
    return reduce(and_, sets)
