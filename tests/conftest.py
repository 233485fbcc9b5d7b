from base64 import b64encode
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick; no deadline, since a first call compiles.
settings.register_profile(
    "rslogic",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
# Long and random, to run by hand: pytest --hypothesis-profile long
settings.register_profile(
    "long", settings.get_profile("rslogic"), derandomize=False, max_examples=2000
)
settings.load_profile("rslogic")


@pytest.fixture
def ticking(monkeypatch):
    """Time moves by a fixed step at each look, so a time-out comes at one point on any machine."""
    from rslogic.compiled import compiling

    ticks = count(step=0.002)
    monkeypatch.setattr("rslogic.runtime.clock.monotonic", lambda: next(ticks) + compiling.seconds)


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing takes most of a small report's time, so keep only each picture's words."""
    from rslogic.report import axes, page, pictures

    def draw(plot, result, title, mark=None):
        ax = plot(result, ax=axes.bare_axes())
        svg = f"<svg><text>{mark or ax.get_title('right')}</text></svg>"
        return pictures.Picture("data:," + b64encode(svg.encode()).decode(), "", None)

    monkeypatch.setattr(page, "draw", draw)
