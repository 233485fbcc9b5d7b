"""`rslogic report`."""

import sys
from typing import Annotated

from cyclopts import Parameter

from rslogic.cli.options import File, Kind, Missing, Reading, Working
from rslogic.cli.output import Destination, exit_code
from rslogic.cli.terminal import note, show_progress
from rslogic.errors import OptionError
from rslogic.runtime.run import Effort


def report(
    file: File,
    /,
    *,
    kind: Kind = None,
    missing: Missing = "tolerance",
    method: Annotated[str | None, Parameter(help="That of the rules; see rslogic rules.")] = None,
    title: Annotated[str | None, Parameter(help="The heading. Default: the file's name.")] = None,
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Destination = Destination(),
) -> int:
    """Write one HTML page on a table: its core, reducts, heuristics, measures and rules.

    The searches share 30 seconds, or --timeout. What they leave unfinished is marked as partial.
    """
    from rslogic.report.document import make_report

    output.check(file)
    if output.output is None and sys.stdout.isatty():
        raise OptionError("a report is a web page; name a file for it, such as -o report.html")
    table = reading.read(file, missing, working)
    effort = working.effort()
    if working.timeout is None:
        effort = Effort(jobs=working.jobs, progress=show_progress())
    made = make_report(table, kind=kind, missing=missing, method=method, title=title, **effort)
    output.write([made.html])
    note(f"wrote a {made!r}")
    return exit_code(made.status)
