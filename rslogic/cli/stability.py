"""`rslogic stability`."""

from typing import Any

import rslogic as rs
from rslogic.cli.keeping import Keeping
from rslogic.cli.options import File, Reading, Working
from rslogic.cli.output import Output
from rslogic.cli.systems import read_table_or_system


def stability(
    file: File,
    /,
    *,
    rounds: int = 20,
    sample: float = 0.8,
    seed: int = 0,
    exhaustive: bool = False,
    keeping: Keeping = Keeping(),
    reading: Reading = Reading(),
    working: Working = Working(),
    output: Output = Output(),
) -> int:
    """Test the shortest reducts on subsamples, and against shuffled decisions.

    Args:
        rounds: How many subsamples to draw. There are as many shuffles, but at least 20.
        sample: The share of the rows in each subsample.
        seed: One seed gives one result, on any number of threads.
        exhaustive: Take every search to its end, however long that takes.
    """
    table = read_table_or_system(file, reading, keeping.semantics, working)
    question: dict[str, Any] = {**keeping.keywords(table), **working.effort()}
    return output.show(
        rs.stability(
            table, rounds=rounds, sample=sample, seed=seed, exhaustive=exhaustive, **question
        )
    )
