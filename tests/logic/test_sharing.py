"""Counting by a diagram gives what listing gives."""

import itertools
import signal
from collections import Counter
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rslogic as rs
from rslogic.logic.counting import sharing
from rslogic.runtime import tasks
from tests import reference
from tests.benchmarks import formulas as families
from tests.logic.test_engines import cnf_of, random_cnf
from tests.strategies import formulas, named

ROOMY = sharing.MOST_BYTES


@contextmanager
def always_sharing(most_bytes):
    """On any formula, an arm at a time, in a diagram that must grow."""
    with pytest.MonkeyPatch.context() as patch:
        settings = {"LEAST_SLACK": -999, "SLICE_WORDS": 0, "FIRST_NODES": 1}
        for name, value in {**settings, "MOST_BYTES": most_bytes}.items():
            patch.setattr(sharing, name, value)
        patch.setattr(tasks, "ALONE_SECONDS", -1)
        yield


def perrin(n):
    a, b, c = 3, 0, 2
    for _ in range(n):
        a, b, c = b, c, a + b
    return a


@given(formulas(), st.sampled_from([0, 500, ROOMY]), st.sampled_from([1, 2]))
def test_counts_are_the_reference(clauses, most_bytes, jobs):
    primes = reference.prime_implicants(clauses)
    with always_sharing(most_bytes):
        counts = rs.count_implicants(cnf_of(clauses), jobs=jobs)
    assert counts.complete and counts.by_size == Counter(map(len, primes))
    assert Counter(counts.by_attribute) == Counter(itertools.chain(*named(primes)))


@pytest.mark.parametrize("most_bytes", [3_000, 30_000, ROOMY])
@pytest.mark.parametrize("shape", [(24, 28, 2), (20, 16, 3), (18, 70, 4), (40, 8, 6), None])
def test_a_full_diagram_hands_on_the_rest(shape, most_bytes):
    band = [[i, j] for i in range(66) for j in range(i + 1, min(66, i + 18))]  # over two words
    for cnf in [random_cnf(*shape, seed) for seed in range(4)] if shape else [cnf_of(band, 66)]:
        listed = rs.count_implicants(cnf, max_size=99)  # a bound keeps to the plain search
        with always_sharing(most_bytes):
            assert rs.count_implicants(cnf, jobs=1) == listed


@pytest.mark.parametrize("n", [150, 160, 200, 700])
def test_cycles_are_exact_past_64_bits(n):
    counts = rs.count_implicants(rs.Cnf.from_clauses(families.cycle(n)))
    assert counts.count == perrin(n) and counts.by_size[n // 2] == 2
    members = sum(size * count for size, count in counts.by_size.items())
    assert {n * each for each in counts.by_attribute.values()} == {members}


def test_twins_multiply_within_a_diagram():
    single = rs.count_implicants(rs.Cnf.from_clauses(families.cycle(100)))
    tripled = (
        [3 * each + twin for each in edge for twin in range(3)] for edge in families.cycle(100)
    )
    counts = rs.count_implicants(rs.Cnf.from_clauses(tripled))
    assert counts.by_size == {size: count * 3**size for size, count in single.by_size.items()}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_count_cut_short_is_a_lower_bound(jobs):
    def press(progress):
        if progress.seconds > 0.1:
            signal.raise_signal(signal.SIGINT)

    cnf = rs.Cnf.from_clauses(families.grid(14))
    counts = rs.count_implicants(cnf, jobs=jobs, progress=press)
    assert counts.status == "interrupted" and 0 < counts.count < 10**32
    members = sum(size * count for size, count in counts.by_size.items())
    assert sum(counts.by_attribute.values()) == members


def test_a_diagram_that_has_no_answer_yet_still_gives_some(monkeypatch):
    monkeypatch.setattr(sharing, "count", lambda *arguments: arguments[-1].stop("timeout"))
    counts = rs.count_implicants(rs.Cnf.from_clauses(families.cycle(60)))
    assert counts.status == "timeout" and 0 < counts.count <= perrin(60)
