"""Formulas that no table gives: sparse ones with long answers, and the classics of dualisation.

Each is a list of clauses, and a clause is a list of numbers.
"""

from itertools import product
from random import Random


def random(variables, clauses, width, seed=1):
    """So many distinct clauses, each of `width` variables."""
    rng, drawn = Random(seed), {}
    while len(drawn) < clauses:
        drawn[tuple(sorted(rng.sample(range(variables), width)))] = None
    return [list(clause) for clause in drawn]


def grid(n):
    """Each cell of an n x n grid with its neighbours: the answers are dominating sets."""
    steps = (0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)
    return [
        [(i + di) * n + j + dj for di, dj in steps if 0 <= i + di < n and 0 <= j + dj < n]
        for i, j in product(range(n), repeat=2)
    ]


def cycle(n):
    """The edges of a cycle. It has as many answers as Perrin's sequence says."""
    return [[i, (i + 1) % n] for i in range(n)]


def threshold(n):
    """{i, j} for i < j <= n and even j: n * n / 4 clauses, and only n / 2 + 1 answers."""
    return [[i, j] for j in range(2, n + 1, 2) for i in range(1, j)]


def dual(n):
    """Every choice of one from each of n / 2 pairs. The answers are the pairs."""
    return [list(choice) for choice in product(*([i, i + 1] for i in range(0, n, 2)))]
