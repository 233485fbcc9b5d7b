"""Rules under tolerances, relations of one's own, and orders."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.rules.exact import seeds
from tests import reference
from tests.benchmarks.workloads import as_table
from tests.public import SHARED, needs_public_tables
from tests.reference.induction import matches
from tests.rules.helpers import as_reference, both_problem_sizes
from tests.strategies import build, declared_tables

semantics = st.sampled_from(list(reference.SEMANTICS))
either = st.booleans().flatmap(declared_tables)


def numbers(text, names="abd"):
    rows = [[int(cell) for cell in word if cell != ">"] for word in text.split()]
    return rs.DecisionTable.from_rows(rows, names)


def texts(rules):
    return sorted(map(str, rules))


@given(
    declared_tables(False), st.sampled_from([None, "generalized", "certain", "possible"]), semantics
)
def test_every_minimal_rule_under_tolerances(naive, method, missing):
    assume(reference.universe(naive, missing))
    rules = rs.find_rules(build(naive), method=method, missing=missing)
    assert as_reference(rules) == reference.rules(naive, method, missing)


@both_problem_sizes
@given(declared_tables(True, max_rows=12), semantics, st.sampled_from([0, 0, 0.2, 0.3]))
def test_every_minimal_rule_under_an_order(steps, naive, missing, least):
    assume(reference.universe(naive, missing))
    wanted = {r for r in reference.rules(naive, None, missing) if float(r.support) >= least}
    with steps():
        rules = rs.find_rules(build(naive), missing=missing, min_support=least, timeout=99)
    assert as_reference(rules) == wanted


def count_by_brute_force(cells):
    """How many rules a table of gain criteria has, by trying each row on each set of columns."""
    count, width = 0, cells.shape[1] - 1
    for side in (cells, -cells):
        side, sound = np.unique(side, axis=0), []
        rows, grades = side[:, :-1], side[:, -1]
        above = rows.T[:, None] >= rows.T[:, :, None]
        for on in map(list, reference.subsets(range(width))):
            reached = np.where(above[on].all(axis=0), grades, grades.max()).min(axis=1)
            bounds = np.where(np.isin(range(width), on), rows, rows.min() - 1)
            sound.append(np.column_stack([bounds, -reached])[reached > grades.min()])
        left = np.unique(np.concatenate(sound), axis=0)
        while len(left):  # in this order, nothing that is left implies the first
            left, count = left[~(left >= left[0]).all(axis=1)], count + 1
    return count


def test_many_rows_under_an_order():
    cells = np.random.default_rng(0).integers(9, size=(1300, 4))
    cells[:, -1] = (cells[:, :3].sum(axis=1) + cells[:, -1] // 4) // 9
    rules = rs.find_rules(rs.declare(as_table(cells), increasing="all"))
    assert len(rules) == count_by_brute_force(cells) > 50


@needs_public_tables
def test_windsor():
    """`count_by_brute_force` gives this number too, in some seconds."""
    assert len(rs.find_rules(rs.read_table(SHARED / "isf" / "windsor.isf"))) == 477


def test_worked_examples():
    table = rs.declare(numbers("00>0 10>1 11>1 21>2 20>0"), increasing="all")
    five = [
        "a <= 0 => d <= 0",
        "a <= 1 => d <= 1",
        "a >= 2 & b >= 1 => d >= 2",
        "b <= 0 => d <= 1",
        "b >= 1 => d >= 1",
    ]
    for method in (None, "minimal", "certain"):
        assert texts(rs.find_rules(table, method=method)) == five
    assert texts(rs.find_rules(table, target=1)) == [five[1], *five[3:]]
    assert {str(r): r.decisions for r in rs.find_rules(table)}[five[-1]] == {1, 2}
    near = rs.declare(numbers("00>0 11>1 20>1"), within={"a": 1})
    assert texts(rs.find_rules(near)) == [
        "-1 <= a <= 1 & b = 0 => d = 0",
        "1 <= a <= 3 => d = 1",
        "b = 1 => d = 1",
    ]


def test_grades_in_words():
    rows = [["low", "no"], ["med", "ok"], ["high", "ok"], ["top", "fine"]]
    order = {"safety": ["low", "med", "high", "top"], "d": ["no", "ok", "fine"]}
    table = rs.DecisionTable.from_rows(rows, ["safety", "d"])
    rules = rs.find_rules(rs.declare(table, increasing="all", order=order))
    assert "safety >= med => d >= ok" in texts(rules)
    assert rs.predict(rules, table) == ["no", "ok", "ok", "fine"]


@settings(max_examples=60)
@given(either, semantics)
def test_rows_covers_and_files(tmp_path_factory, naive, missing):
    assume(everyone := reference.universe(naive, missing))
    table, path = build(naive), tmp_path_factory.getbasetemp() / "declared.json"
    rules = rs.find_rules(table, missing=missing)
    for at, rule in enumerate(rules):
        [own] = as_reference(rules[[at]])
        rows = [y for y in everyone if matches(naive, own.conditions, naive.rows[y], missing)]
        assert list(rule.rows) == rows

    def covered(some):
        return {(row, rule.decisions) for rule in some for row in rule.rows}

    assert covered(rules.cover()) == covered(rules)
    rules.save(path)
    again = rs.load_rules(path)
    assert (again, texts(again)) == (rules, texts(rules))
    assert "".join(again.lines("json")) == path.read_text()
    assert (rs.predict(again, table).votes == rs.predict(rules, table).votes).all()


@given(declared_tables(True, max_rows=12), st.booleans(), st.randoms(use_true_random=True))
def test_a_better_row_never_gets_a_worse_class(naive, cover, rng):
    rules = rs.find_rules(build(naive), missing=rng.choice(["tolerance", "lost"]))
    rows = []
    for _ in range(20):
        row = [rng.randint(-1, 7) for _ in naive.attributes]
        steps = [{"increasing": 1, "decreasing": -1}.get(each, 0) for each in naive.comparisons]
        rows += [row, [c + s * rng.choice([0, 0.5, 3]) for c, s in zip(row, steps, strict=True)]]
    made = rs.predict(rules.cover() if cover else rules, build(reference.Table(rows)))
    grades = naive.direction * np.array(made[:])
    assert (grades[1::2] >= grades[::2]).all()
    assert (made.votes >= 0).all()


@settings(max_examples=30)
@given(either, semantics)
def test_explanations_add_up_to_all_rules(naive, missing):
    assume(everyone := reference.universe(naive, missing))
    table, found = build(naive), set()
    for row in everyone:
        for each in rs.explain_rules(table, row, missing=missing).derivations:
            clauses = set(map(frozenset, each.clauses.values()))
            assert set(map(frozenset, each.implicants)) == reference.prime_implicants(clauses)
            found |= set(each.rules) - set(each.rules[list(each.implied)])
    assert found == set(rs.find_rules(table, missing=missing))


def test_what_has_no_meaning_is_refused(monkeypatch):
    table = numbers("00>0 10>1 11>2")
    for method in ("possible", "credible", "mlem2"):
        with pytest.raises(rs.OptionError, match=method):
            rs.find_rules(rs.declare(table, increasing="all"), method=method)
    with pytest.raises(rs.OptionError, match="ordered decision"):
        rs.find_rules(rs.declare(table, increasing=["a"]))
    monkeypatch.setattr(seeds, "MOST_GRADES", 2)
    with pytest.raises(rs.TooLargeError, match="cut it into fewer"):
        rs.find_rules(rs.declare(table, increasing="all"))


def test_a_tolerance_on_whole_numbers_prints_whole_ends(tmp_path):
    table = rs.DecisionTable.from_rows(
        [(0, 40, 0.5, "n"), (1, 60, 2.0, "y")], ["ca", "age", "x", "d"]
    )
    rules = rs.find_rules(rs.declare(table, within={"ca": 0.3, "age": 4.8, "x": 0.3}), target="n")
    rules.save(tmp_path / "rules.json")
    for each in rules, rs.load_rules(tmp_path / "rules.json"):
        assert list(each.texts()) == [
            f"{premise} => d = n" for premise in ("ca = 0", "36 <= age <= 44", "0.2 <= x <= 0.8")
        ]
        assert 0.3 in each[0].conditions["ca"]
