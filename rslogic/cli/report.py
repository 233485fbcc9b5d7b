"""`rslogic report`."""

import sys
from typing import Annotated

from cyclopts import Parameter

import rslogic as rs
from rslogic.cli.options import File, Kind, Missing, Working
from rslogic.cli.output import Destination, exit_code
from rslogic.cli.selection import Binned
from rslogic.cli.streams import note, warn
from rslogic.cli.terminal import show_progress
from rslogic.errors import OptionError
from rslogic.runtime.run import Effort


def report(
    file: File,
    /,
    *,
    kind: Kind = None,
    missing: Annotated[Missing | None, Parameter(help="What a missing cell means.")] = None,
    method: Annotated[str | None, Parameter(help="That of each class's rules.")] = None,
    title: Annotated[str | None, Parameter(help="The heading. Default: the file's name.")] = None,
    raw: bool = False,
    seed: int = 0,
    reading: Binned = Binned(),
    working: Working = Working(),
    output: Destination = Destination(),
) -> int:
    """Write one HTML page on a table: what matters, rules, and the exact reducts.

    The searches share 30 seconds, or --timeout. What they leave unfinished is marked as partial.

    Args:
        raw: Take every column as it is. Otherwise ids are left out, and measurements binned.
        seed: Settles the folds and the shuffles.
    """
    if output.output is None and sys.stdout.isatty():
        raise OptionError("a report is a web page; name a file for it, such as -o report.html")
    binning, table = reading.binning(raw), reading.read_raw(file)
    effort = working.effort()
    if working.timeout is None:
        effort = Effort(jobs=working.jobs, progress=show_progress())
    made = rs.make_report(
        table,
        kind=kind,
        missing=missing,
        method=method,
        discretize=binning,
        bins=reading.bins,
        seed=seed,
        title=title,
        **effort,
    )
    warn(*made.notes)
    output.write([made.html])
    note(f"wrote a {made!r}")
    return exit_code(made.status)
