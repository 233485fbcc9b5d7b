"""What the walk has learnt about the sets that it has been to, shared by its threads.

It only saves work: a note may be overwritten or in use, and is then worked out again.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Word, Words
from rslogic.compiled import NONE, ONE, inline
from rslogic.compiled.words import swap
from rslogic.logic import sets
from rslogic.reducts.approximate.clashes import LOW

# A note is a line of words about one set, which is not sufficient itself:
_LOCK = 0
STAMP = 1  # the loss allowed when it was made, plus 1
CLASHES = 2  # how many the set leaves
NEED = 3  # no fewer of the first attributes make it sufficient
COMPLETIONS = 4  # the subsets of the low attributes that make it sufficient, as lanes
CLOSERS = 5  # from here: the attributes below its own that make it sufficient alone; then the set

_ODD = np.uint64(0x9E3779B97F4A7C15)


class Memo(NamedTuple):
    notes: Words
    shift: int


def note_words(variables: int) -> int:
    return CLOSERS + 2 * sets.words_for(variables)


def new_memo(variables: int, most_words: int) -> Memo:
    """If there is room for every set, no two share a place."""
    bits = max(1, (most_words // note_words(variables)).bit_length() - 1)
    bits, shift = (max(0, variables - LOW), LOW) if variables - LOW <= bits else (bits, 64 - bits)
    return Memo(np.zeros((1 << bits, note_words(variables)), np.uint64), shift)


@inline
def _place(memo: Memo, chosen: Words) -> Word:
    mixed = NONE
    for word in chosen:
        mixed = (word ^ mixed ^ mixed >> np.uint64(29)) * _ODD
    return mixed >> np.uint64(memo.shift) & np.uint64(len(memo.notes) - 1)


@inline
def recall(memo: Memo, chosen: Words, allowed: int, note: Words) -> bool:
    """Copy the note on a set, if there is one."""
    place, key = memo.notes[_place(memo, chosen)], len(note) - len(chosen)
    if swap(place, _LOCK, ONE) != NONE:
        return False
    found = place[STAMP] == np.uint64(allowed + 1)
    for w in range(len(chosen)):
        found &= place[key + w] == chosen[w]
    for i in range(CLASHES, key if found else 0):
        note[i] = place[i]
    swap(place, _LOCK, NONE)
    return bool(found)


@inline
def remember(memo: Memo, chosen: Words, allowed: int, note: Words) -> None:
    place, key = memo.notes[_place(memo, chosen)], len(note) - len(chosen)
    if swap(place, _LOCK, ONE) == NONE:
        place[STAMP] = allowed + 1
        for i in range(CLASHES, key):
            place[i] = note[i]
        for w in range(len(chosen)):
            place[key + w] = chosen[w]
        swap(place, _LOCK, NONE)
