"""Discretisation, against naive forms of each method."""

import io
import random
from collections import Counter
from itertools import combinations, pairwise
from math import inf, log2, nextafter

import pytest

from rslogic.cuts import METHODS
from rslogic.errors import InputError, OptionError
from rslogic.table import DONT_CARE, DecisionTable, Interval, apply_cuts, candidate_cuts, read_cuts


def line(xs, classes=None):
    return DecisionTable.from_rows(zip(xs, classes or range(len(xs)), strict=True), "xd")


def random_rows(seed):
    rng = random.Random(seed)
    gaps = rng.choice([0, 0, 0.2, 0.5])
    rows = []
    for _ in range(rng.randint(1, 40)):
        x, y, z = rng.randrange(9), rng.randrange(30) / 4, rng.randrange(3)
        d = (x // 3 + (y > 5)) if rng.random() < 0.9 else 0
        rows.append([*(None if rng.random() < gaps else v for v in (x, y, z, rng.choice("ab"))), d])
    return rows


def midpoints(cells):
    return [(a + b) / 2 for a, b in pairwise(sorted(set(cells) - {None}))]


def naive_mdl(pairs):
    def entropy(part):
        return -sum(
            n / len(part) * log2(n / len(part)) for n in Counter(d for _, d in part).values()
        )

    def halves(cut):
        return [p for p in pairs if p[0] < cut], [p for p in pairs if p[0] > cut]

    def cost(cut):
        return round(sum(len(half) * entropy(half) for half in halves(cut)) / len(pairs), 10)

    def spread(part):
        return len({d for _, d in part}) * entropy(part)

    cut = min(midpoints(x for x, _ in pairs), key=cost, default=None)
    if cut is None:
        return []
    below, above = halves(cut)
    delta = (
        log2(3 ** len({d for _, d in pairs}) - 2) - spread(pairs) + spread(below) + spread(above)
    )
    if entropy(pairs) - cost(cut) <= (log2(len(pairs) - 1) + delta) / len(pairs):
        return []
    return [*naive_mdl(below), cut, *naive_mdl(above)]


def naive_discernibility(rows):
    def parts(pair, at, cut):
        a, b = pair[0][at], pair[1][at]
        return None not in (a, b) and (a < cut) != (b < cut)

    pairs = [(a, b) for a, b in combinations(rows, 2) if a[4] != b[4] and not parts((a, b), 3, "b")]
    candidates = [(at, cut) for at in range(3) for cut in midpoints(row[at] for row in rows)]
    chosen = []
    while pairs := [pair for pair in pairs if any(parts(pair, *each) for each in candidates)]:
        chosen.append(max(candidates, key=lambda each: sum(parts(pair, *each) for pair in pairs)))
        pairs = [pair for pair in pairs if not parts(pair, *chosen[-1])]
    return {"xyz"[at]: tuple(sorted(cut for j, cut in chosen if j == at)) for at in range(3)}


@pytest.mark.parametrize("seed", range(40))
def test_supervised_methods_match_their_definitions(seed):
    rows = random_rows(seed)
    table = DecisionTable.from_rows(rows, "xyzsd")
    assert METHODS["discernibility"](table, list("xyz"), 2) == naive_discernibility(rows)
    assert METHODS["mdl"](table, list("xyz"), 2) == {
        name: tuple(naive_mdl([(row[at], row[4]) for row in rows if row[at] is not None]))
        for at, name in enumerate("xyz")
    }


@pytest.mark.parametrize("method", METHODS)
def test_cuts_are_sorted_between_values_in_any_row_order(method):
    for seed in range(30):
        rows = random_rows(seed)
        cuts = METHODS[method](DecisionTable.from_rows(rows, "xyzsd"), list("xyz"), 4)
        random.Random(seed).shuffle(rows)
        assert METHODS[method](DecisionTable.from_rows(rows, "xyzsd"), list("zyx"), 4) == cuts
        for at, name in enumerate("xyz"):
            values = {row[at] for row in rows} - {None}
            assert list(cuts[name]) == sorted(set(cuts[name]) - values)
            assert all(min(values) < cut < max(values) for cut in cuts[name])


@pytest.mark.parametrize(
    ("method", "xs", "bins", "cuts"),
    [
        ("width", [0, 1, 12], 4, (3, 6, 9)),
        ("width", [1, 2, 3], 2, (1.5,)),
        ("width", [0.1, 0.2, 0.3, 0.5], 2, (0.25,)),
        ("width", [-inf, 0, 4, inf], 2, (2,)),
        ("width", [-1.5e308, 1.5e308], 2, (0,)),
        ("frequency", [1, 2, 3, 4, 5, 600], 3, (2.5, 4.5)),
        ("frequency", [1, 1, 1, 1, 1, 2], 3, (1.5,)),
        ("frequency", [5, 5, None], 3, ()),
        ("discernibility", [0.1, 0.2, inf], 2, (0.15, 1.2)),
    ],
)
def test_known_cuts(method, xs, bins, cuts):
    assert METHODS[method](line(xs), ["x"], bins) == {"x": cuts}


def test_discernibility_without_a_decision_separates_all_rows():
    table = DecisionTable.from_rows([[1], [2], [2], [4]], "x", None)
    assert METHODS["discernibility"](table, ["x"], 2) == {"x": (1.5, 3)}


def test_candidates_part_even_neighbouring_floats():
    table = line([1.0, nextafter(1.0, 2), 3.0])
    assert len(apply_cuts(table, {"x": candidate_cuts(table, "x")}).conditions[0].values) == 3


def test_every_number_falls_in_a_bin():
    rows = [(x, "y") for x in (-9, 1.5, 99, inf, None, "*", "2")]
    table = apply_cuts(DecisionTable.from_rows(rows, "xd", na="*"), {"x": [1.5, 200, 100, 1.5]})
    low, middle, top = Interval(-inf, 1.5), Interval(1.5, 100), Interval(200, inf)
    assert table.conditions[0].cells() == [low, middle, middle, top, None, None, middle]
    assert table.conditions[0].codes[5] == DONT_CARE
    assert list(map(str, table.conditions[0].values)) == ["(-inf, 1.5)", "[1.5, 100)", "[200, inf)"]
    assert 1.5 in middle and 1.5 not in low and inf in top and None not in low
    assert table.take([0]).cuts == table.select(["x"]).cuts == {"x": (1.5, 100, 200)}
    assert table.select([]).cuts == {}


def test_refusals():
    with pytest.raises(OptionError, match="not numeric"):
        METHODS["width"](line(["a", "b"]), ["x"], 2)
    with pytest.raises(OptionError, match="bins"):
        METHODS["frequency"](line([1, 2]), ["x"], 1)
    with pytest.raises(OptionError, match="needs a decision"):
        METHODS["mdl"](DecisionTable.from_rows([[1]], "x", None), ["x"], 2)
    with pytest.raises(OptionError, match="unknown column 'y'"):
        apply_cuts(line([1]), {"y": [1]})
    with pytest.raises(InputError, match="'tall'"):
        apply_cuts(line([1, "tall"]), {"x": [1]})


def test_cuts_by_hand():
    text = '{"age ": [65, 18], "wiek": 3}'
    assert read_cuts(io.BytesIO(text.encode("utf-16"))) == {"age": (18, 65), "wiek": (3,)}
    for wrong in ("", "[1]", '{"a": ["1"]}', '{"a": [NaN]}', '{"a": [true]}', '{"a": 1, "a": 2}'):
        with pytest.raises(InputError):
            read_cuts(io.StringIO(wrong))
