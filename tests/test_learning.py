import pickle
from math import inf

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.cuts import methods
from rslogic.learning.recipe import Recipe, learn
from rslogic.relations.relation import SEMANTICS
from rslogic.rules import METHODS
from rslogic.rules.greedy import sampling
from tests import reference
from tests.public import DATA, needs_public_tables
from tests.reference.relations import tells_apart
from tests.strategies import build, parse, tables


def mixed(rows, seed=0, gaps=0.1):
    """Two measurements and a colour decide the class; a third number is noise."""
    random = np.random.default_rng(seed)
    numbers, colours = random.random((rows, 3)).round(2), random.choice(list("rgb"), rows)
    classes = np.where((numbers[:, 0] > 0.5) & (colours != "r"), "p", "q")
    classes[numbers[:, 1] < 0.2] = "s"
    cells = np.column_stack([numbers.astype(object), colours])
    cells[random.random(cells.shape) < gaps] = None
    return rs.DecisionTable.from_rows(np.column_stack([cells, classes]), [*"xyz", "colour", "d"])


def facts(rule):
    return frozenset(rule.conditions.items()), rule.decisions, rule.support, rule.confidence


@given(tables(), st.sampled_from(list(SEMANTICS)))
def test_sampled_rules_are_prime_implicants_of_rows_and_every_row_has_one(naive, missing):
    rows = reference.universe(naive, missing)
    assume(rows)
    table = build(naive)
    drawn = set(map(facts, learn(table, Recipe(missing=missing, limit=60))))
    allowed = set()
    for x in rows:
        row, decision = naive.rows[x], frozenset([naive.decisions[x]])
        rivals = (naive.rows[y] for y in rows if naive.decisions[y] not in decision)
        clauses = [
            {a for a in naive.attributes if tells_apart(row[a], other[a], missing)}
            for other in rivals
        ]
        own = set()
        for chosen in reference.minimal_sets(
            naive.attributes, lambda some, all_of=clauses: all(c & set(some) for c in all_of if c)
        ):
            cells = frozenset((a, None if row[a] == "*" else row[a]) for a in chosen)
            rule = reference.measure_rule(naive, cells, decision, missing)
            named = frozenset((table.attributes[a], value) for a, value in cells)
            own.add((named, decision, rule.support, rule.confidence))
        assert own & drawn
        allowed |= own
    assert drawn <= allowed


@pytest.mark.parametrize("missing", SEMANTICS)
@pytest.mark.parametrize("rows", [63, 64, 65, 200])
def test_interval_rules_are_measured_on_the_table(rows, missing):
    table = mixed(rows)
    rules = learn(table, Recipe(missing=missing, limit=150))
    decisions, total = table.target.cells(), sum(rules.vocabulary.class_sizes)
    assert len(set(rules)) == len(rules) > 10
    for at, rule in enumerate(rules):
        matching = rules.matching_rows(at, table)
        hits = sum(decisions[row] in rule.decisions for row in matching)
        assert rule.confidence * len(matching) == hits
        assert rule.support * total == hits or missing == "tolerance"  # a gap backs no rule


def test_no_end_of_an_interval_can_be_spared():
    table = mixed(120, gaps=0)
    rows = [dict(zip([*table.attributes, "d"], row, strict=True)) for row in table.rows()]

    def is_certain(conditions, decisions):
        return all(
            row["d"] in decisions
            for row in rows
            if all(row[a] == v if a == "colour" else row[a] in v for a, v in conditions.items())
        )

    for rule in learn(table, Recipe(limit=200)):
        assert is_certain(rule.conditions, rule.decisions)
        for name, value in rule.conditions.items():
            looser = [{a: v for a, v in rule.conditions.items() if a != name}]
            if name != "colour":
                wider = {rs.Interval(-inf, value.high), rs.Interval(value.low, inf)} - {value}
                looser += [{**rule.conditions, name: each} for each in wider]
            assert not any(is_certain(each, rule.decisions) for each in looser)


def test_one_seed_gives_one_classifier_on_any_number_of_threads():
    table = mixed(700)
    one, two = (learn(table, Recipe(seed=3), jobs=jobs) for jobs in (1, 2))
    assert one == two and np.array_equal(one.weights, two.weights)
    assert learn(table, Recipe(seed=4)) != one


def test_every_row_has_an_equal_say():
    made = learn(build(parse("0>n 0>n 0>n 1>y")), Recipe(limit=8))
    assert list(map(str, made)) == ["a = 0 => class = n", "a = 1 => class = y"]
    assert made.weights.tolist() == [6, 2]
    assert not made.complete


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_from_numbers(method):
    made = learn(mixed(300, gaps=0), Recipe(method=method, discretize="mdl"))
    assert rs.predict(made, mixed(300, 1, gaps=0)).accuracy > 0.95
    assert pickle.loads(pickle.dumps(made)).table is None


def test_a_vote_weighs_as_the_rows_that_the_rule_is_right_on():
    table, own = mixed(90), np.random.default_rng(0).random(90)
    plain = rs.find_rules(table, method="mlem2")
    weighted = rs.find_rules(table, method="mlem2", sample_weight=own, class_weight={"s": 3})
    decisions = np.array(table.target.cells())
    own = own * np.where(decisions == "s", 3, 1)
    means = [
        np.mean([own[x] for x in rule.rows if decisions[x] in rule.decisions]) for rule in plain
    ]
    assert weighted == plain
    assert weighted.weights == pytest.approx(plain.weights * means / own.max())


def test_a_row_of_no_weight_takes_no_part():
    table, kept, recipe = mixed(60), np.arange(60) % 3 > 0, Recipe(limit=100)
    assert learn(table, recipe, sample_weight=kept) == learn(table.take(kept), recipe)


def test_a_wide_table_is_cut_a_part_at_a_time(monkeypatch):
    table = mixed(50)
    whole = rs.discretize(table, "mdl")
    monkeypatch.setattr(methods, "_CELLS_AT_ONCE", 1)
    assert rs.discretize(table, "mdl") == whole
    with pytest.raises(rs.OutOfTimeError, match="cutting numbers"):
        rs.discretize(table, "auto", timeout=0)
    assert rs.find_rules(table, method="sampled", timeout=0).status == "timeout"


def test_bounds_filter_the_sample():
    table = mixed(200)
    everything = learn(table)
    some = learn(table, Recipe(max_size=2, min_support=0.05, min_confidence=1))
    wanted = (everything.sizes <= 2) & (everything.support >= 0.05) & (everything.confidence == 1)
    assert 0 < len(some) < len(everything) and some == everything[wanted]
    nothing = learn(table, Recipe(min_support=1))
    assert set(rs.predict(nothing, table).match) == {"none"}


@pytest.mark.parametrize(("bound", "value"), [("MOST_ROWS", 100), ("MOST_BITS", 30_000)])
def test_a_large_table_is_sampled_by_class(monkeypatch, bound, value):
    monkeypatch.setattr(sampling, bound, value)
    table = mixed(400)
    sizes = learn(table).vocabulary.class_sizes
    assert sum(sizes) == 100
    assert np.allclose(sizes, np.bincount(table.target.codes) / 4, atol=1)


def test_sampled_rules_can_be_saved(tmp_path):
    made, new = learn(mixed(100)), mixed(100, 1)
    made.save(tmp_path / "rules.json")
    loaded = rs.load_rules(tmp_path / "rules.json")
    assert rs.predict(loaded, new) == rs.predict(made, new)
    assert np.array_equal(loaded.weights, made.weights)
    assert np.array_equal(made[3:9].weights, made.weights[3:9])


def test_auto_keeps_a_rare_value_among_few():
    table = rs.DecisionTable.from_rows(
        [[0 if n else 1, n, "d"] for n in range(99)] + [[2, 99, "d"]], "abc"
    )
    assert rs.discretize(table, "auto", bins=4).cuts == {"a": (0.5, 1.5), "b": (24.5, 49.5, 74.5)}


@pytest.mark.parametrize("method", ["sampled", "credible", "mlem2"])
def test_running_out_of_time_gives_no_classifier(method):
    with pytest.raises(rs.OutOfTimeError):
        learn(mixed(50), Recipe(method=method, discretize="exact"), timeout=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lem"}, "unknown method 'lem'"),
        ({"missing": "skip"}, "unknown missing-value semantics"),
        ({"discretize": "even"}, "unknown discretisation method"),
        ({"limit": 0}, "limit must be"),
        ({"limit": 10**12}, "limit must be"),
        ({"seed": -1}, "seed must be"),
        ({"seed": None}, "seed must be"),
        ({"min_support": 2}, "min_support must be"),
        ({"approximation": "upper"}, "mlem2"),
        ({"method": "mlem2", "max_rules": 3}, "it is for 'short'"),
        ({"method": "short", "cover": True}, "omit cover"),
        ({"class_weight": "even"}, "class_weight must be"),
        ({"class_weight": {"z": 2}}, "unknown class 'z'"),
        ({"class_weight": {"p": -1}}, "not negative"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(rs.OptionError, match=message):
        learn(mixed(20), Recipe(**options))


@needs_public_tables
@pytest.mark.parametrize("name", ["soybean", "splice", "arrhythmia"])
def test_the_default_is_bounded_where_rules_are_millions(name):
    table = rs.read_table(DATA / f"{name}.arff")
    made = learn(table)
    assert len(made) <= sampling.FEWEST_DRAWS
    assert rs.predict(made, table).accuracy > 0.95
