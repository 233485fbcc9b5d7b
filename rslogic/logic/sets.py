"""Families of sets, packed: a row a set, variable i at bit i % 64 of word i // 64."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Ints, Words
from rslogic.compiled import NONE, ONE, bit_of, counters, kernel, lanes, lowest, plain, popcount

Name = TypeVar("Name")

_UNPACKED_AT_ONCE = 1 << 20  # bytes
_HALVES = tuple((np.uint64(n), np.uint64((2**64 - 1) // (2**n + 1))) for n in (1, 2, 4, 8, 16, 32))


def words_for(variables: int) -> int:
    return max(1, (variables + 63) // 64)


def no_sets(variables: int) -> Words:
    return np.zeros((0, words_for(variables)), np.uint64)


def pack(family: Iterable[Iterable[int]], variables: int) -> Words:
    """Pack sets of positions."""
    listed = [list(each) for each in family]
    members = np.fromiter(chain.from_iterable(listed), np.int64)
    sets = np.zeros((len(listed), words_for(variables)), np.uint64)
    if len(members):
        owners = np.arange(len(listed)).repeat(np.fromiter(map(len, listed), np.int64))
        np.bitwise_or.at(sets, (owners, members >> 6), ONE << (members & 63).astype(np.uint64))
    return sets


def from_flags(flags: Bools) -> Words:
    """Pack a matrix with a column a variable."""
    octets = np.zeros((len(flags), 8 * words_for(flags.shape[1])), np.uint8)
    octets[:, : (flags.shape[1] + 7) // 8] = np.packbits(flags, axis=1, bitorder="little")
    return octets.view(np.uint64)


def to_flags(sets: Words, variables: int) -> Bools:
    """The matrix with a column a variable."""
    octets = np.ascontiguousarray(sets).view(np.uint8)
    return np.unpackbits(octets, axis=1, count=variables, bitorder="little").view(np.bool_)


def in_chunks(sets: Words) -> Iterator[Words]:
    """Pieces small enough to unpack."""
    step = max(1, _UNPACKED_AT_ONCE // (64 * sets.shape[1]))
    return (sets[start : start + step] for start in range(0, len(sets), step))


def sizes(sets: Words) -> Ints:
    total = np.bitwise_count(sets[:, 0]).astype(np.int64)
    for w in range(1, sets.shape[1]):
        total += np.bitwise_count(sets[:, w])
    return total


def holding(sets: Words, variable: int) -> Bools:
    """Which of the sets hold the variable."""
    return np.asarray(sets[:, variable >> 6] & np.uint64(1 << (variable & 63)) != 0)


def missed_by(sets: Words, chosen: Words) -> Words:
    """The sets that share nothing with one packed set."""
    return sets[~(sets & chosen).any(axis=1)]


def among(sets: Words, others: Words) -> Bools:
    """Which of the sets are among the others."""
    whole = np.uint64 if sets.shape[1] == 1 else np.dtype((np.void, 8 * sets.shape[1]))
    return np.isin(plain(sets).view(whole)[:, 0], plain(others).view(whole)[:, 0])


def without(sets: Words, others: Words) -> Words:
    return sets[~among(sets, others)] if len(others) else sets


def occurrences(sets: Words, variables: int) -> Ints:
    """How many of the sets hold each variable."""
    totals = np.zeros((sets.shape[1], 64), np.int64)
    _occurrences(plain(sets), totals)
    return totals.reshape(-1)[:variables]


@kernel
def _occurrences(sets: Words, totals: Ints) -> None:
    for first in range(0, len(sets), counters.MOST):
        for w in range(sets.shape[1]):
            small = lanes.splat(NONE)
            for i in range(first, min(first + counters.MOST, len(sets))):
                small = counters.count(small, sets[i, w], 1)
            counters.spill(small, totals[w])


def supersets(sets: Words, variables: int) -> Words:
    """A flat bitmap over all sets of a few variables: those that hold one of these."""
    bitmap = np.zeros(words_for(1 << variables), np.uint64)
    np.bitwise_or.at(bitmap, sets[:, 0] >> 6, ONE << (sets[:, 0] & 63))
    for each in range(variables):
        if each < 6:  # the sets that lack it, within one word
            bitmap |= (bitmap & ((1 << 64) - 1) // ((1 << (1 << each)) + 1)) << (1 << each)
        else:
            halves = bitmap.reshape(-1, 2, 1 << each - 6)
            halves[:, 1] |= halves[:, 0]
    return bitmap


def unpack(sets: Words, names: Sequence[Name]) -> Iterator[tuple[Name, ...]]:
    """Each set as the tuple of its members' names."""
    lookup = np.fromiter(names, object, len(names))
    return chain.from_iterable(_as_tuples(chunk, lookup) for chunk in in_chunks(sets))


def _as_tuples(sets: Words, lookup: NDArray[np.object_]) -> list[tuple[Name, ...]]:
    lengths = sizes(sets)
    _list_members(plain(sets), positions := np.empty(lengths.sum(), np.int64))
    members = lookup.take(positions).tolist()
    with _no_collection():
        if not lengths[0] or (lengths[1:] < lengths[:-1]).any():
            return [tuple(members[a:b]) for a, b in pairwise([0, *lengths.cumsum().tolist()])]
        # In order of size, the sets of each size can be cut off without a step of Python for each.
        left, made = iter(members), list[tuple[Name, ...]]()
        for size, count in enumerate(np.bincount(lengths).tolist()):
            made += islice(zip(*[left] * size, strict=False), count) if count else ()
        return made


@kernel
def _list_members(sets: Words, positions: Ints) -> None:
    at = 0
    for i in range(len(sets)):
        for w in range(sets.shape[1]):
            word = sets[i, w]
            while word != NONE:
                positions[at] = 64 * w + lowest(word)
                at, word = at + 1, word & word - ONE


@contextmanager
def _no_collection() -> Iterator[None]:
    """Tuples of names hold no cycles, yet making many sets the collector off again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def rename(sets: Words, new_of_old: Ints, variables: int) -> Words:
    """The same sets with variable i moved to `new_of_old[i]`, or left out where that is -1."""
    renamed = np.zeros((len(sets), words_for(variables)), np.uint64)
    _rename(plain(sets), np.array(new_of_old, np.int64), renamed)
    return renamed


@kernel
def _rename(sets: Words, new_of_old: Ints, renamed: Words) -> None:
    for i in range(len(sets)):
        for w in range(sets.shape[1]):
            word = sets[i, w]
            while word != NONE:
                new = new_of_old[64 * w + lowest(word)]
                if new >= 0:
                    renamed[i, new >> 6] |= bit_of(new)
                word &= word - ONE


def sort(sets: Words, variables: int) -> Words:
    """By size, then as words in a dictionary. The argument is used up."""
    sets = plain(sets)
    if variables > 58:
        _turn((keys := sets.copy()).reshape(-1), 0, False)
        return sets[np.lexsort((*keys.T[::-1], sizes(sets).astype(np.uint16)))]
    # The size fits in the six spare bits, so a family that fills the memory sorts in place.
    _turn(words := sets.reshape(-1), 6, True)
    words.sort()
    _turn(words, 6, False)
    return sets


@kernel
def _turn(words: Words, spare: int, with_size: bool) -> None:
    """Invert the bits below the `spare` highest and reverse their order. Twice undoes it."""
    for i in range(len(words)):
        word = words[i]
        for shift, mask in _HALVES:
            word = (word >> shift) & mask | (word & mask) << shift
        size = np.uint64(popcount(word) * with_size)
        words[i] = size << np.uint64(58) | ~word >> np.uint64(spare)
