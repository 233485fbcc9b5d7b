"""Pictures of what matters in a noisy table; otherwise as in `plots`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rslogic.errors import whole_or_none
from rslogic.report.axes import (
    BLUE,
    GREY,
    NAVY,
    ORANGE,
    PALE,
    expect,
    legend,
    marked,
    name_rows,
    ready,
)
from rslogic.selection.ranking import Ranking
from rslogic.selection.subsets import Subsets

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_subsets(subsets: Subsets, *, ax: "Axes | None" = None) -> "Axes":
    """The accuracy of each size's best set: on the rows that chose it, and on held-out rows."""
    expect(subsets, Subsets, "best_subsets(table)")
    ax, rows, chosen = ready(ax, 3.3), len(subsets.preparation.table), subsets.suggested
    fitted = [100 - 100 * each.errors / rows for each in subsets]
    ax.plot(fitted, "s--", color=BLUE, ms=4.5, label="rows that chose the set")
    held_out, errors = np.array([(each.held_out, each.standard_error) for each in subsets]).T * 100
    label = "held-out rows, ± 1 s.e."
    ax.errorbar(range(len(subsets)), held_out, errors, fmt="o-", color=NAVY, ms=4.5, label=label)
    ring: dict[str, Any] = {"ms": 12, "mfc": "none", "mec": ORANGE, "mew": 2}
    ax.plot(chosen.size, held_out[chosen.size], "o", label="suggested", **ring)
    ax.set(xlabel="attributes in the set", ylabel="rows right (%)")
    ax.locator_params("x", integer=True)
    ax.grid(axis="y", color=PALE)
    legend(ax)
    return marked(ax, subsets, "not every set is proven best")


def plot_ranking(ranking: Ranking, *, most: int = 20, ax: "Axes | None" = None) -> "Axes":
    """The importance of the `most` important attributes, and which are more than chance."""
    expect(ranking, Ranking, "rank_attributes(table)")
    first, significant = ranking[: whole_or_none("most", most, 1)], set(ranking.significant)
    ax = ready(ax, 1.2 + 0.21 * max(len(first), 4))
    for label, colour, wanted in [("more than chance", NAVY, True), ("may be chance", GREY, False)]:
        bars = {
            at: each.importance
            for at, each in enumerate(first)
            if (each.attribute in significant) == wanted
        }
        if bars:
            ax.barh(list(bars), list(bars.values()), 0.72, color=colour, label=label)
    name_rows(ax, [each.attribute for each in first])
    cut = f"\nthe first {len(first)} of {len(ranking):,}" * (len(first) < len(ranking))
    ax.set_xlabel(f"importance (bits a row){cut}", loc="right")
    ax.set_xlim(left=0)
    legend(ax)
    return marked(ax, ranking, "larger sets were not weighed")
