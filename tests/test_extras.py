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


def test_all_leaves_out_only_what_needs_a_compiler():
    [named] = PROJECT["optional-dependencies"]["all"]
    assert set(named.removeprefix("rslogic[")[:-1].split(",")) == set(EXTRAS) - {"pyeda"}


def test_the_hint_for_pyeda_suits_gcc_14(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    with pytest.raises(MissingExtraError, match="incompatible-pointer-types pip install pyeda"):
        import_extra("rslogic.absent", "pyeda")
