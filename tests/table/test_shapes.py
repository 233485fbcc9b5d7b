"""Delimited files as people save them."""

import gzip
import io
import sys

import pytest

from rslogic.errors import InputError, TooLargeError
from rslogic.files import limits
from rslogic.table import read_table
from tests.table.files import read, refusal

pytestmark = pytest.mark.usefixtures("either_path")

CLEAN = "town,size,kind,d\nKraków,1,x,yes\nZürich,2,,no\nMálaga,2,z,yes\n"
ROWS = [("Kraków", 1, "x", "yes"), ("Zürich", 2, None, "no"), ("Málaga", 2, "z", "yes")]
BODY = CLEAN.partition("\n")[2]

SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without bom": CLEAN.encode("utf-16-le"),
    "cp1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "semicolon": CLEAN.replace(",", ";"),
    "tab": CLEAN.replace(",", "\t"),
    "bar": CLEAN.replace(",", "|"),
    "padded": CLEAN.replace(",", " , "),
    "quoted": '"' + CLEAN.rstrip().replace(",", '","').replace("\n", '"\n"') + '"\n',
    "excel hint": "sep=:\n" + CLEAN.replace(",", ":"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n") + "  \n",
    "separator rows": ",,,\n" + CLEAN.replace("no\n", "no\n,,,\n") + ",,,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows": "town,size,kind,d\n" + BODY.replace("\n", ",\n"),
    "trailing separator in header": "town,size,kind,d,\n" + BODY,
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "title": "Towns\n" + CLEAN,
    "padded title": "Towns,,,\nDate:,2024,,\n,,,\n" + CLEAN,
    "title with a comma": "Towns, by size\n\n" + CLEAN,
    "title with commas over semicolons": "Towns, a, b, c, d\n" + CLEAN.replace(",", ";"),
    "title one cell short": "Towns, by size, 2024\n\n" + CLEAN,
    "markdown": "town|size|kind|d\n---|---:|---|---\n" + BODY.replace(",", "|"),
    "comments": "# made by hand\n# in 2024\n" + CLEAN,
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_as_the_clean_file(content):
    table = read(content)
    assert (table.attributes, table.decision) == (("town", "size", "kind"), "d")
    assert table.rows() == ROWS
    assert table.source.missing == {"": 1}


def test_the_summary_names_each_guess():
    table = read(("Towns\n" + CLEAN.replace(",", ";")).encode("utf-16"), drop="town")
    assert table.source.summary() == (
        "csv, utf-16, semicolon-separated; skipped above the header: line 1; "
        "1 missing cell (1 empty); left out: 'town'"
    )


def test_an_accent_far_into_a_file():
    assert read("a,d\n" + "plain text,y\n" * 20_000 + "é,n\n").conditions[0].cell(-1) == "é"


def test_paths_streams_and_standard_input(tmp_path, monkeypatch):
    path = tmp_path / "towns.csv"
    path.write_text(CLEAN, encoding="utf-8")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    for file in (path, str(path), "-", io.StringIO(CLEAN)):
        assert read_table(file).rows() == ROWS
    for wrong in (tmp_path, tmp_path / "absent.csv", [[1, 2]]):
        with pytest.raises(InputError):
            read_table(wrong)


def test_marks_inside_cells_are_not_the_delimiter():
    assert read("a,b\ngood|fair|poor,x|y\ngood|fair,x|y\n").rows()[1] == ("good|fair", "x|y")
    assert "--delimiter" in refusal("good|fair,1\ngood|poor,2\n", header=False)
    assert read("a;b\n1,5;2,5\n2,5;3,5\n").rows() == [(1.5, 2.5), (2.5, 3.5)]
    assert read("a, cm;b\n1,5;x\n2,5;y\n").attributes == ("a, cm",)
    assert read('a,b\n"x;\n;y",1\n5" pipe,2\n').rows() == [("x;\n;y", 1), ('5" pipe', 2)]


@pytest.mark.parametrize("row", ["x,y", "x", "x,y,z,w", 'x,"y,z', 'x,"y"z,w', 'x,y,"z'])
@pytest.mark.parametrize("after", ["", "p,q,r\n"])
def test_a_broken_row_is_refused_with_its_line(row, after):
    assert "line 4 " in refusal(f"a,b,d\np,q,r\n\n{row}\n{after}")


@pytest.mark.parametrize(
    ("content", "options", "parts"),
    [
        ("a,b\nx,y,z\np,q,r\n", {}, ["line 2"]),
        ("a,a,d\n1,2,y\n", {}, ["'a'", "--no-header"]),
        ("5.1,3.5,setosa\n4.9,3.0,virginica\n", {}, ["--no-header"]),
        ("sun,hot,no\nsun,cold,yes\nrain,hot,no\n", {}, ["--no-header"]),
        ("a,d\n1,y\na,d\n2,n\n", {}, ["repeated"]),
        ("a,b,d\nkg,cm,-\n1,2,y\n3,4,n\n5,6,y\n", {}, ["line 2", "units"]),
        ("Towns, 2024\n\na,d\nx,y\nx,n\nx,y\n", {}, ["line 3", "--header"]),
        (CLEAN, {"decision": "knid"}, ["'knid'", "'kind'"]),
        (CLEAN, {"drop": ["twon"]}, ["'twon'", "'town'"]),
        (CLEAN, {"decision": 4}, ["position 4"]),
        (CLEAN, {"decision": "d", "drop": "d"}, ["cannot be dropped"]),
        (CLEAN, {"drop": range(4)}, ["no columns left"]),
        (CLEAN, {"decision": "kind"}, ["row 2", "--drop-undecided"]),
        ("a,d\n1,?\n", {"drop_undecided": True}, ["no rows are left"]),
        ("", {}, ["empty"]),
        ("\n,,\n", {}, ["empty"]),
        ("a,b,d\n", {}, ["no rows"]),
        ('{\n "coverings": {}\n}', {}, ["JSON", "rslogic covering"]),
        ('[\n{"a": 1},\n{"a": 2}\n]', {}, ["JSON", "CSV"]),
        ("<html>\n<body>\n</body>\n</html>\n", {}, ["HTML", "CSV"]),
        ("c two clauses\np cnf 2 2\n1 2 0\n2 1 0\n", {}, ["rslogic implicants"]),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, ["line 2", "--encoding"]),
        (CLEAN, {"encoding": "klingon"}, ["--encoding"]),
        (CLEAN, {"delimiter": "::"}, ["--delimiter"]),
        (CLEAN, {"format": "json"}, ["--input-format"]),
        (CLEAN, {"case": "upper"}, ["--case"]),
        (CLEAN, {"sheet": "one"}, ["--sheet"]),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], {}, ["damaged"]),
    ],
)
def test_refusals_name_the_cause(content, options, parts):
    message = refusal(content, **options)
    assert all(part in message for part in parts), message


def test_a_guessed_code_page_is_shown_at_work():
    text = "town,d\nMalmö,y\nLund,n\n"
    table = read(text.encode("cp1252"))
    assert f"if {table.rows()[0][0]!r} is misspelt, give --encoding" in table.source.summary()
    for sure in (read(text), read(text.encode("cp1252"), encoding="cp1252")):
        assert "guess" not in sure.source.summary()


def test_headers_that_only_resemble_data():
    assert read("a,b,d\na,a,y\nb,b,y\na,b,n\nb,a,n\n").attributes == ("a", "b")
    assert read("a,b,d\na,b,x\nb,a,y\n").attributes == ("a", "b")
    assert read("n,2019,2020\n1,2,3\n4,5,6\n").attributes == ("n", "2019")
    assert read("0,1,2\n1,2,3\n", header=True).attributes == ("0", "1")
    assert read(",a1,d\n0,5,y\n1,6,n\n").attributes == ("a1_", "a1")


def test_without_a_header():
    table = read("1,,y,\n2,,n,\n", header=False)
    assert (table.attributes, table.decision) == (("a1", "a2"), "a3")
    assert table.rows() == [(1, None, "y"), (2, None, "n")]


@pytest.mark.parametrize("decision", ["size", 1, -3, "2"])
def test_the_decision_may_be_anywhere(decision):
    table = read(CLEAN, decision=decision)
    assert (table.attributes, table.decision) == (("town", "kind", "d"), "size")


def test_a_name_wins_over_a_column_number():
    assert read("x,y,1\n5,6,a\n", decision="1").decision == "1"


def test_undecided_rows_are_dropped_openly():
    table = read(CLEAN, decision="kind", drop_undecided=True)
    assert table.conditions[0].values == ("Kraków", "Málaga")
    assert table.source.dropped_rows == (1,)
    assert "row numbers count only the rows kept" in table.source.summary()


def test_the_smallest_tables():
    assert read("a,d\n1,y\n").rows() == [(1, "y")]
    assert read("d\ny\nn\n").rows() == [("y",), ("n",)]
    assert read("a,d\n?,y\n,y\n").conditions[0].values == ()
    assert read("a,d\n1,?\n", decision=None).rows() == [(1, None)]


@pytest.mark.parametrize("what", [each for each in limits.LIMITS if "sheet" not in each])
def test_limits(what, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, what, 2)
    with pytest.raises(TooLargeError, match=f"more than 2 {what}"):
        read(CLEAN)


def test_a_large_file_is_refused_before_it_is_held(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "cells", 10**6)
    for content, what in (b"x" * 30_000_000, "bytes in a line"), (b"1,y\n" * 10**7, "cells"):
        stream = io.BytesIO(content)
        with pytest.raises(TooLargeError, match=what):
            read_table(stream)
        assert stream.tell() < len(content) / 2
    sparse = "".join(f"@attribute a{at} numeric\n" for at in range(1001)) + "@data\n"
    assert "cells" in refusal(sparse + "{x}\n" * 1000)


def test_a_huge_cell():
    assert "characters in a cell" in refusal("a,d\n" + "x" * 200_000 + ",y\n")
