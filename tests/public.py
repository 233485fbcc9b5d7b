"""The public tables and their right answers, kept outside the project in ../shared."""

import hashlib
import json
from pathlib import Path

import pytest

import rslogic as rs

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATA = SHARED / "data"

needs_public_tables = pytest.mark.skipif(not DATA.is_dir(), reason="../shared is absent")


def expected(key):
    """The rows of expected.json under `key`; none when the folder is absent."""
    path = SHARED / "expected.json"
    return json.loads(path.read_text())[key] if path.exists() else []


def digest(family):
    """The fingerprint that expected.json gives for a family of sets of positions."""
    lines = (" ".join(map(str, each)) + "\n" for each in sorted(tuple(sorted(s)) for s in family))
    return hashlib.sha256("".join(lines).encode()).hexdigest()[:16]


def read_public(name):
    """A public table as expected.json reads it: only `?` is missing.

    That matters for the two student tables, whose empty cells it takes as one more value.
    """
    return rs.read_table(DATA / name, na=["?"] if name.startswith("student") else None)
