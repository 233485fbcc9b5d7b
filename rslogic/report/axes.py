"""What the plots share: colours, axes, names as labels, and the mark of a partial result.

A picture may travel without its caption, so a partial or filtered result says so in the picture.
"""

from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from typing import TYPE_CHECKING, Any

from rslogic.errors import OptionError, import_extra
from rslogic.output.escaping import visible
from rslogic.output.outcome import Outcome

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Told apart by colour-blind readers, and in grey print.
BLUE, NAVY, ORANGE, GREY, AMBER = "#5b9bcb", "#17406b", "#d55e00", "#b5bcc4", "#9a5b00"
PALE = "#e3e6ea"
WIDTH = 6.4  # inches

AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
_FIT = "rslogic: fit"  # labels the axes whose figure a plot may resize
_LONGEST_NAME = 32


def expect(given: object, wanted: type, call: str) -> None:
    if not isinstance(given, wanted):
        raise OptionError(f"this plot takes the result of {call}")


def ready(ax: "Axes | None", height: float) -> "Axes":
    if ax is None:
        pyplot = import_extra("matplotlib.pyplot", "report")
        ax = pyplot.figure(figsize=(WIDTH, height), layout="constrained").add_subplot()
    elif ax.get_label() == _FIT:
        ax.figure.set_size_inches(WIDTH, height)  # type: ignore[union-attr]
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def bare_axes() -> "Axes":
    """Axes that pyplot does not know of, on a figure that takes its size from what is drawn."""
    figure = import_extra("matplotlib.figure", "report").Figure(layout="constrained")
    ax: Axes = figure.add_subplot(label=_FIT)
    return ax


def labels_for(names: Sequence[str]) -> list[str]:
    """Long names lose their middle, unless that is where they differ. No two come out alike."""
    whole = list(map(visible, names))
    labels = list(map(clipped, whole))
    for label, times in Counter(labels).items():
        if times > 1:
            alike = [at for at, each in enumerate(labels) if each == label]
            shared = commonprefix([whole[at] for at in alike])  # noqa: RUF071, as these are no paths
            start = max(0, len(shared) - _LONGEST_NAME // 4)
            for at in alike:
                labels[at] = clipped("…" * bool(start) + whole[at][start:])
    taken = Counter(labels)
    return [each if taken[each] == 1 else f"{each} ({at})" for at, each in enumerate(labels, 1)]


def clipped(name: str, longest: int = _LONGEST_NAME) -> str:
    half = longest // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[1 - half :]}"


def legend(ax: "Axes") -> None:
    """Below the axes, where it hides nothing and leaves a narrow picture its width."""
    if ax.get_legend_handles_labels()[0]:
        bottom = (ax.xaxis.get_tightbbox() or ax.bbox).y0
        below = import_extra("matplotlib.transforms", "report").ScaledTranslation(
            0, (bottom - ax.bbox.y0) / ax.figure.dpi, ax.figure.dpi_scale_trans
        )
        ax.legend(
            loc="upper right",
            bbox_to_anchor=(1, 0),
            bbox_transform=ax.transAxes + below,
            borderaxespad=0.2,
            ncols=2,
            frameon=False,
            fontsize="small",
        )


def name_rows(ax: "Axes", names: Sequence[str]) -> None:
    ax.set_yticks(range(len(names)), labels_for(names), **AS_TEXT)
    ax.set_ylim(max(len(names), 1) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)


def name_columns(ax: "Axes", names: Sequence[str]) -> None:
    labels = labels_for(names)
    crowded = len(labels) * max(map(len, labels)) > 50
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(labels)), labels, **AS_TEXT, **(slant if crowded else {}))


def hatching(result: Outcome) -> dict[str, Any]:
    return {} if result.complete else {"hatch": "///", "edgecolor": "white", "linewidth": 0}


def blank(ax: "Axes | None", result: Outcome, why: str) -> "Axes":
    ax = ready(ax, 1.5)
    ax.text(0.5, 0.5, why, ha="center", transform=ax.transAxes)
    ax.set_axis_off()
    return marked(ax, result)


def marked(ax: "Axes", result: Outcome, meaning: str = "nothing is drawn") -> "Axes":
    filters = [
        f"{name}: {clipped(visible(str(value)))}" for name, value in result.subject.only.items()
    ]
    if words := [f"partial ({result.status}): {meaning}"] * (not result.complete) + filters:
        mark(ax, "; ".join(words))
    return ax


def mark(ax: "Axes", words: str) -> None:
    ax.set_title(words, loc="right", color=AMBER, fontsize="small", fontweight="bold", **AS_TEXT)
