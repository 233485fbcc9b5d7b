"""Orders in headers and frames; ISF, MATLAB and Parquet."""

import io

import numpy as np
import pytest

import rslogic as rs
from tests.table.files import read, refusal

ISF = """**FILEINFO
made: today
**ATTRIBUTES
+ model: (nominal) description
+ price: (continuous)
- seats: (integer)
+safety : [low, med,
   high]  # as tested
tone: [dark, pale]
+ rank: [bad, good]
decision: rank

**PREFERENCES
price: cost
seats: gain
safety: gain
tone: none
rank: gain
**EXAMPLES
m1\t9.5\t4\thigh\tdark\tgood
m2, 12, 5, low, ?, bad
**END
"""


def test_isf_preferences_are_declarations():
    table = read(ISF)
    assert table.rows() == [(9.5, "high", "dark", "good"), (12, "low", None, "bad")]
    assert {name: str(each) for name, each in table.comparisons.items()} == {
        "price": "decreasing", "safety": "increasing", "rank": "increasing",
    }  # fmt: skip
    assert table.orders["safety"] == ("low", "med", "high")
    assert table.source.dropped_columns == ("model", "seats")
    inline = ISF.replace("\ndecision: rank", ", decision")
    assert read(inline) == table
    assert "price" not in read(ISF, drop="price").comparisons


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("(continuous)", "(fuzzy)", "line 5"),
        ("price: cost", "price: cheap", "gain, cost or none"),
        ("price: cost", "prize: cost", "'prize'"),
        ("low, ?,", "low,", "line 21 has 5 cells"),
        ("**END", "**END\nm3 1 2 low dark bad", "after **END"),
        ("**EXAMPLES", "", "**EXAMPLES"),
    ],
)
def test_isf_refusals(old, new, part):
    assert part in refusal(ISF.replace(old, new))


@pytest.mark.parametrize("values", ["Low, mid, high", "Low mid high", "'Low' mid,,high,"])
def test_an_arff_header_gives_the_order(values):
    text = f"@attribute a {{{values}}}\n@attribute d {{n, y}}\n@data\nhigh,y\nLow,n\n"
    assert read(text).orders == {"a": ("Low", "mid", "high"), "d": ("n", "y")}
    table = rs.declare(read(text, case="fold"), increasing="all")
    assert table.conditions[0].values == ("low", "high")


def frames():
    pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
    levels, cells = ["low", "mid", "high"], ["high", "low"]
    frame = pd.DataFrame({"a": pd.Categorical(cells, levels, True), "d": pd.Categorical(cells)})
    yield from (frame, pa.table(frame))
    yield pl.DataFrame({"a": cells, "d": cells}, {"a": pl.Enum(levels), "d": pl.Categorical})


def test_an_ordered_categorical_gives_the_order():
    for frame in frames():
        assert rs.DecisionTable.from_frame(frame).orders == {"a": ("low", "mid", "high")}


def test_parquet():
    frame = next(frames()).assign(n=[2**60 + 1, -99], t=["?", None]).set_axis([7, 3])
    frame.assign(nested=[[1], [2]]).set_axis([7, 7]).to_parquet(file := io.BytesIO(), index=True)
    table = read(file.getvalue(), decision="d", drop="nested", na="-99")
    assert table.rows() == [("high", 2**60 + 1, "?", "high"), ("low", None, None, "low")]
    assert (table.orders["a"], table.source.missing) == (("low", "mid", "high"), {"-99": 1, "": 1})
    assert "Parquet" in refusal(file.getvalue()[:-20])


def mat(**variables):
    pytest.importorskip("scipy.io").savemat(file := io.BytesIO(), variables)
    return file.getvalue()


def test_matlab_matrices():
    from scipy.sparse import csc_matrix

    x, y = np.array([[0, 1.5], [2, np.nan], [0, 0]]), np.array([[1.0], [-1], [1]])
    rows = [(0, 1.5, 1), (2, None, -1), (0, 0.0, 1)]
    for file in (
        mat(X=x, Y=y),
        mat(gnd=y.T, fea=csc_matrix(x), note="made up"),
        mat(X=x.T, Y=y),
        mat(data=np.c_[x, y]),
    ):
        assert repr(read(file).rows()) == repr(rows)
    for labels in (np.array(["ill", "ok", "ill"], kind) for kind in (object, str)):
        assert read(mat(X=x, Y=labels)).target.cells() == ["ill", "ok", "ill"]
    assert "--sheet" in refusal(two := mat(train=x, test=x[:2], Y=y))
    assert read(two, sheet="train").rows() == rows
    assert "--decision" in refusal(mat(X=x, Y=y, fold=y))
    assert "no matrix" in refusal(mat(s={"a": 1}))
    assert "MATLAB" in refusal(mat(X=x, Y=y)[:150])


@pytest.mark.parametrize(
    ("opening", "name"),
    [(b"RDX3\nX\n", "R data"), (b"$FL2@(#)", "SPSS"), (b"<stata_dta>", "Stata"),
     (b"r\x02\x01\0", "Stata"), (b"MATLAB 7.3 MAT-file", "-v7")],
)  # fmt: skip
def test_other_programs_files_are_named(opening, name):
    assert name in refusal(opening + bytes(200))
