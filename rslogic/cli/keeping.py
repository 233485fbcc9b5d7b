"""The options that say what a reduct must keep, and how much of it may be lost."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from rslogic.cli.options import Kind, one_of
from rslogic.cli.streams import warn
from rslogic.criteria.losses import LOSSES, choose_loss
from rslogic.relations.relation import SEMANTICS, Table

_MISSING = "What a missing cell means. Default: tolerance; for the loss errors, value."
_LOSS = "What epsilon counts. Default: errors if possible; with no decision, pairs; else rows."
Loss = Annotated[str | None, one_of("loss", LOSSES, _LOSS)]
Epsilon = Annotated[float | None, Parameter(help="The share that a reduct may lose, such as 0.05.")]


@Parameter(name="*", group="What a reduct keeps")
@dataclass(kw_only=True)
class Keeping:
    kind: Kind = None
    missing: Annotated[str | None, one_of("semantics", SEMANTICS, _MISSING)] = None
    epsilon: Epsilon = None
    loss: Loss = None

    @property
    def semantics(self) -> str:
        """For choosing cuts, which comes before the loss is known."""
        return self.missing or "tolerance"

    @property
    def has_loss(self) -> bool:
        return self.epsilon is not None or self.loss is not None

    def keywords(self, table: Table) -> dict[str, Any]:
        """Those that were given."""
        loss = self.has_loss and choose_loss(table, self.loss, self.kind, self.missing)
        if self.kind is not None and loss == "errors":
            warn("--kind plays no part in the loss errors; it does with --loss rows or pairs")
        return {name: value for name, value in asdict(self).items() if value is not None}
