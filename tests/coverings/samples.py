"""Every covering of up to three points, and a seeded sample of larger ones."""

from random import Random

from tests.reference import subsets
from tests.reference.covering import union


def every_covering(size):
    blocks = [block for block in subsets(range(size)) if block]
    return [family for family in subsets(blocks) if len(union(family)) == size]


def some_coverings(size, count):
    rng = Random(size)
    blocks = [block for block in subsets(range(size)) if block]
    found = set()
    while len(found) < count:
        family = frozenset(rng.sample(blocks, rng.randint(1, 6)))
        if len(union(family)) == size:
            found.add(family)
    return list(found)


SMALL = [family for size in (1, 2, 3) for family in every_covering(size)]
LARGER = some_coverings(4, 300) + some_coverings(5, 60)
