"""Coverings as the columns of a relation.

A block tells the objects outside it apart from those inside, and not the other way round. So on
the left an outsider is a wildcard, and on the right it is one more value. Disjoint blocks share a
column, with a code each, which makes a partition just what a table's attribute is.
"""

from collections.abc import Sequence

import numpy as np

from rslogic.coverings.covering import Covering
from rslogic.errors import TooLargeError
from rslogic.relations.layers import layers, places_in
from rslogic.relations.relation import Separator, frozen

MAX_CELLS = 100_000_000  # objects times columns, at 8 bytes each


def separators_of(coverings: Sequence[Covering]) -> tuple[Separator, ...]:
    """The columns of coverings that all have the same `universe`."""
    size = len(coverings[0].universe)
    found = [(at, layer) for at, each in enumerate(coverings) for layer in layers(each.bits.blocks)]
    if len(found) * size > MAX_CELLS:
        raise TooLargeError(
            f"the coverings overlap too much: {len(found):,} layers of disjoint blocks times "
            f"{size:,} objects is more than {MAX_CELLS:,}; merge blocks or leave coverings out"
        )
    return tuple(_separator(at, layer, size) for at, layer in found)


def _separator(attribute: int, layer: list[int], size: int) -> Separator:
    outside, codes = len(layer), places_in(layer, size)
    right = frozen(codes)
    if codes.max() < outside:
        return Separator(attribute, right, right, outside, wild=False)
    left = frozen(np.where(codes == outside, -1, codes))
    return Separator(attribute, left, right, outside + 1, wild=True)
