"""What a user is told when an optional dependency is absent."""

import shlex
import tomllib
from pathlib import Path

import pytest

from rslogic.errors import EXTRAS, MissingExtraError, import_extra

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize("extra", EXTRAS)
def test_the_command_installs_the_extras_packages(extra):
    with pytest.raises(MissingExtraError) as caught:
        import_extra("rslogic.absent", extra)
    named = shlex.split(str(caught.value).partition("pip install ")[2])
    assert named == [each.partition(">")[0] for each in PROJECT["optional-dependencies"][extra]]
