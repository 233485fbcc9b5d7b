"""The clauses that a loss is counted on, for a relation or a kind that groups cannot express.

Equal clauses may only be merged with their counts, and absorbed only within one row's own.
"""

import numpy as np

from rslogic.arrays import Int32s, Ints, Words, tally
from rslogic.criteria.criterion import Criterion
from rslogic.errors import TooLargeError
from rslogic.logic import sets
from rslogic.logic.absorption import absorb
from rslogic.relations.cells import Cells, Side
from rslogic.relations.classes import first_twins
from rslogic.relations.pairs import Demand, Stretch, pair_clauses, stretches
from rslogic.relations.planes import planes_of
from rslogic.runtime.tasks import each

MOST_WORDS = 1 << 24
PAIR_WORDS_AT_ONCE = 1 << 20


def clauses_of_pairs(criterion: Criterion) -> tuple[Words, Ints]:
    """Each distinct clause, and how many ordered pairs need it."""
    demand, variables = criterion.demand, len(criterion.names)
    once = demand.mutual and criterion.relation.symmetric
    cells = Cells.among(np.argsort(demand.labels, kind="stable"))

    def counted(piece: Stretch) -> tuple[Words, Ints]:
        clauses, counts = _distinct(_compare(criterion, demand, cells, piece, once), variables)
        return clauses, counts * (1 + once)

    criterion.run.stage, most = "building clauses", PAIR_WORDS_AT_ONCE // sets.words_for(variables)
    parts = [(sets.no_sets(variables), np.zeros(0, np.int64))]
    for part in each(counted, stretches(cells, most, most), criterion.run):
        parts.append(part)
        if sum(len(weights) for _, weights in parts[1:]) > len(parts[0][1]):
            parts = [_merged(parts)]
            _check_size(len(parts[0][1]), variables)
    return _merged(parts)


def clauses_of_rows(criterion: Criterion) -> tuple[Words, Ints, Int32s]:
    """The clauses that keep each distinct row, how many rows it stands for, and its number."""
    relation, variables = criterion.relation, len(criterion.names)
    copies = np.bincount(first_twins(relation, relation.labels))
    rows = np.flatnonzero(copies).tolist()
    everyone, (outward, inward) = Side.of(np.array(rows)), criterion.demand.halves()

    def keeping(x: int) -> tuple[int, Words]:
        own, size = Side.of(np.array([x])), len(rows)
        found = [_compare(criterion, outward, Cells(own, everyone), Stretch(0, 0, 1, size))]
        if inward is not None:
            found += [_compare(criterion, inward, Cells(everyone, own), Stretch(0, 0, size, size))]
        return x, absorb(_distinct(np.concatenate(found), variables)[0], variables, criterion.run)

    criterion.run.stage, found, total = "building clauses", dict[int, Words](), 0
    for x, clauses in each(keeping, rows, criterion.run):
        found[x] = clauses
        _check_size(total := total + len(clauses), variables)
    owners = np.repeat(rows, [len(found[x]) for x in rows]).astype(np.int32)
    return np.concatenate([found[x] for x in rows]), copies[owners], owners


def _compare(
    criterion: Criterion, demand: Demand, cells: Cells, piece: Stretch, once: bool = False
) -> Words:
    planes, variables = planes_of(criterion.relation), len(criterion.names)
    return pair_clauses(planes, cells, demand, once, sets.no_sets(variables), variables, piece)


def _distinct(clauses: Words, variables: int) -> tuple[Words, Ints]:
    """With their counts. A clause that is one number needs no indirect sort, or none at all."""
    if variables > 62:
        return _merged([(clauses, np.ones(len(clauses), np.int64))])
    keys, counts = tally(clauses[:, 0].view(np.int64), 1 << variables)
    return keys.view(np.uint64)[:, None], counts


def _merged(parts: list[tuple[Words, Ints]]) -> tuple[Words, Ints]:
    clauses, weights = (np.concatenate(each) for each in zip(*parts, strict=True))
    order = np.argsort(clauses[:, 0]) if clauses.shape[1] == 1 else np.lexsort(clauses.T)
    clauses, is_new = clauses[order], np.ones(len(order), np.bool_)
    is_new[1:] = (clauses[1:] != clauses[:-1]).any(axis=1)
    return clauses[is_new], np.add.reduceat(weights[order], np.flatnonzero(is_new))


def _check_size(clauses: int, variables: int) -> None:
    if clauses > (most := MOST_WORDS // sets.words_for(variables)):
        raise TooLargeError(
            f"this loss is counted on more than {most:,} clauses here, the most that are held; "
            "use the loss 'errors', the kind 'metric' with missing cells as values, or fewer rows"
        )
