"""What is not a covering gets a message with the cause and the place."""

import pytest

from rslogic.coverings import Covering
from rslogic.errors import InputError, OptionError, TooLargeError


@pytest.mark.parametrize(
    ("blocks", "universe", "message"),
    [
        ([[1, 2]], [1, 2, 3], "no block holds 3; the blocks must cover"),
        ([[0]], range(100), "no block holds 1, 2, 3, 4, 5 and 94 more"),
        ([[1], []], None, "block 2 is empty"),
        ({"good": [1], "fair": []}, None, "block 'fair' is empty"),
        ([[1], [2, "2"]], [1, 2], "block 2 holds '2', which the universe does not"),
        ([[1, 2]], [1, 2, 2], "lists 2 more than once"),
        ([], None, "at least one block"),
        (None, None, "the blocks must be a list or set, not None"),
        (["x1", "x2"], None, "block 1 must be a list or set, not 'x1'"),
        ([1, 2], None, "block 1 must be a list or set, not 1"),
        ([[1]], 1, "the universe must be a list or set"),
        ([[[1, 2]]], None, r"block 1 holds \[1, 2\], which cannot name an object"),
        ([[1.0, float("nan")]], None, "block 1 holds NaN"),
    ],
)
def test_bad_coverings(blocks, universe, message):
    with pytest.raises(InputError, match=message):
        Covering(blocks, universe)


def test_too_many_blocks():
    with pytest.raises(TooLargeError, match="50,001 blocks"):
        Covering([x] for x in range(50_001))


@pytest.mark.parametrize("method", ["neighbourhood", "minimal_description", "close_friends"])
def test_an_unknown_object(method):
    with pytest.raises(OptionError, match="unknown object 'c'; choose from 'a', 'b'"):
        getattr(Covering([["a", "b"]]), method)("c")


def test_bad_questions():
    covering = Covering([[1, 2]])
    with pytest.raises(OptionError, match=r"unknown object '1'; did you mean 1\?"):
        covering.lower(["1"])
    with pytest.raises(OptionError, match=r"unknown object \[1\]"):
        covering.neighbourhood([1])
    with pytest.raises(InputError, match="the set to approximate must be a list or set"):
        covering.lower(1)
    with pytest.raises(OptionError, match="unknown operator 'upper'; choose from 'lower', 'first'"):
        covering.is_closure_map("upper")
    with pytest.raises(OptionError, match="unknown operator 'join'"):
        covering.apply("join", [1])
