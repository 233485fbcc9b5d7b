import csv

import pytest
from dratify import check_proof, parse_dimacs
from hypothesis import given, settings
from hypothesis import strategies as st

import rslogic as rs
from rslogic.reducts import certificates
from tests import reference
from tests.benchmarks.workloads import as_table, uniform
from tests.strategies import attribute_name, build, parse, tables


def accepted(folder, formula=None):
    formula = formula or (folder / "formula.cnf").read_text()
    return check_proof(parse_dimacs(formula), (folder / "proof.drup").read_text()).ok


def without_last_clause(folder):
    lines = (folder / "formula.cnf").read_text().splitlines()[:-1]
    at = next(at for at, line in enumerate(lines) if line.startswith("p cnf"))
    lines[at] = f"p cnf {lines[at].split()[2]} {len(lines) - at - 1}"
    return "\n".join(lines)


@settings(max_examples=40)
@given(
    tables(max_rows=12),
    st.sampled_from(reference.KINDS[:4]),
    st.sampled_from(["tolerance", "lost"]),
)
def test_true_claims_are_proved_and_false_ones_refuted(tmp_path_factory, naive, kind, missing):
    table, folder = build(naive), tmp_path_factory.mktemp("proof")
    options = {"kind": kind, "missing": missing}
    reducts = list(rs.find_reducts(table, **options))
    assert rs.certify_complete(table, reducts[:-1], folder, **options) == reducts[-1]
    assert len(rs.certify_shortest(table, len(reducts[0]) + 1, folder, **options)) == len(
        reducts[0]
    )
    assert not list(folder.iterdir())

    assert rs.certify_shortest(table, len(reducts[0]), folder, **options) is None
    assert accepted(folder)
    assert rs.certify_complete(table, reducts, folder, **options) is None
    assert accepted(folder)
    assert not accepted(folder, without_last_clause(folder))

    pairs = list(csv.DictReader((folder / "pairs.csv").read_text().splitlines()))
    assert [tuple(pair["attributes"].split(", ")) for pair in pairs] == list(
        rs.encode(table, **options).clauses
    )
    for pair in pairs:
        x, y = int(pair["row"]) - 1, int(pair["other_row"]) - 1
        apart = [
            a
            for a in naive.attributes
            if y not in reference.tolerance_class(naive, x, [a], missing)
        ]
        assert ", ".join(map(attribute_name, apart)) == pair["attributes"]
        assert kind == "information" or naive.decisions[x] != naive.decisions[y]


def test_a_proof_that_needs_learning(tmp_path):
    table = as_table(uniform(40, 14, 3))
    reducts = rs.find_reducts(table)
    rs.certify_complete(table, reducts, tmp_path)
    assert len((tmp_path / "proof.drup").read_text().splitlines()) > 50
    assert accepted(tmp_path) and not accepted(tmp_path, without_last_clause(tmp_path))
    rs.certify_shortest(table, len(reducts[0]), tmp_path)
    assert accepted(tmp_path)


def test_a_large_formula_gives_only_the_clauses_that_the_proof_needs(tmp_path, monkeypatch):
    monkeypatch.setattr(certificates, "CLAUSES_AT_ONCE", 1)
    table = as_table(uniform(40, 14, 3))
    reducts, clauses = rs.find_reducts(table), rs.encode(table).clauses
    assert rs.certify_complete(table, reducts[1:], tmp_path) == reducts[0]
    assert rs.certify_shortest(table, len(reducts[0]) + 1, tmp_path) in reducts
    assert rs.certify_complete(table, reducts, tmp_path) is None and accepted(tmp_path)
    assert rs.certify_shortest(table, len(reducts[0]), tmp_path) is None and accepted(tmp_path)
    pairs = csv.DictReader((tmp_path / "pairs.csv").read_text().splitlines())
    assert {tuple(pair["attributes"].split(", ")) for pair in pairs} < set(clauses)


def test_there_is_no_proof_without_a_formula(tmp_path):
    with pytest.raises(rs.OptionError, match="no CNF"):
        rs.certify_shortest(build(parse("0>0 1>0 *>1")), 1, tmp_path, kind="distribution")


@pytest.mark.parametrize("after_a_certificate", [False, True])
@pytest.mark.parametrize("name", ["README.txt", "pairs.csv", "formula.cnf", "proof.drup"])
def test_no_file_of_the_user_is_replaced(tmp_path, name, after_a_certificate):
    table = build(parse("00>0 11>1"))
    if after_a_certificate:
        rs.certify_shortest(table, 1, tmp_path)
    (tmp_path / name).write_text("mine")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    with pytest.raises(rs.OptionError, match=f"would replace .*{name}"):
        rs.certify_shortest(table, 1, tmp_path)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before
