"""For each size, the set with the fewest errors."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings

from rslogic.reducts.approximate.fewest import fewest_errors
from rslogic.relations.relation import relation_of
from rslogic.runtime.run import Run
from tests.benchmarks.workloads import as_table, uniform
from tests.forcing import both_step_sizes, tiny_steps
from tests.public import expected, read_public
from tests.reference.losses import errors
from tests.strategies import build, tables


def fewest(table, max_size, **effort):
    relation = relation_of(table, "value")
    columns = [each.right for each in relation.separators]
    return fewest_errors(columns, relation.labels, max_size, Run(**effort))


@both_step_sizes
@settings(max_examples=12)
@given(tables(max_rows=20, max_attributes=9))
def test_no_set_has_fewer(steps, naive):
    with steps():
        found = fewest(build(naive), 3)
    assert [len(each.attributes) for each in found] == [*range(min(3, len(naive.attributes)) + 1)]
    for size, each in enumerate(found):
        least = min(errors(naive, chosen) for chosen in combinations(naive.attributes, size))
        assert each.errors == each.lower_bound == errors(naive, each.attributes) == least


@pytest.mark.parametrize("row", expected("best_subsets"), ids=lambda row: row["file"])
def test_public_tables(row):
    assert [each.errors for each in fewest(read_public(row["file"]), 5)] == row["errors"]


def test_a_pair_that_matters_only_together_is_found_among_many():
    cells = uniform(60, 150, 2)
    cells[:, -1] = cells[:, 3] ^ cells[:, 140]
    assert fewest(as_table(cells), 2)[2] == ((3, 140), 0, 0)


@pytest.mark.parametrize("seed", range(4))
def test_ties_fall_the_same_way_on_any_threads(seed):
    table = as_table(uniform(24, 16, 2, seed=seed))
    alone = fewest(table, 5, jobs=1)
    with tiny_steps():
        assert fewest(table, 5, jobs=3) == alone


def test_a_run_cut_short_gives_guesses_and_bounds():
    cells, run = uniform(200, 20, 2).astype(np.int32), Run(timeout=0)
    found = fewest_errors(list(cells.T[:-1]), cells[:, -1], 4, run)
    assert run.status == "timeout"
    assert [each.errors > each.lower_bound for each in found] == [False, False, True, True, True]
