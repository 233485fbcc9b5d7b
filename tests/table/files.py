"""Reading a table from text written in a test."""

import io

import pytest

from rslogic.errors import RslogicError
from rslogic.table import read_table


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(io.BytesIO(data), **options)


def cells(texts, delimiter=",", **options):
    """The values that one column of a delimited file is read as."""
    body = "".join(f"{text}{delimiter}y\n" for text in texts)
    return read(f"x{delimiter}d\n{body}", **options).conditions[0].cells()


def refusal(content, **options):
    with pytest.raises(RslogicError) as caught:
        read(content, **options)
    return str(caught.value)
