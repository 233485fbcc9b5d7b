"""What the text of a cell means."""

from math import inf

import pytest

from rslogic.table import DONT_CARE, LOST
from rslogic.table.values import match_codes
from tests.table.files import cells, read, refusal

pytestmark = pytest.mark.usefixtures("either_path")


def test_missing_marks_are_counted_by_mark():
    table = read("x,d\n,y\n?,y\n ? ,y\n*,y\nNA,y\nN/A,y\nNaN,y\n#N/A,y\n#DIV/0!,y\n1,y\n")
    assert table.conditions[0].codes.tolist() == [LOST] * 3 + [DONT_CARE] + [LOST] * 5 + [0]
    assert table.conditions[0].numeric
    assert table.source.missing == {
        "?": 2, "": 1, "*": 1, "NA": 1, "N/A": 1, "NaN": 1, "#N/A": 1, "#DIV/0!": 1,
    }  # fmt: skip
    assert "9 missing cells (2 '?', 1 empty, 1 '*'" in table.source.summary()


def test_na_replaces_the_marks():
    assert cells(["NA", "?", "-", "x"], na=["-"]) == ["NA", "?", None, "x"]
    assert cells(["1.5", "-99", "2.5", "-98"], na=-99) == [1.5, None, 2.5, -98]


def test_words_for_nothing_are_values():
    words = ["None", "no", "n", "-", "null"]
    assert cells(words) == words
    assert cells(["none"]) == ["none"]


def test_spaces_and_accents_do_not_make_new_values():
    table = read(' cafe\u0301 , d\n é,y\ne\u0301\xa0,y\n "é" ,y\n', encoding="utf-8")
    assert table.attributes == ("café",)
    assert table.conditions[0].values == ("é",)


@pytest.mark.parametrize(
    ("texts", "delimiter", "values"),
    [
        (["1", "1.0", "1e0", "+1", "-0"], ",", [1, 1, 1, 1, 0]),
        (["1", ".5", "0.50", "\N{MINUS SIGN}2", "Inf"], ",", [1.0, 0.5, 0.5, -2.0, inf]),
        (["1,5", "1,50", "2"], ";", [1.5, 1.5, 2.0]),
        (["1,5", "1.5"], ";", [1.5, 1.5]),
        (["1,250", "2"], ";", [1.25, 2.0]),
        (["1.250", "2"], ";", [1.25, 2.0]),
        (["1.234,5", "1 000", "1.000"], ";", [1234.5, 1000.0, 1000.0]),
        (['"1,250"', "2"], ",", [1250, 2]),
        (['"1,5"', '"1,250"'], ",", [1.5, 1.25]),
        (["007", "7"], ",", ["007", "7"]),
        (['"$1,200"', "$1200", "-$5", "($25)", "0"], ",", [1200, 1200, -5, -25, 0]),
        (["1.200,50 €", "3 €"], ";", [1200.5, 3.0]),
        (["12%", "12.0 %", "-1%"], ",", [12, 12, -1]),
        (["(2500)", "2500"], ",", [-2500, 2500]),
        (["(1)", "(2)"], ",", ["(1)", "(2)"]),
        (["$5", "£5"], ",", ["$5", "£5"]),
        (["5%", "0.05"], ",", ["5%", "0.05"]),
        (["$5", "$", "$$"], ",", ["$5", "$", "$$"]),
        (["1$5", "15"], ",", ["1$5", "15"]),
        (["7.5", "8.5", "-07.5"], ",", ["7.5", "8.5", "-07.5"]),
        (["1.1", "1.10", "v2"], ",", ["1.1", "1.10", "v2"]),
        (["1e999", "2e999", "1_0"], ",", ["1e999", "2e999", "1_0"]),
        (["1e-05", "10E-1", "1", "-.5e-1"], ",", [1e-05, 1.0, 1.0, -0.05]),
        ([str(2**53), str(2**53 + 1), "0.5"], ",", [2**53, 2**53 + 1, 0.5]),
    ],
)
def test_numbers(texts, delimiter, values):
    assert repr(cells(texts, delimiter)) == repr(values)


def test_an_amount_matches_itself_in_a_column_of_text():
    text, numbers = read("x,d\n5%,y\nnone,n\n"), read("x,d\n5%,y\n")
    assert match_codes(numbers.conditions[0], text.conditions[0].values).tolist() == [0]


def test_one_column_shows_the_decimal_mark_of_another():
    assert read("a;b;d\n1,5;1.200;y\n2;900;n\n").rows() == [(1.5, 1200, "y"), (2, 900, "n")]


def test_a_number_with_two_readings_is_refused():
    assert "--decimal" in refusal("x\td\n1,250\ty\n2\tn\n")
    assert cells(["1,250", "2"], "\t", decimal="comma") == [1.25, 2]
    assert cells(["1,250", "2"], "\t", decimal="point") == [1250, 2]


def test_letter_case_is_the_users_choice():
    message = refusal("x,d\nYes,a\nyes,b\n")
    assert all(part in message for part in ("'x'", "--case fold", "--case keep"))
    assert cells(["Yes", "yes", "NO"], case="fold") == ["yes", "yes", "no"]
    assert cells(["AA", "Aa", "aa"], case="keep") == ["AA", "Aa", "aa"]


def test_a_dropped_column_causes_no_error():
    assert read("x,b,d\nYes,1,a\nyes,?,b\n", drop="x").rows() == [(1, "a"), (None, "b")]


def test_cells_are_never_joined():
    assert read("a,b\nx y,z\nx,y z\n").rows() == [("x y", "z"), ("x", "y z")]


def test_values_are_in_order_whatever_the_rows_are():
    table = read("a,b\n10,z\n9,b\n-1,m\n")
    assert (table.conditions[0].values, table.target.values) == ((-1, 9, 10), ("b", "m", "z"))


def test_notes_name_ids_and_stray_words():
    rows = "".join(
        f"r{i},{i % 10 or '-'}{i % 3 * (i % 10 > 0) or ''},{i % 2},y\n" for i in range(60)
    )
    first, second = read("id,dose,b,d\n" + rows).notes()
    assert all(part in first for part in ("'id'", "--drop", "--discretize"))
    assert all(part in second for part in ("'dose'", "'-'", "--na"))
    assert read("id,dose,b,d\n" + rows, drop=["id", "dose"]).notes() == []
