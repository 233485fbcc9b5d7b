"""What the first run says about compiling."""

from numba.core.dispatcher import Dispatcher

from rslogic.cli import terminal
from rslogic.compiled import compiling, jit


def test_no_reuse_is_promised_where_nothing_can_be_saved(monkeypatch, capsys):
    def refuse(_):
        raise RuntimeError("no locator available")

    monkeypatch.setattr(Dispatcher, "enable_caching", refuse)
    monkeypatch.setattr(compiling, "is_saved", True)
    jit.kernel(lambda: 0)
    terminal._announce_compilation.__wrapped__()
    assert "NUMBA_CACHE_DIR" in capsys.readouterr().err
