import csv
import json

from rslogic.measures import MEASURES


def test_text_has_decimals_and_fractions(command, flu):
    code, out, _ = command("measures", flu, "--drop", "patient", "--attributes", "cough")
    lines = out.splitlines()
    assert (code, lines[0]) == (0, "measures of cough (missing: tolerance)")
    assert lines[3].split() == ["dependency", "0.3000", "3/10"]
    assert tuple(line.split()[0] for line in lines[3:]) == MEASURES


def test_json_of_the_empty_set(command, flu):
    found = json.loads(command("measures", flu, "--attributes", "", "--format", "json").out)
    assert (found["attributes"], found["measures"]["metric"]) == ([], 0.48)
    assert found["exact"]["metric"] == "12/25"


def test_undefined_measures_are_explained(command, flu):
    out = command("measures", flu, "--attributes", "headache").out
    assert "need an equivalence relation" in out
    assert out.splitlines()[-1].split() == ["monotone_consistency", "-", "-"]


def test_stepwise(command, flu):
    out = command(
        "measures", flu, "--attributes", "cough,aches", "--stepwise", "--format", "csv"
    ).out
    rows = [(row["added"], float(row["dependency"])) for row in csv.DictReader(out.splitlines())]
    assert rows == [("", 0), ("cough", 0.3), ("aches", 0.6)]


def test_a_covering_system(command, flu):
    path = flu.with_name("flats.json")
    found = json.loads(command("measures", path, "--format", "json").out)
    region = json.loads(command("covering", path, "--format", "json").out)
    assert found["measures"]["dependency"] == region["in_positive_region"] / region["objects"]


def test_an_unknown_attribute(command, flu):
    code, out, err = command("measures", flu, "--attributes", "coug")
    assert (code, out) == (2, "")
    assert "unknown column 'coug'" in err
