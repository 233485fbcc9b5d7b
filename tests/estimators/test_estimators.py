import pickle
from itertools import permutations, product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import rslogic as rs
from rslogic import heuristics
from rslogic.estimators import Discretizer, ReductSelector, RuleClassifier
from rslogic.learning.evaluation import evaluate
from rslogic.rules.greedy import sampling
from tests import reference
from tests.rules.test_short import noisy
from tests.strategies import build, named, parse, tables
from tests.test_learning import mixed

METHODS = ["sampled", "minimal", "credible", "mlem2"]


def split(table):
    frame = table.to_frame()
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def texts(model):
    return sorted(map(str, model.rules_))


@estimator_checks.parametrize_with_checks(
    [RuleClassifier(), Discretizer(), Discretizer("width"), ReductSelector()],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "repeating rows changes the draws"
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [Discretizer("width"), ReductSelector()], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_global_output_transform_pandas",
    ],
)
@pytest.mark.filterwarnings("ignore:X .* feature names")
def test_scikit_learns_checks_of_names(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


def test_a_pipeline_keeps_names_through_a_search_and_a_pickle():
    (X, y), (new, truth) = split(mixed(200, gaps=0.02)), split(mixed(200, 1, gaps=0))
    pipeline = make_pipeline(
        Discretizer(encode="interval"), ReductSelector(missing="value"), RuleClassifier(limit=500)
    )
    search = GridSearchCV(pipeline, {"ruleclassifier__max_size": [0, None]}, cv=3).fit(X, y)
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert search.best_params_ == {"ruleclassifier__max_size": None}
    assert {"x", "y", "colour"} <= set(best[:-1].get_feature_names_out())
    assert best[-1].rules_.attributes == best[1].reduct_ and best[-1].rules_.decision == "d"
    assert best.score(new, truth) == search.score(new, truth) > 0.95


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.convert_dtypes(),
        lambda X: X.astype(object),
        lambda X: X.astype({"colour": "category"}),
        lambda X: X.set_axis(range(4), axis=1),
        lambda X: X.set_axis(range(len(X), 0, -1)),
        lambda X: X.to_numpy(),
        lambda X: X.to_numpy().tolist(),
        pl.from_pandas,
        pa.Table.from_pandas,
    ],
)
@pytest.mark.parametrize("encode", ["ordinal", "interval"])
def test_every_kind_of_input_gives_the_same_predictions(convert, encode):
    (X, y), (new, _) = split(mixed(80)), split(mixed(40, 1))
    rules = RuleClassifier(limit=300)
    for model in rules, make_pipeline(Discretizer("width", encode=encode), ReductSelector(), rules):
        wanted = clone(model).fit(X, y).predict_proba(new)
        assert np.array_equal(clone(model).fit(convert(X), y).predict_proba(convert(new)), wanted)


def test_the_estimator_and_evaluate_agree():
    table = mixed(60)
    result = evaluate(table, folds=3)
    made = cross_val_predict(RuleClassifier(), *split(table), cv=PredefinedSplit(result.fold))
    assert made.tolist() == [result.classes[code] for code in result.predicted]


@pytest.mark.parametrize("method", METHODS)
class TestRules:
    def test_each_value_its_own_class(self, method):
        numbers = np.arange(1, 13)
        model = RuleClassifier(method, bins=12).fit(numbers[:, None], numbers)
        assert len(model.rules_) == len(model.rules_.to_frame()) == 12
        assert model.predict(numbers[:, None]).tolist() == numbers.tolist()

    def test_the_smallest_tables(self, method):
        def fitted(text):
            return RuleClassifier(method).fit(*split(build(parse(text))))

        assert texts(fitted("0>n 1>y")) == ["a = 0 => class = n", "a = 1 => class = y"]
        assert len(fitted("00>0 01>1 10>1 11>0").rules_) == 4
        assert texts(pickle.loads(pickle.dumps(fitted("00>n 01>y 10>y 11>y")))) == [
            "a = 0 & b = 0 => class = n",
            "a = 1 => class = y",
            "b = 1 => class = y",
        ]

    @pytest.mark.parametrize("dtype", ["int64", "Int64", "category"])
    def test_integer_classes_stay_integers(self, method, dtype):
        X = [["p"], ["q"], ["r"]]
        model = RuleClassifier(method).fit(X, pd.Series([10, 2, 1], dtype=dtype))
        assert model.classes_.tolist() == [1, 2, 10]
        assert model.predict(X).tolist() == [10, 2, 1] and model.predict(X).dtype.kind == "i"

    def test_columns_match_by_name(self, method):
        X, y = split(build(parse("000>n 010>y 100>n 110>n")))
        model = RuleClassifier(method).fit(X, y)
        assert model.predict(X[["b", "a"]]).tolist() == y.tolist()
        with pytest.raises(rs.InputError, match="need the column 'b'"):
            model.predict(X[["a", "c"]])

    def test_an_unseen_value_falls_back(self, method):
        model = RuleClassifier(method).fit([["p"], ["q"], ["r"]], list("nyy"))
        assert model.predict([["z"]]).tolist() == ["y"]
        assert model.explain([["z"]]).match.tolist() == ["none"]

    def test_every_number_falls_in_a_bin(self, method):
        model = RuleClassifier(method).fit([[1], [2]], list("ny"))
        assert model.explain([[-9], [1.5], [99]]).match.tolist() == ["one"] * 3
        assert model.predict([[-9], [1.5], [99]]).tolist() == list("nyy")


@pytest.mark.parametrize("text", ["00>n 00>y 11>y", "0?>n 01>n 11>y"])
def test_mlem2_with_inconsistent_or_incomplete_rows(text):
    X, y = split(build(parse(text)))
    assert RuleClassifier("mlem2").fit(X, y).explain(X[2:]).match.tolist() == ["one"]


def test_a_class_that_the_sample_lacks_keeps_its_column(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 2)
    model = RuleClassifier().fit([["p"], ["q"], ["r"]] * 2, [0, 1, 2] * 2)
    assert model.predict_proba([["q"]]).tolist() == [[0, 1, 0]]


def test_a_column_may_share_its_name_with_the_decision():
    X = pd.DataFrame({"class": ["p", "q"]})
    assert RuleClassifier().fit(X, [1, 0]).predict(X).tolist() == [1, 0]


def test_a_value_in_another_case_must_be_settled():
    model = RuleClassifier().fit([["yes"], ["no"], ["no"]], [1, 0, 0])
    with pytest.raises(rs.InputError, match="case="):
        model.predict([["Yes"]])
    assert model.set_params(case="fold").predict([["Yes"]]).tolist() == [1]


@pytest.mark.parametrize("y", [["n", None], ["n", np.nan], [1, np.nan]])
def test_a_missing_decision_is_named(y):
    with pytest.raises(rs.InputError, match="position 1"):
        RuleClassifier().fit([[0], [1]], y)


@pytest.mark.parametrize("method", ["width", "frequency", "mdl", "discernibility", "exact"])
def test_cuts_are_the_librarys_in_any_row_order(method):
    rows = list(zip([1, 1, 2, 2, 3, 3], "nnnyyy", strict=True))
    wanted = rs.discretize(rs.DecisionTable.from_rows(rows, ["x0", "d"]), method).cuts
    assert not {1, 2, 3} & set(wanted["x0"])
    for order in list(permutations(rows))[::97]:
        x, y = zip(*order, strict=True)
        assert Discretizer(method).fit(np.array(x)[:, None], y).cuts_ == wanted


def test_bins_replace_numbers_and_nothing_else():
    X = pd.DataFrame({"x": [1, 2], "t": ["p", None]})
    new = pd.DataFrame({"t": ["p", "q", None, "p"], "x": [-9, 1.5, 99, None]}, index=list("abcd"))
    model = Discretizer("discernibility").fit(X, list("ny"))
    pd.testing.assert_frame_equal(model.transform(new), new.assign(x=[0, 1, 1, None])[["x", "t"]])
    labels = model.set_params(encode="interval").transform(new)["x"]
    assert labels.fillna("?").tolist() == ["(-inf, 1.5)", "[1.5, inf)", "[1.5, inf)", "?"]


def test_a_bins_number_does_not_depend_on_the_other_rows():
    model = Discretizer({"x0": [1, 2, 3]}).fit([[0]], [0.5])
    assert model.transform([[9]]).tolist() == [[3]]


@pytest.mark.parametrize("method", ["shortest", *heuristics.METHODS])
def test_parity_needs_all_its_bits(method):
    bits = np.array(list(product([0, 1], repeat=3)))
    assert np.array_equal(ReductSelector(method).fit_transform(bits, bits.sum(axis=1) % 2), bits)


@given(tables(), st.sampled_from([None, *reference.KINDS]), st.sampled_from(["auto", "shortest"]))
def test_the_selection_is_a_reduct_of_its_kind(naive, kind, method):
    assume((kind, method) != ("distribution", "auto"))  # with gaps it may have no CNF
    X, y = split(build(naive))
    model = ReductSelector(method, kind=kind).fit(X, None if kind == "information" else y)
    assert model.reduct_ in named(reference.reducts(naive, kind or "generalized"))


def test_measurements_are_binned_for_the_search_but_passed_on_whole():
    X, y = split(mixed(300, gaps=0))
    X["z"] = np.random.default_rng(0).random(300)
    assert ReductSelector(discretize=None).fit(X, y).reduct_ == ("z",)
    model = ReductSelector(discretize="mdl").fit(X, y)
    assert model.get_support().tolist() == [True, True, False, True]
    pd.testing.assert_frame_equal(model.transform(X), X.drop(columns="z"))


def test_costs_and_constraints_choose_among_reducts():
    X, y = split(build(parse("000>n 101>y 110>y")))
    assert ReductSelector("shortest").fit(X, y).reduct_ == ("a",)
    for options in {"costs": {"a": 3}}, {"where": "~a"}:
        model = ReductSelector("shortest", **options).fit(X, y)
        pd.testing.assert_frame_equal(model.transform(X[["c", "b"]]), X[["b", "c"]])
        with pytest.raises(rs.OptionError, match="need the method 'shortest'"):
            ReductSelector(**options).fit(X, y)
    with pytest.raises(rs.OptionError, match="no reduct satisfies"):
        ReductSelector("shortest", where="a & b").fit(X, y)
    with pytest.raises(rs.OutOfTimeError):
        ReductSelector("shortest", timeout=0).fit(X, y)


@pytest.mark.parametrize(("n_jobs", "threads"), [(None, 1), (3, 3), (-1, 8), (-2, 7), (-20, 1)])
def test_negative_jobs_count_back_from_all_cores(monkeypatch, n_jobs, threads):
    monkeypatch.setattr("rslogic.estimators.base.cores", lambda: 8)
    assert RuleClassifier(n_jobs=n_jobs)._effort()["jobs"] == threads


def test_boosting_lifts_a_single_rule():
    X = np.random.default_rng(0).random((200, 3))
    y, single = X.sum(axis=1) > 1.5, RuleClassifier("short", max_rules=2, max_size=1)
    boosted = AdaBoostClassifier(single, n_estimators=15, random_state=0)
    assert boosted.fit(X, y).score(X, y) > single.fit(X, y).score(X, y) + 0.1
    assert AdaBoostClassifier(RuleClassifier(limit=400)).fit(X, y).score(X, y) > 0.95


def test_declarations_come_with_a_table_or_as_a_parameter():
    X, y = split(noisy(90, classes=3))
    levels = pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    y = y.map(dict(enumerate(levels.categories))).astype(levels)
    table = rs.declare(rs.DecisionTable.from_frame(X.assign(d=y)), increasing="all")
    expected = rs.learn(table)
    for model in (
        RuleClassifier(declare={"increasing": "all"}).fit(X, y),
        RuleClassifier().fit(table),
        RuleClassifier().fit(table, y),
    ):
        assert model.rules_ == expected and "d >= " in str(expected[0])
        assert model.classes_.tolist() == ["high", "low", "mid"]
        assert model.predict(X).tolist() == rs.predict(expected, table)
    pipeline = make_pipeline(Discretizer("auto"), ReductSelector(), RuleClassifier()).fit(table)
    assert pipeline[-1].rules_.vocabulary.graded and len(pipeline.predict(table)) == 90
    with pytest.raises(rs.OptionError, match="keywords of"):
        RuleClassifier(declare={"rising": "all"}).fit(X, y)
