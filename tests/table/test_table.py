"""Tables from Python objects, and values outside their table."""

import json
import pickle
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from math import inf, nan

import numpy as np
import pytest

from rslogic.errors import InputError, OptionError
from rslogic.table import (
    DONT_CARE,
    LOST,
    DecisionTable,
    Interval,
    apply_cuts,
    match_codes,
    same_value,
    value_from_json,
    value_to_json,
)
from tests.table.files import read

ROWS = [(2**60 + 1, 0.5, "x", True, 10), (None, nan, None, False, 2), (1, 1.5, "NA", True, 1)]
NAMES = ["count", "height", "word", "flag", "d"]
TABLE = DecisionTable.from_rows(ROWS, NAMES)


def column(cells, **options):
    return DecisionTable.from_rows([[cell] for cell in cells], "a", None, **options).conditions[0]


def test_values_keep_their_types():
    assert repr(TABLE.rows()) == repr([ROWS[0], (None, None, None, False, 2), ROWS[2]])
    assert [each.numeric for each in TABLE.columns] == [True, True, False, False, True]
    assert TABLE.target.values == (1, 2, 10)


def test_mixed_values_have_one_order_and_true_is_not_one():
    cells = [1.0, True, "1", np.int64(1), np.float32(0.5), date(2024, 1, 1), np.bool_(True)]
    for order in (cells, cells[::-1]):
        assert repr(column(order).values) == repr((0.5, 1, True, date(2024, 1, 1), "1"))


def test_na_and_do_not_care():
    marked = column([1, "*", "?", None, 2], na=["*", "?"])
    assert marked.codes.tolist() == [0, DONT_CARE, LOST, LOST, 1]
    assert (marked.values, marked.numeric, marked.missing) == ((1, 2), True, 3)
    assert column(["*"]).values == ("*",)


def test_rows_may_be_mappings_or_an_array():
    table = DecisionTable.from_rows(np.array([[1, 2], [3, 4]]), ["a", "d"])
    assert table == DecisionTable.from_rows([{"d": 2, "a": 1}, {"a": 3, "d": 4}], ["a", "d"])


@pytest.mark.parametrize(
    ("rows", "names", "message"),
    [
        ([(1, 2), (1,)], "ad", r"rows\[1\] has 1 cell"),
        ([1], "a", "not a sequence"),
        ([(1, 2)], "aa", "named 'a'"),
        ([], "ad", "no rows"),
        ([()], "", "no columns"),
        ([(1, 2), (1, None)], "ad", "row 2 .*drop_undecided"),
        ([([1], 2)], "ad", "cannot be compared"),
    ],
)
def test_bad_rows(rows, names, message):
    with pytest.raises(InputError, match=message):
        DecisionTable.from_rows(rows, names)


def test_take_select_and_positions():
    assert TABLE.take([2, 0, 2]) == DecisionTable.from_rows([ROWS[2], ROWS[0], ROWS[2]], NAMES)
    assert TABLE.take(np.array([False, True, False])).conditions[0].values == ()
    assert TABLE.select(["word"]).rows() == [("x", 10), (None, 2), ("NA", 1)]
    assert len(DecisionTable.from_rows(ROWS, NAMES, None).select([])) == 3
    assert TABLE.positions(["flag", "count"]) == [3, 0]
    with pytest.raises(OptionError, match="'height'"):
        TABLE.positions(["hieght"])
    with pytest.raises(OptionError, match="is the decision"):
        TABLE.positions(["d"])
    with pytest.raises(OptionError, match="from 0 to 2"):
        TABLE.take([3])


def test_immutable_even_after_pickling():
    table = apply_cuts(read("a,d\n1,y\n2,n\n"), {"a": [1.5]})
    copy = pickle.loads(pickle.dumps(table))
    assert (copy, copy.source, hash(copy)) == (table, table.source, hash(table))
    assert repr(copy) == "<DecisionTable: 2 rows, 1 attribute ('a'), decision 'd'>"
    with pytest.raises(ValueError, match="read-only"):
        copy.target.codes[0] = 1
    with pytest.raises(TypeError):
        copy.cuts["a"] = ()


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_frames(library):
    module = pytest.importorskip(library)
    data = {name: list(cells) for name, cells in zip(NAMES, zip(*ROWS, strict=True), strict=True)}
    if library == "pandas":
        frame = TABLE.to_frame()
    else:
        frame = module.DataFrame(data) if library == "polars" else module.table(data)
    assert repr(DecisionTable.from_frame(frame).rows()) == repr(TABLE.rows())
    table = DecisionTable.from_frame(frame, decision="flag", drop=["count"])
    assert table.attributes == ("height", "word", "d")


def test_pandas_types():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {
            "grade": pandas.Categorical([2, None, 1]),
            "seen": pandas.to_datetime(["2024-01-31", None, "2024-01-30"]),
            "mixed": ["a", pandas.NA, 1],
            0: pandas.array([True, None, False]),
        },
        index=[7, 7, 3],
    )
    table = DecisionTable.from_frame(frame, None)
    assert table.attributes == ("grade", "seen", "mixed", "0")
    assert table.rows()[:2] == [(2, datetime(2024, 1, 31), "a", True), (None,) * 4]
    assert not table.conditions[0].numeric
    with pytest.raises(InputError, match="repeats"):
        DecisionTable.from_frame(pandas.DataFrame([[1, 2]], columns=["a", "a"]))
    with pytest.raises(InputError, match="from_rows"):
        DecisionTable.from_frame(ROWS)


def test_values_match_across_tables():
    trained = read("a,d\n1,y\n2,y\nmore,n\n").conditions[0]
    tested = read("a,b\n2,x\n?,x\n3,x\n1.0,x\n", decision=None).conditions[0]
    assert match_codes(tested, trained.values).tolist() == [1, LOST, 3, 0]
    assert match_codes(column(["1.10", "007", 7]), ("1.1", "7")).tolist() == [2, 2, 1]
    assert same_value("1", 1.0) and same_value("TRUE", True)
    assert same_value("2024-01-31", datetime(2024, 1, 31))
    assert not same_value(True, 1) and not same_value("007", 7)


@pytest.mark.parametrize(
    "value",
    [
        *(None, "1", True, 1, 1.0, 0.1, 1e300, -inf, 2**53 + 1, Decimal("1.10"), Fraction(1, 3)),
        *(
            date(2024, 1, 31),
            datetime(2024, 1, 31, 1, 2, 3, 4, UTC),
            time(1, 2),
            timedelta(1, 2, 3),
        ),
        *(Interval(-inf, 1.5), Interval(2.0, inf)),
    ],
    ids=repr,
)
def test_values_survive_json(value):
    text = json.dumps(value_to_json(value), allow_nan=False)
    assert repr(value_from_json(json.loads(text))) == repr(value)


def test_what_json_cannot_hold_is_refused():
    with pytest.raises(InputError, match="cannot be saved"):
        value_to_json((1, 2))
    for data in ([1], {}, {"int": "x"}, {"interval": ["a", 1]}, {"Decimal": "sNaN"}, {"eval": "1"}):
        with pytest.raises(InputError, match="not a saved value"):
            value_from_json(data)
