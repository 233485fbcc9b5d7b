"""Whether an operator is a closure map on a covering, without trying every set of objects.

Each operator can break one law at most, and if it does, then on a single object:

- `lower` and `interior` are monotone and idempotent, and extensive if they keep each singleton.
- `first` is extensive, and idempotent because it gives unions of blocks, which it keeps. If Md(x)
  has two blocks, first({x}) = M(x) sticks out of first(K) = K for either block K, so it is not
  monotone. Otherwise it equals `third`.
- `second` and `third` are extensive and distribute over unions, so they are monotone, and
  idempotent if they are so on singletons.
- `closure` is always a closure map, since y in N(x) implies that N(y) lies inside N(x).
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from rslogic.coverings.bitsets import positions
from rslogic.coverings.incidence import Incidence


@dataclass(frozen=True)
class Counterexample:
    """A law that the operator f breaks on the set X of `objects`.

    "extensive": X is not inside f(X). "idempotent": f(f(X)) is not f(X).
    "monotone": X is inside `superset`, but f(X) is not inside f(superset).
    """

    law: str
    objects: frozenset[Hashable]
    superset: frozenset[Hashable] | None = None


def breaches(bits: Incidence, operator: str) -> Iterator[tuple[str, int, int | None]]:
    """Counterexamples as (law, the position of the one object, the superset if any)."""
    match operator:
        case "lower":
            blocks = set(bits.blocks)
            for x in range(len(bits.holders)):
                if 1 << x not in blocks:
                    yield "extensive", x, None
        case "interior":
            for x, held in enumerate(bits.holders):
                if bits.meet(held) != 1 << x:
                    yield "extensive", x, None
        case "first":
            for x, minimal in enumerate(bits.minimal):
                if minimal.bit_count() > 1:
                    yield "monotone", x, bits.blocks[next(positions(minimal))]
        case "second":
            yield from _growing(bits, bits.holders)
        case "third":
            yield from _growing(bits, bits.minimal)


def _growing(bits: Incidence, blocks_of: tuple[int, ...]) -> Iterator[tuple[str, int, None]]:
    """Where the operator that takes x to the union of `blocks_of[x]` grows a second time."""
    settled = set()
    for x, blocks in enumerate(blocks_of):
        if blocks in settled:
            continue
        settled.add(blocks)
        image = bits.join(blocks)
        if image != bits.universe and bits.spread(image, blocks_of) != image:
            yield "idempotent", x, None
