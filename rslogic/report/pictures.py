"""A plot as files that a page can hold."""

import warnings
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple

from rslogic.errors import import_extra
from rslogic.report import plots

_STYLE = {
    "font.size": 9,
    "axes.linewidth": 0.6,
    "svg.fonttype": "none",  # text stays text, which the browser can draw in any script
    "svg.hashsalt": "rslogic",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}


class Picture(NamedTuple):
    """Data addresses. There is no PDF if its font lacks a letter of some name."""

    svg: str
    pdf: str | None


def draw(plot: Callable[..., Any], result: Any, mark: str | None = None) -> Picture:
    style = import_extra("matplotlib.style", "report")
    with style.context(["default", _STYLE]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ax = plot(result, ax=plots.bare_axes())
        if mark:
            plots.mark(ax, mark)
        svg = _address(ax.figure, "svg", "image/svg+xml", Date=None)
        ax.figure.set_layout_engine("none")  # the layout is settled, and is the slowest part
        pdf = _address(ax.figure, "pdf", "application/pdf", CreationDate=None)
    lacking = any("missing from font" in str(each.message) for each in caught)
    return Picture(svg, None if lacking else pdf)


def _address(figure: Any, format: str, media: str, **metadata: None) -> str:
    stream = BytesIO()
    figure.savefig(stream, format=format, metadata=metadata)
    return f"data:{media};base64,{b64encode(stream.getvalue()).decode()}"
