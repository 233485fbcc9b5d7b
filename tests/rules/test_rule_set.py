"""Rules as data: selecting, covering, writing, saving and loading."""

import json
import pickle
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rslogic as rs
from tests import reference
from tests.reference.relations import tells_apart
from tests.strategies import ZHANG, build, parse, tables

semantics = st.sampled_from(list(reference.SEMANTICS))


def test_twelve_rules_print_slice_and_convert():
    rules = rs.find_rules(rs.DecisionTable.from_rows([[a, a] for a in range(1, 13)], "ad"))
    assert repr(rules).startswith("12 minimal rules (missing: tolerance; compared value by value")
    assert [str(rules[0]), str(rules[-1])] == ["a = 1 => d = 1", "a = 12 => d = 12"]
    assert list(rules[2:5]) == list(rules)[2:5] == list(rules[[2, 3, 4]])
    assert rules[rules.support > 1] == rules[[]] == []
    assert rules[::-1][0] == rules[11]
    assert rules.to_frame().iloc[9, :8].tolist() == ["a = 10", "d = 10", 1 / 12, 1, 1, 12, 1, 1]
    assert len(rules[:0].to_frame()) == 0
    with pytest.raises(IndexError):
        rules[12]


@given(tables(max_rows=12), st.sampled_from(["generalized", "certain", "possible"]), semantics)
def test_matching_rows_and_covers(naive, method, missing):
    assume(everyone := reference.universe(naive, missing))
    rules = rs.find_rules(build(naive), method=method, missing=missing)
    for at, rule in enumerate(rules):
        pairs = [(rules.attributes.index(name), v) for name, v in rule.conditions.items()]
        rows = [
            y
            for y in everyone
            if not any(tells_apart(v, naive.rows[y][a], missing) for a, v in pairs)
        ]
        assert rule.rows == rules.matching_rows(at) == tuple(sorted(rows))
        assert (rules.lift[at], rules.coverage[at]) == (float(rule.lift), float(rule.coverage))

    def covered(some):
        return {(row, rule.decisions) for rule in some for row in rule.rows}

    cover = rules.cover()
    assert set(cover) <= set(rules)
    assert covered(cover) == covered(rules)
    assert all(covered(set(cover) - {rule}) < covered(rules) for rule in cover)


@given(tables(), st.sampled_from(["generalized", "certain", "mlem2"]), semantics)
def test_rules_load_back_whole(tmp_path_factory, naive, method, missing):
    assume(reference.universe(naive, missing))
    table, path = build(naive), tmp_path_factory.getbasetemp() / "rules.json"
    rules = rs.find_rules(table, method=method, missing=missing, limit=5)
    rules.save(path)
    for again in (rs.load_rules(path), pickle.loads(pickle.dumps(rules))):
        assert again == rules
        assert repr(again) == repr(rules)
        assert "".join(again.lines("json")) == path.read_text()
        assert (rs.predict(again, table).votes == rs.predict(rules, table).votes).all()
        assert again.cover(table) == rules.cover()


def test_saved_values_keep_their_types_and_cuts(tmp_path):
    values = [True, 1, "1", 2**70, 0.1, Decimal("0.25"), date(2020, 1, 2), "é\n"]
    rows = [[value, at, value] for at, value in enumerate(values)]
    table = rs.DecisionTable.from_rows(rows, ["conditions", "hits", "d"])
    rules = rs.find_rules(rs.discretize(table, {"hits": [0.5, 3]}))
    rules.save(tmp_path / "r.json")
    again = rs.load_rules(tmp_path / "r.json")
    assert list(map(str, again)) == list(map(str, rules))
    assert again.cuts == {"hits": (0.5, 3)}
    assert list(map(repr, rs.predict(again, table))) == list(map(repr, values))
    assert again[0].rows is None
    with pytest.raises(rs.OptionError, match="pass a DecisionTable"):
        again.cover()


def places(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[key], (*path, key))


def test_a_damaged_file_gives_rules_or_a_clear_error(tmp_path):
    table = rs.DecisionTable.from_rows([[1, "p", "n"], [2, "q", "y"], [2, "q", "n"]], "xad")
    text = "".join(rs.find_rules(rs.discretize(table, {"x": [1.5]}))[1:3].lines("json"))
    damaged = [text[:end] for end in range(0, len(text) - 2, 37)] + ["[" * 100_000]
    for place in list(places(json.loads(text)))[1:]:
        for junk in (..., None, -1, 0, 1.5, 2**40, "x", [], [[]], {}, True, float("nan")):
            parent = data = json.loads(text)
            for key in place[:-1]:
                parent = parent[key]
            parent[place[-1]] = junk
            if junk is ...:
                del parent[place[-1]]
            damaged.append(json.dumps(data))
    refused = 0
    for each in damaged:
        (tmp_path / "r.json").write_text(each)
        try:
            rules = rs.load_rules(tmp_path / "r.json")
        except rs.InputError as error:
            refused += "r.json: " in str(error)
            continue
        assert all(0 < rule.confidence <= 1 for rule in rules)
        assert len(rs.predict(rules, table)) == 3
    assert refused > len(damaged) / 2


def test_a_later_format_is_named(tmp_path):
    text = "".join(rs.find_rules(build(ZHANG)).lines("json"))
    (tmp_path / "r.json").write_text(text.replace('"version": 2', '"version": 3'))
    with pytest.raises(rs.InputError, match="format version 3"):
        rs.load_rules(tmp_path / "r.json")


def test_names_and_values_stay_text():
    rows = [["?", "\x1b[2J", "n"], ["a & b", "\x1b[2J", "y"], [None, "z", "y"]]
    table = rs.DecisionTable.from_rows(rows, ["+1_%", "a=b", "d"])
    rules = rs.find_rules(table, missing="value")
    assert set(map(str, rules)) == {
        '+1_% = "?" => d = n',
        '+1_% = "a & b" => d = y',
        "+1_% = ? => d = y",
        '"a=b" = z => d = y',
    }
    assert ",'+1_% = ?,d = y," in "".join(rules.lines("csv"))
    assert r'+1\_\%~$=$~\texttt{"}a \& b\texttt{"} & d~$=$~y' in "".join(rules.lines("latex"))


@pytest.mark.parametrize("format", ["text", "csv", "latex", "json", "jsonl"])
def test_every_format_marks_a_partial_list(format):
    assert "limit" in "".join(rs.find_rules(build(parse("0>n 1>y")), limit=1).lines(format))
