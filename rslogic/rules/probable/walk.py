"""A depth-first walk over the premises of one conclusion, on bitsets of rows.

A premise is given up, with all that extend it, when it lacks support; when it keeps too many
exceptions whatever is added; or when a premise one step wider is confident, or has no more
exceptions and so stays at least as confident. Confidence is not monotone, so a rule is only proven
minimal by going through all the wider premises. That needs no memory of what was found, so a branch
of the walk can run on any thread or machine.
"""

from typing import NamedTuple

import numpy as np

from rslogic.arrays import Codes, Ints, Words
from rslogic.compiled import NONE, inline, kernel
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.logic.lists import Lists
from rslogic.rules.conditions import OPEN

_STRONGER, _ALL = -2, -1  # the last two lines


class Goal(NamedTuple):
    """One conclusion, and the conditions that its rules may have, in the order of the walk.

    A condition's line holds three bitsets, each in whole vectors: up to `backing`, the rows that
    support it; from `right` to `wrong`, those that match and are right (often the same words); and
    then the exceptions. Two more lines mark the rows of the next stronger conclusion, and all rows.
    """

    lines: Words
    backing: int
    right: int
    wrong: int
    ranges: Ints
    """Each condition's attribute, first code and last code."""
    wider: Ints
    """The condition one step wider, or the line of all rows. Such a chain stands side by side."""
    chains: Ints
    least_rows: int
    confidence: float


class Stack(NamedTuple):
    """At depth d the premise is `chosen[:d]`, with `rows[d]` and `sizes[d]` attributes.

    `candidates[d]` may extend it, from `cursors[d]` to `ends[d]`; one that makes it confident is
    negated with `~`. `hopes[d]` has the right rows of each, or 0 if it leads to no rule. The other
    arrays are scratch.
    """

    chosen: Codes
    rows: Words
    sizes: Ints
    candidates: Codes
    hopes: Codes
    cursors: Ints
    ends: Ints
    widened: Words
    later: Words
    steps: Ints
    ceilings: Ints

    @classmethod
    def of(cls, goal: Goal, largest: int, premise: Codes, candidates: Codes) -> "Stack":
        """Ready to extend a premise to `largest` attributes, of which each may have two ends."""
        base, exceptions = len(premise), 64 * (goal.lines.shape[1] - goal.wrong)
        levels = min(2 * largest, base + len(candidates), exceptions) + 1  # each removes one
        rows, widened, later = np.empty((3, levels + 1, goal.lines.shape[1]), np.uint64)
        sizes, cursors, ends, steps, ceilings = np.zeros((5, levels + 1), np.int64)
        chosen = np.empty(levels, np.int32)
        waiting, hopes = np.empty((2, levels, len(candidates)), np.int32)
        chosen[:base], waiting[base], ends[base] = premise, candidates, len(candidates)
        return cls(
            chosen, rows, sizes, waiting, hopes, cursors, ends, widened, later, steps, ceilings
        )

    def room(self, rules: int) -> Lists:
        return Lists(np.empty(rules * len(self.chosen), np.int32), np.zeros(rules + 1, np.int64))


@kernel
def walk(
    goal: Goal, stack: Stack, base: int, smallest: int, largest: int, budget: int, out: Lists
) -> tuple[int, int, int, bool]:
    """Go on until the branch is done, the budget spent or `out` full. The stack has the rest."""
    chosen, rows, candidates, lines = stack.chosen, stack.rows, stack.candidates, goal.lines
    width, stronger, everything = lines.shape[1], len(lines) + _STRONGER, len(lines) + _ALL
    _intersect(rows, 0, lines, everything, lines, everything)
    if _makes_rule(goal, rows, 0, everything):  # with no condition, so that no other is minimal
        out.starts[1] = 0
        return -1, int(smallest == 0 and not _makes_rule(goal, rows, 0, stronger)), 0, False
    for d in range(base):
        _choose(goal, stack, d, chosen[d])
    depth, made, work, is_new, has_longer = base, 0, 0, True, False
    while depth >= base:
        if is_new:
            spent, is_new = _sift(goal, stack, depth) + _dash_hopes(goal, stack, depth), False
            work += spent * (depth > base)  # every slice must get beyond its start
        at = stack.cursors[depth]
        if at == stack.ends[depth]:
            depth -= 1
            continue
        if work >= budget or made == len(out.starts) - 1:
            break
        stack.cursors[depth] += 1
        if not stack.hopes[depth, at]:
            continue
        entry = candidates[depth, at]
        size = _choose(goal, stack, depth, max(entry, ~entry))
        work += width
        if entry >= 0:
            taken = 0
            for other in candidates[depth, at + 1 : stack.ends[depth]]:
                if other < 0:
                    continue
                if goal.ranges[other, 0] == goal.ranges[entry, 0]:
                    if not _closes(goal, entry, other):
                        continue
                elif size == largest:
                    has_longer = True
                    break  # the other end of an interval would have come first
                candidates[depth + 1, taken] = other
                taken += 1
            if taken:
                depth, is_new = depth + 1, True
                stack.cursors[depth], stack.ends[depth] = 0, taken
        elif size >= smallest and not _makes_rule(goal, rows, depth + 1, stronger):
            is_minimal, tried = _is_minimal(goal, stack, depth + 1)
            work += tried * width
            if is_minimal:
                start = out.starts[made]
                for d in range(depth + 1):
                    out.members[start + d] = chosen[d]
                made += 1
                out.starts[made] = start + depth + 1
    return depth, made, work, has_longer


@inline
def _choose(goal: Goal, stack: Stack, depth: int, condition: int) -> int:
    """Add a condition to the premise, and return how many attributes it then has."""
    stack.chosen[depth] = condition
    _intersect(stack.rows, depth + 1, stack.rows, depth, goal.lines, condition)
    again = depth > 0 and goal.ranges[stack.chosen[depth - 1], 0] == goal.ranges[condition, 0]
    stack.sizes[depth + 1] = stack.sizes[depth] + (not again)
    return int(stack.sizes[depth + 1])


@inline
def _closes(goal: Goal, lower: int, upper: int) -> bool:
    """Whether two conditions on one attribute are the two ends of an interval."""
    first, last = goal.ranges[lower, 1], goal.ranges[upper, 2]
    return bool(goal.ranges[lower, 2] == goal.ranges[upper, 1] == OPEN and first <= last)


@inline
def _sift(goal: Goal, stack: Stack, depth: int) -> int:
    """Keep the candidates that can lead to a minimal rule. Return the words read, roughly."""
    lines, rows, widened, width = goal.lines, stack.rows, stack.widened, goal.lines.shape[1]
    # Line d of `widened` is the premise with its condition d a step wider.
    _intersect(widened, depth, rows, 0, rows, 0)
    for d in range(depth - 1, -1, -1):
        _intersect(widened, d, widened, depth, rows, d)
        _intersect(widened, d, widened, d, lines, goal.wider[stack.chosen[d]])
        _intersect(widened, depth, widened, depth, lines, stack.chosen[d])
    exceptions = _count(rows, depth, rows, depth, goal.wrong, width)
    kept, chain, bar, work = 0, -1, 0, 3 * depth * width
    for condition in stack.candidates[depth, : stack.ends[depth]]:
        # To be of use, a condition must have fewer exceptions than `bar`.
        if goal.chains[condition] != chain:
            chain, bar = goal.chains[condition], exceptions
        if bar == 0:
            continue
        right = _count(rows, depth, lines, condition, 0, goal.backing)
        work += goal.backing
        if right < goal.least_rows:
            bar = 0
            continue
        wrong = _count(rows, depth, lines, condition, goal.wrong, width)
        work += (depth + 1) * width
        if wrong >= bar:
            continue
        bar = wrong
        for d in range(depth):
            more = _count(widened, d, lines, condition, goal.wrong, width)
            if more == wrong or _is_confident(
                goal, _right(goal, widened, d, lines, condition), more
            ):
                bar = 0
                break
        else:
            if goal.right:
                right = _right(goal, rows, depth, lines, condition)
            if _is_confident(goal, right, wrong):
                condition, bar = ~condition, 0
            stack.candidates[depth, kept], stack.hopes[depth, kept] = condition, right
            kept += 1
    stack.ends[depth] = kept
    return int(work)


@inline
def _dash_hopes(goal: Goal, stack: Stack, depth: int) -> int:
    """Find the candidates that keep too many exceptions even with all the later ones added."""
    lines, left, width = goal.lines, stack.later, goal.lines.shape[1]
    # Line 0 has the rows that every later chain leaves, and line 1 those that this one leaves too.
    _intersect(left, 1, stack.rows, depth, stack.rows, depth)
    chain = -1
    for at in range(stack.ends[depth] - 1, -1, -1):
        condition = stack.candidates[depth, at]
        if condition < 0:
            continue
        if goal.chains[condition] != chain:
            chain = goal.chains[condition]
            _intersect(left, 0, left, 1, left, 1)
            _intersect(left, 1, left, 1, lines, condition)
        wrong = _count(left, 0, lines, condition, goal.wrong, width)
        if not _is_confident(goal, stack.hopes[depth, at], wrong):
            stack.hopes[depth, at] = 0
    return int(2 * stack.ends[depth] * width)


@inline
def _is_minimal(goal: Goal, stack: Stack, size: int) -> tuple[bool, int]:
    """Whether no wider premise is confident, and how many were tried.

    Each condition in turn is widened step by step, until it is gone. Whatever then becomes of the
    later ones, the right rows are at most those left by the earlier ones (the ceiling), and the
    exceptions at least those left by all.
    """
    lines, chosen, steps, ceilings = goal.lines, stack.chosen, stack.steps, stack.ceilings
    earlier, later, gone = stack.widened, stack.later, len(goal.lines) + _ALL
    _intersect(earlier, 0, lines, gone, lines, gone)
    _intersect(later, size, lines, gone, lines, gone)
    for d in range(size - 1, 0, -1):
        _intersect(later, d, later, d + 1, lines, chosen[d])
    d, tried = 0, size
    steps[0], ceilings[0] = chosen[0], _right(goal, earlier, 0, earlier, 0)
    while d >= 0:
        step, tried = steps[d], tried + 1
        if step < 0:
            d -= 1
            continue
        steps[d] = -1 if step == gone else goal.wider[step]
        _intersect(earlier, d + 1, earlier, d, lines, step)
        wrong = _count(earlier, d + 1, later, d + 1, goal.wrong, lines.shape[1])
        if not _is_confident(goal, ceilings[d], wrong):
            d -= 1
            continue
        ceiling = _right(goal, earlier, d + 1, earlier, d + 1)
        if not _is_confident(goal, ceiling, wrong):
            continue
        if step != chosen[d] and _is_confident(
            goal, _right(goal, earlier, d + 1, later, d + 1), wrong
        ):
            return False, tried
        if d + 1 < size:
            d += 1
            steps[d], ceilings[d] = chosen[d], ceiling
    return True, tried


@inline
def _makes_rule(goal: Goal, rows: Words, depth: int, concluded: int) -> bool:
    """Whether the premise reaches the thresholds for the rows of the line `concluded`."""
    if _count(rows, depth, goal.lines, concluded, 0, goal.backing) < goal.least_rows:
        return False
    right = _right(goal, rows, depth, goal.lines, concluded)
    matched = _count(rows, depth, rows, depth, goal.right, rows.shape[1])
    return _is_confident(goal, right, matched - right)


@inline
def _is_confident(goal: Goal, right: int, wrong: int) -> bool:
    # A quotient is rounded as the threshold was, so 17 of 20 reach 0.85.
    return right / (right + wrong) >= goal.confidence


@inline
def _right(goal: Goal, these: Words, i: int, those: Words, j: int) -> int:
    return _count(these, i, those, j, goal.right, goal.wrong)


@inline
def _count(these: Words, i: int, those: Words, j: int, start: int, end: int) -> int:
    """How many rows two lines share, in the words from `start` to `end`."""
    total, w = v.splat(NONE), start
    while w < end:
        shared = v.load(these, np.int64(i), w) & v.load(those, np.int64(j), w)
        total, w = v.add(total, v.popcounts(shared)), w + LANES
    return int(v.sum_of(total))


@inline
def _intersect(out: Words, at: int, these: Words, i: int, those: Words, j: int) -> None:
    for w in range(0, out.shape[1], LANES):
        shared = v.load(these, np.int64(i), w) & v.load(those, np.int64(j), w)
        v.pack(out, np.int64(at), w, shared, v.first(LANES))
