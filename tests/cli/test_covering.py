import io
import json
from pathlib import Path

import pytest

import rslogic as rs
from rslogic.cli.options import Reading, Working
from rslogic.cli.systems import read_table_or_system

EXAMPLES = Path(__file__).parents[2] / "examples"
FLATS, FLATS_TABLE = EXAMPLES / "flats.json", EXAMPLES / "flats.csv"


@pytest.fixture
def small(tmp_path):
    """The covering {13, 123}, and a partition that makes only object 2 certain."""
    path = tmp_path / "small.csv"
    path.write_text("a,b,d\nx|y,p,n\ny,q,y\nx|y,p,y\n")
    return path


def test_both_forms_of_the_example(command):
    code, out, _ = command("covering", FLATS)
    assert code == 0
    assert out.splitlines() == [
        "# 1 positive reduct, complete",
        "# core: rent, size, light",
        "# objects: 8",
        "# in positive region: 8",
        "# consistent: yes",
        "rent, size, light",
    ]
    table = command("covering", FLATS_TABLE, "--objects", "flat")
    assert table.out == out and "note" not in table.err


def test_an_inconsistent_system(command, small):
    result = json.loads(command("covering", small, "--format", "json").out)
    assert (result["consistent"], result["in_positive_region"]) == (False, 1)
    assert (result["reducts"], result["core"]) == ([["b"]], ["b"])
    result = json.loads(command("covering", small, "--format", "json", "--count").out)
    assert (result["by_size"], result["core"]) == ({"1": 1}, ["b"])


def test_what_time_left_undecided(command, small):
    code, out, _ = command("covering", small, "--format", "json", "--timeout", 0)
    assert (code, json.loads(out)["status"], json.loads(out)["consistent"]) == (3, "timeout", None)


def test_each_covering_by_itself(command, small):
    assert command("covering", small, "--properties", "--format", "csv").out.splitlines()[:2] == [
        "covering,blocks,reducible,partition,unary,semi_reduced,pointwise_covered,closure_maps",
        'a,2,0,false,true,false,false,"first, second, third, closure"',
    ]
    out = command("covering", small, "--neighbourhoods", "--format", "json").out
    assert json.loads(out)["neighbourhoods"][0] == {
        "object": 1,
        "covering": "a",
        "neighbourhood": [1, 3],
        "minimal_description": [[1, 3]],
    }
    out = command("covering", small, "--approximate", "3, 1", "--format", "json").out
    assert {row["operator"]: row["objects"] for row in json.loads(out)["approximations"][:6]} == {
        "lower": [1, 3],
        "first": [1, 3],
        "second": [1, 2, 3],
        "third": [1, 3],
        "interior": [1, 3],
        "closure": [1, 2, 3],
    }


def test_json_on_standard_input(command, monkeypatch):
    data = b'{"coverings": {"a": [[1, 2], [2, 3]], "b": [[1, 2, 3], [2]]}}'
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    out = command("covering", "-").out.splitlines()
    assert (out[0], out[-1]) == ("# 1 information reduct, complete", "a")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--approximate", "atic"], "unknown object 'atic'"),
        (["--drop", "rent"], "--drop is for tables"),
        (["--properties", "--count"], "ask one at a time"),
    ],
)
def test_bad_usage(command, arguments, message):
    code, out, err = command("covering", FLATS, *arguments)
    assert (code, out) == (2, "") and message in err


def test_other_commands_get_a_table_unless_it_is_a_system(small):
    assert isinstance(
        read_table_or_system(str(small), Reading(), "tolerance", Working()), rs.DecisionTable
    )
    assert read_table_or_system(str(FLATS), Reading(), "tolerance", Working()).objects[0] == "attic"
    assert read_table_or_system(
        str(small), Reading(input_format="covering"), "tolerance", Working()
    ).objects == (1, 2, 3)
