import io
import random

import numpy as np
import pytest
import sympy
from hypothesis import given

import rslogic as rs
from rslogic.logic import absorption
from rslogic.runtime.run import Run
from tests.forcing import both_step_sizes
from tests.strategies import formulas


def minimal(family):
    family = set(map(frozenset, family))
    return {each for each in family if not any(other < each for other in family)}


@both_step_sizes
@given(formulas())
def test_clauses_are_absorbed(steps, clauses):
    with steps():
        cnf = rs.Cnf.from_clauses(clauses)
    assert sorted(map(sorted, minimal(clauses)), key=lambda c: (len(c), c)) == list(
        map(list, cnf.clauses)
    )


@pytest.mark.parametrize("variables", [18, 70])
@pytest.mark.parametrize("indexed", [10, absorption.ABSORBERS])
def test_absorption_over_several_blocks_of_the_index_and_beyond(variables, indexed, monkeypatch):
    monkeypatch.setattr(absorption, "ABSORBERS", indexed)
    rng = random.Random(0)
    pool = rng.sample(range(variables), 18)
    clauses = [rng.sample(pool, rng.randint(6, 9)) for _ in range(2500)]
    cnf = rs.Cnf.from_clauses(clauses, range(variables))
    assert len(cnf) > 1024
    assert set(map(frozenset, cnf.clauses)) == minimal(clauses)
    halves = [rs.Cnf.from_clauses(clauses[i::2], range(variables)).packed for i in (0, 1)]
    assert (absorption.merge(halves[0], np.vstack(halves), variables, Run()) == cnf.packed).all()


def test_names_survive_dimacs(tmp_path):
    names = ["body temp", "a\np cnf 1 1", 'say "x"', "żółć", "7", "", "\u2028", "unused"]
    cnf = rs.Cnf.from_clauses([names[:3], names[2:7]], names)
    cnf.write_dimacs(tmp_path / "f.cnf")
    assert rs.Cnf.read_dimacs(tmp_path / "f.cnf") == cnf


@pytest.mark.parametrize(
    "text",
    [
        b"p cnf 3 2\n1 2 0\n2 3 0\n",
        b"\xef\xbb\xbfc hello\r\np  cnf 3  2\r\n\r\n 1\t2 0 2\r\n3 0\r\n%\r\n0\r\n",
        "p cnf 3 2\n1 2 0\n2 3 0".encode("utf-16"),
    ],
)
def test_dimacs_as_others_write_it(text):
    assert rs.Cnf.read_dimacs(io.BytesIO(text)).clauses == (("1", "2"), ("2", "3"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a DIMACS"),
        ("1 2 0", "line 1"),
        ("p cnf 2 1\n1 -2 0", "line 2: a negative"),
        ("p cnf 2 1\n1 3 0", "variable 3"),
        ("p cnf 2 1\n1 x 0", "numbers"),
        ("p cnf 2 2\n1 0", "promises 2"),
        ("p cnf 2 1\n1 2", "cut short"),
        ("p cnf 99999999999 1\n1 0", "at most"),
        ('c variable 1 "2"\np cnf 2 1\n1 0', "same name"),
    ],
)
def test_bad_dimacs(text, cause):
    with pytest.raises(rs.RslogicError, match=cause):
        rs.Cnf.read_dimacs(io.StringIO(text))


def test_to_sympy_never_parses_a_name():
    a, b, c = map(sympy.Symbol, ["a b", "__import__('os')", "E"])
    assert rs.Cnf.from_clauses([[a.name, b.name], [c.name]]).to_sympy() == (a | b) & c


def test_a_clause_given_as_one_string_is_refused():
    with pytest.raises(rs.InputError, match="list of names"):
        rs.Cnf.from_clauses(["ab", "bc"])


def test_a_negative_number_is_a_negation_as_in_dimacs():
    with pytest.raises(rs.InputError, match="-1 is a negated variable"):
        rs.Cnf.from_clauses([[1, 2], [-1, 3]])
    assert rs.Cnf.from_clauses([["-1", 0]]).variables == (0, "-1")
