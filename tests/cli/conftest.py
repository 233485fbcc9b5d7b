from pathlib import Path
from typing import NamedTuple

import pytest

from rslogic.cli import run_command


class Ending(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Run a command line in this process."""

    def run(*arguments):
        return Ending(run_command(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture
def flu():
    return Path(__file__).parents[2] / "examples" / "flu.csv"
