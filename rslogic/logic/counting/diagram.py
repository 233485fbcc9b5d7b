"""The search that meets each residue once, and records what it finds as a diagram.

A node stands for the completions of one component. It has two arms, in which one variable is
chosen and forbidden. An arm is a product of items: variables that are taken (written `~variable`)
and the nodes of the components that remain. Children come before their parents.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Floats, Int32s, Ints, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest, popcount
from rslogic.logic.counting.residues import (
    Incidence,
    Workbench,
    choose,
    forbid,
    lay_out,
    member_from,
    simplify,
    take_component,
)

DEAD = -1
"""Where an arm with no completion starts."""

CHOSEN, FORBIDDEN = 0, 1
ROW, VARIABLE, ARM, FIRST_ITEM, START, END = range(6)
"""A frame: its residue, its branch, where its items begin, and its first arm once that is done."""
DEPTH, NODES, ITEMS, INDEXED = range(4)
"""The counters."""

_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Diagram(NamedTuple):
    arms: Int32s
    """Arm a of a node is `items[arms[node, a, 0]:arms[node, a, 1]]`."""
    items: Int32s
    residues: Words
    slots: Int32s
    """A hash table of residues: one more than the node, or 0."""


class Trail(NamedTuple):
    """The open nodes. Above a frame's row in `residues` wait its current arm's components."""

    frames: Ints
    residues: Words
    draft: Int32s
    counters: Ints


@kernel
def extend(
    formula: Incidence,
    priority: Floats,
    forced: Words,
    bench: Workbench,
    trail: Trail,
    diagram: Diagram,
    room: int,
    arms: int,
) -> None:
    """Open so many more arms, while the diagram has `room` for nodes; none ends the search.

    Ending closes the open nodes with what they have. The root is then last, and the depth -1.
    """
    frames, waiting, draft, counters = trail
    depth, nodes, items = counters[DEPTH], counters[NODES], counters[ITEMS]
    for node in range(counters[INDEXED], nodes):
        diagram.slots[_slot(diagram, diagram.residues[node])] = node + 1
    ending, opening, alive, top, drafted = arms == 0, True, True, 0, 0
    while depth >= 0:
        frame = frames[depth]
        if opening:
            full = nodes >= room or items + 2 * len(draft) > len(diagram.items)
            if depth and not ending and (full or arms <= 0):
                break
            arms, opening, top = arms - 1, False, frame[ROW] + 1
            drafted = -1 if ending else _open(formula, forced, bench, trail, depth)
            alive = drafted >= 0
            if alive:
                top = _split(formula, bench, waiting, top)
        if alive and top > frame[ROW] + 1:
            top -= 1
            node = -1 if ending else diagram.slots[_slot(diagram, waiting[top])] - 1
            if node < 0 and not ending:
                depth, opening = depth + 1, True
                frames[depth, ROW], frames[depth, FIRST_ITEM] = top, drafted
                frames[depth, VARIABLE] = _branch(
                    formula, priority, waiting[top], bench.some_clauses
                )
                frames[depth, ARM] = CHOSEN
                continue
        else:
            start = items if alive else DEAD
            for at in range(frame[FIRST_ITEM], drafted if alive else 0):
                diagram.items[items] = draft[at]
                items += 1
            if frame[ARM] == CHOSEN:
                frame[ARM], frame[START], frame[END], opening = FORBIDDEN, start, items, True
                continue
            node, nodes, top, drafted = nodes, nodes + 1, frame[ROW], frame[FIRST_ITEM]
            diagram.arms[node, CHOSEN, 0], diagram.arms[node, CHOSEN, 1] = frame[START], frame[END]
            diagram.arms[node, FORBIDDEN, 0], diagram.arms[node, FORBIDDEN, 1] = start, items
            for w in range(waiting.shape[1]):
                diagram.residues[node, w] = waiting[top, w]
            diagram.slots[_slot(diagram, waiting[top])] = node + 1
            depth -= 1
        alive = node >= 0 and max(diagram.arms[node, 0, 0], diagram.arms[node, 1, 0]) != DEAD
        draft[drafted] = node
        drafted += 1
    counters[DEPTH], counters[ITEMS] = depth, items
    counters[NODES] = counters[INDEXED] = nodes


@inline
def _open(formula: Incidence, forced: Words, bench: Workbench, trail: Trail, depth: int) -> int:
    """Put the frame's current arm on the bench. Returns the end of its items, or -1 if dead."""
    frame = trail.frames[depth]
    lay_out(formula, bench, trail.residues[frame[ROW]])
    if not depth:
        bench.shrunk[:] = ~NONE
    drafted = frame[FIRST_ITEM]
    variable = frame[VARIABLE] if depth else member_from(forced, 0)
    if depth and frame[ARM] == FORBIDDEN:
        forbid(formula, bench, variable)
    else:
        while variable >= 0:
            choose(formula, bench, variable)
            trail.draft[drafted] = ~variable
            drafted, variable = drafted + 1, -1 if depth else member_from(forced, variable + 1)
    return simplify(formula, bench, trail.draft, drafted)


@inline
def _split(formula: Incidence, bench: Workbench, waiting: Words, top: int) -> int:
    """Pile up the bench's components, the largest lowest: work that is cut short then counts."""
    bottom, largest = top, 0
    while member_from(bench.free, 0) >= 0:
        size = take_component(formula, bench, waiting[top])
        if size > largest:
            largest = size
            for w in range(waiting.shape[1]):
                waiting[bottom, w], waiting[top, w] = waiting[top, w], waiting[bottom, w]
        top += 1
    return top


@inline
def _branch(formula: Incidence, priority: Floats, residue: Words, scratch: Words) -> int:
    """The variable to decide next: one in many narrow clauses, or of high priority."""
    words = formula.clauses.shape[1]
    clauses, best, most = residue[2 * words :], -1, -1.0
    once, twice, thrice = scratch[0], scratch[1], scratch[2]  # the clauses with so many free
    once[:], twice[:], thrice[:] = NONE, NONE, NONE
    for w in range(words):
        free = residue[w]
        while free != NONE:
            for at in range(len(clauses)):
                held = formula.holders[64 * w + lowest(free), at]
                thrice[at] |= twice[at] & held
                twice[at] |= once[at] & held
                once[at] |= held
            free &= free - ONE
    for w in range(words):
        free = residue[w]
        while free != NONE:
            variable, quarters = 64 * w + lowest(free), 0
            for at in range(len(clauses)):
                held = formula.holders[variable, at] & clauses[at]
                quarters += popcount(held) + popcount(held & ~thrice[at])
                quarters += 2 * popcount(held & ~twice[at])
            if priority[variable] + quarters / 4 > most:
                best, most = variable, priority[variable] + quarters / 4
            free &= free - ONE
    return best


@inline
def _slot(diagram: Diagram, residue: Words) -> int:
    """Where the residue is in the hash table, or would go."""
    mixed = NONE
    for word in residue:
        mixed = (mixed ^ word) * _MIXER
        mixed ^= mixed >> np.uint64(32)
    mask = len(diagram.slots) - 1
    slot = np.int64(mixed * _MIXER >> np.uint64(32)) & mask
    while diagram.slots[slot]:
        differ = NONE
        for w in range(len(residue)):
            differ |= diagram.residues[diagram.slots[slot] - 1, w] ^ residue[w]
        if differ == NONE:
            break
        slot = (slot + 1) & mask
    return int(slot)
