"""Rules files of version 1, and what was predicted from them, as commit 0bff329 wrote them."""

import json
from pathlib import Path

import numpy as np
import pytest

import rslogic as rs
from rslogic.table import value_to_json

FOLDER = Path(__file__).parent / "version_1"
PREDICTED = list(map(json.loads, (FOLDER / "predicted.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("then", PREDICTED, ids=lambda then: then["file"])
def test_a_file_opens_whole_and_predicts_as_it_did(then, tmp_path):
    stored, rules = (
        json.loads((FOLDER / then["file"]).read_text()),
        rs.load_rules(FOLDER / then["file"]),
    )
    assert stored["version"] == 1
    rules.save(tmp_path / "again.json")
    for each in (rules, rs.load_rules(tmp_path / "again.json")):
        assert repr(each) == then["heading"]
        for rule, record in zip(each, stored["rules"], strict=True):
            assert {a: value_to_json(v) for a, v in rule.conditions.items()} == record["conditions"]
            assert rule.decisions == set(record["decisions"])
            for name in ("support", "confidence", "coverage", "lift"):
                assert float(getattr(rule, name)) == record[name]
        made = rs.predict(each, FOLDER / "table.csv")
        assert made == then["predictions"]
        assert made.votes == pytest.approx(np.array(then["votes"]))
