"""`rslogic subsets` and `rslogic rank`."""

from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

import rslogic as rs
from rslogic.cli.options import File, Reading, Working, one_of
from rslogic.cli.output import Output
from rslogic.errors import OptionError
from rslogic.relations.separators import GAPLESS
from rslogic.selection.preparing import BINS

Gaps = Annotated[
    str, one_of("semantics", GAPLESS, "A missing cell is one more value, or drops its row.")
]


@Parameter(name="*", group="Reading the table")
@dataclass(kw_only=True)
class Binned(Reading):
    bins: int = BINS

    def binning(self, raw: bool) -> Any:
        if self.discretize is None:
            return None if raw else "auto"
        if raw:
            raise OptionError("--raw and --discretize exclude each other")
        return self.method()


def subsets(
    file: File,
    /,
    *,
    max_size: int | None = None,
    folds: int | None = None,
    seed: int = 0,
    missing: Gaps = "value",
    raw: bool = False,
    reading: Binned = Binned(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """For each size, find the attributes with the fewest errors, and test them on held-out rows.

    Args:
        max_size: The largest size. Default: 6, or less for a wide table.
        folds: How many stratified folds. Default: 10.
        seed: Settles the folds.
        raw: Take every column as it is. Otherwise ids are left out, and measurements cut in 4.
    """
    binning = reading.binning(raw)
    found = rs.best_subsets(
        reading.read_raw(file),
        max_size,
        folds=folds,
        seed=seed,
        missing=missing,
        discretize=binning,
        bins=reading.bins,
        **working.effort(),
    )
    return output.show(found)


def rank(
    file: File,
    /,
    *,
    max_size: int | None = None,
    shuffles: int = 199,
    seed: int = 0,
    missing: Gaps = "value",
    reading: Binned = Binned(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Rank the attributes by importance, each with a p-value from shuffled decisions.

    Args:
        max_size: Weigh sets of up to this many attributes. Default: 3, or less for a wide table.
        shuffles: How often to shuffle the decisions; 199 allow p-values down to 0.005.
        seed: Settles the shuffles.
    """
    table = (
        reading.read_raw(file)
        if reading.discretize is None
        else reading.read(file, missing, working)
    )
    found = rs.rank_attributes(
        table,
        max_size=max_size,
        shuffles=shuffles,
        seed=seed,
        missing=missing,
        bins=reading.bins,
        **working.effort(),
    )
    return output.show(found)
