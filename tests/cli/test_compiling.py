"""What the first run says about compiling, and runs whose cache is of no use."""

import os
import subprocess
import sys

import numba
import pytest

from rslogic.cli import terminal
from rslogic.compiled import compiling, jit


def test_no_reuse_is_promised_where_nothing_can_be_saved(monkeypatch, capsys):
    def refuse(_):
        raise RuntimeError("no locator available")

    monkeypatch.setattr(jit, "_ForgivingCache", refuse)
    monkeypatch.setattr(compiling, "is_saved", True)
    jit.kernel(lambda: 0)
    terminal._announce_compilation.__wrapped__()
    assert "NUMBA_CACHE_DIR" in capsys.readouterr().err


def load(tmp_path, monkeypatch):
    """A kernel as a new process would have it, with its cache in `tmp_path`."""

    def double(x):
        return 2 * x

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return jit.kernel(double)


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 40])
def test_a_cut_off_cache_is_mended(tmp_path, monkeypatch, ending, kept):
    assert load(tmp_path, monkeypatch)(2) == 4
    [file] = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[:kept])
    assert load(tmp_path, monkeypatch)(2) == 4
    again = load(tmp_path, monkeypatch)
    assert again(2) == 4 and again.stats.cache_hits


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "is_saved", True)
    load(tmp_path, monkeypatch)(2)
    [index] = tmp_path.rglob("*.nbi")
    index.unlink()
    index.mkdir()
    assert load(tmp_path, monkeypatch)(2) == 4 and not compiling.is_saved


def test_without_the_compiler_there_is_a_message(flu):
    done = subprocess.run(
        [sys.executable, "-m", "rslogic", "core", flu],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and done.stderr.endswith("unset NUMBA_DISABLE_JIT\n")
