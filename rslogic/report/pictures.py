"""A plot as files that a page can hold."""

import warnings
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple

from rslogic.errors import import_extra
from rslogic.output.escaping import visible
from rslogic.report import axes

_NARROW = 4.0  # inches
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
    narrow: str
    """Laid out again for a telephone, where shrinking the first would shrink its labels."""
    pdf: str | None


def draw(plot: Callable[..., Any], result: Any, title: str, mark: str | None = None) -> Picture:
    style = import_extra("matplotlib.style", "report")
    with style.context(["default", _STYLE]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ax = plot(result, ax=axes.bare_axes())
        if mark:
            axes.mark(ax, mark)
        figure, heading = ax.figure, axes.clipped(visible(title), 56)
        figure.suptitle(heading, x=0.01, ha="left", fontsize="medium", **axes.AS_TEXT)
        height = figure.get_figheight() + 0.5  # for the heading and the legend
        figure.set_size_inches(_NARROW, height)
        narrow = _address(figure, "svg", "image/svg+xml", Date=None)
        figure.set_size_inches(axes.WIDTH, height)
        svg = _address(figure, "svg", "image/svg+xml", Date=None)
        figure.set_layout_engine("none")  # the layout is settled, and is the slowest part
        pdf = _address(figure, "pdf", "application/pdf", CreationDate=None)
    lacking = any("missing from font" in str(each.message) for each in caught)
    return Picture(svg, narrow, None if lacking else pdf)


def _address(figure: Any, format: str, media: str, **metadata: None) -> str:
    stream = BytesIO()
    figure.savefig(stream, format=format, metadata=metadata)
    return f"data:{media};base64,{b64encode(stream.getvalue()).decode()}"
