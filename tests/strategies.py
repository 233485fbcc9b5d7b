"""Small tables, formulas and coverings for tests: written by hand, or drawn by Hypothesis."""

from fractions import Fraction
from string import ascii_lowercase

from hypothesis import strategies as st

import rslogic as rs
from tests import reference


def parse(text):
    """A table from "00>n *1>y": a character a cell, `*` do-not-care, `?` lost, `>` the decision.

    Every known cell and every decision is a string.
    """
    words = [word.partition(">") for word in text.split()]
    rows = tuple(tuple(None if cell == "?" else cell for cell in cells) for cells, _, _ in words)
    return reference.Table(rows, tuple(word[2] for word in words) if ">" in text else None)


ZHANG = parse("HBBLH>good L***L>bad H**LL>best HBS**>good H*B*L>good H*S*H>good")
ZHANG_NAMES = tuple("cmhwp")
RULE_NOTE = parse("000>0 010>1 001>0 110>1 111>1 111>0 001>2 101>2")
RULE_NOTE_NAMES = tuple("abc")


def attribute_name(position):
    """a, b, ..., z, aa, ab, ..."""
    before, letter = divmod(position, 26)
    return (attribute_name(before - 1) if before else "") + ascii_lowercase[letter]


def named(family, names=None):
    """Sets of positions as a set of tuples of names in column order, as the library gives them."""
    name = attribute_name if names is None else names.__getitem__
    return {tuple(map(name, sorted(positions))) for positions in family}


def build(naive, names=None):
    """The DecisionTable of a reference table; its decision, if any, is named "class"."""
    from rslogic.table import DecisionTable  # Tests of the reference alone need no numpy.

    columns = list(names or map(attribute_name, naive.attributes))
    if naive.comparisons or naive.direction:
        plain = build(naive._replace(comparisons=(), direction=0), names)
        how = dict(zip(columns, naive.comparisons, strict=False))
        how["class"] = {1: "increasing", -1: "decreasing"}.get(naive.direction)
        return rs.declare(
            plain,
            within={name: each for name, each in how.items() if isinstance(each, Fraction)},
            increasing=[name for name, each in how.items() if each == "increasing"],
            decreasing=[name for name, each in how.items() if each == "decreasing"],
            alike={name: each for name, each in how.items() if callable(each)},
        )
    if naive.decisions is None:
        return DecisionTable.from_rows(naive.rows, columns, decision=None, na=["*"])
    rows = [(*row, decision) for row, decision in zip(naive.rows, naive.decisions, strict=True)]
    return DecisionTable.from_rows(rows, [*columns, "class"], decision="class", na=["*"])


def _sizes(least, most):
    """Sizes that lean to the large end, where Hypothesis by itself leans to the trivial one."""
    return st.sampled_from([n for n in range(most, least - 1, -1) for _ in range(n - least + 1)])


@st.composite
def tables(draw, max_rows=8, max_attributes=5, missing=True, decision=True):
    """Tables that are often inconsistent and have repeats; with `missing`, often both marks.

    All rows may have a missing cell, so that none is left under missing="drop".
    """
    rng = draw(st.randoms(use_true_random=True))
    height, width = draw(_sizes(1, max_rows)), draw(_sizes(1, max_attributes))
    values = rng.choice(["01", "01", "012"])
    gaps = rng.choice([0, 0.1, 0.2, 0.4]) if missing else 0
    marks = rng.choice([["*", None], ["*", None], ["*"], [None]])
    repeats = rng.choice([0, 0.15, 0.3])
    rows = []
    for _ in range(height):
        fresh = tuple(rng.choice(marks if rng.random() < gaps else values) for _ in range(width))
        rows.append(rng.choice(rows) if rows and rng.random() < repeats else fresh)
    classes = rng.choice(["ny", "nym"])
    decisions = tuple(rng.choice(classes) for _ in rows) if decision else None
    return reference.Table(tuple(rows), decisions)


@st.composite
def declared_tables(draw, ordered, max_rows=8, max_attributes=4, alike=True):
    """Tables of numbers, with gaps, whose columns compare in a mix of ways.

    If `ordered`, the decision is, and some attributes may be.
    """
    rng = draw(st.randoms(use_true_random=True))
    height, width = draw(_sizes(1, max_rows)), draw(_sizes(1, max_attributes))
    values = rng.choice([[0, 1], [0, 1, 2, 3], [0.1, 0.4, 0.7, 1, 2], range(7)])
    gaps, marks = rng.choice([0, 0, 0.1, 0.3]), rng.choice([["*", None], ["*"], [None]])
    rows = tuple(
        tuple(rng.choice(marks if rng.random() < gaps else values) for _ in range(width))
        for _ in range(height)
    )
    like = {(u, v) for u in values for v in values if u == v or rng.random() < 0.3}
    ways = [None, Fraction(3, 10), Fraction(1), Fraction(2)]
    ways += [lambda u, v: (u, v) in like, lambda u, v: u // 2 == v // 2] * alike
    ways += ["increasing", "decreasing"] * 4 * ordered
    classes = range(rng.choice([2, 3, 4]))
    return reference.Table(
        rows,
        tuple(rng.choice(classes) for _ in rows),
        tuple(rng.choice(ways) for _ in range(width)),
        rng.choice([1, 1, -1]) if ordered else 0,
    )


@st.composite
def formulas(draw, max_variables=8, max_clauses=10):
    """Positive CNFs as lists of non-empty frozensets of positions; not absorbed, maybe empty."""
    rng = draw(st.randoms(use_true_random=True))
    variables = range(draw(_sizes(1, max_variables)))
    longest = rng.randint(min(2, len(variables)), len(variables))
    shortest = min(rng.choice([1, 2, 2]), longest)
    return [
        frozenset(rng.sample(variables, rng.randint(shortest, longest)))
        for _ in range(draw(_sizes(0, max_clauses)))
    ]


@st.composite
def coverings(draw, max_points=6, max_blocks=6, points=None):
    """Coverings of range(n) as lists of distinct frozensets; `points` fixes n."""
    rng = draw(st.randoms(use_true_random=True))
    objects = range(points or draw(_sizes(1, max_points)))
    density = rng.choice([0, 0.2, 0.4, 0.6])
    blocks = [
        {x for x in objects if rng.random() < density} for _ in range(draw(_sizes(1, max_blocks)))
    ]
    for x in objects:
        if not any(x in block for block in blocks):
            rng.choice(blocks).add(x)
    return list(dict.fromkeys(frozenset(block) for block in blocks if block))
