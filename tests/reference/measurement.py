"""The measures of a set of attributes, as exact fractions."""

from collections.abc import Iterable
from fractions import Fraction

from tests.reference.relations import (
    Table,
    conflicts,
    generalized_decisions,
    is_equivalence,
    positive_region,
    shares,
    tolerance_classes,
)

MEASURES = (
    "dependency",
    "tolerance_certainty",
    "tolerance_consistency",
    "tolerance_support",
    "extended_information",
    "relation_function",
    "metric",
    "qian_certainty",
    "qian_consistency",
    "qian_support",
    "monotone_consistency",
)


def measures(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> dict[str, Fraction | None]:
    """Every measure by name; None where it is undefined."""
    chosen = list(table.attributes if attributes is None else attributes)
    classes = tolerance_classes(table, chosen, missing)
    n = len(classes)
    found: dict[str, Fraction | None] = dict.fromkeys(MEASURES)
    if n == 0:
        return found
    found["tolerance_support"] = Fraction(sum(map(len, classes.values())), n**2)
    if table.decisions is None:
        return found

    gd = generalized_decisions(table, chosen, missing)
    certainty = sum(Fraction(1, len(gd[x])) for x in gd) / Fraction(n)
    found["dependency"] = Fraction(len(positive_region(table, chosen, missing)), n)
    found["tolerance_certainty"] = certainty
    found["tolerance_consistency"] = (n * certainty - 1) / (n - 1) if n > 1 else None
    found["extended_information"] = 1 - certainty
    found["relation_function"] = Fraction(
        sum(table.decision(y) not in gd[x] for x in gd for y in gd)
    )
    found["metric"] = Fraction(len(conflicts(table, chosen, missing)), n**2)
    if not is_equivalence(table, chosen, missing):
        return found

    # For each class X of the relation and each decision class Y: |X & Y|, and its share of X.
    cells = [(p * len(X), p) for X in set(classes.values()) for p in shares(table, X).values()]
    k = len(set(map(table.decision, classes)))
    certainty = sum(c * p for c, p in cells) / Fraction(n)
    found["qian_certainty"] = certainty
    found["qian_consistency"] = 1 - 4 * sum(c * p * (1 - p) for c, p in cells) / Fraction(n)
    found["qian_support"] = sum(c**2 for c, _ in cells) / Fraction(n**2)
    found["monotone_consistency"] = (k * certainty - 1) / (k - 1) if k > 1 else None
    return found
