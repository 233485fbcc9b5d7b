from fractions import Fraction

import pytest
from hypothesis import assume, given

import rslogic as rs
from rslogic.description import describe
from tests import reference
from tests.strategies import ZHANG, build, parse, tables


@pytest.mark.parametrize("missing", reference.SEMANTICS)
@given(tables(max_rows=12))
def test_classes_and_inconsistent_rows_are_the_reference(missing, naive):
    rows = reference.universe(naive, missing)
    assume(rows)
    found = describe(build(naive), missing=missing)
    positive = reference.positive_region(naive, None, missing)
    assert list(found.inconsistent) == [x for x in rows if x not in positive]
    assert found.dependency == Fraction(len(positive), len(rows))
    assert [each.decision for each in found.classes] == sorted({naive.decisions[x] for x in rows})
    for each in found.classes:
        members = [x for x in rows if naive.decisions[x] == each.decision]
        lower, upper, *_, accuracy = reference.approximate(naive, members, None, missing)
        quality = Fraction(len(lower), len(members))
        assert each[1:] == (len(members), len(lower), len(upper), quality, accuracy)


def test_columns(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("id,age,colour,void,ill\n1,30,red,?,no\n2,9.5,?,?,yes\n3,30,blue,?,no\n")
    table = rs.read_table(path, drop=["id"])
    assert describe(table).columns == (
        ("age", "attribute", "numeric", 2, 0, "9.5 to 30.0"),
        ("colour", "attribute", "nominal", 2, 1, "blue, red"),
        ("void", "attribute", "empty", 0, 3, None),
        ("ill", "decision", "nominal", 2, 0, "no, yes"),
        ("id", "dropped", None, None, None, None),
    )
    assert describe(rs.discretize(table, {"age": [20]})).columns[0].type == "interval"


def test_people_see_rows_from_1():
    found = describe(build(ZHANG))
    assert found.inconsistent == (2, 3, 4)
    assert "3 inconsistent rows: 3, 4, 5" in repr(found)


def test_without_a_decision():
    found = describe(build(parse("01 11")))
    assert (found.classes, found.inconsistent, found.dependency) == ((), (), None)
    assert repr(found).startswith("2 rows, 2 attributes, no decision")
