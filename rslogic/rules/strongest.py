"""The few strongest rules of a table that may have far too many to list."""

from dataclasses import replace
from typing import Unpack

from rslogic.errors import whole_number
from rslogic.rules.find import find_rules
from rslogic.rules.rule_set import RuleSet
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable

MOST_HELD = 100_000


def strongest_rules(
    table: DecisionTable,
    count: int = 100,
    *,
    method: str | None = None,
    missing: str = "tolerance",
    **effort: Unpack[Effort],
) -> RuleSet:
    """The first `count` rules of `find_rules`, in bounded memory.

    Any `count` rules show a support that the strongest must reach, and a least support prunes the
    search. So search under a limit, raise the least support, and repeat until a search is complete.
    A partial result has true rules with exact measures, but stronger ones may exist.
    """
    whole_number("count", count, 1)
    run, least, best = Run(**effort), 0.0, None
    limit = None if method == "mlem2" else max(MOST_HELD, 2 * count)
    while True:
        # The first search is only a scout, unless it is the only one.
        share = 1 / 3 if best is None and limit is not None else 1
        found = find_rules(
            table,
            method=method,
            missing=missing,
            min_support=least,
            limit=limit,
            **run.share(share),
        )[:count]
        if found.complete:
            return found
        if best is None or found.support.sum() >= best.support.sum():
            best = found
        reached = float(best.support[-1]) if len(best) == count else 0.0
        if found.status == "limit":
            if reached <= least:
                return replace(best, status="limit")
        elif found.status == "interrupted" or share == 1:
            return replace(best, status=found.status)
        least = reached
