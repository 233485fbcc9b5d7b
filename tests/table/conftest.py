import pytest

from rslogic.table.readers import bulk


@pytest.fixture(params=["line by line", "in bulk"])
def either_path(request, monkeypatch):
    """Run a test as it is, and again with its small files taking the path of large ones."""
    monkeypatch.setattr(bulk, "is_worthwhile", lambda data: request.param == "in bulk")
    monkeypatch.setattr(bulk, "BLOCK", 40)
    monkeypatch.setattr(bulk, "BLOCK_PER_COLUMN", 1)
