import hashlib

import numpy as np
import pytest

import rslogic as rs
from rslogic.logic import sets
from rslogic.output.spelling import Speller
from tests.public import DATA, expected, needs_public_tables, read_public

pytestmark = needs_public_tables


def digest_of(found):
    """As `tests.public.digest`, for millions of sets. None holds another, so none is a prefix."""
    flags = np.packbits(~sets.to_flags(found.packed, len(found.names)), axis=1)
    keys = np.zeros((len(flags), 8 * found.packed.shape[1]), np.uint8)
    keys[:, : flags.shape[1]] = flags
    keys = keys.view(">u8").astype(np.uint64)
    order = np.argsort(keys[:, 0]) if keys.shape[1] == 1 else np.lexsort(keys.T[::-1])
    digest = hashlib.sha256()
    for piece in Speller(list(map(str, range(len(found.names)))), "", " ", "\n", "\n")(
        found.packed[order]
    ):
        digest.update(piece)
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(
    "row", expected("reducts"), ids=lambda r: f"{r['file']}-{r['kind']}-{r['missing']}"
)
def test_expected_reducts(row):
    table, options = read_public(row["file"]), {"kind": row["kind"], "missing": row["missing"]}
    found, counts = rs.find_reducts(table, **options), rs.count_reducts(table, **options)
    assert len(rs.encode(table, **options)) == row["clauses"]
    assert len(found) == counts.count == row["count"]
    assert {str(size): count for size, count in counts.by_size.items()} == row["by_size"]
    assert list(rs.find_core(table, **options)) == row["core"]
    assert digest_of(found) == row["digest"]


def test_zoo_without_its_id():
    table = rs.read_table(DATA / "zoo.arff", drop=["animal"])
    assert (len(rs.find_reducts(table)), rs.find_core(table)) == (33, ("aquatic", "legs"))


def test_sat_agrees_on_lymph():
    table = read_public("lymph.arff")
    assert rs.find_reducts(table, engine="sat") == rs.find_reducts(table)
