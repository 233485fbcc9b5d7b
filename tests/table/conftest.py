import pytest

from rslogic.table.readers import bulk


@pytest.fixture(params=["line by line", "in bulk"])
def either_path(request, monkeypatch):
    """Run a test as it is, and again with its small files taking the path of large ones."""
    if request.param == "in bulk":
        monkeypatch.setattr(bulk, "LARGE", 0)
        monkeypatch.setattr(bulk, "BLOCK", 8)
        monkeypatch.setattr(bulk, "BLOCK_PER_COLUMN", 1)
