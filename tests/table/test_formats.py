"""ARFF, KEEL, LERS, RSES, UCI and spreadsheets."""

import datetime
import io
import zipfile

import pytest

from rslogic.table import DONT_CARE, LOST, read_table
from tests.table.files import read, refusal

pytestmark = pytest.mark.usefixtures("either_path")

ARFF = """% plants
@Relation 'my plants'
@ATTRIBUTE 'leaf count' integer [1,10]
@attribute soil{ wet, 'dry, sandy', '?', 'it\\'s', Wet,
    NA }  % as surveyed
@attribute d { n, y }
@Data
"""
KEEL = """@relation plants
@attribute d {n, y}
@attribute id integer[1, 9]
@attribute h real [0.5, 2.0]
@inputs h
@outputs d
@data
y, 1, 0.5
n, 2, <null>
"""
LERS = "! plants\n<x a a d>\n[ id h[cm] soil\n d ]\n1 1..5 ? y ! first\n2 5..9\n * n\n3 1..5 - n\n"
RSES = """TABLE "my plants"
ATTRIBUTES 3
 "leaf size" numeric 1
 code symbolic
 d symbolic
OBJECTS 4
1.0 1 y
1,1.0,n
MISSING "dry soil" y
NULL ? n
"""


def test_arff_is_taken_as_declared():
    table = read(ARFF + "007,NA,y\n7.0,'?',n\n% gap\n?,?,n\n1.7, Wet ,y\n2,'wet',y\n")
    assert table.attributes == ("leaf count", "soil")
    assert table.conditions[0].cells() == [7, 7, None, 1.7, 2]
    assert table.conditions[1].cells() == ["NA", "?", None, "Wet", "wet"]
    assert table.conditions[1].values == ("wet", "?", "Wet", "NA")
    assert table.target.values == ("n", "y")


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("1,'dry, sandy',y % why, though", (1, "dry, sandy", "y")),
        ("1,'it\\'s',y", (1, "it's", "y")),
        ('1,"it\'s",y,', (1, "it's", "y")),
        ("1\t'dry, sandy' y", (1, "dry, sandy", "y")),
        ("1,wet,y,{1}", (1, "wet", "y")),
        ("{}", (0, "wet", "n")),
        ("{0 ?, 2 y}", (None, "wet", "y")),
        ("{1 'dry, sandy'}, {1}", (0, "dry, sandy", "n")),
    ],
)
def test_arff_rows(line, row):
    assert read(ARFF + line).rows() == [row]


def test_na_adds_to_a_formats_own_marks():
    table = read(ARFF + "1,'wet',y\n1,?,y\n*,'?',y\n", na=["wet", "*", "?"])
    assert [column.codes.tolist() for column in table.conditions] == [
        [0, 0, DONT_CARE],
        [LOST, LOST, 0],
    ]


def test_keel_roles():
    table = read(KEEL)
    assert (table.attributes, table.decision) == (("h",), "d")
    assert table.rows() == [(0.5, "y"), (None, "n")]
    assert table.source.dropped_columns == ("id",)
    assert read(KEEL, decision=None).attributes == ("d", "h")
    assert read(KEEL.replace("@outputs d", "@outputs d, id"), decision="id").attributes == ("h",)


def test_lers():
    table = read(LERS)
    assert table.attributes == ("h[cm]", "soil")
    assert table.rows() == [("1..5", None, "y"), ("5..9", None, "n"), ("1..5", None, "n")]
    assert table.conditions[1].codes.tolist() == [LOST, DONT_CARE, LOST]
    assert read("< d a > [ d a ] y 1 n 2").rows() == [(1, "y"), (2, "n")]


def test_rses():
    table = read(RSES)
    assert table.attributes == ("leaf size", "code")
    assert table.rows() == [
        (1, "1", "y"),
        (1, "1.0", "n"),
        (None, "dry soil", "y"),
        (None, None, "n"),
    ]


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        (ARFF + "1,wet,y,{2}", ["line 8", "weight"]),
        (ARFF + "1,wet,y\n1,wet", ["line 9", "2 cells"]),
        (ARFF + "1,wet,y,n", ["line 8", "4 cells"]),
        (ARFF + "1,'wet,y", ["line 8", "quote"]),
        (ARFF + "1,wet,y\n1,damp,y", ["'damp'", "row 2", "'soil'"]),
        (ARFF + "many,wet,y", ["'many'", "not a number"]),
        (ARFF + "{3 y}", ["line 8", "position"]),
        (ARFF + "{0 1, 0 2}", ["line 8", "position"]),
        (ARFF, ["no rows"]),
        (ARFF.replace("@Data", ""), ["@data"]),
        (ARFF.replace("{ n, y }", "relational"), ["line 6", "relational"]),
        (ARFF.replace("{ n, y }", "{ n, y } {0.5}"), ["line 6", "weight"]),
        (ARFF.replace("{ n, y }", "string") + "{0 1}", ["omits 'd'"]),
        (KEEL.replace("@outputs d", "@outputs d, id"), ["several", "--decision"]),
        (KEEL.replace("@inputs h", "@inputs g"), ["line 5", "'g'"]),
        (LERS + "4 1..5 y\n", ["line 9", "3 cells"]),
        (LERS.replace("x a", "a"), ["3 roles", "4 names"]),
        ("<a d>\n[a d]\n1 y\n2\n3 y\n4 5 n\n6 y\n", ["line 4", "1 cell"]),
        (RSES.replace("OBJECTS 4", "OBJECTS 5"), ["OBJECTS 5", "4 rows"]),
        (RSES.replace("NULL ", ""), ["line 10", "2 cells"]),
        (RSES.replace('soil"', "soil"), ["line 9", "quote"]),
        (b"PK\x03\x04 broken", ["xlsx"]),
    ],
)
def test_refusals_name_the_cause(content, parts):
    message = refusal(content)
    assert all(part in message for part in parts), message


@pytest.mark.parametrize("content", ["y,1,?\nn,2,3\n", "y 1 ?\nn 2 3\n", " y  1\t?\n n  2\t3 \n"])
def test_uci_data(tmp_path, content):
    (path := tmp_path / "plants.data").write_text(content)
    table = read_table(path, decision=0)
    assert (table.attributes, table.decision) == (("a2", "a3"), "a1")
    assert table.rows() == [(1, None, "y"), (2, 3, "n")]


def test_sheets():
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.title = "notes"
    sheet = book.create_sheet("plants")
    day = datetime.date(2024, 1, 31)
    for row in [
        ["Plants"],
        [],
        [None, "h", "code", "seen", "site", "d"],
        [None, 1, "007", day, "north", True],
        [None, "1.0", 7, "?", None, False],
        [None, 1.125, 7.0, "#DIV/0!", None, True],
    ]:
        sheet.append(row)
    sheet.merge_cells("E4:E5")
    book.save(file := io.BytesIO())
    for options in ({"sheet": "plants"}, {"sheet": 1}, {"sheet": "2", "decimal": "comma"}):
        table = read(file.getvalue(), **options)
        assert table.attributes == ("h", "code", "seen", "site")
        assert table.rows() == [
            (1, "007", "2024-01-31", "north", "TRUE"),
            (1, "7", None, "north", "FALSE"),
            (1.125, "7", None, None, "TRUE"),
        ]
    assert "--sheet" in refusal(file.getvalue())
    assert "'plants'" in refusal(file.getvalue(), sheet="plant")


def ods(**sheets):
    tables = "".join(
        f'<table:table table:name="{name}">{"".join(rows)}</table:table>'
        for name, rows in sheets.items()
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{tables}</office:spreadsheet>")
    return file.getvalue()


def ods_row(*cells, times=1):
    opening = f'<table:table-row table:number-rows-repeated="{times}">'
    return opening + "".join(cells) + "</table:table-row>"


def ods_word(text, **numbers):
    extra = "".join(f' table:number-{key.replace("_", "-")}="{n}"' for key, n in numbers.items())
    opening = f'<table:table-cell office:value-type="string"{extra}>'
    return f"{opening}<text:p>{text}</text:p></table:table-cell>"


def test_ods():
    number = '<table:table-cell office:value-type="float" office:value="1.0"/>'
    table = read(ods(one=[ods_row(*map(ods_word, "ad")), ods_row(number, ods_word("y"))]))
    assert (table.rows(), table.source.summary()) == ([(1, "y")], "ods, 'one'")


def test_a_merged_ods_cell_fills_its_range():
    covered, empty, y = "<table:covered-table-cell/>", "<table:table-cell/>", ods_word("y")
    header = ods_row(*map(ods_word, "abcd"))
    merged = [
        ods_row(empty, times=2),
        header,
        ods_row(ods_word("p", columns_repeated=2), ods_word("q", rows_spanned=2), y),
        ods_row(ods_word("r"), empty, covered, y),
        ods_row(ods_word("s", columns_spanned=2), covered, empty, y, times=2),
    ]
    file = ods(one=merged, two=[header, ods_row(ods_word("t"), empty, empty, y, times=6)])
    assert read(file).rows() == [
        ("p", "p", "q", "y"),
        ("r", None, "q", "y"),
        *[("s", "s", None, "y")] * 2,
    ]
    assert read(file, sheet="two").rows() == [("t", None, None, "y")] * 6
