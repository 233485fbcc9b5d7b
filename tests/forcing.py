"""Settings under which tiny inputs take the paths that are meant for huge ones."""

from contextlib import contextmanager, nullcontext
from importlib.util import find_spec

import pytest

from rslogic.criteria import discernibility, known_clauses
from rslogic.logic import absorption, containment
from rslogic.logic.engines import nodes, search
from rslogic.logic.shortest import (
    cores,
    dense,
    highs,
    local_search,
    priced,
    primes,
    race,
    simplify,
    ties,
)
from rslogic.reducts import lazy
from rslogic.reducts.approximate import trail, walker
from rslogic.relations import across_cells, across_ranges, totals
from rslogic.rules.probable import branches
from rslogic.runtime import tasks

ENGINES = [
    "search",
    "sat",
    pytest.param("pyeda", marks=pytest.mark.skipif(not find_spec("pyeda"), reason="no pyeda")),
]


@contextmanager
def tiny_steps():
    """The smallest slices, buffers and stacks; threads at once; and splitting before comparing."""
    with pytest.MonkeyPatch.context() as patch:
        for module, values in {
            search: {"FIRST_WORK": 0, "MOST_WORK": 0, "MOST_LEAF_WORDS": 1},
            nodes: {"MOST_LEVELS": 3, "ARENA_WORDS": 0, "ARENA_LISTS": 3},
            primes: {"PRELUDE": 0, "LONG": 1},
            simplify: {"WORK": 1},
            local_search: {"WORK": 500},
            race: {"PATIENCE": 0, "HEAD_START": 2},
            dense: {"WORK": 0, "MOST_LEAVES": 1, "LAST_LIST": 0},
            priced: {"WORK": 0, "MOST_ANSWERS": 1, "MOST_DEPTH": 1},
            cores: {"WALK": 1},
            ties: {"BATCH": 2},
            highs: {"WORK": 50},
            tasks: {"ALONE_SECONDS": -1},
            absorption: {"WORK": 1, "ABSORBERS": 2, "FEW_KNOWN": 0},
            containment: {"WORK": 200, "FEW_CLAUSES": 1, "FEW_ABSORBERS": 0, "ARENA_LISTS": 2},
            across_cells: {"PAIRS_PER_ROW": 0.6, "MOST_ENTRIES": 2},
            across_ranges: {"TILE": 3, "MOST_ENTRIES": 6},
            totals: {"MOST_DENSE": 0, "FEW_CLASSES": 0},
            discernibility: {
                "SPLIT_COST": 0.01,
                "GATHER_COST": 0,
                "STEP_COST": 0,
                "SMALL_CELL": 0.6,
                "FEW_ROWS": 0,
                "MOST_ENTRIES": 6,
                "MISSED_CLAUSES": 1,
            },
            known_clauses: {
                "FIRST_PAIRS": 1,
                "MOST_PAIR_WORDS": 8,
                "SIEVE": 1,
                "MANY_CLAUSES": 1,
                "UNMAPPED": 8,
            },
            lazy: {"SAMPLE": 0, "PAIRS_A_TEST": 3, "FAILURES_A_PASS": 2},
            branches: {"WORDS_A_SLICE": 1, "RULES_A_SLICE": 2},
            trail: {"CLASHES_A_MEMBER": 1},
            walker: {"FIRST_WORK": 0, "MOST_WORK": 0, "MEMO_WORDS": 64, "FIRST_DEPTH": 1},
        }.items():
            for name, value in values.items():
                patch.setattr(module, name, value)
        yield


both_step_sizes = pytest.mark.parametrize("steps", [nullcontext, tiny_steps])
