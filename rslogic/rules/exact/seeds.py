"""The exact rule methods. Each says which rows to shorten, and what their rules may not match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rslogic.arrays import Bools, Codes, Ints
from rslogic.blocks import blocks_of
from rslogic.errors import OptionError, TooLargeError
from rslogic.logic.lists import Lists
from rslogic.relations.cells import first_equal
from rslogic.relations.classes import class_counts, is_equivalence
from rslogic.relations.pairs import Demand
from rslogic.relations.relation import SEMANTICS, Relation, Separator, frozen, relation_of
from rslogic.rules.induction import Induction
from rslogic.rules.sharing import in_proportion
from rslogic.rules.vocabulary import Classes
from rslogic.runtime.run import Run
from rslogic.table.comparisons import Order

MOST_GRADES = 200  # a row has a formula for each


@dataclass(frozen=True)
class Seeds:
    """A seed is a row of `relation` with a goal, and each seed is one formula.

    The rules of goal g conclude the classes `conclusions[g]`, and may match only rows whose label
    is in `exempt[g]`. So seed x has the clause sep(x, y) for every other row y.
    """

    relation: Relation
    offered: Codes
    """For each attribute and row of `relation`, the code of its condition; negative for none."""
    rows: Ints
    goals: Ints
    labels: Codes
    exempt: Sequence[Classes]
    conclusions: Sequence[Classes]
    origin: str = "row"
    """What users call a row of `relation`."""
    why_none: str = ""
    """Why a row may be no seed."""
    mirror: Relation | None = None
    """Under an order, the second half of the goals have this relation: every order reversed."""
    leaders: Ints | None = None
    """If equal rows go as one: for each row, the one that stands for it."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def downward(self) -> Bools:
        """For each seed, whether its rules say "at most"."""
        return (self.goals >= len(self.conclusions) // 2) & (self.mirror is not None)

    def take(self, which: NDArray[np.integer] | NDArray[np.bool_]) -> "Seeds":
        return replace(self, rows=self.rows[which], goals=self.goals[which])

    def in_sample_order(self) -> "Seeds":
        """Each distinct seed once, so ordered that any first few are a stratified sample."""
        if not len(self):
            return self
        codes = np.maximum(self.offered.take(self.rows, axis=1) + 1, 0)
        columns = zip(codes, (codes.max(axis=1, initial=0) + 1).tolist(), strict=True)
        first = first_equal(len(self), [*columns, (frozen(self.goals), len(self.exempt))])
        distinct = np.flatnonzero(first == np.arange(len(self)))
        # Multiples of the golden ratio scatter the rows, with no random generator to load.
        scattered = distinct[np.argsort(distinct * 0.6180339887 % 1)]
        goals = self.goals[scattered]
        return self.take(scattered[in_proportion(goals, np.bincount(goals))])

    def demand(self, labels: Codes, exempt: Sequence[Classes]) -> Demand:
        """For the pair kernel, whose left rows are then the seeds."""
        members, starts = Lists.holding(exempt)
        return Demand(labels, frozen(self.goals), starts, members, mutual=False)


def generalized_decisions(relation: Relation, run: Run) -> tuple[Ints, list[Classes]]:
    """The distinct sets gd(x), and each row's place among them. Set c is class c alone."""
    run.stage = "finding tolerance classes"
    counts = class_counts(relation, None, run)
    found: list[Classes] = [(each,) for each in range(int(relation.labels.max()) + 1)]
    starts, lengths = counts.starts[:-1], np.diff(counts.starts)
    places = counts.labels[starts].astype(np.int64)
    for length in sorted(set(lengths[lengths > 1].tolist())):
        groups = np.flatnonzero(lengths == length)
        members = counts.labels[starts[groups, None] + np.arange(length)]
        distinct, inverse = np.unique(members, axis=0, return_inverse=True)
        places[groups] = len(found) + inverse.ravel()
        found += map(tuple, distinct.tolist())
    return places[counts.groups], found


def minimal(induction: Induction) -> Seeds:
    if induction.relation.graded:
        return _graded(induction)
    if not is_equivalence(induction.relation, None, induction.run):
        cause = "declarations or missing cells" if induction.table.comparisons else "missing cells"
        raise OptionError(
            f"minimal rules need an equivalence relation, and this table's {cause} "
            "give none; use the method 'generalized', or the semantics 'value' or 'drop'"
        )
    seeds = generalized(induction)
    itself = [(each,) for each in range(len(seeds.conclusions))]
    return replace(seeds, labels=frozen(seeds.goals), exempt=itself)


def generalized(induction: Induction) -> Seeds:
    if induction.relation.graded:
        return _graded(induction)
    relation, rows = induction.relation, np.arange(len(induction.relation))
    places, found = generalized_decisions(relation, induction.run)
    return Seeds(relation, induction.offered, rows, places, relation.labels, found, found)


def certain(induction: Induction) -> Seeds:
    if induction.relation.graded:
        return _graded(induction)
    seeds = replace(generalized(induction), why_none="it is not in the positive region")
    return seeds.take(seeds.goals <= seeds.labels.max())


def _graded(induction: Induction) -> Seeds:
    """Row x has the goal "at least t" for each class t above the lowest and up to l(x).

    "At most" is the same with every order reversed.
    """
    table, relation, run = induction.table, induction.relation, induction.run
    if (grades := len(relation.classes)) > MOST_GRADES:
        raise TooLargeError(
            f"rules under an order take up to {MOST_GRADES} classes, and {table.decision!r} has "
            f"{grades:,}; cut it into fewer"
        )
    run.stage = "finding dominance cones"
    turned = {n: Order(not c.increasing) for n, c in table.comparisons.items() if type(c) is Order}
    mirror = relation_of(
        replace(table, comparisons={**table.comparisons, **turned}), induction.missing
    )
    conclusions, reached = list[Classes](), []
    for side in (relation, mirror):
        cones = class_counts(side, None, run, labels=side.labels)
        reached.append(
            cones.labels[cones.starts[:-1]][cones.groups] > np.arange(grades - 1)[:, None]
        )
        rises = (table.comparisons[str(table.decision)] == Order(True)) == (side is relation)
        conclusions += [
            tuple(range(t, grades) if rises else range(grades - t)) for t in range(1, grades)
        ]
    goals, rows = np.nonzero(np.concatenate(reached))
    why_none = "it is no better than a row of the worst class, and no worse than one of the best"
    seeds = Seeds(
        relation, induction.offered, rows, goals, induction.labels, conclusions, conclusions
    )
    return replace(seeds, why_none=why_none, mirror=mirror)


def possible(induction: Induction) -> Seeds:
    """A row is in the upper approximation of c when c is in its generalized decision."""
    relation, run = induction.relation, induction.run
    if relation.graded:
        raise OptionError(
            "the method 'possible' is for classes with no order; leave the method out for the "
            "certain 'at least' and 'at most' rules, or set min_confidence below 1"
        )
    places, found = generalized_decisions(relation, run)
    classes = int(relation.labels.max()) + 1
    holding: list[list[int]] = [[] for _ in range(classes)]
    for place, members in enumerate(found):
        for each in members:
            holding[each].append(place)
    # A clause is empty unless all of S(x) lies in the upper approximation.
    near = class_counts(relation, None, run, labels=frozen(places))
    decided, aims = list(map(frozenset, found)), []
    for own in Lists(near.labels, near.starts).unpacked():
        run.check()
        aims.append(sorted(frozenset.intersection(*sorted((decided[p] for p in own), key=len))))
    leaders, goals = np.unique(near.groups, return_index=True)[1], Lists.holding(aims)
    return Seeds(
        relation,
        induction.offered,
        np.repeat(leaders, goals.sizes),
        goals.members.astype(np.int64),
        frozen(places),
        list(map(tuple, holding)),
        found[:classes],
        why_none="it cannot be told from a row outside each upper approximation that holds it",
        leaders=leaders[near.groups],
    )


def credible(induction: Induction) -> Seeds:
    """The rows are the blocks' descriptions, and a goal is a class with its share of a block."""
    relation, missing = induction.relation, induction.missing
    if missing in ("lost", "characteristic"):
        raise OptionError(
            f"credible rules come from blocks of rows that tolerate each other, and the "
            f"semantics {missing!r} is one-way; choose another, or another method"
        )
    blocks = blocks_of(induction.table, missing, induction.run)
    descriptions, counts = blocks.descriptions, blocks.class_counts
    # Equal fractions of whole numbers this small are equal floats, and unequal ones are not.
    shares = counts / counts.sum(axis=1, keepdims=True)
    as_bytes = np.ascontiguousarray(shares).view(f"V{shares[0].nbytes}")  # quick for many classes
    _, first, labels = np.unique(as_bytes, return_index=True, return_inverse=True)
    vectors = shares[first]
    rows, top = np.nonzero(shares == shares.max(axis=1, keepdims=True))
    aims, goals = np.unique(np.stack([top, shares[rows, top]], 1), axis=0, return_inverse=True)
    described = Relation(
        relation.names,
        tuple(_described(each, descriptions, relation.missing) for each in relation.separators),
        np.arange(len(descriptions)),
        None,
        relation.missing,
    )
    exempt = [tuple(np.flatnonzero(vectors[:, int(c)] >= share).tolist()) for c, share in aims]
    conclusions = [(int(c),) for c, _ in aims]
    offered = np.array([each.left for each in described.separators], np.int32)
    offered = offered.reshape(len(relation.names), len(descriptions))
    kinds = frozen(labels.ravel())
    return Seeds(described, offered, rows, goals.ravel(), kinds, exempt, conclusions, "block")


def _described(column: Separator, descriptions: Codes, missing: str | None) -> Separator:
    """The column of the descriptions, in the codes of the table's relation."""
    codes = descriptions[:, column.attribute]
    if column.values == 1:
        codes = np.zeros_like(codes)
    codes = frozen(SEMANTICS[str(missing)](codes, column.values - 1)[0])
    return replace(column, left=codes, right=codes, wild=bool(codes.min() < 0))
