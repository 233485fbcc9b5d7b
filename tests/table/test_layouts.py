"""Where the names and the data start, and the dialects of the declared formats."""

import io
import re
import zipfile

import pytest

import rslogic as rs
from tests.public import DATA, needs_public_tables
from tests.table.files import cells, read, refusal
from tests.table.test_formats import ARFF, KEEL, ods, ods_row, ods_word

pytestmark = pytest.mark.usefixtures("either_path")

ROWS = [(a, b, "ny"[b == "wet"]) for a in ("sand", "clay", "loam") for b in ("wet", "dry")] * 2
BODY = "".join(",".join(row) + "\n" for row in ROWS)


def as_advised(content, **options):
    """The table under the first option that the refusal names."""
    option, value = re.search(
        r"--(header-row|skip-lines) ([\d,]*\d)", refusal(content, **options)
    ).groups()
    given = {"header_row": int(value)} if option == "header-row" else {"skip_lines": value}
    return read(content, **options, **given)


@pytest.mark.parametrize(
    "content",
    [
        "Site,,Result\nsoil,water,d\n" + BODY,
        "Site,Site,Result\nsoil,water,d\n" + BODY,
        "soil,water,d\nString,String,String\n" + BODY,
        "soil,water,d\nd,d,d\n,,class\n" + BODY,
        "soil,water,d\n(kind),,(y/n)\n" + BODY,
        ("Table 2: Plots\nsoil,water,d\n" + BODY).replace(",", " "),
        ("Table 2: All the plots\nsoil,water,d\n" + BODY).replace(",", " "),
    ],
)
def test_a_first_row_unlike_the_rest_stops_the_reading(content):
    table = as_advised(content)
    assert (table.attributes, table.decision, table.rows()) == (("soil", "water"), "d", ROWS)


def test_an_odd_first_row_may_be_data():
    assert len(read("soil,water,d\nrock,ice,none\n" + BODY, header=True)) == 13
    assert len(read("soil,water,d\nrock,ice,n\n" + BODY)) == 13
    assert "--skip-lines 2" in refusal("a,d\ntext,text\np,q\n")


def test_lines_above_a_table_with_no_header():
    assert as_advised("12 3\n" + BODY.replace(",", " "), format="data").rows() == ROWS
    assert as_advised("soil,water,d\n" + BODY, format="data").attributes == ("soil", "water")


def test_any_lines_may_be_skipped():
    table = read('"Plots\nsoil,water,d\n' + BODY + "total,12\n", skip_lines=[1, "3-4", 15])
    assert table.rows() == ROWS[2:]
    assert "skipped as told: line 1, 3, 4, 15" in table.source.summary()
    assert read(ARFF + "1,wet,y,{2}\n2,wet,n\n", skip_lines=8).rows() == [(2, "wet", "n")]


@pytest.mark.parametrize(
    "options",
    [{"header_row": 0}, {"header_row": 99}, {"header_row": 1, "header": False},
     {"skip_lines": 0}, {"skip_lines": "3-2"}, {"skip_lines": "x"}],
)  # fmt: skip
def test_wrong_lines(options):
    assert "--" + next(iter(options)).replace("_", "-") in refusal(BODY, **options)


@needs_public_tables
def test_no_row_of_a_public_table_is_a_false_alarm():
    for path in DATA.glob("*.arff"):
        if path.stat().st_size < 40_000:
            table = rs.read_table(path)
            lines = [";".join("?" if c is None else str(c) for c in row) for row in table.rows()]
            names = ";".join(column.name for column in table.columns)
            for at in (0, len(lines) // 2, -1):
                text = "\n".join([names, *lines[at:], *lines[:at]])
                assert len(read(text, case="keep")) == len(table)


def test_row_names_as_r_writes_them():
    for text in ('"a" "d"\n"p" 1 "y"\n"q" 2 "n"\n', "a\td\n1\t1\ty\n2\t2\tn\n"):
        table = read(text)
        assert (table.attributes, table.rows()) == (("a",), [(1, "y"), (2, "n")])


def test_columns_that_are_lined_up():
    table = read("Soil type   Water  d\nfine sand   wet    y\nclay        dry    n\n")
    assert table.attributes == ("Soil type", "Water")
    assert table.rows() == [("fine sand", "wet", "y"), ("clay", "dry", "n")]
    assert read("a b  d\nx y  n\n", delimiter="spaces").rows() == [("x y", "n")]
    assert "line 3" in refusal("a b  d\n1 2  y\n3    n\n")


def test_an_id_in_a_few_rows_gets_its_note():
    [note] = read("No,x,d\n1,10,y\n2,30,y\n3,35,n\n4,50,n\n5,70,n\n").notes()
    assert "column 'No' is" in note


def test_characters_that_only_look_different():
    assert cells(["a\xa0b", "a b"], encoding="utf-8") == ["a b", "a b"]
    assert cells(["\uff11\uff0e\uff15", "2"], encoding="utf-8") == [1.5, 2]
    assert "both 'clay' and 'clay.'" in read("x,d\nclay,y\nclay.,y\n").notes()[0]
    text = "x,d\n" + "".join(f"{x},y\n" for x in [1.5, 2, 2, 3, 4, "about 5"])
    assert "'about 5' among its numbers" in read(text).notes()[0]


def test_marks_of_other_programs():
    assert cells(["1", "#NV", "#WERT!", "#SPILL!", ".", "2.5"]) == [1, None, None, None, None, 2.5]
    assert cells(["a", "."]) == ["a", "."]
    assert cells(["1", "."], na="?") == ["1", "."]


def test_dialects_of_lers_and_rses():
    assert read("! plots\n[ a d ]\nx y!sure\nz n\n").rows() == [("x", "y"), ("z", "n")]
    text = "# plots\nTABLE t\nATTRIBUTES 2\n'a b' symbolic\nd symbolic\nOBJECTS 3\n"
    table = read(text + "Null y\n # gap\n'null' #1\n'x y' it's\n")
    assert table.attributes == ("a b",)
    assert table.rows() == [(None, "y"), ("null", "#1"), ("x y", "it's")]


@pytest.mark.parametrize("line", ["1,,wet,,y", ",1,wet,y", "1 wet,y", "1, 'wet' y ,,"])
def test_arff_separators_as_weka_takes_them(line):
    assert read(ARFF + line).rows() == [(1, "wet", "y")]


def test_keel_with_a_comma_after_its_inputs():
    assert read(KEEL.replace("@inputs h", "@inputs h,")) == read(KEEL)


def test_a_frame_from_scipys_arff_reader():
    pandas = pytest.importorskip("pandas")
    from scipy.io.arff import loadarff

    text = "@relation r\n@attribute a {p,q}\n@attribute d {n,y}\n@data\np,n\n?,y\nq,y\n"
    assert rs.DecisionTable.from_frame(pandas.DataFrame(loadarff(io.StringIO(text))[0])) == read(
        text
    )


def workbook(*rows, change=lambda book: None):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in rows:
        book.active.append(list(row))
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_band_over_the_names_in_a_sheet():
    def merge(book):
        book.active.merge_cells("A1:A2")
        book.active.merge_cells("B1:C1")

    rows = [(f"x{at}", *row) for at, row in enumerate(ROWS)]
    file = workbook(
        ["U", "Site", None, "Result"], [None, "soil", "water", "d"], *rows, change=merge
    )
    assert as_advised(file, drop="U").rows() == ROWS


def test_hidden_sheets_and_charts_are_passed_over():
    def hide(book):
        from openpyxl.chart import BarChart

        book.create_sheet("codes", 0).sheet_state = "hidden"
        book.create_chartsheet("chart", 0).add_chart(BarChart())
        book.active = 2

    assert read(workbook("ad", "xy", change=hide)).source.sheet == "Sheet"


def test_a_cover_sheet_is_not_taken_for_the_table():
    def add_table(book):
        book.create_sheet("plots").append(["a", "d"])

    assert "'plots' with --sheet" in refusal(workbook(["Survey"], ["2024"], change=add_table))
    assert "'Sheet' of 2 sheets" in read(workbook("pq", "rs", change=add_table)).source.summary()


def test_a_formula_with_no_stored_value_is_refused():
    file = workbook("ad", [1, "y"], ["=A2+1", "n"])
    assert "cell A3 holds a formula" in refusal(file)
    for cell, value in (b"><f>A2+1</f><v>2</v>", 2), (b' t="str"><f>""</f><v/>', None):
        with (
            zipfile.ZipFile(io.BytesIO(file)) as old,
            zipfile.ZipFile(new := io.BytesIO(), "w") as out,
        ):
            for name in old.namelist():
                out.writestr(name, re.sub(rb"><f>.*?(?=</c>)", cell, old.read(name)))
        assert read(new.getvalue()).conditions[0].cells() == [1, value]


def test_a_stray_cell_is_refused_before_its_rectangle_is_loaded():
    far = workbook("ad", "xy", change=lambda book: book.active.cell(1_048_576, 200, "!"))
    assert "row 1,048,576 and column 200" in refusal(far)
    gap = ods_row("<table:table-cell/>", times=1_000_000)
    assert "stray" in refusal(ods(one=[ods_row(*map(ods_word, "ad")), gap, ods_row(ods_word("!"))]))
