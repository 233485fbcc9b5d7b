from pathlib import Path

import pytest

import rslogic as rs


@pytest.fixture(scope="session")
def flu():
    return rs.read_table(Path(__file__).parents[2] / "examples" / "flu.csv", drop=["patient"])
