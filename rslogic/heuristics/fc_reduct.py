"""FC_Reduct: one pass over the coverings of a system, dropping each that is not needed.

As published it has two branches. In a consistent system the P_x of different classes must stay
disjoint; in an inconsistent one, the share of x's class in P_x must stay the same. Since x lies in
P_x, the first says that every share stays 1, so the second test serves both.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from rslogic.criteria.criterion import Criterion
from rslogic.heuristics.loops import Move, keeps_all_rows
from rslogic.logic.dropping import spare
from rslogic.relations.classes import class_counts


def fc_reduct(criterion: Criterion, exact: bool) -> Iterator[Move]:
    """With `exact`, only the positive region must stay, so the result is always a reduct."""
    relation, full, run = criterion.relation, criterion.full, criterion.run
    agreeing = full.count_of(relation.labels)

    def same_shares(attributes: Sequence[int]) -> bool:
        part = class_counts(relation, attributes, run)
        return bool((part.count_of(relation.labels) * full.sizes == agreeing * part.sizes).all())

    enough = partial(keeps_all_rows, criterion) if exact else same_shares
    for attribute in spare(range(len(criterion.names)), enough, run, monotone=exact):
        yield Move("drop", attribute, None)
