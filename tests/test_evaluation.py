import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import rslogic as rs
from rslogic.learning.evaluation import evaluate
from rslogic.learning.folds import stratified_folds
from rslogic.learning.recipe import Recipe, learn
from tests.public import DATA, needs_public_tables
from tests.rules.test_short import noisy
from tests.strategies import build, parse
from tests.test_learning import mixed


@given(st.lists(st.integers(0, 3), min_size=5, max_size=40), st.integers(2, 5), st.integers(0, 9))
def test_folds_are_even_in_all_and_in_each_class(labels, folds, seed):
    fold = stratified_folds(
        rs.DecisionTable.from_rows([[each] for each in labels], "d"), folds, seed
    )
    for rows in (fold, *(fold[np.equal(labels, each)] for each in range(4))):
        assert np.ptp(np.bincount(rows, minlength=folds)) <= 1


def test_the_seed_settles_the_result():
    table = mixed(80)
    one, again, other = (evaluate(table, Recipe(seed=s, limit=300), folds=3) for s in (1, 1, 2))
    assert one.to_grid() == again.to_grid()
    assert not np.array_equal(one.fold, other.fold)


@pytest.mark.parametrize("method", ["sampled", "credible", "mlem2"])
@pytest.mark.parametrize("discretize", ["auto", "mdl", "width"])
def test_each_fold_is_predicted_from_the_others_alone(method, discretize):
    table, recipe = mixed(60), Recipe(method=method, discretize=discretize, limit=300)
    result = evaluate(table, recipe, folds=3)
    for at in range(3):
        rows = result.fold == at
        made = rs.predict(learn(table.take(~rows), recipe), table.take(rows))
        assert made == [result.classes[code] for code in result.predicted[rows]]
        assert made.match.tolist() == result.match[rows].tolist()
        assert made.accuracy == result.fold_accuracies[at]


def test_noise_is_not_learnt():
    random = np.random.default_rng(0)
    rows = np.column_stack([random.random((200, 20)), np.arange(200) % 2])
    table = rs.DecisionTable.from_rows(rows, range(21))
    assert evaluate(table, Recipe(discretize="discernibility", limit=500), folds=4).accuracy < 0.62


def test_the_figures_of_a_table_worked_by_hand():
    # Left out, the only row of m has a value that no rule knows, and falls to the largest class.
    table = build(parse("0>n 0>n 0>n 1>y 1>y 2>m"))
    result = evaluate(table, Recipe(method="minimal"), folds=6)
    assert result.classes == ("m", "n", "y")
    assert result.confusion.tolist() == [[0, 1, 0], [0, 3, 0], [0, 0, 2]]
    assert (result.accuracy, result.majority, result.limited) == (5 / 6, 1 / 2, 0)
    assert result.matches == {
        "one": (5 / 6, 5 / 6, 0),
        "several": (0, 0, 0),
        "partial": (0, 0, 0),
        "none": (1 / 6, 0, 1 / 6),
    }


@pytest.mark.parametrize("classes", [2, 4])
def test_the_figures_are_those_of_scikit_learn(classes):
    result = evaluate(noisy(120, classes=classes, noise=0.4), Recipe(limit=200), folds=3)
    both = result.actual, result.predicted
    shares = result.probabilities[:, 1] if classes == 2 else result.probabilities
    assert [*result.recall.values()] == pytest.approx(metrics.recall_score(*both, average=None))
    precision = metrics.precision_score(*both, average=None)
    assert [*result.precision.values()] == pytest.approx(precision)
    assert result.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(*both))
    assert result.kappa == pytest.approx(metrics.cohen_kappa_score(*both))
    area = metrics.roc_auc_score(result.actual, shares, multi_class="ovr")
    assert result.auc == pytest.approx(area, abs=1e-3)


@pytest.mark.parametrize("method", ["probable", "short", "generalized"])
def test_each_rule_is_counted_on_the_rows_that_its_folds_left_out(method):
    table, recipe, expected = noisy(90), Recipe(method=method), {}
    result = evaluate(table, recipe, folds=3, by_rule=True)
    for at in range(3):
        rules, held_out = (
            learn(table.take(result.fold != at), recipe),
            table.take(result.fold == at),
        )
        decisions, taken = held_out.target.cells(), set()
        for place, rule in enumerate(rules):
            rows = set(rules.matching_rows(place, held_out)) - taken
            taken |= rows if method == "short" else set()
            counts = [1, sum(decisions[row] in rule.decisions for row in rows), len(rows)]
            expected[str(rule)] = np.add(expected.get(str(rule), 0), counts).tolist()
    found = {f"{r.premise} => {r.conclusion}": [r.folds, r.right, r.matched] for r in result.rules}
    assert found == expected


def test_a_weighted_class_is_recalled_more():
    table = noisy(600, noise=0.6)
    for method in ("sampled", "short"):
        recipes = (Recipe(method=method, class_weight=each) for each in (None, {0: 10}))
        plain, weighted = (evaluate(table, each, folds=2).recall[0] for each in recipes)
        assert weighted > plain + 0.1


def test_a_declared_table_keeps_its_declarations():
    table = rs.declare(noisy(90, classes=3), increasing="all")
    for method in (None, "certain"):
        result = evaluate(table, Recipe(method=method), folds=3)
        assert f"{method or 'short'} rules" in repr(result) and "increasing: a, b" in repr(result)
    with pytest.raises(rs.OptionError, match="'a' is declared as increasing"):
        evaluate(table, Recipe(method="mlem2"))


@needs_public_tables
def test_the_mlem2_rules_that_are_scored_are_those_that_are_found():
    table, recipe = rs.read_table(DATA / "vote.arff"), Recipe(method="mlem2")
    found = rs.find_rules(table, method="mlem2")
    assert learn(table, recipe) == found and found.missing == "characteristic"
    assert rs.predict(found, table).accuracy > evaluate(table, recipe).accuracy > 0.9


def test_values_that_differ_by_case_stay_apart():
    table = rs.DecisionTable.from_rows([["AA", 0], ["AA", 0], ["AA", 0], ["aa", 1], ["b", 1]], "gd")
    assert evaluate(table, folds=5).match.tolist() == ["one"] * 3 + ["none"] * 2


def test_given_cuts_may_bin_the_decision():
    table = rs.DecisionTable.from_rows([[n >= 10, n] for n in range(20)], "ad")
    result = evaluate(table, Recipe(discretize={"d": [10]}))
    assert list(map(str, result.classes)) == ["(-inf, 10)", "[10, inf)"]
    assert result.accuracy == 1


def test_a_limit_that_was_reached_is_told():
    result = evaluate(mixed(60), Recipe(method="generalized", limit=5), folds=3)
    assert (result.rule_counts, result.limited) == ((5, 5, 5), 3)
    assert "partial (limit reached) in 3 folds" in "".join(result.to_grid().lines("text"))


@pytest.mark.parametrize("text", ["0>n 1>n", ">n >y >y", "?>n ?>y ?>y"])
def test_a_table_with_nothing_to_learn_from(text):
    table = build(parse(text))
    assert evaluate(table, folds=2).confusion.sum() == len(table)


def test_what_cannot_be_evaluated_is_named():
    with pytest.raises(rs.OptionError, match="use --folds 2 or fewer"):
        evaluate(build(parse("0>n 1>y")))
    for folds in (1, 2.5, None):
        with pytest.raises(rs.OptionError, match="folds must be"):
            evaluate(mixed(20), folds=folds)
    with pytest.raises(rs.OptionError, match="has a decision"):
        evaluate(build(parse("0 1")), folds=2)
    with pytest.raises(rs.TooLargeError, match="1,001 values"):
        evaluate(rs.DecisionTable.from_rows([[n] for n in range(1001)], "d", "d"))
    with pytest.raises(rs.OutOfTimeError):
        evaluate(mixed(20), timeout=0)


@pytest.mark.parametrize("method", ["mdl", "frequency"])
def test_cuts_that_saw_the_held_out_decisions_are_owned_up_to(method):
    table = rs.DecisionTable.from_rows([(at / 3, at > 9) for at in range(20)], "ad")
    cut, recipe = rs.discretize(table, method), Recipe(method="certain", discretize=method)
    for result, flattered in [
        (evaluate(cut, Recipe(method="certain"), folds=2), method == "mdl"),
        (rs.compare_heuristics(cut, ["eiqbar"], folds=2), method == "mdl"),
        (evaluate(table, recipe, folds=2), False),
        (rs.compare_heuristics(table, ["eiqbar"], folds=2, discretize=method), False),
    ]:
        assert ("flatters" in "".join(result.lines())) == flattered
