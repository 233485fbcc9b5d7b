"""One HTML page on a table, and its pictures as matplotlib axes. Needs the extra `report`."""

from rslogic.report.document import Report, make_report
from rslogic.report.plots import (
    plot_frequency,
    plot_heuristics,
    plot_measures,
    plot_sizes,
    plot_stand_ins,
)
from rslogic.report.selection_plots import plot_ranking, plot_subsets

__all__ = [
    "Report",
    "make_report",
    "plot_frequency",
    "plot_heuristics",
    "plot_measures",
    "plot_ranking",
    "plot_sizes",
    "plot_stand_ins",
    "plot_subsets",
]
