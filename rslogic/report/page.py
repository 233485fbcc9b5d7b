"""The findings as one HTML page that needs no other file."""

from base64 import b64encode
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import PurePath

from rslogic.errors import import_extra
from rslogic.output.escaping import visible
from rslogic.output.notebook import html_table
from rslogic.output.phrases import counted, listed
from rslogic.report import class_rules, plots, selection_plots, tables
from rslogic.report.findings import Findings
from rslogic.report.pictures import draw

MOST_ROWS = 1000  # of any table on the page


def render(found: Findings, title: str | None) -> str:
    jinja2, markup = import_extra("jinja2", "report"), import_extra("markupsafe", "report").Markup
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_template),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters |= {
        "table": lambda grid: markup(html_table(grid, MOST_ROWS)),
        "number": tables.number,
        "percent": tables.percent,
        "chance": tables.chance,
        "counted": counted,
        "listed": listed,
    }
    source, script = found.table.source, _template("report.js")
    title = title or (PurePath(source.name).name if source else "Decision table")
    environment.globals |= vars(found) | {
        "found": found,
        "table": found.table,
        "family": found.family,
        "optimum": found.optimum,
        "statuses": found.statuses | {"frequency": found.statuses["reducts"]},
        "title": title,
        "version": version("rslogic"),
        "style": markup(_template("report.css")),
        "script": markup(script),
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "plots": plots,
        "selection_plots": selection_plots,
        "tables": tables,
        "class_rules": class_rules,
        "draw": partial(draw, title=title),
    }
    page: str = environment.get_template("report.html").render()
    return page


def _template(name: str) -> str:
    return (files("rslogic.report") / "templates" / name).read_text(encoding="utf-8")
