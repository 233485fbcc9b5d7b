from math import comb

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import rslogic as rs
from tests import reference
from tests.forcing import ENGINES, both_step_sizes
from tests.logic.test_engines import cnf_of
from tests.strategies import formulas, named


def _joined(sign, meaning):
    def join(left, right):
        return f"({left[0]} {sign} {right[0]})", lambda s: meaning(left[1](s), right[1](s))

    return join


def _counted(function, number, operands):
    def holds(chosen):
        true = sum(test(chosen) for _, test in operands)
        return true <= number if function == "atmost" else true >= number

    return f"{function}({number}, {','.join(text for text, _ in operands)})", holds


constraints = st.recursive(
    st.sampled_from("abcdef").map(lambda name: (name, lambda chosen: name in chosen)),
    lambda inner: st.one_of(
        inner.map(lambda each: (f"~{each[0]}", lambda chosen: not each[1](chosen))),
        st.builds(_joined("&", lambda p, q: p and q), inner, inner),
        st.builds(_joined("|", lambda p, q: p or q), inner, inner),
        st.builds(_joined("^", lambda p, q: p != q), inner, inner),
        st.builds(_joined("->", lambda p, q: q or not p), inner, inner),
        st.builds(_joined("<->", lambda p, q: p == q), inner, inner),
        st.builds(
            _counted,
            st.sampled_from(["atmost", "atleast"]),
            st.integers(0, 4),
            st.lists(inner, min_size=1, max_size=5),
        ),
    ),
    max_leaves=6,
)
"""A formula's text, and the test that it stands for."""


@pytest.mark.parametrize("engine", ENGINES)
@both_step_sizes
@given(formulas(), constraints, st.sampled_from([None, None, 2]))
def test_a_constraint_filters_the_primes(engine, steps, clauses, constraint, max_size):
    text, holds = constraint
    primes = named(reference.prime_implicants(clauses))
    expected = sorted(p for p in primes if holds(p) and len(p) <= (max_size or 99))
    options = {"where": text, "engine": engine, "max_size": max_size}
    with steps():
        assert sorted(rs.prime_implicants(cnf_of(clauses), **options)) == expected
        assert rs.count_implicants(cnf_of(clauses), **options).count == len(expected)


def test_precedence_quotes_and_sympy():
    names = ["x-ray", "body temp", 'a"b', "age"]
    cnf = rs.Cnf.from_clauses([names[:2], names[2:]], names)
    x, t, q, age = map(sympy.Symbol, names)
    for text, expression in [
        ('x-ray & age | "body temp" & !age', x & age | t & ~age),
        ("""~('body temp' ^ "a""b")""", sympy.Equivalent(t, q)),
        ("x-ray->age", x >> age),
        ("x-ray<->age -> 'body temp'", sympy.Equivalent(x, age >> t)),
        ('age & x-ray | ~age & "body temp"', sympy.ITE(age, x, t)),
    ]:
        expected = [
            prime
            for prime in rs.prime_implicants(cnf)
            if expression.subs({sympy.Symbol(name): name in prime for name in names})
        ]
        assert list(rs.prime_implicants(cnf, where=text)) == expected
        assert list(rs.prime_implicants(cnf, where=expression)) == expected


def test_a_name_may_look_like_a_word_of_the_language():
    cnf = rs.Cnf.from_clauses([["not", "atmost", "a,b"]])
    for where, name in [("not", "not"), ("atmost", "atmost"), ("atleast(1, 'a,b') & a,b", "a,b")]:
        assert list(rs.prime_implicants(cnf, where=where)) == [(name,)]


@pytest.mark.parametrize("engine", ["search", "sat"])
@pytest.mark.parametrize(("pairs", "most"), [(8, 3), (24, 1), (9, 4)])
def test_counting_many_names(engine, pairs, most):
    cnf = rs.Cnf.from_clauses([f"x{i}", f"y{i}"] for i in range(pairs))
    xs, ys = (", ".join(f"{letter}{i}" for i in range(pairs)) for letter in "xy")
    for where in f"atmost({most}, {xs})", f"atleast({pairs - most}, {ys})":
        found = rs.count_implicants(cnf, where=where, engine=engine)
        assert found.count == sum(comb(pairs, size) for size in range(most + 1))


def test_a_formula_with_too_many_cubes_goes_to_sat():
    cnf = rs.Cnf.from_clauses([f"x{i}", f"x{i + 1}"] for i in range(19))
    parity = " ^ ".join(cnf.variables)
    odd = [prime for prime in rs.prime_implicants(cnf) if len(prime) % 2]
    assert list(rs.prime_implicants(cnf, where=parity)) == odd


@pytest.mark.parametrize("engine", ["search", "sat"])
def test_a_constraint_is_quick_where_the_family_is_out_of_reach(engine):
    cnf = rs.Cnf.from_clauses([f"x{i}", f"y{i}"] for i in range(80))
    where = " & ".join(f"~y{i}" for i in range(78))
    assert len(rs.prime_implicants(cnf, where=where, engine=engine)) == 4


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("", "at its end"),
        ("a b", "before 'b'"),
        ("(a", "closing bracket"),
        ('a & "b', "attribute's name"),
        ("not a", "write ~ for 'not'"),
        ("a AND b", "write & for 'AND'"),
        ("(a or(b))", r"write \| for 'or'"),
        ("a <-> b <-> a", "brackets"),
        ("atmost(a, b)", "whole number"),
        ("atleast(-1, a)", "whole number"),
        ("atleast(1, a b)", "a comma"),
        ("atmost(1," * 1000, "nested"),
        ("a & z", "unknown attribute"),
        ("__import__('os')", "unknown attribute"),
        ("(" * 10_000 + "a", "nested"),
        ("~" * 10_000 + "a", "nested"),
        ("a -> " * 1000 + "a", "nested"),
        ("a & " * 10_000 + "a", "names"),
        (sympy.Symbol("a") + 1, "Boolean"),
    ],
    ids=range(19),
)
def test_bad_constraints(where, cause):
    with pytest.raises(rs.RslogicError, match=cause):
        rs.prime_implicants(rs.Cnf.from_clauses([["a", "b"]]), where=where)
