"""The result of holding methods to the exact answer, and its table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from rslogic.experiments.optima import Optimum
from rslogic.experiments.trials import Standing, Trial, standings
from rslogic.learning.folds import FLATTERED
from rslogic.measures import MEASURES, Measures
from rslogic.output.grids import Grid, shown
from rslogic.output.outcome import Basis, Subject
from rslogic.output.phrases import counted
from rslogic.output.records import Records
from rslogic.output.result import FOR_PEOPLE

MAIN_MEASURES = ("dependency", "tolerance_certainty", "tolerance_support")


@dataclass(repr=False, eq=False)
class Comparison(Records[Trial]):
    """A `Trial` for each table and method. A table that was given alone has the name None."""

    records: list[Trial]
    optima_by_table: dict[str | None, dict[str, Optimum]]
    bases: dict[str | None, Basis]
    subject: Subject
    status: str
    measures: Sequence[str] | None
    """Those to write. Default: all for programs; for people three, or none with many tables."""
    folds: int
    seed: int
    flattered: bool
    """Whether some table came with cuts that had seen the held-out decisions."""

    @property
    def optima(self) -> dict[str, Optimum]:
        """What is known of the shortest reducts of a table given alone, by kind."""
        return self.optima_by_table.get(None, {})

    @property
    def many(self) -> bool:
        return None not in self.bases

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """Each method's means and mean ranks over the tables."""
        return standings(self.records)

    def grid_for(self, format: str) -> Grid:
        columns = self._columns(format)
        rows = [[cells.get(name) for name in columns] for cells in self._rows(format in FOR_PEOPLE)]
        facts: dict[str, Any] = {"missing": None, **self.subject.facts}
        optima = {
            name: {kind: {"size": each.size, **each._asdict()} for kind, each in kinds.items()}
            for name, kinds in self.optima_by_table.items()
        }
        if self.many:
            facts["tables"] = {n: {"optima": optima[n], **b.facts} for n, b in self.bases.items()}
        else:
            facts["optima"] = optima[None]
        if self.folds:
            facts |= {"folds": self.folds, "seed": self.seed, "flattered": self.flattered}
        spare = [*reversed(MAIN_MEASURES)] if self.measures is None else []
        spare += ["sufficient", "shortest", "kind", "seconds"]
        summary = list(self._summary())
        return Grid(columns, rows, summary, facts, "heuristics", self.status, spare=spare)

    def _columns(self, format: str) -> list[str]:
        brief = format in FOR_PEOPLE
        usual = () if brief and self.many else MAIN_MEASURES if brief else MEASURES
        columns = ["table", "method", "kind", "size", "shortest", "lower_bound", "excess"]
        columns += ["sufficient", "is_reduct", "is_shortest", "seconds", "accuracy"]
        columns += [*(usual if self.measures is None else self.measures), "attributes", "error"]
        # People get no columns that follow from others, and a paper's table no long lists.
        wanted = {
            "table": self.many,
            "lower_bound": not (brief and self.complete),
            "is_shortest": not (brief and self.complete),
            "accuracy": self.folds,
            "attributes": not (self.many and format == "latex"),
            "error": any(each.error for each in self),
        }
        return [name for name in columns if wanted.get(name, True)]

    def _rows(self, brief: bool) -> Iterator[dict[str, Any]]:
        for trial in self:
            derived = {"size": trial.size, "excess": trial.excess}
            yield vars(trial) | derived | (trial.measures or Measures(())).to_dict()
        for at, label in enumerate(["mean", "mean rank"] if self.many else []):
            for method, standing in self.standings.items():
                cells: dict[str, Any] = {"table": label, "method": method, **standing[at]}
                for name, figure in standing[at].items():
                    if brief and figure is not None and (at or name not in ("seconds", "accuracy")):
                        cells[name] = Decimal(f"{figure:.2f}")
                yield cells

    def _summary(self) -> Iterator[str]:
        headline = self.subject.headline(len(self.standings), self.status)
        yield f"{counted(len(self.bases), 'table')}, {headline}" if self.many else headline
        kinds: dict[Optimum, list[str]] = {}
        for kind, optimum in self.optima.items():
            kinds.setdefault(optimum, []).append(kind)
        yield from (f"shortest reduct ({', '.join(kinds[each])}): {each}" for each in kinds)
        if self.folds:
            yield (
                f"accuracy of the default classifier in {self.folds} folds with seed {self.seed}, "
                "each making its own selection"
            )
            yield from [FLATTERED] * self.flattered
        for name, basis in self.bases.items() if self.many else ():
            if said := "; ".join(f"{how}: {what}" for how, what in basis.phrases.items()):
                yield f"{shown((name,))} ({said})"
