"""The maximal independent sets of a `Graph`, by any engine."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from rslogic.compiled import ONE
from rslogic.logic import sets
from rslogic.logic.cliques.graph import Graph
from rslogic.logic.cnf import check_formula_size
from rslogic.logic.engines.registry import check_engine, solve_all
from rslogic.logic.lists import Lists
from rslogic.logic.problem import NO_BOUNDS, Found, Problem
from rslogic.runtime.run import Run


def independent_sets(graph: Graph, run: Run) -> Iterator[Lists]:
    """Yield batches that together hold each maximal independent set once, in any order."""
    run.stage = "searching"
    if own_way := check_engine(run, graph=True).independent_sets:
        return own_way(graph, run)
    problems = (partial(normal_form, graph, root) for root in range(graph.variables))
    return solve_all(problems, NO_BOUNDS, _left_out, run)


def normal_form(graph: Graph, root: int) -> Problem:
    """A clause for each two that clash among a root and its later friends."""
    friends = graph.friends(root)
    later = friends[friends >= root]
    pairs, count = [], 0
    for at in range(0, len(later), 256):
        us, vs = np.nonzero(np.tril(graph.clashing(later[at : at + 256], later), at))
        pairs.append((us + at, vs))
        check_formula_size(count := count + len(us), len(later))
    clauses = np.zeros((count, sets.words_for(len(later))), np.uint64)
    for ends in map(np.concatenate, zip(*pairs, strict=True)):
        clauses[np.arange(count), ends >> 6] |= ONE << (ends & 63).astype(np.uint64)
    return Problem.single(len(later), clauses, label=(graph, later, friends[friends < root]))


def _left_out(problem: Problem, found: Found) -> Lists:
    """What each prime implicant leaves out, unless an earlier friend could join that."""
    graph, later, earlier = problem.label
    left = [later[~flags] for flags in sets.to_flags(found.implicants(), problem.variables)]
    return Lists.holding([each for each in left if graph.clashing(earlier, each).any(axis=1).all()])
