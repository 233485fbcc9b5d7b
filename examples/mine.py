"""A method of one's own, for `rslogic compare --methods examples/mine.py:reduce`."""

import rslogic as rs


def reduce(table: rs.DecisionTable) -> list[str]:
    """Drop each attribute that can be spared, those with the most values first."""
    kept = list(table.attributes)
    for column in sorted(table.conditions, key=lambda each: -len(each.values)):
        rest = [name for name in kept if name != column.name]
        if rs.verify_reduct(table, rest).sufficient:
            kept = rest
    return kept
