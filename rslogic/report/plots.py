"""The report's pictures. Each draws on `ax`, or on a new pyplot figure, and returns the axes.

A picture may travel without its caption, so a partial or filtered result says so in the picture.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rslogic.errors import OptionError, check_choice, import_extra, whole_number
from rslogic.experiments.comparison import MAIN_MEASURES, Comparison
from rslogic.logic.answers import Counts, Implicants
from rslogic.logic.stand_ins import NO_SHARES, StandIns, find_stand_ins
from rslogic.measures import MEASURES, Measures
from rslogic.output.escaping import visible
from rslogic.output.outcome import Outcome
from rslogic.selection.ranking import Ranking
from rslogic.selection.subsets import Subsets

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Told apart by colour-blind readers, and in grey print.
BLUE, NAVY, ORANGE, GREY, AMBER = "#5b9bcb", "#17406b", "#d55e00", "#b5bcc4", "#9a5b00"
WIDTH = 6.4  # inches

_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
_FIT = "rslogic: fit"  # labels the axes whose figure a plot may resize
_LONGEST_NAME = 32
_MOST_BAR_LABELS = 12


def plot_sizes(reducts: Counts | Implicants, *, ax: "Axes | None" = None) -> "Axes":
    """How many reducts there are of each size."""
    counts = counts_of(reducts)
    ax, sizes = _axes(ax, 3.0), list(counts.by_size)
    # A count can be beyond the range of a float.
    power = 0 if counts.count < 10**15 else int((counts.count.bit_length() - 1) * np.log10(2))
    heights = [each / 10**power for each in counts.by_size.values()]
    bars = ax.bar(sizes, heights, 0.8, color=BLUE, **_hatching(counts))
    ax.set_xlabel("attributes in the reduct")
    ax.set_ylabel("reducts" + f" (in units of 1e{power})" * bool(power))
    ax.locator_params(integer=True, min_n_ticks=1)
    if sizes:
        spare = max(0.8, (6 - sizes[-1] + sizes[0]) / 2)
        ax.set_xlim(max(sizes[0] - spare, -0.8), sizes[-1] + spare)
    if not power:
        ax.yaxis.set_major_formatter("{x:,.0f}")
        if sizes and sizes[-1] - sizes[0] < _MOST_BAR_LABELS:
            ax.bar_label(bars, list(map(_short, heights)), padding=2, fontsize="small")
    ax.margins(y=0.12)
    return _marked(ax, counts, "lower bounds")


def plot_frequency(
    reducts: Counts | Implicants, *, most: int = 30, ax: "Axes | None" = None
) -> "Axes":
    """The share of the reducts that hold each attribute, for the `most` commonest."""
    counts = counts_of(reducts)
    if not counts.complete:
        return _blank(ax, counts, NO_SHARES)
    held, total = counts.by_attribute, max(counts.count, 1)
    names = sorted(held, key=lambda name: -held[name])[: whole_number("most", most, 1)]
    ax = _axes(ax, 0.9 + 0.21 * max(len(names), 4))
    shares = [100 * held[name] / total for name in names]
    colours = [NAVY if held[name] == total else BLUE for name in names]
    bars = ax.barh(range(len(names)), shares, 0.72, color=colours)
    labels = [_percent(held[name], total) for name in names]
    ax.bar_label(bars, labels, padding=3, fontsize="small")
    _name_rows(ax, names)
    ax.set_xlim(0, max(shares, default=0) * 1.09 or 100)
    ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(100, ax.get_xlim()[1])])
    cut = f"; the {len(names)} commonest of {len(held):,}" * (len(names) < len(held))
    ax.set_xlabel(f"reducts that hold the attribute (%){cut}")
    return _marked(ax, counts)


def plot_stand_ins(
    reducts: StandIns | Implicants, *, most: int = 20, ax: "Axes | None" = None
) -> "Axes":
    """In what share of a row's reducts the column's attribute can take its place.

    It shows the `most` attributes that are exchanged in the most reducts.
    """
    found = reducts if isinstance(reducts, StandIns) else find_stand_ins(reducts)
    if not found.complete:
        return _blank(ax, found, NO_SHARES)
    if not found.swaps.any():
        return _blank(ax, found, "no attribute stands in for another")
    busy = found.swaps.sum(axis=1)
    active = np.argsort(-busy, kind="stable")[: np.count_nonzero(busy)]
    chosen = np.sort(active[: whole_number("most", most, 1)])
    ax, names = _axes(ax, 2.6 + 0.16 * len(chosen)), [found.names[at] for at in chosen]
    shares = 100 * found.swaps[np.ix_(chosen, chosen)] / found.held[chosen, None]
    edges, top = np.arange(len(names) + 1) - 0.5, shares.max() or 100
    cells = np.ma.masked_array(shares, np.eye(len(names), dtype=bool))
    mesh = ax.pcolormesh(edges, edges, cells, cmap="Blues", vmin=0, vmax=top, ec="white", lw=0.6)
    if len(names) <= 12:
        for i, j in np.argwhere(shares):
            label = _percent(int(found.swaps[chosen[i], chosen[j]]), int(found.held[chosen[i]]))
            colour = "white" if shares[i, j] > 0.6 * top else "black"
            ax.text(j, i, label, ha="center", va="center", color=colour, fontsize="small")
    _name_rows(ax, names)
    _name_columns(ax, names)
    cut = f" ({len(names)} of {len(active):,})" * (len(names) < len(active))
    ax.set(xlabel="its stand-in", ylabel=f"attribute replaced{cut}", facecolor="#e3e6ea")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    bar = ax.figure.colorbar(mesh, ax=ax, label="share of the row's reducts (%)", aspect=30)
    bar.ax.spines[:].set_visible(False)
    return _marked(ax, found)


def plot_subsets(subsets: Subsets, *, ax: "Axes | None" = None) -> "Axes":
    """The accuracy of each size's best set: on the rows that chose it, and on held-out rows."""
    _expect(subsets, Subsets, "best_subsets(table)")
    ax, rows, chosen = _axes(ax, 3.3), len(subsets.preparation.table), subsets.suggested
    fitted = [100 - 100 * each.errors / rows for each in subsets]
    ax.plot(fitted, "s--", color=BLUE, ms=4.5, label="rows that chose the set")
    held_out, errors = np.array([(each.held_out, each.standard_error) for each in subsets]).T * 100
    label = "held-out rows, with a standard error"
    ax.errorbar(range(len(subsets)), held_out, errors, fmt="o-", color=NAVY, ms=4.5, label=label)
    ring: dict[str, Any] = {"ms": 12, "mfc": "none", "mec": ORANGE, "mew": 2}
    ax.plot(chosen.size, held_out[chosen.size], "o", label="suggested", **ring)
    ax.set(xlabel="attributes in the set", ylabel="rows right (%)")
    ax.locator_params("x", integer=True)
    ax.grid(axis="y", color="#e3e6ea")
    ax.legend(loc="lower right", frameon=False, fontsize="small")
    return _marked(ax, subsets, "not every set is proven best")


def plot_ranking(ranking: Ranking, *, most: int = 20, ax: "Axes | None" = None) -> "Axes":
    """The importance of the `most` important attributes, and which are more than chance."""
    _expect(ranking, Ranking, "rank_attributes(table)")
    first, significant = ranking[: whole_number("most", most, 1)], set(ranking.significant)
    ax = _axes(ax, 1.2 + 0.21 * max(len(first), 4))
    for label, colour, wanted in [("more than chance", NAVY, True), ("may be chance", GREY, False)]:
        bars = {
            at: each.importance
            for at, each in enumerate(first)
            if (each.attribute in significant) == wanted
        }
        if bars:
            ax.barh(list(bars), list(bars.values()), 0.72, color=colour, label=label)
    _name_rows(ax, [each.attribute for each in first])
    cut = f"; the first {len(first)} of {len(ranking):,}" * (len(first) < len(ranking))
    ax.set_xlabel(f"importance (bits a row){cut}")
    ax.set_xlim(left=0)
    if first:
        ax.legend(loc="lower right", frameon=False, fontsize="small")
    return _marked(ax, ranking, "larger sets were not weighed")


def plot_heuristics(comparison: Comparison, *, ax: "Axes | None" = None) -> "Axes":
    """The size of each heuristic's set, beside that of a shortest reduct of its kind."""
    _expect(comparison, Comparison, "compare_heuristics(table)")
    ax, trials = _axes(ax, 1.3 + 0.26 * len(comparison)), list(enumerate(comparison))
    for label, colour, verdict in [
        ("a reduct", BLUE, True),
        ("not a reduct", GREY, False),
        ("not judged", "#e3e6ea", None),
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
    _name_rows(ax, [trial.method for trial in comparison])
    ax.set_xlim(0, 1.1 * max(1, *(max(t.size or 0, t.lower_bound) for t in comparison)))
    ax.locator_params("x", integer=True)
    ax.set_xlabel("attributes chosen")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    return _marked(ax, comparison, "not all is settled")


def plot_measures(
    steps: Sequence[Measures], measures: Iterable[str] = MAIN_MEASURES, *, ax: "Axes | None" = None
) -> "Axes":
    """Some measures as attributes are added, from the result of `measure_stepwise`."""
    for step in steps if isinstance(steps, Sequence) and steps else [None]:
        _expect(step, Measures, "measure_stepwise(table, attributes)")
    measures = [measures] if isinstance(measures, str) else list(measures)
    for name in measures:
        check_choice("measure", name, MEASURES)
    ax = _axes(ax, 3.6)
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
        _name_columns(ax, [step.attributes[-1] if step.attributes else "(none)" for step in steps])
    ax.set(xlabel="attributes, added from left to right", ylabel="value")
    ax.grid(axis="y", color="#e3e6ea")
    if ax.lines:
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, fontsize="small")
    return ax


def counts_of(reducts: Counts | Implicants) -> Counts:
    if isinstance(reducts, Counts):
        return reducts
    _expect(reducts, Implicants, "count_reducts(table) or find_reducts(table)")
    return reducts.counts()


def _expect(given: object, wanted: type, call: str) -> None:
    if not isinstance(given, wanted):
        raise OptionError(f"this plot takes the result of {call}")


def _axes(ax: "Axes | None", height: float) -> "Axes":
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


def _label(name: str) -> str:
    """Cut in the middle, since long names often differ only at their ends."""
    name, half = visible(name), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def _name_rows(ax: "Axes", names: Sequence[str]) -> None:
    ax.set_yticks(range(len(names)), list(map(_label, names)), **_AS_TEXT)
    ax.set_ylim(max(len(names), 1) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)


def _name_columns(ax: "Axes", names: Sequence[str]) -> None:
    labels = list(map(_label, names))
    crowded = len(labels) * max(map(len, labels)) > 50
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(labels)), labels, **_AS_TEXT, **(slant if crowded else {}))


def _percent(part: int, whole: int) -> str:
    """0 and 100 mean none and all, so nothing is rounded to them."""
    rounded = round(100 * part / whole)
    return {0: "<1", 100: ">99"}.get(rounded, str(rounded)) if 0 < part < whole else str(rounded)


def _short(count: float) -> str:
    if count < 100_000:
        return f"{count:,.0f}"
    power = min(int(np.log10(count * 1.0005)) // 3, 4)
    return f"{count / 1000**power:.3g}{' kMGT'[power]}"


def _hatching(result: Outcome) -> dict[str, Any]:
    return {} if result.complete else {"hatch": "///", "edgecolor": "white", "linewidth": 0}


def _blank(ax: "Axes | None", result: Outcome, why: str) -> "Axes":
    ax = _axes(ax, 1.5)
    ax.text(0.5, 0.5, why, ha="center", transform=ax.transAxes)
    ax.set_axis_off()
    return _marked(ax, result)


def _marked(ax: "Axes", result: Outcome, meaning: str = "nothing is drawn") -> "Axes":
    filters = [f"{name}: {_label(str(value))}" for name, value in result.subject.only.items()]
    if words := [f"partial ({result.status}): {meaning}"] * (not result.complete) + filters:
        mark(ax, "; ".join(words))
    return ax


def mark(ax: "Axes", words: str) -> None:
    ax.set_title(words, loc="right", color=AMBER, fontsize="small", fontweight="bold", **_AS_TEXT)
