"""The greedy ways to one sufficient set of attributes."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from math import prod

from tests.reference.logic import minimal_sets
from tests.reference.measurement import measures
from tests.reference.reduction import sufficiency
from tests.reference.relations import Table, distributions, generalized_decisions, known, universe

HEURISTICS = (
    "eiqbar",
    "relation",
    "mbar",
    "posbar",
    "gdbar",
    "dfbar",
    "johnson",
    "evidence",
    "evidence-full",
)
# The measure that a method goes by, and 1 if more of it is better, else -1.
_MEASURED = {
    "eiqbar": ("extended_information", -1),
    "relation": ("relation_function", 1),
    "mbar": ("metric", -1),
    "posbar": ("dependency", 1),
}
# What the other two compare, row by row, with its value on all attributes.
_COMPARED: dict[str, Callable[[Table, list[int] | None, str], Mapping[int, object]]] = {
    "gdbar": generalized_decisions,
    "dfbar": distributions,
}

Score = Callable[[list[int]], Fraction | int]


def greedy(
    table: Table,
    method: str,
    missing: str = "tolerance",
    *,
    kind: str | None = None,
    last_pass: bool = True,
) -> frozenset[int]:
    """The attributes that a heuristic ends with.

    Only `johnson` takes a `kind`. Without the last pass, `posbar` is QuickReduct.
    """
    if method in ("evidence", "evidence-full"):
        keeps_gd = sufficiency(table, "generalized", missing)
        return _drop_spare(evidence_order(table, missing), keeps_gd, stop=method == "evidence")
    if method == "johnson":
        score = _clauses_hit(table, kind, missing)
    else:
        score = partial(_score, table, method, missing)
    goal = score(list(table.attributes))
    chosen: list[int] = []
    while score(chosen) != goal:
        rest = [a for a in table.attributes if a not in chosen]
        chosen.append(max(rest, key=lambda a: score([*chosen, a])))  # max takes the leftmost
    return _drop_spare(chosen, lambda kept: score(kept) == goal) if last_pass else frozenset(chosen)


def evidence_order(table: Table, missing: str = "tolerance") -> list[int]:
    """The attributes by their share of missing cells: largest first, leftmost on ties."""
    rows = [table.rows[x] for x in universe(table, missing)]
    return sorted(table.attributes, key=lambda a: sum(known(row[a]) for row in rows))


def _score(table: Table, method: str, missing: str, attributes: list[int]) -> Fraction | int:
    """Higher is better."""
    if method in _MEASURED:
        name, sign = _MEASURED[method]
        return sign * (measures(table, attributes, missing)[name] or 0)
    if method == "entropy":  # 2 to the power of minus n times the conditional entropy
        shares = distributions(table, attributes, missing)
        return prod(shares[x][table.decisions[x]] for x in shares)
    view = _COMPARED[method]
    now, goal = view(table, attributes, missing), view(table, None, missing)
    return sum(now[x] == goal[x] for x in goal)


def _clauses_hit(table: Table, kind: str | None, missing: str) -> Score:
    """Johnson's score on the absorbed CNF. Its clauses are the minimal sets that cannot all go."""
    enough = sufficiency(table, kind, missing)
    needed = minimal_sets(table.attributes, lambda gone: not enough(set(table.attributes) - gone))
    return lambda chosen: sum(not each.isdisjoint(chosen) for each in needed)


def _drop_spare(
    order: list[int], enough: Callable[[list[int]], bool], stop: bool = False
) -> frozenset[int]:
    kept = list(order)
    for a in order:
        if enough([b for b in kept if b != a]):
            kept.remove(a)
        elif stop:
            break
    return frozenset(kept)
