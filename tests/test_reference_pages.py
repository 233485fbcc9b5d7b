"""The reference pages name everything that is public."""

import re
from pathlib import Path

import pytest

import rslogic as rs
from rslogic.cli import COMMANDS, run_command

DOCS = Path(__file__).parents[1] / "docs"


def test_the_api_page_has_every_public_name():
    named = set(re.findall(r"`(\w+)", (DOCS / "api.md").read_text("utf-8")))
    assert [name for name in rs.__all__ if getattr(rs, name) and name not in named] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_the_commands_page_has_every_option(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    assert run_command([command, "--help"]) == 0
    offered = set(re.findall(r"^\W (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    page = (DOCS / "commands.md").read_text("utf-8")
    assert f"`{command} " in page and "--output" in offered
    assert offered <= set(re.findall(r"--[a-z-]+", page))
