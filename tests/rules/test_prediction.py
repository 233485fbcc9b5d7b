"""Prediction against a naive vote, and the cases that other tools get wrong."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rslogic as rs
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.reference.relations import tells_apart
from tests.rules.helpers import both_problem_sizes
from tests.strategies import build, parse, tables


def unlabelled(rows, columns):
    return rs.DecisionTable.from_rows(rows, columns, decision=None)


def naive_vote(rules, weights, training, row):
    """The match, the voters and the votes for one row."""

    def misses(rule, cells):
        pairs = rule.conditions.items()
        return sum(
            tells_apart(v, cells[rules.attributes.index(a)], rules.missing) for a, v in pairs
        )

    near = {
        at: missed
        for at, rule in enumerate(rules)
        if weights[at] and (missed := misses(rule, row)) < max(1, len(rule.conditions))
    }
    known = [
        (training.rows[x], training.decisions[x])
        for x in reference.universe(training, rules.missing)
    ]
    if not near:
        return "none", (), [[d for _, d in known].count(c) / len(known) for c in rules.classes]
    fewest, votes = min(near.values()), dict.fromkeys(rules.classes, 0)
    voters = tuple(at for at in near if near[at] == fewest)
    for at in voters:
        rule = rules[at]
        right = [d for cells, d in known if d in rule.decisions and not misses(rule, cells)]
        for each in right:
            votes[each] += weights[at] * (1 - fewest / max(1, len(rule.conditions))) / len(right)
    match = "partial" if fewest else "one" if len(voters) == 1 else "several"
    return match, voters, list(votes.values())


@both_problem_sizes
@given(
    tables(max_rows=12),
    st.sampled_from(["generalized", "certain", "possible", "mlem2"]),
    st.sampled_from(list(reference.SEMANTICS)),
    st.randoms(use_true_random=True),
)
def test_the_vote(steps, naive, method, missing, rng):
    assume(reference.universe(naive, missing))
    rules = rs.find_rules(build(naive), method=method, missing=missing)
    weights = rng.choice([rules.weights, [rng.choice([0, 1, 2.5]) for _ in rules]])
    cells = [*"00112zz*", None]
    rows = tuple(tuple(rng.choice(cells) for _ in naive.attributes) for _ in range(8))
    with steps():
        made = rs.predict(rules, build(reference.Table(rows, None)), weights=weights)
    for at, (row, named) in enumerate(zip(rows, made.voters(), strict=True)):
        match, voters, votes = naive_vote(rules, weights, naive, row)
        assert (made.match[at], made.rules_of(at), named) == (match, voters, voters)
        assert made.votes[at] == pytest.approx(votes)
        assert votes[rules.classes.index(made[at])] == pytest.approx(max(votes))
    assert made.probabilities.sum(axis=1) == pytest.approx(1)


def test_many_rows_are_predicted_as_few_are():
    rules, new = rs.find_rules(as_table(uniform(80, 6, 3))), as_table(uniform(5000, 6, 4, 0.05, 1))
    some = np.arange(0, 5000, 97)
    whole, part = rs.predict(rules, new), rs.predict(rules, new.take(some))
    assert np.array_equal(whole.votes[some], part.votes)
    assert set(whole.match) >= {"one", "several", "partial"}


def test_the_farthest_partial_matches():
    rules = rs.find_rules(build(parse("000>0 001>1 010>1 011>0 100>1 101>0 110>0 111>1")))
    made = rs.predict(rules, unlabelled(["1zz", "zzz"], "abc"))
    assert (list(made.match), list(made.counts)) == (["partial", "none"], [4, 0])
    assert made.votes[0] == pytest.approx([2 / 3, 2 / 3])


def test_classes_keep_their_type():
    table = rs.DecisionTable.from_rows([["p", 1], ["q", 2], ["r", 10]], "ad")
    made = rs.predict(rs.find_rules(table), table)
    assert [(each, type(each)) for each in made] == [(1, int), (2, int), (10, int)]
    assert made.accuracy == 1
    assert made.to_frame()["rules"].tolist() == [(0,), (1,), (2,)]


def test_columns_match_by_name():
    rules = rs.find_rules(build(parse("000>n 010>y 100>y 110>y")))
    assert rs.predict(rules, pd.DataFrame({"b": [0, 1], "other": [5, 5], "a": [0, 0]})) == [
        "n",
        "y",
    ]
    with pytest.raises(rs.InputError, match=r"need the column 'b'.*'x'"):
        rs.predict(rules, unlabelled(["00"], "ax"))
    assert rs.predict(rules, unlabelled(["00", "10"], "BA")) == ["n", "y"]
    assert rs.predict(rules[[set(r.conditions) == {"a"} for r in rules]], unlabelled("1", "a")) == [
        "y"
    ]


def test_an_unseen_value_falls_back_on_the_majority():
    made = rs.predict(rs.find_rules(build(parse("p>n q>y r>y"))), unlabelled("z", "a"))
    assert (list(made), list(made.match), made.rules_of(0), made.accuracy) == (
        ["y"],
        ["none"],
        (),
        None,
    )
    assert made.unseen == {"a": ["z"]}


def test_the_rules_cuts_are_applied():
    table = rs.discretize(rs.DecisionTable.from_rows([[1, "n"], [2, "y"]], "xd"), "discernibility")
    rules = rs.find_rules(table)
    assert list(map(str, rules)) == ["x <= 1 => d = n", "x >= 2 => d = y"]
    new = unlabelled([[-9], [1.5], [99], [None]], "x")
    assert list(rs.predict(rules, new).match) == ["one", "one", "one", "several"]
    assert rs.predict(rules, new)[:3] == list("nyy")
    assert rs.predict(rules, table) == list("ny")
    with pytest.raises(rs.InputError, match="other cuts"):
        rs.predict(rules, rs.discretize(new, {"x": [50]}))
    with pytest.raises(rs.InputError, match="not a number"):
        rs.predict(rules, unlabelled([["low"]], "x"))


def test_a_discretised_decision_is_scored_by_its_intervals():
    raw = rs.DecisionTable.from_rows([["p", 1], ["q", 7]], "ad")
    assert rs.predict(rs.find_rules(rs.discretize(raw, {"d": [5]})), raw).accuracy == 1


def test_a_file_is_read_as_the_training_file_was(tmp_path):
    (tmp_path / "old.csv").write_text("region,d\nNA,n\nEU,y\nAS,y\n-,m\n")
    (tmp_path / "new.csv").write_text("id,region\n1,NA\n2,-\n")
    rules = rs.find_rules(rs.read_table(tmp_path / "old.csv", na=["-"]), missing="value")
    made = rs.predict(rules, tmp_path / "new.csv")
    assert (list(made), list(made.match)) == (["n", "m"], ["one", "one"])


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, float("nan")], "ab", 3])
def test_bad_weights(weights):
    table = build(parse("0>n 1>y"))
    with pytest.raises(rs.OptionError, match="weights must be 2"):
        rs.predict(rs.find_rules(table), table, weights=weights)


def test_values_that_differ_only_by_case_are_never_guessed():
    rules, new = rs.find_rules(build(parse("p>n q>y r>y"))), unlabelled("P", "a")
    with pytest.raises(rs.InputError, match="holds 'P' where the rules have 'p'"):
        rs.predict(rules, new)
    assert [rs.predict(rules, new, case=case)[0] for case in ("fold", "keep")] == ["n", "y"]
    assert rs.predict(rs.find_rules(build(parse("p>n P>y"))), new) == ["y"]


def test_a_class_with_no_certain_rule_can_be_predicted():
    table = build(parse("00>y 01>y 10>y 11>n **>n"))
    assert rs.predict(rs.find_rules(table), table)[:4] == list("yyyn")


@pytest.mark.parametrize(
    ("old", "new", "method", "wanted"),
    [
        (
            "p;d\n0,5;low\n7,25;low\n1.100;high\n3.000;high\n",
            "p\n1.100\n2.000\n",
            "mlem2",
            "high high",
        ),
        ("v,d\n2.1,old\n2.10,new\n2.9,old\nmain,new\n", "v\n2.10\n2.9\n", None, "new old"),
        ("v,d\n01,a\n1,b\nx,c\n", "v\n1\n01\n", None, "b a"),
        ("v,d\n1,a\n2,b\n2,b\n", "v\n1.0\nnone of them\n", None, "a b"),
    ],
)
def test_no_row_changes_how_another_is_read(tmp_path, old, new, method, wanted):
    (tmp_path / "old.csv").write_text(old)
    rs.find_rules(rs.read_table(tmp_path / "old.csv"), method=method).save(tmp_path / "r.json")
    rules, (name, *cells) = rs.load_rules(tmp_path / "r.json"), new.splitlines()
    for some in ([0, 1], [0], [1]):
        (tmp_path / "new.csv").write_text(
            f"id\t{name}\n" + "".join(f"r{x}\t{cells[x]}\n" for x in some)
        )
        assert rs.predict(rules, tmp_path / "new.csv") == [wanted.split()[x] for x in some]
    assert [rs.predict(rules, {name: cell})[0] for cell in cells] == wanted.split()


def test_one_row_as_a_dict():
    rules = rs.find_rules(rs.DecisionTable.from_rows([[1, "p", "n"], [2, "p", "y"]], "xad"))
    assert rs.predict(rules, {"x": 2}) == rs.predict(rules, {"a": None, "x": "2"}) == ["y"]
    assert rs.predict(rules, [{"x": 1}, {"x": 2.0}]) == ["n", "y"]
