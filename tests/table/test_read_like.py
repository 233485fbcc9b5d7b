"""New rows are read as an earlier table was, each cell by itself."""

import io
import json
import random

import pytest

from rslogic.errors import InputError
from rslogic.table import DONT_CARE, DecisionTable, is_reading, read_like, reading_of
from tests.table.files import read
from tests.table.test_layouts import workbook

TRAINING = "price;version;n;d\n1,5;3.010;1;x\n1.234;3.100;2;y\n-;dev;3;y\n"
CELLS = ["1,5", "1.5", "1.234", "1,234", "1.234,5", "7", "007", "(5)", "5 €", "x", "?", ".", "NA"]


def saved(table):
    reading = json.loads(json.dumps(reading_of(table)))
    assert is_reading(reading)
    return reading


def like(reading, text, **options):
    return read_like(reading, io.StringIO(text), **options).rows()


def test_types_marks_and_the_decimal_mark_are_kept():
    reading = saved(read(TRAINING, na="-"))
    new = "price;version;n\n2.500;3.10;-\n1.234;3.9;many\n"
    assert like(reading, new) == [(2500, "3.10", None), (1234, "3.9", "many")]
    assert like(reading, new, decimal="point")[0][0] == 2.5
    assert like(reading, "price\n1,5\n2,5\n1.234\n") == [(1.5,), (2.5,), (1234,)]
    row = {"price": " 2.500", "version": "3.10", "n": "-"}
    assert read_like(reading, row).rows() == [(2500, "3.10", None)]
    assert read_like(reading, [{"price": 2.5}, {"price": None}]).rows() == [(2.5,), (None,)]


def test_a_mark_that_training_left_open_is_asked_for():
    reading = saved(read("n\td\n1\tx\n2\ty\n"))
    assert like(reading, "n\td\n1,5\tx\n1.234\ty\n") == [(1.5, "x"), (1.234, "y")]
    with pytest.raises(InputError, match="--decimal"):
        like(reading, "n\td\n1,234\tx\n")


def test_a_sheet_has_no_decimal_mark():
    sheet = workbook(["price", "d"], [1.125, "x"], [2.5, "y"])
    assert read_like(saved(read(TRAINING, na="-")), io.BytesIO(sheet)).rows()[0] == (1.125, "x")
    for training in sheet, "@attribute price real\n@attribute d {x}\n@data\n1.5,x":
        with pytest.raises(InputError, match="--decimal"):
            like(saved(read(training)), "price;d\n1,125;x\n")


def test_the_marks_of_a_frame_are_kept():
    table = DecisionTable.from_rows([(1, "NA", "y"), (-99, "*", "n")], "abd", na=[-99, "*"])
    new = read_like(saved(table), [{"a": -99.0, "b": "*"}, {"a": "2", "b": "NA"}])
    assert new.rows() == [(None, None), (2, "NA")]
    assert new.conditions[1].codes[0] == DONT_CARE


def test_every_training_row_alone_reads_as_it_did_among_the_others():
    rng, compared = random.Random(0), 0
    for _ in range(300):
        pools = [rng.sample(CELLS, rng.randint(1, 3)) for _ in range(2)]
        mark = rng.choice(";\t")
        rows = [[*map(rng.choice, pools), "y"] for _ in range(4)]
        lines = [mark.join(row) + "\n" for row in [list("abd"), *rows]]
        try:
            table = read("".join(lines), header=True, encoding="utf-8")
        except InputError:
            continue
        reading = saved(table)
        for line, row, expected in zip(lines[1:], rows, table.rows(), strict=True):
            assert like(reading, lines[0] + line) == [expected], lines
            assert read_like(reading, dict(zip("abd", row, strict=True))).rows() == [expected]
            compared += 1
    assert compared > 800


@pytest.mark.parametrize(
    "data", [[], {"x": 1}, {"na": "?"}, {"types": {"a": "date"}}, {"types": []}]
)
def test_what_is_no_reading(data):
    assert not is_reading(data)
