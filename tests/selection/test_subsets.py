from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest

import rslogic as rs
from rslogic.estimators import ReductSelector
from rslogic.report.axes import bare_axes
from rslogic.selection.lookup import looked_up
from tests.public import expected, read_public
from tests.selection.planted import parity, table_of, with_columns, words


def errors(rows, chosen):
    groups = defaultdict(Counter)
    for row in rows:
        groups[tuple(row[at] for at in chosen)][row[-1]] += 1
    return sum(group.total() - max(group.values()) for group in groups.values())


@pytest.mark.parametrize("seed", range(10))
def test_each_set_has_the_fewest_errors_of_its_size(seed):
    random = np.random.default_rng(seed)
    cells = random.choice(np.array([0, 1, 2, None]), (25, 5))
    table = table_of(cells, random.integers(0, 3, 25))
    found = rs.best_subsets(table, folds=2)
    for size, each in enumerate(found):
        fewest = min(errors(table.rows(), chosen) for chosen in combinations(range(5), size))
        assert each.errors == errors(table.rows(), table.positions(each.attributes)) == fewest
        assert each.proven and each.size == size
    assert len(found) == 6 and found.complete


@pytest.mark.parametrize("row", expected("best_subsets"), ids=lambda row: row["file"])
def test_public_tables(row):
    found = rs.best_subsets(read_public(row["file"]), 5, folds=2, discretize=None)
    assert [each.errors for each in found] == row["errors"]


def test_two_that_matter_only_together_are_suggested_despite_ids_and_many_values():
    table = with_columns(parity(0), row=range(300), town=words(0, 60, 300))
    found = rs.best_subsets(table, max_size=3)
    assert found.suggested.attributes == ("x3", "x17") and found.suggested.held_out > 0.85
    assert not {"row", "town"} & {name for each in found for name in each.attributes}
    assert found == rs.best_subsets(table, max_size=3, jobs=1)


def test_many_values_that_do_tell_are_kept():
    towns = words(0, 30, 300)
    table = table_of(np.zeros((300, 1)), np.array([int(each[1:]) % 2 for each in towns]))
    assert rs.best_subsets(with_columns(table, town=towns)).suggested.attributes == ("town",)


@pytest.mark.parametrize("method", ["auto", "discernibility"])
def test_held_out_rows_take_no_part_in_the_choice_or_the_cuts(method):
    cells = np.random.default_rng(0).normal(size=(80, 40))
    found = rs.best_subsets(table_of(cells, np.arange(80) % 2), 3, folds=4, discretize=method)
    assert found[3].errors < 20 and found[3].held_out < 0.65


def test_an_unseen_or_tied_group_falls_back_on_the_stronger_column():
    strong, weak = (
        np.int32([0, 0, 0, 1, 1, 1, 1, 1, 0, 2]),
        np.int32([0, 1, 1, 0, 0, 0, 0, 1, 1, 0]),
    )
    labels, training = np.int32([0, 0, 1, 1, 1, 1, 1, 0, 0, 0]), np.arange(10) < 7
    assert looked_up([weak, strong], labels, training).tolist() == [1, 0, 1]


def test_the_size_grows_while_the_largest_is_suggested(monkeypatch):
    monkeypatch.setattr("rslogic.selection.subsets.USUAL_SIZE", 2)
    cells = np.random.default_rng(0).integers(0, 2, (400, 6))
    table = table_of(cells, cells[:, :3] @ [1, 2, 4])
    assert len(rs.best_subsets(table)) == 5 and rs.best_subsets(table).suggested.size == 3
    assert "larger sets may" in "".join(rs.best_subsets(table, 2).lines())


def test_a_time_out_leaves_a_set_and_a_bound_for_each_size():
    found = rs.best_subsets(parity(0), 4, timeout=0)
    assert "partial (timeout)" in repr(found) and [each.size for each in found] == [0, 1, 2, 3, 4]
    assert not found[4].proven and found[4].lower_bound < found[4].errors


def test_a_time_out_while_binning_leaves_the_folds_that_were_done(monkeypatch):
    calls = iter(range(4))

    def binning(*arguments, **options):
        if next(calls, None) is None:
            raise rs.OutOfTimeError
        return rs.discretize(*arguments, **options)

    monkeypatch.setattr("rslogic.selection.preparing.discretize", binning)
    cells = np.random.default_rng(0).normal(size=(100, 2))
    found = rs.best_subsets(table_of(cells, cells[:, 0] > np.median(cells[:, 0])), 1)
    assert (found.status, found.folds, found[1].errors) == ("timeout", 3, 0)
    assert found[1].held_out > 0.9


def test_the_selector_keeps_what_is_suggested():
    table = parity(0, width=20)
    frame = table.to_frame()
    selector = ReductSelector("subsets", max_size=3).fit(frame.iloc[:, :-1], frame["class"])
    assert list(selector.transform(frame.iloc[:, :-1])) == ["x3", "x17"]


def test_the_plots():
    table = parity(0, width=20)
    subsets = rs.best_subsets(table, 3)
    curves = rs.plot_subsets(subsets, ax=bare_axes())
    assert curves.lines[-1].get_xydata().tolist() == [[2, 100 * subsets[2].held_out]]
    bars = rs.plot_ranking(rs.rank_attributes(table), most=2, ax=bare_axes())
    assert {each.get_text() for each in bars.get_yticklabels()} == {"x3", "x17"}


def noise(seed, rows=54):
    return table_of(np.random.default_rng(seed).integers(3, size=(rows, 6)), np.arange(rows) % 2)


def test_a_set_that_luck_suggests_is_marked():
    found = [rs.best_subsets(noise(seed), 3) for seed in range(20)]
    assert {each[0].held_out for each in found} == {0.5}
    lucky = [each for each in found if each.suggested.size]
    assert lucky and sum(not each.may_be_luck for each in lucky) <= 2
    assert all(each.may_be_luck == ("may be luck" in "".join(each.lines())) for each in found)
    assert not rs.best_subsets(parity(0, width=20), 2).may_be_luck


def test_the_selector_leaves_a_pipeline_one_column():
    selector = ReductSelector("subsets").fit(np.zeros((20, 3)), np.arange(20) % 2)
    assert selector.subsets_.suggested.size == 0 and len(selector.reduct_) == 1


@pytest.mark.parametrize("call", [rs.best_subsets, rs.rank_attributes, rs.evaluate])
def test_a_frame_is_told_how_to_become_a_table(call):
    with pytest.raises(rs.OptionError, match="from_frame"):
        call(noise(0).to_frame())
