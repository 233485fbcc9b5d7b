"""The report as users get it."""

from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Unpack

from rslogic.errors import OptionError, import_extra, whole_number
from rslogic.files.writing import PathLike, replacing
from rslogic.learning.recipe import Binning
from rslogic.output.outcome import Outcome
from rslogic.report.findings import Findings
from rslogic.report.inquiry import investigate
from rslogic.report.page import render
from rslogic.report.setting import Choices, setting_of
from rslogic.runtime.run import Effort, Run
from rslogic.selection.preparing import BINS, with_given_cuts
from rslogic.table import DecisionTable

DEFAULT_TIMEOUT = 30.0  # seconds


@dataclass(eq=False, repr=False)
class Report(Outcome):
    """`findings` has the results behind the page. `status` is that of the part that fared worst."""

    findings: Findings
    title: str | None = None

    def __post_init__(self) -> None:
        self.subject, self.status = self.findings.subject, self.findings.status

    @property
    def partial(self) -> dict[str, str]:
        """The status of each part that is not complete."""
        return {part: how for part, how in self.findings.statuses.items() if how != "complete"}

    @property
    def notes(self) -> list[str]:
        """What was done to the table, and what to know of it. The page has them too."""
        return self.findings.setting.notes

    @cached_property
    def html(self) -> str:
        return render(self.findings, self.title)

    def save(self, path: PathLike) -> None:
        page = self.html.encode()
        with replacing(path) as stream:
            stream.write(page)

    def __repr__(self) -> str:
        parts = ", ".join(f"{part} ({how})" for part, how in self.partial.items())
        ending = f"partial: {parts}" if parts else "complete"
        return f"report on {self.subject.noun}s{self.subject.choices}, {ending}"

    def _repr_html_(self) -> str:
        """In a frame, so that the page's style and the notebook's leave each other alone."""
        # Without a base, a link to a section would load the notebook's own address in the frame.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<iframe title="rslogic report" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 48em; border: 0" srcdoc="{escape(page)}"></iframe>'
        )


def make_report(
    table: DecisionTable,
    *,
    kind: str | None = None,
    missing: str | None = None,
    method: str | None = None,
    discretize: Binning = "auto",
    bins: int = BINS,
    seed: int = 0,
    title: str | None = None,
    **effort: Unpack[Effort],
) -> Report:
    """Study what matters in a table, its rules and its reducts; `.save(path)` writes the page.

    Ids are left out and measurements binned, unless they are declared or `discretize` is None.
    `method` is that of each class's rules. All searches together get `timeout` seconds: 30 unless
    given, and no bound if None. A part that is cut short, by that or Ctrl-C, is marked as partial.
    """
    for module in ("jinja2", "matplotlib"):  # before the work, which may be long
        import_extra(module, "report")
    effort.setdefault("timeout", DEFAULT_TIMEOUT)
    whole_number("seed", seed, 0)
    if not isinstance(table, DecisionTable):
        raise OptionError("a report is made of a DecisionTable; see read_table and from_frame")
    table, binning = with_given_cuts(table, discretize)
    run, choices = Run(**effort), Choices(kind, missing, method, binning, bins, seed)
    return Report(investigate(setting_of(table, choices, run), run), title)
