import gzip
import io
import json
from pathlib import Path

import pytest

import rslogic as rs
from rslogic.coverings.files import read_system

EXAMPLES = Path(__file__).parents[2] / "examples"


def read(text, **options):
    return read_system(io.StringIO(text), **options)


def contents(system):
    return system.objects, dict(system.coverings), system.decisions


def test_the_two_examples_are_one_system():
    table = read_system(EXAMPLES / "flats.csv", objects="flat")
    assert contents(table) == contents(read_system(EXAMPLES / "flats.json"))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("flats.txt", str.encode),
        ("flats.txt", lambda text: ("\r\n" + text).encode("utf-8-sig")),
        ("FLATS.JSON", lambda text: text.encode("utf-16")),
        ("flats.json.gz", lambda text: gzip.compress(text.encode())),
    ],
)
def test_json_as_it_is_saved(tmp_path, name, save):
    (tmp_path / name).write_bytes(save((EXAMPLES / "flats.json").read_text()))
    assert contents(read_system(tmp_path / name)) == contents(read_system(EXAMPLES / "flats.json"))


def test_numbers_in_blocks_meet_their_keys():
    system = read('{"coverings": {"a": [[1, "2"], [2, " x"]]}, "decisions": {"1":0,"2":0,"x":1}}')
    assert contents(system) == (
        (1, 2, "x"),
        {"a": rs.Covering([[1, 2], [2, "x"]])},
        {1: 0, 2: 0, "x": 1},
    )


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("cells", "blocks", "options"),
    [
        (["good|fair", " fair | poor", "good|"], [[0, 2], [0, 1], [1]], {}),
        (["1|2", "1.0", "2|3"], [[0, 1], [0, 2], [2]], {}),
        (["a|b", "a|c", "b|c"], [[0, 1], [0, 2], [1, 2]], {}),
        (["Good|fair", "good", "fair"], [[0, 1], [0, 2]], {"case": "fold"}),
        (["Good|fair", "good", "fair"], [[0], [1], [0, 2]], {"case": "keep"}),
        (["NA|EU", "EU", "NA"], [[0, 2], [0, 1]], {"na": ["?"]}),
        (["a+b", "a", "b"], [[0, 1], [0, 2]], {"separator": "+"}),
        (["1", "2", "1"], [[0, 2], [1]], {}),
    ],
)
def test_each_value_is_a_block(cells, blocks, options, delimiter):
    lines = [("grade", "class"), *zip(cells, "nny", strict=True)]
    system = read("".join(delimiter.join(line) + "\n" for line in lines), **options)
    assert contents(system) == ((0, 1, 2), {"grade": rs.Covering(blocks)}, dict(enumerate("nny")))


def document(blocks=(("x",),), decisions=None, **more):
    return json.dumps({"coverings": {"a": blocks}, "decisions": decisions or {"x": 1}, **more})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"coverings": {"a": [["x"]]', "not valid JSON.*line 1"),
        ('{"a": ' + "[" * 100_000, "not valid JSON"),
        ('{"a": [["x"]]}', "a covering system is written as"),
        ('{"coverings": {"a": [["x"]], "a": [["x"]]}}', "the key 'a' is given more than once"),
        ('{"coverings": {"a": [["x"]]}, "decision": {"x": 1}}', "unknown key 'decision'"),
        (document(blocks="x"), "covering 'a' must be a list of blocks"),
        (document(blocks=["x"]), "block 1 must be a list of names"),
        (document(blocks={"low": [None]}), "block 'low' must be a list of names"),
        (document(blocks=[["x"], []]), "covering 'a': block 2 is empty"),
        (document(blocks=[["x", "y"]]), "holds 'y', which has no decision"),
        (document(decisions={"x": 1, "y": 1}), "no block holds 'y'"),
        (document(decisions={"x": None}), "the decision is missing for 'x'"),
        (document(decisions={"x": "?"}), "the decision is missing for 'x'"),
        (document(decisions={"yes": ["x"]}), "must be one value"),
        (document(decisions=[1]), "gives each object its class"),
        ("a,d\nx|y,n\n?,y\n", "column 'a' has a missing value in row 2"),
        ("a,d\nx|?,n\ny,y\n", "column 'a' has a missing value in row 1"),
        ("a,d\nx|y,n\ny,\n", "the decision 'd' is missing in row 2"),
        ("a,d\nx,n|y\ny,y\n", "the decision 'd' holds several values"),
        ("a,d\nX|y,n\nx,y\n", "--case fold"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_files(text, message):
    with pytest.raises(rs.InputError, match=message):
        read(text)


def test_other_keys_are_notes():
    assert contents(read(document(source="a survey"))) == contents(read(document()))


def test_bad_options():
    with pytest.raises(rs.InputError, match="repeats 'p', so it cannot name the objects"):
        read("id,a,d\np,x,n\np,y,y\n", objects="id")
    with pytest.raises(rs.OptionError, match="separator"):
        read("a,d\nx,n\ny,y\n", separator="")
    with pytest.raises(rs.OptionError, match="drop is for reading a table"):
        read(document(), drop=["a"])
    with pytest.raises(rs.InputError, match="cannot be read"):
        read_system(EXAMPLES / "absent.json")
