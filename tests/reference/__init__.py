"""The definitions, naively: the yardstick that the fast code is tested against.

It uses raw cells, sets and fractions, shares no code with the rest of the library, and takes
exponential time, so it suits tables of about ten rows and attributes. The notions of covering
rough sets are in `reference.covering`.
"""

from tests.reference import covering
from tests.reference.cliques import blocks, description
from tests.reference.heuristics import HEURISTICS, evidence_order, greedy
from tests.reference.induction import RULE_METHODS, Rule, measure_rule, rules
from tests.reference.logic import minimal_sets, prime_implicants, subsets
from tests.reference.measurement import MEASURES, measures
from tests.reference.reduction import KINDS, core, keeps, reducts
from tests.reference.relations import (
    SEMANTICS,
    Table,
    approximate,
    distributions,
    generalized_decisions,
    grade_bounds,
    is_equivalence,
    positive_region,
    representatives,
    shares,
    tolerance_class,
    tolerance_classes,
    universe,
)

__all__ = [
    "HEURISTICS",
    "KINDS",
    "MEASURES",
    "RULE_METHODS",
    "SEMANTICS",
    "Rule",
    "Table",
    "approximate",
    "blocks",
    "core",
    "covering",
    "description",
    "distributions",
    "evidence_order",
    "generalized_decisions",
    "grade_bounds",
    "greedy",
    "is_equivalence",
    "keeps",
    "measure_rule",
    "measures",
    "minimal_sets",
    "positive_region",
    "prime_implicants",
    "reducts",
    "representatives",
    "rules",
    "shares",
    "subsets",
    "tolerance_class",
    "tolerance_classes",
    "universe",
]
