"""The catalogue under encodings/ is complete, up to date, and right by the naive reference."""

import csv
import json
import runpy
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Glucose4

import rslogic as rs
from rslogic.criteria.kinds import KINDS
from rslogic.rules import METHODS
from tests import reference
from tests.reference.logic import minimal_sets
from tests.reference.losses import approximate_reducts
from tests.rules.helpers import as_reference
from tests.strategies import build

CATALOGUE = Path(__file__).parents[1] / "encodings"
# Run by its path: the name `encodings` belongs to the standard library.
SCRIPT = runpy.run_path(str(CATALOGUE / "regenerate.py"))
ENTRIES, SEEDS = SCRIPT["ENTRIES"], SCRIPT["SEEDS"]
EXACT_METHODS = [method for method in METHODS if METHODS[method].seeds]


def lines(entry, file):
    return (CATALOGUE / entry / file).read_text("utf-8").splitlines()


def implicants(entry):
    return {frozenset(line.split(", ")) for line in lines(entry, "implicants.txt")}


def naive_table(entry):
    (*names, _), *rows = csv.reader(lines(entry, "table.csv"))
    cells = tuple(tuple(None if cell == "?" else cell for cell in row[:-1]) for row in rows)
    return names, reference.Table(cells, tuple(row[-1] for row in rows))


def named(family, names):
    return {frozenset(names[at] for at in each) for each in family}


def test_every_encoding_has_a_folder_a_page_and_a_line_in_the_index():
    wanted = {f"reducts-{kind}" for kind in KINDS} | {f"rules-{each}" for each in EXACT_METHODS}
    assert wanted | {"blocks", "coverings", "cuts"} <= set(ENTRIES)
    assert {page.parent.name for page in CATALOGUE.glob("*/README.md")} == set(ENTRIES)
    index = (CATALOGUE / "README.md").read_text("utf-8")
    assert [entry for entry in ENTRIES if f"({entry}/README.md)" not in index] == []


def test_it_is_no_package():
    assert list(CATALOGUE.rglob("__init__.py")) == []


@pytest.mark.parametrize("entry", ENTRIES)
def test_the_files_are_up_to_date(entry):
    for file, text in ENTRIES[entry](CATALOGUE / entry).items():
        assert lines(entry, file) == text.splitlines(), "run: python encodings/regenerate.py"


@pytest.mark.parametrize("entry", [each for each in ENTRIES if each != "reducts-pairs"])
def test_the_implicants_are_those_of_the_dimacs_file(entry):
    cnf = rs.Cnf.read_dimacs(CATALOGUE / entry / "formula.cnf")
    assert implicants(entry) == reference.prime_implicants(cnf.clauses)


@pytest.mark.parametrize("kind", KINDS)
def test_the_implicants_are_the_reducts_of_that_kind_alone(kind):
    entry = f"reducts-{kind}"
    names, table = naive_table(entry)
    found = {each: named(reference.reducts(table, each), names) for each in KINDS}
    assert [each for each in KINDS if found[each] == implicants(entry)] == [kind]


@pytest.mark.parametrize(
    ("entry", "comparisons", "direction"),
    [
        ("within", (Fraction(5), Fraction(5), None), 0),
        ("ordered", ("decreasing", "increasing", "increasing"), 1),
        ("alike", (SCRIPT["DECLARED"]["alike"]["alike"]["town"], None, None), 0),
    ],
)
def test_the_implicants_are_the_reducts_under_the_declaration_alone(entry, comparisons, direction):
    names, plain = naive_table(f"reducts-{entry}")
    rows = tuple(tuple(int(x) if x.isdigit() else x for x in row) for row in plain.rows)
    decisions = tuple(map(int, plain.decisions)) if direction else plain.decisions
    table = reference.Table(rows, decisions, comparisons, direction)
    declared, by_equality = (named(reference.reducts(each), names) for each in (table, plain))
    assert implicants(f"reducts-{entry}") == declared != by_equality


def test_the_minimal_models_are_the_approximate_reducts():
    names, table = naive_table("reducts-pairs")
    formula = CNF(from_file=str(CATALOGUE / "reducts-pairs" / "formula.cnf"))
    with Glucose4(bootstrap_with=formula) as solver:
        models = minimal_sets(
            table.attributes,
            lambda chosen: solver.solve([-at - 1 for at in table.attributes if at not in chosen]),
        )
    assert models == approximate_reducts(table, Fraction(1, 5), "pairs", "metric", "value")
    assert implicants("reducts-pairs") == named(models, names)


def rule_text(rule, names):
    premise = " & ".join(f"{names[at]} = {value}" for at, value in sorted(rule.conditions))
    classes = ", ".join(sorted(rule.decisions))
    return f"{premise} => class " + (f"in {{{classes}}}" if "," in classes else f"= {classes}")


@pytest.mark.parametrize("method", EXACT_METHODS)
def test_the_rules_are_those_of_that_method_alone(method):
    names, table = naive_table(f"rules-{method}")
    found = {
        each: sorted(rule_text(rule, names) for rule in reference.rules(table, each))
        for each in EXACT_METHODS
    }
    listed = lines(f"rules-{method}", "rules.txt")
    assert [each for each in EXACT_METHODS if found[each] == listed] == [method]


@pytest.mark.parametrize("method", EXACT_METHODS)
def test_the_implicants_are_the_rules_of_the_seed(method):
    names, table = naive_table(f"rules-{method}")
    number, conclusion = SEEDS[method]
    seeds = table.rows
    if method == "credible":
        seeds = [reference.description(table, b) for b in sorted(reference.blocks(table), key=min)]
    cells = set(enumerate(seeds[number - 1]))
    own = [
        dict(rule.conditions)
        for rule in reference.rules(table, method)
        if rule.conditions <= cells and rule.decisions == set(conclusion)
    ]
    assert implicants(f"rules-{method}") == named(own, names)


@pytest.mark.parametrize(
    ("entry", "comparisons", "direction"),
    [
        ("within", (Fraction(5), Fraction(5), None), 0),
        ("ordered", ("increasing", "increasing"), 1),
        ("alike", (SCRIPT["DECLARED"]["alike"]["alike"]["town"], None, None), 0),
    ],
)
def test_the_rules_are_those_under_the_declaration(entry, comparisons, direction):
    names, plain = naive_table(f"rules-{entry}")
    rows = tuple(tuple(int(x) if x.isdigit() else x for x in row) for row in plain.rows)
    decisions = tuple(map(int, plain.decisions)) if direction else plain.decisions
    table = reference.Table(rows, decisions, comparisons, direction)
    rules = rs.find_rules(build(table, names), method="generalized")
    assert as_reference(rules) == reference.rules(table, "generalized")
    assert sorted(rules.texts()) == lines(f"rules-{entry}", "rules.txt")


def test_the_implicants_leave_the_blocks_of_the_first_row():
    _, table = naive_table("blocks")
    friends = reference.tolerance_class(table, 0)
    removed = [friends - block for block in reference.blocks(table) if 0 in block]
    assert implicants("blocks") == named(removed, {row: f"row {row + 1}" for row in friends})


def test_the_implicants_are_the_reducts_of_the_system():
    system = json.loads("".join(lines("coverings", "system.json")))
    coverings = [list(map(frozenset, blocks)) for blocks in system["coverings"].values()]
    reducts = reference.covering.system_reducts(coverings, system["decisions"])
    assert implicants("coverings") == named(reducts, list(system["coverings"]))


def test_the_implicants_are_the_minimal_sets_of_cuts():
    names, table = naive_table("cuts")
    cuts = {
        f"{name!r} >= {(low + high) / 2}": (at, high)
        for at, name in enumerate(names)
        for low, high in pairwise(sorted({int(row[at]) for row in table.rows}))
    }
    sides = tuple(tuple(int(row[at]) >= high for at, high in cuts.values()) for row in table.rows)
    minimal = named(reference.reducts(table._replace(rows=sides), "metric"), list(cuts))
    assert implicants("cuts") == minimal

    made = rs.discretize(rs.read_table(CATALOGUE / "cuts" / "table.csv"), "exact").cuts
    assert {f"{name!r} >= {cut}" for name in made for cut in made[name]} == min(minimal, key=len)
