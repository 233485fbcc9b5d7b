"""Discretisation: a method chooses cuts, and `apply_cuts` turns numbers into intervals."""

from collections.abc import Callable, Iterable

from rslogic.cuts.binning import automatic, equal_frequency, equal_width
from rslogic.cuts.discernibility import maximal_discernibility
from rslogic.cuts.mdl import minimum_description_length
from rslogic.table.decision_table import DecisionTable
from rslogic.table.interval import Cuts

# Each takes a table, the names of numeric attributes, and the number of bins. The two methods
# that look at the decision find that number themselves.
METHODS: dict[str, Callable[[DecisionTable, Iterable[str], int], Cuts]] = {
    "width": equal_width,
    "frequency": equal_frequency,
    "auto": automatic,
    "mdl": minimum_description_length,
    "discernibility": maximal_discernibility,
}
