"""Tables that can be read, but that some questions must not be asked of."""

import pytest

import rslogic as rs
from tests.table.files import read

ROWS = [("ny"[at % 2], at % 3, at * 1.5) for at in range(31)]
TEXT = "kind,a,weight\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "question",
    [rs.find_reducts, rs.find_rules, rs.evaluate, rs.measure, rs.positive_region,
     lambda table: rs.greedy_reduct(table, "johnson"),
     lambda table: rs.discretize(table, "mdl")],
)  # fmt: skip
def test_measurements_are_no_decision_unless_named(question):
    for table in read(TEXT), rs.DecisionTable.from_rows(ROWS, ["kind", "a", "weight"]):
        with pytest.raises(rs.OptionError, match=r"'weight', holds 31 different .* --decision"):
            question(table)


def test_the_ways_past_a_doubtful_decision():
    assert rs.find_reducts(read(TEXT, decision="weight")) == [("kind", "a")]
    assert rs.find_reducts(read(TEXT.replace("45.0", "0"))) == [("kind", "a")]
    table = read(TEXT)
    assert rs.find_reducts(table, kind="information") == [("kind", "a")]
    assert len(rs.find_blocks(table)) == 6
    assert "--decision" in str(rs.describe(table).notes)
    assert rs.find_reducts(rs.discretize(table, {"weight": [99]})) == [()]


def test_a_concept_value_is_a_gap_unless_it_needs_its_own_meaning():
    text = "<a a d>\n[a b d]\n1 - y\n2 p n\n"
    assert rs.find_reducts(read(text)) == [("a",)]
    with pytest.raises(rs.OptionError, match="attribute-concept"):
        rs.find_reducts(read(text), missing="characteristic")
    assert rs.find_reducts(read(text, na="-"), missing="characteristic")


def test_integers_past_what_floats_hold_are_never_merged():
    low = 1_700_000_000_000_000_001
    table = read(f"t,d\n{low},n\n{low + 1},y\n")
    assert rs.find_reducts(table) == [("t",)]
    for method in "exact", "discernibility", "mdl", "width", "frequency", "auto":
        with pytest.raises(rs.InputError, match="subtract a constant"):
            rs.discretize(table, method)
    apart = read(f"t,d\n{low},n\n{low + 1000},y\n")
    assert list(rs.predict(rs.find_rules(rs.discretize(apart, "exact")), apart)) == ["n", "y"]
