import json

import networkx
import pytest


@pytest.fixture
def gaps(tmp_path):
    path = tmp_path / "gaps.csv"
    path.write_text("size,dose,ill\nbig,?,no\n?,0.00012,yes\nsmall,0.00012,yes\nbig,?,no\n")
    return path


def test_text_and_csv(command, gaps):
    assert command("blocks", gaps).out.splitlines() == [
        "2 maximal consistent blocks (missing: tolerance), complete",
        "",
        "block_size  block_rows  size   dose     ill",
        "         3  1, 2, 4     big    0.00012  no: 0.6667, yes: 0.3333",
        "         2  2, 3        small  0.00012  yes: 1.0000",
    ]
    assert command("blocks", gaps, "--format", "csv", "--missing", "value").out.splitlines() == [
        "block_size,block_rows,size,dose,ill=no,ill=yes",
        '2,"1, 4",big,?,1.0,0.0',
        "1,2,?,0.00012,0.0,1.0",
        "1,3,small,0.00012,0.0,1.0",
    ]


@pytest.mark.parametrize("engine", ["search", "sat", "networkx"])
def test_json_with_a_cross_check(command, gaps, engine):
    code, out, err = command("blocks", gaps, "--format=json", "--cross-check", "--engine", engine)
    result = json.loads(out)
    assert (code, result["status"], result["count"]) == (0, "complete", 2)
    assert result["cross_check"] is True and "agree on 2 blocks" in err
    assert result["blocks"][1] == {
        "size": 2,
        "rows": [2, 3],
        "description": {"size": "small", "dose": 0.00012},
        "distribution": {"yes": 1.0},
    }


def test_a_disagreement_exits_with_1(command, gaps, monkeypatch):
    find_cliques = networkx.find_cliques
    monkeypatch.setattr(networkx, "find_cliques", lambda graph: iter([*find_cliques(graph)] * 2))
    code, out, err = command("blocks", gaps, "--format=json", "--cross-check")
    assert (code, json.loads(out)["cross_check"]) == (1, False)
    assert "only networkx has the block of rows 1, 2, 4\n" in err


def test_partial_lists(command, gaps):
    code, out, _ = command("blocks", gaps, "--limit", 1, "--format", "csv")
    assert (code, out.splitlines()[2:]) == (0, ["# partial: limit"])
    code, out, _ = command("blocks", gaps, "--timeout", 0, "--cross-check", "--format", "json")
    assert (code, json.loads(out)["status"], json.loads(out)["cross_check"]) == (3, "timeout", None)
    code, _, err = command("blocks", gaps, "--limit", 1, "--cross-check")
    assert code == 2 and "cannot go with --limit" in err


def test_no_decision(command, gaps):
    out = command("blocks", gaps, "--no-decision", "--max-size", 2).out
    assert out.splitlines()[-1].split() == ["2", "2,", "3", "small", "0.00012", "yes"]
