"""Pictures of reducts. Each draws on `ax`, or on a new pyplot figure, and returns the axes."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rslogic.errors import check_choice, whole_or_none
from rslogic.experiments.comparison import MAIN_MEASURES, Comparison
from rslogic.logic.answers import Counts, Implicants
from rslogic.logic.counting.estimated import Estimate
from rslogic.logic.stand_ins import NO_SHARES, StandIns, find_stand_ins
from rslogic.measures import MEASURES, Measures
from rslogic.report.axes import (
    BLUE,
    GREY,
    NAVY,
    ORANGE,
    PALE,
    blank,
    expect,
    hatching,
    legend,
    marked,
    name_columns,
    name_rows,
    ready,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BAR_LABELS = 12


def plot_sizes(reducts: Counts | Estimate | Implicants, *, ax: "Axes | None" = None) -> "Axes":
    """How many reducts there are of each size."""
    counts = counts_of(reducts)
    ax, sizes, total = ready(ax, 3.0), list(counts.by_size), counts.count or 0
    # A count can be beyond the range of a float.
    power = 0 if total < 10**15 else int((total.bit_length() - 1) * np.log10(2))
    heights = [each / 10**power for each in counts.by_size.values()]
    label = "estimated" if _is_estimated(counts) else "counted"
    bars = ax.bar(sizes, heights, 0.8, color=BLUE, label=label, **hatching(counts))
    if isinstance(counts, Estimate) and not counts.exact:
        low, high = ([counts.size_intervals[k][side] / 10**power for k in sizes] for side in (0, 1))
        ax.vlines(sizes, low, high, color=NAVY, label="95% interval")
    ax.set_xlabel("attributes in the reduct")
    ax.set_ylabel("reducts" + f" (in units of 1e{power})" * bool(power))
    ax.locator_params(integer=True, min_n_ticks=1)
    if sizes:
        spare = max(0.8, (6 - sizes[-1] + sizes[0]) / 2)
        ax.set_xlim(max(sizes[0] - spare, -0.8), sizes[-1] + spare)
    if not power:
        ax.yaxis.set_major_formatter(lambda count, _: _short(count))
        if sizes and not _is_estimated(counts) and sizes[-1] - sizes[0] < _MOST_BAR_LABELS:
            ax.bar_label(bars, list(map(_short, heights)), padding=2, fontsize="small")
    ax.margins(y=0.12)
    legend(ax)
    return marked(ax, counts, "a rough estimate" if _is_estimated(counts) else "lower bounds")


def plot_frequency(
    reducts: Counts | Estimate | Implicants, *, most: int = 30, ax: "Axes | None" = None
) -> "Axes":
    """The share of the reducts that hold each attribute, for the `most` commonest."""
    counts = counts_of(reducts)
    if not (counts.complete or _is_estimated(counts)):
        return blank(ax, counts, NO_SHARES)
    held, total = counts.by_attribute, max(counts.count or 0, 1)
    names = sorted(held, key=lambda name: -held[name])[: whole_or_none("most", most, 1)]
    ax = ready(ax, 0.9 + 0.21 * max(len(names), 4))
    shares = [100 * held[name] / total for name in names]
    core = set(counts.core or ())
    for label, colour, wanted in [("in every reduct", NAVY, True), ("others", BLUE, False)]:
        if rows := [at for at, name in enumerate(names) if (name in core) == wanted]:
            bars = ax.barh(rows, [shares[at] for at in rows], 0.72, color=colour, label=label)
            labels = [whole_percent(held[names[at]], total) for at in rows]
            ax.bar_label(bars, labels, padding=3, fontsize="small")
    name_rows(ax, names)
    ax.set_xlim(0, max(shares, default=0) * 1.09 or 100)
    ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(100, ax.get_xlim()[1])])
    cut = f"\nthe {len(names)} commonest of {len(held):,}" * (len(names) < len(held))
    estimated = ", estimated" * _is_estimated(counts)
    ax.set_xlabel(f"reducts that hold it (%{estimated}){cut}", loc="right")
    legend(ax)
    return marked(ax, counts, "a rough estimate")


def plot_stand_ins(
    reducts: StandIns | Implicants, *, most: int = 20, ax: "Axes | None" = None
) -> "Axes":
    """In what share of a row's reducts the column's attribute can take its place.

    It shows the `most` attributes that are exchanged in the most reducts.
    """
    found = reducts if isinstance(reducts, StandIns) else find_stand_ins(reducts)
    if not found.complete:
        return blank(ax, found, NO_SHARES)
    if not found.swaps.any():
        return blank(ax, found, "no attribute stands in for another")
    busy = found.swaps.sum(axis=1)
    active = np.argsort(-busy, kind="stable")[: np.count_nonzero(busy)]
    chosen = np.sort(active[: whole_or_none("most", most, 1)])
    ax, names = ready(ax, 2.6 + 0.16 * len(chosen)), [found.names[at] for at in chosen]
    shares = 100 * found.swaps[np.ix_(chosen, chosen)] / found.held[chosen, None]
    edges, top = np.arange(len(names) + 1) - 0.5, shares.max() or 100
    cells = np.ma.masked_array(shares, np.eye(len(names), dtype=bool))
    mesh = ax.pcolormesh(edges, edges, cells, cmap="Blues", vmin=0, vmax=top, ec="white", lw=0.6)
    if len(names) <= 12:
        for i, j in np.argwhere(shares):
            label = whole_percent(
                int(found.swaps[chosen[i], chosen[j]]), int(found.held[chosen[i]])
            )
            colour = "white" if shares[i, j] > 0.6 * top else "black"
            ax.text(j, i, label, ha="center", va="center", color=colour, fontsize="small")
    name_rows(ax, names)
    name_columns(ax, names)
    cut = f" ({len(names)} of {len(active):,})" * (len(names) < len(active))
    ax.set(xlabel="its stand-in", ylabel=f"attribute replaced{cut}", facecolor=PALE)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    bar = ax.figure.colorbar(mesh, ax=ax, label="share of the row's reducts (%)", aspect=30)
    bar.ax.spines[:].set_visible(False)
    return marked(ax, found)


def plot_heuristics(comparison: Comparison, *, ax: "Axes | None" = None) -> "Axes":
    """The size of each heuristic's set, beside that of a shortest reduct of its kind."""
    expect(comparison, Comparison, "compare_heuristics(table)")
    ax, trials = ready(ax, 1.3 + 0.26 * len(comparison)), list(enumerate(comparison))
    for label, colour, verdict in [
        ("a reduct", BLUE, True),
        ("not a reduct", GREY, False),
        ("not judged", PALE, None),
    ]:
        sizes = {at: t.size for at, t in trials if t.size is not None and t.is_reduct is verdict}
        if sizes:
            ax.barh(list(sizes), list(sizes.values()), 0.66, color=colour, label=label)
    for label, marker, proven in [("shortest", "D", True), ("lower bound", ">", False)]:
        bounds = {at: t.lower_bound for at, t in trials if (t.shortest is not None) == proven}
        if bounds:
            ax.plot(list(bounds.values()), list(bounds), marker, color=ORANGE, ms=5, label=label)
    for at, trial in trials:
        end = max(trial.size or 0, trial.lower_bound)
        label = "not finished" if trial.size is None else str(trial.size)
        ax.annotate(label, (end, at), (7, 0), textcoords="offset points", va="center", size="small")
    name_rows(ax, [trial.method for trial in comparison])
    ax.set_xlim(0, 1.1 * max(1, *(max(t.size or 0, t.lower_bound) for t in comparison)))
    ax.locator_params("x", integer=True)
    ax.set_xlabel("attributes chosen")
    legend(ax)
    return marked(ax, comparison, "not all is settled")


def plot_measures(
    steps: Sequence[Measures], measures: Iterable[str] = MAIN_MEASURES, *, ax: "Axes | None" = None
) -> "Axes":
    """Some measures as attributes are added, from the result of `measure_stepwise`."""
    for step in steps if isinstance(steps, Sequence) and steps else [None]:
        expect(step, Measures, "measure_stepwise(table, attributes)")
    measures = [measures] if isinstance(measures, str) else list(measures)
    for name in measures:
        check_choice("measure", name, MEASURES)
    ax = ready(ax, 3.6)
    for at, name in enumerate(measures):
        values = [getattr(step, name) for step in steps]
        if any(value is not None for value in values):
            ax.plot(
                [np.nan if value is None else float(value) for value in values],
                ("o-", "s--", "^:", "D-.")[at % 4],
                color=(NAVY, ORANGE, BLUE, "#009e73", "#cc79a7")[at % 5],
                label=name.replace("_", " "),
                markersize=4.5,
            )
    if len(steps) <= 40:
        name_columns(ax, [step.attributes[-1] if step.attributes else "(none)" for step in steps])
    ax.set(xlabel="attributes, added from left to right", ylabel="value")
    ax.grid(axis="y", color=PALE)
    if ax.lines:
        legend(ax)
    return ax


def is_exact(family: Counts | Estimate | None) -> bool:
    return family is not None and not _is_estimated(family)


def _is_estimated(counts: Counts | Estimate) -> bool:
    return isinstance(counts, Estimate) and not counts.exact


def counts_of(reducts: Counts | Estimate | Implicants) -> Counts | Estimate:
    if isinstance(reducts, Counts | Estimate):
        return reducts
    expect(reducts, Implicants, "count_reducts(table) or find_reducts(table)")
    return reducts.counts()


def whole_percent(part: float, whole: int = 1) -> str:
    """0 and 100 mean none and all, so nothing is rounded to them."""
    rounded = round(100 * part / whole)
    return {0: "<1", 100: ">99"}.get(rounded, str(rounded)) if 0 < part < whole else str(rounded)


def _short(count: float) -> str:
    if count < 100_000:
        return f"{count:,.0f}"
    power = min(int(np.log10(count * 1.0005)) // 3, 4)
    return f"{count / 1000**power:.3g}{' kMGT'[power]}"
