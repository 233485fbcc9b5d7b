from collections import Counter, defaultdict
from itertools import combinations
from math import comb, lgamma, log

import numpy as np
import pytest

import rslogic as rs
from rslogic.runtime.run import Run
from rslogic.selection import evidence
from tests.public import needs_public_tables, read_public
from tests.selection.planted import parity, table_of, with_columns, words


def naive_evidence(columns, labels, chosen):
    prior, groups = evidence.PRIOR_ROWS * len(set(labels)), defaultdict(Counter)
    for row, label in enumerate(labels):
        groups[tuple(columns[at][row] for at in chosen)][label] += 1
    share = {label: prior * count / len(labels) for label, count in Counter(labels).items()}
    return sum(
        lgamma(prior)
        - lgamma(prior + group.total())
        + sum(lgamma(share[label] + count) - lgamma(share[label]) for label, count in group.items())
        for group in groups.values()
    )


@pytest.mark.parametrize("seed", range(6))
def test_gains_are_those_of_the_definition(seed, monkeypatch):
    monkeypatch.setattr(evidence, "TASK_WORK", 200)
    monkeypatch.setattr(evidence, "MOST_FLAGS", 100)
    random = np.random.default_rng(seed)
    columns = random.integers(0, 3, (6, 14)).astype(np.int32)
    labels = random.permutation(np.arange(14) % (2 + seed % 2)).astype(np.int32)
    sets, shuffling = evidence.Sets(columns, labels, 5, seed), np.random.default_rng(seed)
    orders = [labels, *(shuffling.permutation(labels) for _ in range(4))]

    def gain(order, attribute, chosen):
        rest = [each for each in chosen if each != attribute]
        subsets = (part for size in range(len(chosen)) for part in combinations(rest, size))
        without = max(naive_evidence(columns, order, part) for part in subsets)
        return naive_evidence(columns, order, chosen) - without - log(comb(5, len(rest)))

    for size in range(1, 5):
        found = sets.grow(Run(), last=False)
        for attribute in range(6):
            holding = [each for each in combinations(range(6), size) if attribute in each]
            most = [max(gain(order, attribute, each) for each in holding) for order in orders]
            assert found.most[attribute] == pytest.approx(most)
            assert gain(labels, attribute, found.together[attribute]) == pytest.approx(most[0])


@pytest.mark.parametrize("together", [(3, 17), (0, 8, 31)])
def test_attributes_that_matter_only_together_come_first(together):
    ranking = rs.rank_attributes(parity(0, together=together))
    names = {f"x{at}" for at in together}
    assert set(ranking.significant) == {each.attribute for each in ranking[: len(names)]} == names
    assert {ranking[0].attribute, *ranking[0].partners} == names


def test_ten_planted_measurements_among_many():
    cells, decisions = np.random.default_rng(0).normal(size=(100, 300)), np.arange(100) % 2
    cells[:, :10] += 1.2 * decisions[:, None]
    first = {each.attribute for each in rs.rank_attributes(table_of(cells, decisions))[:12]}
    assert first >= {f"x{at}" for at in range(10)}


def test_noise_is_significant_one_run_in_twenty_and_many_values_are_not_favoured():
    alarms, first = 0, Counter()
    for seed in range(200):
        random = np.random.default_rng(seed)
        table = table_of(random.integers(0, 2, (60, 2)), random.integers(0, 2, 60))
        table = with_columns(table, many=words(seed, 20, 60), measured=random.normal(size=60))
        ranking = rs.rank_attributes(table, seed=seed)
        alarms += bool(ranking.significant)
        first[ranking[0].attribute] += 1
    assert 3 <= alarms <= 18
    assert len(first) == 4 and max(first.values()) < 70


def test_a_seed_gives_one_result_on_any_threads(monkeypatch):
    monkeypatch.setattr(evidence, "TASK_WORK", 100_000)
    table = parity(1, width=20)
    assert rs.rank_attributes(table, jobs=1) == rs.rank_attributes(table, jobs=3)


def test_ids_are_left_out_and_named():
    table = with_columns(parity(0), row=range(300), name=[f"p{at}" for at in range(300)])
    ranking = rs.rank_attributes(table, max_size=1)
    assert len(ranking) == 32 and "left out as ids: row, name" in "".join(ranking.lines())


def test_being_stopped_keeps_the_finished_sizes():
    def stop(progress):
        if progress.stage == "weighing sets of 3":
            raise KeyboardInterrupt

    ranking = rs.rank_attributes(parity(0, rows=100, width=300), max_size=3, progress=stop)
    assert (ranking.status, ranking.max_size, len(ranking)) == ("interrupted", 2, 300)


def test_what_cannot_be_ranked_is_refused():
    cells = np.random.default_rng(0).normal(size=(40, 2))
    table = table_of(cells, cells[:, 0] > 0)
    with pytest.raises(rs.OptionError, match="chosen to fit the decision"):
        rs.rank_attributes(rs.discretize(table, "mdl"))
    with pytest.raises(rs.TooLargeError, match="max_size"):
        rs.rank_attributes(parity(0, rows=20, width=300), max_size=5)
    with pytest.raises(rs.OptionError, match="decision"):
        rs.rank_attributes(rs.DecisionTable(table.conditions))


@pytest.mark.parametrize("rows", [[[0, "a"]], [[0, "a"], [1, "a"]], [[None, "a"], [None, "b"]]])
def test_tables_that_tell_nothing(rows):
    [only] = rs.rank_attributes(rs.DecisionTable.from_rows(rows, ["x", "class"]))
    assert only == ("x", 0, 1, ())


@needs_public_tables
def test_a_coin_in_the_heart_table_is_neither_significant_nor_suggested():
    for seed in range(5):
        table = with_columns(read_public("heart.c.arff"), coin=words(seed, 2, 303))
        significant = rs.rank_attributes(table).significant
        assert "coin" not in significant and set(significant[:3]) == {"cp", "ca", "thal"}
        assert rs.best_subsets(table).suggested.attributes == ("cp", "ca", "thal")
