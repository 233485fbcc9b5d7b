"""Class counts under columns of equality with wildcards: split into cells, then compare pairs."""

import numpy as np

from rslogic.arrays import Codes, Ints, Words
from rslogic.compiled import NONE, ONE, kernel, lowest
from rslogic.compiled import lanes as v
from rslogic.compiled.lanes import LANES
from rslogic.relations.cells import Cells, Rows, Side
from rslogic.relations.pairs import TILE, Stretch, fill_tile, new_tile, separating, stretches
from rslogic.relations.planes import Planes, as_mask, planes_of
from rslogic.relations.relation import Relation
from rslogic.relations.separators import Separator
from rslogic.relations.totals import Ledger, Totals, enter
from rslogic.runtime.run import Run

PAIRS_PER_ROW = 64  # a cell with fewer is not worth splitting
MOST_ENTRIES = 1 << 22  # rows in cells, and pairs, at once


def across_cells(
    relation: Relation,
    separators: list[Separator],
    xs: Ints,
    ys: Ints,
    labels: Codes,
    weights: Ints,
    run: Run,
) -> Totals:
    """Add up, for each x, the weights of the ys that it tolerates."""
    planes, classes = planes_of(relation), int(labels.max()) + 1
    separators = sorted(separators, key=lambda each: each.agreement)
    everything = as_mask(relation, {each.attribute for each in separators})[0]
    tile, places = new_tile(planes, TILE), np.zeros(len(relation), np.int32)
    places[xs], of_cell = np.arange(len(xs)), np.zeros(classes, np.int64)
    totals, pending = Totals(len(xs), classes), [(Cells(Side.of(xs), Side.of(ys)), 0)]
    while pending:
        cells, done = pending.pop()
        run.check()
        if done == len(separators):
            ledger = totals.ledger(int(cells.left.sizes @ np.minimum(cells.right.sizes, classes)))
            _add_whole_cells(cells, labels, weights, places, of_cell, ledger)
        elif cells.entries > MOST_ENTRIES and cells.number > 1:
            pending += [(half, done) for half in cells.halves()]
        else:
            small, large = cells.peel(PAIRS_PER_ROW)
            for stretch in stretches(small, MOST_ENTRIES, MOST_ENTRIES):
                run.check()
                ledger = totals.ledger(stretch.pairs)
                _add_pairs(
                    planes, small, stretch, everything, labels, weights, places, tile, ledger
                )
            if large.number:
                pending.append((large.refine(separators[done]), done + 1))
    return totals


@kernel
def _add_whole_cells(
    cells: Cells, labels: Codes, weights: Ints, places: Rows, of_cell: Ints, ledger: Ledger
) -> None:
    """Every pair of these cells is tolerant. `of_cell` is scratch, and is left zero."""
    left, right = cells.left, cells.right
    for cell in range(len(left.starts) - 1):
        ys = right.rows[right.starts[cell] : right.starts[cell + 1]]
        for y in ys:
            of_cell[labels[y]] += weights[y]
        for y in ys:
            if of_cell[labels[y]]:
                for x in left.rows[left.starts[cell] : left.starts[cell + 1]]:
                    enter(ledger, places[x], labels[y], of_cell[labels[y]])
                of_cell[labels[y]] = 0


@kernel
def _add_pairs(
    planes: Planes,
    cells: Cells,
    stretch: Stretch,
    attributes: Words,
    labels: Codes,
    weights: Ints,
    places: Rows,
    tile: Words,
    ledger: Ledger,
) -> None:
    left, right, cell = cells.left, cells.right, stretch.cell
    while cell + 1 < len(left.starts) and left.starts[cell] < stretch.end:
        xs = left.rows[
            max(left.starts[cell], stretch.start) : min(left.starts[cell + 1], stretch.end)
        ]
        for at in range(right.starts[cell], right.starts[cell + 1] if len(xs) else 0, TILE):
            ys = right.rows[at : min(at + TILE, right.starts[cell + 1])]
            fill_tile(tile, planes, ys, labels)
            for x in xs:
                for j in range(0, len(ys), LANES):
                    apart = v.splat(NONE)
                    for w in range(len(attributes)):
                        apart = apart | separating(planes, x, w, tile, j) & v.splat(attributes[w])
                    tolerant = v.as_word(v.is_zero(apart) & v.first(len(ys) - j))
                    while tolerant != NONE:
                        y = ys[j + lowest(tolerant)]
                        enter(ledger, places[x], labels[y], weights[y])
                        tolerant &= tolerant - ONE
        cell += 1
