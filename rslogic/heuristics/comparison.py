"""The result of holding heuristics to the exact answer, and its table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

from rslogic.heuristics.optima import Names, Optimum
from rslogic.measures import MEASURES, Measures
from rslogic.output.grids import Grid
from rslogic.output.outcome import Outcome, Subject
from rslogic.output.result import FOR_PEOPLE

MAIN_MEASURES = ("dependency", "tolerance_certainty", "tolerance_support")


@dataclass
class Trial:
    """How one heuristic did, judged by `kind`. What was not found in time is None."""

    method: str
    kind: str
    attributes: Names | None = None
    seconds: float | None = None
    sufficient: bool | None = None
    is_reduct: bool | None = None
    is_shortest: bool | None = None
    shortest: int | None = None
    """The size of a shortest reduct."""
    lower_bound: int = 0
    """A proven bound on that size."""
    measures: Measures | None = None

    @property
    def size(self) -> int | None:
        return None if self.attributes is None else len(self.attributes)

    @property
    def excess(self) -> int | None:
        """How many more attributes than a shortest reduct it has, if it is sufficient."""
        if self.size is None or self.shortest is None or not self.sufficient:
            return None
        return self.size - self.shortest

    def hold_to(self, optimum: Optimum) -> None:
        self.shortest, self.lower_bound = optimum.size, optimum.lower_bound
        if self.is_reduct is False:
            self.is_shortest = False
        elif self.sufficient and self.size is not None and optimum.best is not None:
            if self.size > len(optimum.best):
                self.is_shortest = False
            elif optimum.size is not None:
                self.is_reduct = self.is_shortest = True


@dataclass(repr=False)
class Comparison(Outcome, Sequence[Trial]):
    """A `Trial` for each heuristic; `optima` has what is known of the shortest, by kind."""

    trials: list[Trial]
    optima: dict[str, Optimum]
    subject: Subject
    status: str
    measures: Sequence[str] | None = None
    """Those to write. Default: three for people, and all for programs."""

    def __len__(self) -> int:
        return len(self.trials)

    @overload
    def __getitem__(self, index: int) -> Trial: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Trial]: ...
    def __getitem__(self, index: int | slice) -> Trial | Sequence[Trial]:
        return self.trials[index]

    def __repr__(self) -> str:
        return "".join(self.lines()).rstrip()

    def grid_for(self, format: str) -> Grid:
        """People get no columns that follow from others."""
        brief = format in FOR_PEOPLE
        usual = MAIN_MEASURES if brief else MEASURES
        measures = usual if self.measures is None else self.measures
        fields = ["method", "kind", "size", "shortest", "lower_bound", "excess"]
        fields += ["sufficient", "is_reduct", "is_shortest", "seconds"]
        if brief and self.complete:
            fields = [each for each in fields if each not in ("lower_bound", "is_shortest")]

        def row(trial: Trial) -> list[Any]:
            values = (trial.measures or Measures(())).to_dict()
            cells = [getattr(trial, each) for each in fields]
            return [*cells, *(values[name] for name in measures), trial.attributes]

        kinds: dict[Optimum, list[str]] = {}
        for kind, optimum in self.optima.items():
            kinds.setdefault(optimum, []).append(kind)
        summary = [self.subject.headline(len(self), self.status)]
        summary += [f"shortest reduct ({', '.join(kinds[each])}): {each}" for each in kinds]
        optima = {kind: {"size": each.size, **each._asdict()} for kind, each in self.optima.items()}
        facts = {"missing": None, **self.subject.facts, "optima": optima}
        columns = [*fields, *measures, "attributes"]
        return Grid(columns, list(map(row, self)), summary, facts, "heuristics", self.status)
