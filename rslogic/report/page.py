"""The findings as one HTML page that needs no other file."""

from base64 import b64encode
from dataclasses import replace
from decimal import Decimal
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from itertools import takewhile
from pathlib import PurePath
from typing import Any

from rslogic.errors import import_extra
from rslogic.experiments.comparison import MAIN_MEASURES
from rslogic.logic.answers import Counts
from rslogic.output.escaping import visible
from rslogic.output.grids import Grid, shown
from rslogic.output.notebook import html_table
from rslogic.output.phrases import counted
from rslogic.report import plots
from rslogic.report.findings import RULES_SHOWN, Findings
from rslogic.report.pictures import draw

MOST_ROWS = 1000  # of any table on the page
SHORTEST_SHOWN = 10


def render(found: Findings, title: str | None) -> str:
    jinja2, markup = import_extra("jinja2", "report"), import_extra("markupsafe", "report").Markup
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters |= {
        "table": lambda grid, most=MOST_ROWS: markup(html_table(grid, most)),
        "number": _number,
        "counted": counted,
        "shown": shown,
    }
    source, script = found.table.source, _template("sorting.js")
    page: str = environment.from_string(_template("report.html")).render(
        vars(found),
        title=title or (PurePath(source.name).name if source else "Decision table"),
        version=version("rslogic"),
        style=markup(_template("report.css")),
        script=markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        plots=plots,
        draw=draw,
        optimum=found.optimum,
        rules_shown=RULES_SHOWN,
        **_parts(found),
    )
    return page


def _template(name: str) -> str:
    return (files("rslogic.report") / "templates" / name).read_text(encoding="utf-8")


def _number(count: int) -> str:
    return f"{count:,}" if count < 10**15 else f"{Decimal(count):.2e}"


def _parts(found: Findings) -> dict[str, Any]:
    """What the template shows that is not simply a field of the findings."""
    frequency, restricted = _frequency(found)
    statuses = dict(found.statuses)
    statuses["frequency"] = "complete" if _is_whole(found, frequency) else statuses["reducts"]
    return {
        "statuses": statuses,
        "cut_short": [part for part, status in statuses.items() if status != "complete"],
        "shortest_size": _shortest_size(found),
        "frequency": frequency,
        "frequency_restricted": restricted,
        "frequency_grid": None if frequency is None else _frequency_grid(frequency),
        "size_grid": None if found.counts is None else _size_grid(found.counts),
        "shortest_grid": _shortest_grid(found),
        "heuristics_grid": _heuristics_grid(found),
        "growth_grid": _growth_grid(found),
        "column_grid": _column_grid(found),
        "cuts_grid": Grid(
            ["column", "cuts"], found.table.cuts.items(), count=len(found.table.cuts)
        ),
    }


def _frequency(found: Findings) -> tuple[Counts | None, bool]:
    """The counts to show, and whether they stop at `max_size`.

    Those that an unfinished search happened to meet first are no sample, so they are not shown.
    """
    counts, reducts = found.counts, found.reducts
    if counts is not None and counts.complete:
        return counts, False
    if reducts and reducts.complete:
        return reducts.counts(), found.max_size is not None
    return None, False


def _is_whole(found: Findings, frequency: Counts | None) -> bool:
    whole_list = found.max_size is None
    return (
        frequency is not None and frequency.complete and (frequency is found.counts or whole_list)
    )


def _shortest_size(found: Findings) -> str:
    """An unfinished count may have met smaller reducts than any that were kept."""
    least, best = found.optimum
    seen = [] if found.counts is None else list(found.counts.by_size)
    most = min(seen if best is None else [*seen, len(best)], default=None)
    return "unknown" if most is None else str(most) if most == least else f"{least} to {most}"


def _column_grid(found: Findings) -> Grid | None:
    described = found.description
    if described is None:
        return None
    return replace(described.column_grid(), count=len(described.columns))


def _size_grid(counts: Counts) -> Grid:
    if not counts.complete:
        return Grid(["size", "at least"], counts.by_size.items(), count=len(counts.by_size))
    rows = [(size, count, count / counts.count) for size, count in counts.by_size.items()]
    return Grid(["size", "reducts", "share"], rows, count=len(rows))


def _frequency_grid(counts: Counts) -> Grid:
    held = sorted(counts.by_attribute.items(), key=lambda each: -each[1])
    rows = [(name, count, count / counts.count) for name, count in held]
    return Grid(["attribute", "reducts", "share"], rows, count=len(rows))


def _shortest_grid(found: Findings) -> Grid | None:
    best, counts = found.optimum.best, found.counts
    if best is None:
        return None
    first = found.reducts[:SHORTEST_SHOWN] if found.reducts else []
    listed = list(takewhile(lambda each: len(each) == len(best), first)) or [best]
    if found.reducts and found.reducts.complete:
        counts = plots.counts_of(found.reducts)
    count = counts.by_size.get(len(best)) if counts is not None and counts.complete else None
    return Grid(["size", "attributes"], [(len(each), each) for each in listed], count=count)


def _heuristics_grid(found: Findings) -> Grid | None:
    if found.comparison is None:
        return None
    bound = "shortest" if found.comparison.complete else "lower_bound"
    fields = ["method", "kind", "size", bound, "excess", "is_reduct", "seconds", "attributes"]
    rows = [[getattr(trial, each) for each in fields] for trial in found.comparison]
    return Grid(_words(fields), rows)


def _growth_grid(found: Findings) -> Grid | None:
    if found.growth is None:
        return None
    names = [name for name in MAIN_MEASURES if getattr(found.growth[0], name) is not None]
    rows = [
        (at, step.attributes[-1] if at else "(none)", *(getattr(step, name) for name in names))
        for at, step in enumerate(found.growth)
    ]
    return Grid(["step", "attribute added", *_words(names)], rows, count=len(rows))


def _words(names: list[str]) -> list[str]:
    return [name.replace("_", " ") for name in names]
