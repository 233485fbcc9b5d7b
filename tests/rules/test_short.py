from itertools import combinations, product

import numpy as np
import pytest

import rslogic as rs
from rslogic.relations.relation import SEMANTICS
from rslogic.rules.find import pose
from rslogic.rules.short import choosing, find, imagining, offering
from rslogic.rules.short.improving import Terms
from rslogic.rules.short.rows import ROW, RowBits
from rslogic.runtime.run import Run
from tests.strategies import build, parse
from tests.test_learning import mixed


def short(table, **options):
    return rs.find_rules(table, method="short", **options)


def noisy(rows, seed=0, classes=2, noise=0.1):
    """The class grows with a + b; c is idle."""
    random = np.random.default_rng(seed)
    cells = random.integers(4, size=(rows, 3))
    labels = (cells[:, 0] + cells[:, 1]) * classes // 7
    labels = np.where(random.random(rows) < noise, random.integers(classes, size=rows), labels)
    return rs.DecisionTable.from_rows(np.column_stack([cells, labels]), "abcd")


@pytest.mark.parametrize("seed", range(40))
def test_the_choice_is_the_best_of_every_way_to_leave_rules_out(seed):
    random, graded = np.random.default_rng(seed), seed % 4 == 0
    table = noisy(int(random.integers(30, 200)), seed, classes=3, noise=0.3)
    induction, weights = pose(table, "short", None, Run()), random.choice([0.5, 1, 2], len(table))
    ranges = induction.ranges()
    rows = RowBits.of(induction, ranges, np.arange(len(table)), weights)
    terms = Terms(ROW * int(random.integers(1, 4)) // 2, int(random.choice([2, 3, 9])), 8, graded)
    rules = [
        (int(random.integers(3)), tuple(random.choice(8, random.integers(1, 3), replace=False)))
        for _ in range(8)
    ]
    rules = sorted(rules, reverse=True) if graded else rules
    cells = np.array(table.rows())

    def cost(chosen):
        made = np.empty(len(table))
        for label, own in reversed(chosen):
            made[(cells[:, ranges[list(own), 0]] == ranges[list(own), 1]).all(axis=1)] = label
        conditions = sum(len(own) for _, own in chosen)
        return ROW * weights[made != cells[:, 3]].sum() + terms.price * conditions

    lists = [
        [*some, (last, ())]
        for size, last in product(range(terms.most_rules), range(3))
        for some in combinations(rules, size)
        if not graded or all(label >= last for label, _ in some)
    ]
    choice = choosing.Choice(rows, terms, [*rules, (0, ()), (1, ()), (2, ())], [(0, ())])
    choice.search(Run())
    assert choice.proven and choice.best in lists
    assert cost(choice.best) == min(map(cost, lists))


def test_a_pool_keeps_the_order_of_each_list():
    a, b, c, last = (0, (1,)), (1, (2,)), (0, (3,)), (1, ())
    assert choosing.pooled([[a, b, last], [b, c, a, last]], False) == [a, b, c, a, last]


def test_the_rules_behind_noise_are_found_and_no_more():
    random = np.random.default_rng(0)
    cells = random.integers(10, size=(600, 6))
    labels = ((cells[:, 0] >= 6) & (cells[:, 1] < 5)) ^ (random.random(600) < 0.08)
    rules = short(rs.DecisionTable.from_rows(np.column_stack([cells, labels]), "abcdefy"))
    assert rules.sizes.sum() == 2 and rules.choice["proven"]
    assert {name for rule in rules for name in rule.conditions} == {"a", "b"}
    assert "the first match decides; proven best of" in repr(rules)


@pytest.mark.parametrize("missing", SEMANTICS)
def test_each_row_is_decided_by_the_first_rule_that_matches(missing, tmp_path):
    table = mixed(200, gaps=0.15)
    rules = short(table, missing=missing)
    rules.save(tmp_path / "rules.json")
    loaded = rs.load_rules(tmp_path / "rules.json")
    assert (loaded, loaded.choice, rules.sizes[-1]) == (rules, rules.choice, 0)
    made, decided, taken = rs.predict(loaded, table), np.zeros_like(rules.decided), set()
    for at, rule in enumerate(rules):
        for row in set(rule.rows) - taken:
            assert (made.rules_of(row), {made[row]}) == ((at,), rule.decisions)
            decided[at, table.target.codes[row]] += 1
        taken |= set(rule.rows)
    assert np.array_equal(decided, rules.decided)
    assert set(made.match) == {"one"} and made.accuracy > 0.7


def test_noise_mostly_gives_no_rule_but_the_last():
    assert sum(len(short(noisy(100, seed, noise=1))) == 1 for seed in range(10)) > 5


def test_numbers_that_were_cut_are_not_said_to_be_compared_by_value():
    for method in ("short", "mlem2", "sampled"):
        assert "value by value" not in repr(rs.find_rules(mixed(60), method=method))


def test_made_up_rows_are_in_no_count():
    table = noisy(150, noise=0.2)
    assert imagining.imagined_weight(pose(table, "short", None, Run()), 0.15) == 450
    rules = short(table)
    assert rules.decided.sum(axis=0).tolist() == np.bincount(table.target.codes).tolist()
    assert rules.matched[-1] == 150


def test_one_seed_gives_one_list_on_any_number_of_threads():
    table = noisy(400, classes=4, noise=0.3)
    one, two = (short(table, jobs=jobs) for jobs in (1, 2))
    assert (one, one.choice) == (two, two.choice)


@pytest.mark.parametrize("most", [1, 2, 4])
def test_bounds_hold(most):
    table = noisy(300, classes=4, noise=0)
    assert len(short(table, max_rules=most)) == most
    assert short(table, max_size=most - 1).sizes.max() <= most - 1


@pytest.mark.parametrize("falling", [[], ["d"], ["a", "c"]])
def test_a_better_row_never_gets_a_worse_class(falling):
    signs = np.array([-1 if name in falling else 1 for name in "abcd"])
    table = rs.DecisionTable.from_rows(np.array(noisy(200, 1, 4, 0.3).rows()) * signs, "abcd")
    rules = short(rs.declare(table, increasing="all", decreasing=falling))
    grid = rs.DecisionTable.from_rows(list(product(range(4), repeat=3)) * signs[:3], "abc", None)
    made = signs[3] * np.reshape(rs.predict(rules, grid)[:], (4, 4, 4))
    assert all((np.diff(made, axis=axis) >= 0).all() for axis in range(3))
    assert len(np.unique(made)) > 2


def test_a_tolerance_gives_intervals_round_values():
    table = rs.DecisionTable.from_rows([[n % 30, 8 <= n % 30 <= 12] for n in range(90)], "ad")
    assert str(short(rs.declare(table, within=2))[0]) == "8 <= a <= 12 => d = True"


def test_weights_count_as_rows():
    table = build(parse("0>n " * 30 + "1>n " * 20 + "1>y " * 10))
    assert set(rs.predict(short(table), table)) == {"n"}
    for weights in (
        {"class_weight": "balanced"},
        {"sample_weight": [1] * 30 + [0] * 20 + [1] * 10},
    ):
        assert rs.predict(short(table, **weights), table) == ["n"] * 30 + ["y"] * 30
    many = short(table, sample_weight=np.arange(1, 61) ** 8.0)
    assert rs.predict(many, table)[-1] == "y"


def test_large_tables_are_searched_in_part_and_counted_whole(monkeypatch):
    monkeypatch.setattr(find, "MOST_ROWS", 200)
    monkeypatch.setattr(offering, "MOST_CONDITIONS", 40)
    rules = short(mixed(600, gaps=0))
    assert rules.decided.sum() == 600 and rs.predict(rules, mixed(300, 1, 0)).accuracy > 0.9


def test_a_choice_that_was_cut_short_says_so(monkeypatch):
    late = short(noisy(100), timeout=0)
    assert (late.status, len(late), late.choice["proven"]) == ("timeout", 1, False)
    monkeypatch.setattr(choosing, "MOST_WORDS", 0)
    assert "not proven best" in repr(short(noisy(100)))


@pytest.mark.parametrize("text", ["0>n", "0>n 1>n", ">n >y >y", "?>n ?>y ?>y", "0>n 1>y"])
def test_a_table_with_little_to_learn_from(text):
    assert short(build(parse(text))).sizes[-1] == 0


@pytest.mark.parametrize(
    "options",
    [{"min_support": 0.1}, {"limit": 3}, {"target": 0}, {"max_rules": 0}, {"sample_weight": [1]}],
)
def test_what_has_no_meaning_is_refused_by_name(options):
    with pytest.raises(rs.OptionError, match=next(iter(options))):
        short(noisy(20), **options)


def test_the_strongest_of_each_class_are_no_longer_a_list():
    table = build(parse("00>0 01>0 10>1 11>1"))
    assert "first match" in repr(rs.strongest_rules(table, 2, method="short"))
    assert "first match" not in repr(rs.strongest_rules(table, 2, per_class=True, method="short"))
