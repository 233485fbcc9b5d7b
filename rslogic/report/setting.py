"""The table as the report studies it, and what a reader must be told of that."""

from collections.abc import Iterator
from dataclasses import dataclass

from rslogic.cuts.methods import discretize
from rslogic.errors import check_choice
from rslogic.learning.folds import fitted_cuts
from rslogic.output.phrases import counted
from rslogic.rules.methods import METHODS
from rslogic.runtime.run import Effort, Run
from rslogic.selection.preparing import some, to_bin, undeclared
from rslogic.table import DecisionTable
from rslogic.table.basis import ids_of
from rslogic.table.declaring import worst_first


@dataclass(frozen=True)
class Choices:
    kind: str | None
    missing: str | None
    """None leaves each question its own default."""
    method: str | None
    binning: str | None
    bins: int
    seed: int


@dataclass(frozen=True)
class Setting:
    choices: Choices
    ids: tuple[str, ...]
    unbinned: DecisionTable
    """Without the ids, for the questions that must choose their cuts anew in each fold."""
    table: DecisionTable

    @property
    def notes(self) -> list[str]:
        """Those that are the report's own doing, and then the table's."""
        return [*self._doings(), *self.table.notes()]

    @property
    def declarations(self) -> list[str]:
        table = self.table
        said = [f"{how}: {what}" for how, what in table.basis.phrases.items() if how != "cuts"]
        return said + [f"{name}, {ranking}" for name, ranking in worst_first(table).items()]

    @property
    def has_fitted_cuts(self) -> bool:
        return bool(fitted_cuts(self.table))

    def _doings(self) -> Iterator[str]:
        binning, cuts = self.choices.binning, self.table.cuts
        if self.ids:
            yield f"left out as ids, which only name the rows: {some(self.ids)}"
        if cuts:
            how = ""
            if binning and not self.unbinned.cuts:
                even = f", up to {self.choices.bins} of about equally many rows"
                how = even if binning == "auto" else f" by the method {binning}"
            number = counted(sum(map(len, cuts.values())), "cut")
            yield f"numbers were put into bins (ranges){how}, with {number}: {some(tuple(cuts))}"
        if uncut := tuple(name for name, points in cuts.items() if not points):
            yield f"no cut was made in {some(uncut)}, so the numbers there are now alike"


def setting_of(given: DecisionTable, choices: Choices, run: Run) -> Setting:
    if choices.method is not None:
        check_choice("method", choices.method, METHODS)
    binning = choices.binning
    ids = () if binning is None else ids_of(undeclared(given))
    table = unbinned = given.select(name for name in given.attributes if name not in ids)
    if binning is not None:
        # Binning by frequency is quick, and a page with no table would say nothing.
        effort = Effort() if binning == "auto" else run.share(1 / 2)
        table = discretize(
            unbinned,
            binning,
            attributes=to_bin(unbinned, binning),
            bins=choices.bins,
            missing=choices.missing or "tolerance",
            **effort,
        )
    return Setting(choices, ids, unbinned, table)
