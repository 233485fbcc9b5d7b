"""The definitions, naively: the yardstick that the fast code is tested against."""

from rslogic.reference.logic import minimal_sets, prime_implicants, subsets
from rslogic.reference.reduction import KINDS, core, keeps, reducts
from rslogic.reference.relations import (
    SEMANTICS,
    Table,
    approximate,
    distributions,
    generalized_decisions,
    is_equivalence,
    positive_region,
    representatives,
    tolerance_class,
    tolerance_classes,
    universe,
)

__all__ = [
    "KINDS",
    "SEMANTICS",
    "Table",
    "approximate",
    "core",
    "distributions",
    "generalized_decisions",
    "is_equivalence",
    "keeps",
    "minimal_sets",
    "positive_region",
    "prime_implicants",
    "reducts",
    "representatives",
    "subsets",
    "tolerance_class",
    "tolerance_classes",
    "universe",
]
