"""Maximal independent sets by Bron and Kerbosch's search with a pivot, as a stack machine.

A node is some *candidates* and some *barred* variables. It stands for the maximal independent sets
of them all that hold candidates only. Each variable in turn is a root: its later friends are the
candidates, and its earlier ones are barred, so each set is found once, from its first member.

No adjacency matrix is built. Counting the marks on a line tells every variable at once how many
candidates it clashes with there, and a line closes as soon as a chosen variable has a mark on it.
"""

import numpy as np

from rslogic.arrays import Int32s, Ints, Words
from rslogic.compiled import NONE, ONE, inline, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic.cliques.graph import CHUNK, Graph
from rslogic.logic.lists import Lists

# A node is a row of the stack: three lengths, the open lines, the candidates and then the barred.
LINES, CANDIDATES, SIZE, HEADER = range(4)

_ALL = ~NONE
_NO_SCORE = 1 << 62


@kernel
def explore(
    graph: Graph,
    root: int,
    end: int,
    stack: Int32s,
    depth: int,
    counts: Int32s,
    scores: Ints,
    chunks: Int32s,
    words: Words,
    found: Lists,
    work: int,
) -> tuple[int, int, int]:
    """Search the `depth` nodes on the stack, then the roots up to `end`, until work or room ends.

    Returns the next root, the nodes left on the stack, and how many sets were found.
    """
    marks, made = graph.marks, 0
    found.starts[0] = 0
    while work >= 0 and (depth or root < end) and depth < len(stack):
        if made + 1 == len(found.starts) or found.starts[made] + len(scores) > len(found.members):
            break
        if depth == 0:
            work -= _plant(graph, root, stack[0], chunks, words)
            root, depth = root + 1, 1
        node = stack[depth - 1]
        work -= 16 + node[SIZE] * (1 + node[LINES])
        _score(marks, node, counts, scores)
        listed, candidates = _contents(marks, node)[1], node[CANDIDATES]
        rival = _least(scores, candidates, len(listed), 0)
        pivot = _least(scores, 0, candidates, 1)
        if rival >= 0 and scores[rival] == 0:  # it would extend every set
            depth -= 1
        elif pivot < 0:  # no two candidates clash
            for i in range(candidates):
                found.members[found.starts[made] + i] = listed[i]
            found.starts[made + 1] = found.starts[made] + candidates
            made, depth = made + 1, depth - 1
        else:
            if rival >= 0 and scores[rival] <= scores[pivot]:
                pivot = _mildest_opponent(marks, node, listed[rival], scores)
            _branch(marks, node, listed[pivot], stack[depth], scores)
            depth += 1
    return root, depth, made


@inline
def _contents(marks: Int32s, node: Int32s) -> tuple[Int32s, Int32s]:
    """A node's open lines and its variables."""
    variables = HEADER + len(marks)
    return node[HEADER : HEADER + node[LINES]], node[variables : variables + node[SIZE]]


@inline
def _plant(graph: Graph, root: int, node: Int32s, chunks: Int32s, words: Words) -> int:
    """Make the node of a root, and return the work that it took."""
    marks, start, end = graph.marks, graph.parts[0, root], graph.parts[1, root]
    listed, size, near = node[HEADER + len(marks) :], 0, 0
    node[LINES] = 0
    if end - start == 1:
        listed[0], node[CANDIDATES], node[SIZE] = root, 1, 1
        return 0
    for a in range(len(marks)):
        node[HEADER + node[LINES]] = a
        node[LINES] += marks[a, root] == 0
    first, last = start // CHUNK, (end - 1) // CHUNK
    for at in range(first // CHUNK, last // CHUNK + 1):
        near = _add_friends(graph, graph.outline, root, at, first, last + 1, words, chunks, near)
    for i in range(near):
        size = _add_friends(graph, graph.slices, root, chunks[i], start, end, words, listed, size)
    for i in range(size // 2):  # the later friends go first
        listed[i], listed[size - 1 - i] = listed[size - 1 - i], listed[i]
    node[SIZE], node[CANDIDATES] = size, 1
    while listed[node[CANDIDATES] - 1] != root:
        node[CANDIDATES] += 1
    return int(near * len(marks))


@inline
def _add_friends(
    graph: Graph,
    slices: Words,
    root: int,
    chunk: int,
    start: int,
    end: int,
    words: Words,
    listed: Int32s,
    size: int,
) -> int:
    """Append those of a chunk, from `start` up to `end`, whose marks do not clash with root's."""
    marks, column, friends = graph.marks, LANES * chunk, v.splat(_ALL)
    for a in range(len(marks)):
        if marks[a, root]:
            first, differ = graph.first_slice[a], v.splat(NONE)
            for p in range(graph.first_slice[a + 1] - first - 1):
                own = v.splat(_ALL if (marks[a, root] - 1) >> p & 1 else NONE)
                differ = differ | (v.load(slices, first + 1 + p, column) ^ own)
            friends = friends & ~(differ & v.load(slices, first, column))
            if v.as_word(~v.is_zero(friends)) == NONE:
                return size
    occupied = ~v.is_zero(friends) & ~v.first((start >> 6) - column)
    lanes = v.as_word(occupied)
    for i in range(v.pack(words, 0, 0, friends, occupied)):
        word, base = words[0, i], 64 * (column + lowest(lanes))
        lanes &= lanes - ONE
        while word != NONE:
            friend = base + lowest(word)
            if friend >= end:
                return size
            listed[size] = friend
            size += friend >= start
            word &= word - ONE
    return size


@inline
def _score(marks: Int32s, node: Int32s, counts: Int32s, scores: Ints) -> None:
    """Give each variable its clashes with candidates, summed over the lines; close idle lines."""
    (lines, listed), kept = _contents(marks, node), 0
    candidates = listed[: node[CANDIDATES]]
    for i in range(len(listed)):
        scores[i] = 0
    for a in lines:
        line = marks[a]
        for u in candidates:
            counts[np.uint32(line[np.uint32(u)])] += 1
        marked = len(candidates) - counts[0]
        if marked:
            counts[0], any_clash = marked, 0
            for i in range(len(listed)):
                clashes = marked - counts[np.uint32(line[np.uint32(listed[i])])]
                scores[i] += clashes
                any_clash |= clashes
            for u in candidates:
                counts[np.uint32(line[np.uint32(u)])] = 0
            lines[kept] = a
            kept += any_clash != 0
        counts[0] = 0
    node[LINES] = kept


@inline
def _least(scores: Ints, start: int, end: int, floor: int) -> int:
    """Where the least score that reaches `floor` is; -1 if there is none."""
    least = _NO_SCORE
    some = scores[start:end]
    for i in range(len(some)):
        least = min(least, some[i] if some[i] >= floor else _NO_SCORE)
    for i in range(len(some)):
        if some[i] == least:
            return start + i
    return -1


@inline
def _mildest_opponent(marks: Int32s, node: Int32s, rival: int, scores: Ints) -> int:
    """Where the lowest-scoring candidate is that clashes with `rival`. Every set needs such."""
    (lines, listed), best, least = _contents(marks, node), -1, _NO_SCORE
    for a in lines:
        line, own = marks[a], marks[a, rival]
        for i in range(node[CANDIDATES] if own else 0):
            mark = line[np.uint32(listed[i])]
            if (mark != 0) & (mark != own) & (scores[i] < least):
                best, least = i, scores[i]
    return best


@inline
def _branch(marks: Int32s, node: Int32s, chosen: int, child: Int32s, flags: Ints) -> None:
    """Put the sets that hold `chosen` in `child`, and leave the others in `node`.

    A variable that has every mark of `chosen` is in no set without it, so it leaves `node` too.
    """
    clashes, lacks = 1, 2
    (lines, listed), friends = _contents(marks, node), child[HEADER + len(marks) :]
    for i in range(len(listed)):
        flags[i] = 0
    child[LINES] = 0
    for a in lines:
        line, own = marks[a], marks[a, chosen]
        if own == 0:
            child[HEADER + child[LINES]] = a
            child[LINES] += 1
            continue
        for i in range(len(listed)):
            mark = line[np.uint32(listed[i])]
            flags[i] |= (mark != own) * (lacks + clashes * (mark != 0))
    inside = outside = 0
    start = 0
    for length in (CANDIDATES, SIZE):
        for i in range(start, node[length]):
            friends[np.uint32(inside)] = listed[np.uint32(outside)] = listed[np.uint32(i)]
            inside += flags[np.uint32(i)] & clashes == 0
            outside += flags[np.uint32(i)] != 0
        start, child[length], node[length] = node[length], inside, outside
    listed[outside] = chosen
    node[SIZE] += 1
