"""From a table to weighted rules that predict well, with a bounded amount of work.

Listing every rule is too much for most tables, and the shortest ones alone predict poorly. So the
default method, "sampled", draws rules: a draw takes a row, and hits the row's discernibility
clauses with conditions that are partly chosen by chance, until it has a prime implicant.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import Any, NamedTuple, Unpack

import numpy as np

from rslogic.compiled import NONE, ONE, inline, kernel, lowest, popcount
from rslogic.discretization import DISCRETIZERS, discretize
from rslogic.encoding.rule_methods import in_proportion
from rslogic.errors import OptionError, check_choice
from rslogic.logic import sets
from rslogic.logic.sets import Ints, Words
from rslogic.relations.relation import Codes, Relation
from rslogic.rules import METHODS, Predictions, RuleSet, find_rules, predict
from rslogic.rules.find import Induction
from rslogic.rules.growing import Index
from rslogic.rules.packed import Floats, Packed
from rslogic.run import Effort, Run, whole_number
from rslogic.table import Column, DecisionTable, Interval, apply_cuts, candidate_cuts
from rslogic.tasks import each

Binning = str | Mapping[str, Iterable[float]] | None

EXACT_LIMIT = 50_000  # rules
FEWEST_DRAWS, MOST_DRAWS = 10_000, 40_000  # between them, two for each row
FINE_BINS = 32
MOST_ROWS = 50_000
MOST_BITS = 1 << 31  # in the bitsets of all conditions
PRIOR_ROWS = 10  # the m of the m-estimate, which makes a condition prefer many rows to a pure few
_DRAWS_AT_ONCE = 500


@dataclass(frozen=True)
class Classifier:
    """Rules, and the weight of each in a vote."""

    rules: RuleSet
    weights: Floats

    def predict(self, table: Any, **options: Any) -> Predictions:
        """As `rslogic.predict`, with these rules and weights."""
        return predict(self.rules, table, weights=self.weights, **options)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to learn a classifier.

    Attributes:
        method: "sampled", or a method of `find_rules`.
        missing: Left out: "value", which predicts best; for "credible", "tolerance".
        discretize: A method or the cuts, as for `discretize`, or None. "auto" leaves the numbers
            to "sampled" and "mlem2", and cuts them into `bins` for the exact methods.
        limit: The most rules; for "sampled", the number of draws. Left out, it is still bounded.
        seed: One seed gives one classifier, on any number of threads.
    """

    method: str = "sampled"
    missing: str | None = None
    discretize: Binning = "auto"
    bins: int = 5
    max_size: int | None = None
    min_support: float = 0
    min_confidence: float = 0
    approximation: str = "lower"
    limit: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("method", self.method, ("sampled", *METHODS))
        whole_number("max_size", self.max_size, 0)
        whole_number("limit", self.limit, 1, 10**7 if self.method == "sampled" else inf)
        if whole_number("seed", self.seed, 0) is None:
            raise OptionError("seed must be a whole number, not None")
        if self.method == "sampled" and self.approximation != "lower":
            raise OptionError("approximation is for the method 'mlem2'")

    @property
    def semantics(self) -> str:
        usual = "tolerance" if self.method == "credible" else "value"
        return usual if self.missing is None else self.missing

    def learn(self, table: DecisionTable, run: Run) -> Classifier:
        """For use within `run.whole()`."""
        if self.discretize != "auto" or self.method not in ("sampled", "mlem2"):
            with _nested(run) as effort:
                table = binned(table, self.discretize, self.bins, self.semantics, **effort)
        if self.method == "sampled":
            return _sampled(table, self, run)
        run.stage = "finding rules"
        shared = ("method", "max_size", "min_support", "min_confidence", "approximation")
        options = {name: getattr(self, name) for name in shared}
        with _nested(run) as effort:
            limit = self.limit or EXACT_LIMIT
            rules = find_rules(table, missing=self.semantics, limit=limit, **options, **effort)
        return Classifier(rules.without_table(), rules.weights)


def learn(
    table: DecisionTable, recipe: Recipe | None = None, **effort: Unpack[Effort]
) -> Classifier:
    """A classifier for the table. Running out of time raises `OutOfTimeError`."""
    decision_of(table)
    run = Run(**effort)
    with run.whole():
        return (recipe or Recipe()).learn(table, run)


def decision_of(table: DecisionTable) -> Column:
    if not isinstance(table, DecisionTable) or table.target is None:
        raise OptionError("learning needs a table that has a decision")
    return table.target


def binned(
    table: DecisionTable, method: Binning, bins: int, missing: str, **effort: Unpack[Effort]
) -> DecisionTable:
    """As `discretize`. "auto" is by frequency, but merges none of `bins` or fewer values."""
    if method is None:
        return table
    if not isinstance(method, Mapping):
        check_choice("discretisation method", method, ("auto", *DISCRETIZERS))
    if method != "auto":
        return discretize(table, method, bins=bins, missing=missing, **effort)
    whole_number("bins", bins, 2)
    few = [each.name for each in table.conditions if each.numeric and len(each.values) <= bins]
    table = apply_cuts(table, {name: candidate_cuts(table, name) for name in few})
    return discretize(table, "frequency", bins=bins)


@contextmanager
def _nested(run: Run) -> Iterator[Effort]:
    """The keywords for a call that is to stop when `run` does; one thread keeps it repeatable."""
    try:
        yield Effort(jobs=1, progress=lambda _: run.check())
    finally:
        run.check()  # the call took the stop for its own, and may have returned a part


def _sampled(table: DecisionTable, recipe: Recipe, run: Run) -> Classifier:
    """A rule weighs as often as it was drawn, so that every training row has an equal say."""
    random = np.random.default_rng(recipe.seed)
    table = binned(_within_bounds(table, random), "auto", FINE_BINS, recipe.semantics)
    induction = Induction(
        table, None, recipe.semantics, run, recipe.min_support, recipe.min_confidence
    )
    relation, least = induction.relation, induction.thresholds
    draws = recipe.limit or min(max(2 * len(relation), FEWEST_DRAWS), MOST_DRAWS)
    space = _Space.of(table, relation)
    drawn = _draw_all(space, np.resize(_stratified(relation.labels, random), draws), random, run)
    longest = inf if recipe.max_size is None else recipe.max_size
    kept = sorted(
        rule
        for rule in drawn
        if len(rule.ranges) <= longest
        and rule.hits >= least.rows
        and rule.hits / rule.matched >= least.confidence
    )
    ranges = sorted({each for rule in kept for each in rule.ranges})
    number = {each: at for at, each in enumerate(ranges)}
    words = replace(
        induction.blank,
        conditions=tuple((a, _value(table, a, first, last)) for a, first, last in ranges),
        conclusions=tuple((label,) for label in range(len(induction.blank.classes))),
    )
    packed = Packed.of(
        ([number[each] for each in rule.ranges], rule.label, [rule.hits], rule.matched)
        for rule in kept
    )
    order = packed.strongest_first()
    rules = RuleSet(words, packed.take(order), "sampled", "limit")
    times = np.array([drawn[rule] for rule in kept])[order]
    return Classifier(rules, times * rules.weights / rules.packed.right)


def _stratified(labels: Codes, random: np.random.Generator) -> Ints:
    """A random order of the rows, of which any first few are a stratified sample."""
    rows = random.permutation(len(labels))
    return rows[in_proportion(labels[rows], np.bincount(labels))]


def _within_bounds(table: DecisionTable, random: np.random.Generator) -> DecisionTable:
    """The table, or as large a sample of its rows as the bounds allow."""
    rows = min(len(table), MOST_ROWS)
    values = [min(len(c.values), FINE_BINS if c.numeric else rows) for c in table.conditions]
    while 2 * rows * sum(min(count, rows) + 2 for count in values) > MOST_BITS:
        rows //= 2
    if rows == len(table):
        return table
    return table.take(_stratified(decision_of(table).codes, random)[:rows])


def _value(table: DecisionTable, attribute: int, first: int, last: int) -> Any:
    """What the codes from `first` to `last` stand for."""
    column = table.conditions[attribute]
    if first == len(column.values):
        return None
    if column.name not in table.cuts:
        return column.values[first]
    low = column.values[first].low if first else -inf
    return Interval(low, column.values[last].high if last + 1 < len(column.values) else inf)


class _Space(NamedTuple):
    """The conditions to choose from, and the rows that meet each.

    Line 2s has the rows at or above the index's slot s, and line 2s + 1 those at or below it. For
    a value that is no interval, both have the rows with that value.
    """

    cells: Index
    lines: Words
    labels: Ints
    classes: Words
    """The rows of each class; then all rows."""

    @classmethod
    def of(cls, table: DecisionTable, relation: Relation) -> "_Space":
        ordered = [len(each.values) * (each.name in table.cuts) for each in table.conditions]
        index, labels = Index.of(relation, ordered), relation.labels.astype(np.int64)
        lines = np.empty((len(index.starts) - 1, 2, sets.words_for(len(relation))), np.uint64)
        for a, zero in enumerate(index.zeros):
            equal = _rows_by_code(index.slots[:, a] - zero + 1, index.values[a] + 1)
            own, bins = lines[zero : zero + index.values[a]], index.ordered[a]
            own[:] = (equal[1:] | equal[0])[:, None]  # a wildcard meets every condition
            own[:bins, 0] = np.bitwise_or.accumulate(own[:bins, 0][::-1])[::-1]
            own[:bins, 1] = np.bitwise_or.accumulate(own[:bins, 1])
        classes = _rows_by_code(labels, int(labels.max()) + 2)
        classes[-1] = np.bitwise_or.reduce(classes)
        return cls(index, lines.reshape(-1, lines.shape[2]), labels, classes)


def _rows_by_code(codes: Ints, count: int) -> Words:
    rows, lines = np.arange(len(codes)), np.zeros((count, sets.words_for(len(codes))), np.uint64)
    np.bitwise_or.at(lines, (codes, rows >> 6), ONE << (rows & 63).astype(np.uint64))
    return lines


class _Drawn(NamedTuple):
    ranges: tuple[tuple[int, int, int], ...]
    """For each condition: the attribute, its first code and its last."""
    label: int
    hits: int
    matched: int


def _draw_all(space: _Space, seeds: Ints, random: np.random.Generator, run: Run) -> Counter[_Drawn]:
    """A rule for each seed, and how often each came up."""
    index, rows = space.cells, len(space.labels)
    tries = max(2, round(2 * sqrt(len(index.zeros))))

    def draw(piece: tuple[Ints, Words]) -> Counter[tuple[int, ...]]:
        seeds, state = piece
        # A rule needs no more than two ends of each attribute, and a draft shuts out a row a line.
        out = np.empty(len(seeds) * (3 + min(2 * len(index.zeros), rows)) + rows, np.int64)
        ends, work = np.empty_like(seeds), np.empty((3, space.lines.shape[1]), np.uint64)
        _draw(space, seeds, tries, state, work, out, ends)
        flat, stops = out[: ends[-1]].tolist(), ends.tolist()
        return Counter(tuple(flat[a:b]) for a, b in zip([0, *stops], stops, strict=False))

    run.stage = "drawing rules"
    pieces = np.array_split(seeds, -(-len(seeds) // _DRAWS_AT_ONCE))
    states = random.integers(1 << 63, size=(len(pieces), 1), dtype=np.uint64)
    records, drawn = Counter[tuple[int, ...]](), Counter[_Drawn]()
    for some in each(draw, zip(pieces, states, strict=True), run):
        records.update(some)
    owners = np.repeat(np.arange(len(index.zeros)), index.values + 1).tolist()
    zeros, ordered = index.zeros.tolist(), index.ordered.tolist()
    for (*lines, label, hits, matched), times in records.items():
        ranges: dict[int, list[int]] = {}
        for line in lines:
            a = owners[line >> 1]
            code = (line >> 1) - zeros[a]
            widest = [a, 0, ordered[a] - 1] if code < ordered[a] else [a, code, code]
            ranges.setdefault(a, widest)[1 + line % 2] = code
        conditions = tuple(sorted((a, first, last) for a, first, last in ranges.values()))
        drawn[_Drawn(conditions, label, hits, matched)] += times
    return drawn


@kernel
def _draw(
    space: _Space, seeds: Ints, tries: int, state: Words, work: Words, out: Ints, ends: Ints
) -> None:
    """Write each seed's record, up to its end: a rule's lines, class, hits and matching rows."""
    lines, rivals, friends, foes, start = space.lines, work[0], work[1], work[2], 0
    for i, x in enumerate(seeds):
        own, chosen, size = space.classes[space.labels[x]], out[start:], 0
        for w in range(len(own)):
            rivals[w] = foes[w] = _told_apart(space, x, w, space.classes[-1, w] & ~own[w])
            friends[w] = own[w]
        prior, left = PRIOR_ROWS * _common(own, own) / len(space.labels), _common(foes, foes)
        while left:
            best = 0.0
            for _ in range(tries):
                line = _separating(space.cells, x, _any_row(foes, state), state)
                right, wrong = _common(friends, lines[line]), _common(foes, lines[line])
                score = (right + prior) / (right + wrong + PRIOR_ROWS)
                if score > best:
                    best, chosen[size], left = score, line, wrong
            for w in range(len(own)):
                friends[w] &= lines[chosen[size], w]
                foes[w] &= lines[chosen[size], w]
            size += 1
        size, hits, matched = _prune(lines, rivals, chosen[:size]), 0, 0
        for w in range(len(own)):
            word = _meeting(lines, chosen[:size], w, space.classes[-1, w])
            hits, matched = hits + popcount(word & own[w]), matched + popcount(word)
        chosen[size], chosen[size + 1], chosen[size + 2] = space.labels[x], hits, matched
        start = ends[i] = start + size + 3


@inline
def _told_apart(space: _Space, x: int, w: int, rows: sets.Word) -> sets.Word:
    """Those of the rows in word w that some attribute tells apart from x."""
    alike = rows
    for a, slot in enumerate(space.cells.slots[x]):
        if alike == NONE:
            break
        if 0 <= slot - space.cells.zeros[a] < space.cells.nameable[a]:
            alike &= space.lines[2 * slot, w] & space.lines[2 * slot + 1, w]
    return rows & ~alike


@inline
def _separating(index: Index, x: int, y: int, state: Words) -> int:
    """A random condition of the clause sep(x, y), which is not empty: x meets it, y does not."""
    while True:
        a = _below(len(index.zeros), state)
        zero, bins = index.zeros[a], index.ordered[a]
        own, other = index.slots[x, a] - zero, index.slots[y, a] - zero
        if 0 <= own < index.nameable[a] and 0 <= other != own:
            break
    if own >= bins:
        return int(2 * (zero + own))
    if other >= bins:  # a gap, which any interval shuts out
        other = -1 if _below(2, state) else bins
    if other < own:
        return int(2 * (zero + own - _below(own - other, state)))
    return int(2 * (zero + own + _below(other - own, state)) + 1)


@inline
def _prune(lines: Words, rivals: Words, chosen: Ints) -> int:
    """Move the lines that cannot be spared to the front, and count them."""
    kept = 0
    for at in range(len(chosen)):
        for w in range(len(rivals)):
            let_in = _meeting(lines, chosen[:kept], w, rivals[w])
            if _meeting(lines, chosen[at + 1 :], w, let_in) != NONE:
                chosen[kept], kept = chosen[at], kept + 1
                break
    return kept


@inline
def _meeting(lines: Words, chosen: Ints, w: int, rows: sets.Word) -> sets.Word:
    for line in chosen:
        rows &= lines[line, w]
    return rows


@inline
def _common(these: Words, those: Words) -> int:
    total = 0
    for w in range(len(these)):
        total += popcount(these[w] & those[w])
    return total


@inline
def _any_row(rows: Words, state: Words) -> int:
    w = _below(len(rows), state)
    while rows[w] == NONE:
        w = w + 1 if w + 1 < len(rows) else 0
    word = rows[w]
    for _ in range(_below(popcount(word), state)):
        word &= word - ONE
    return int(64 * w + lowest(word))


@inline
def _below(end: int, state: Words) -> int:
    """A random number below `end`, from the high half of Knuth's linear congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int(np.int64((state[0] >> np.uint64(32)) * np.uint64(end) >> np.uint64(32)))
