"""The decision table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from rslogic.errors import InputError, OptionError, import_extra
from rslogic.files.limits import check_shape
from rslogic.output import notebook
from rslogic.output.outcome import Basis
from rslogic.output.phrases import counted, listed
from rslogic.table import objects
from rslogic.table.basis import basis_of
from rslogic.table.column import Column
from rslogic.table.comparisons import Declaration, Order
from rslogic.table.interval import Cuts, Cutting
from rslogic.table.notes import doubt_on, notes_on
from rslogic.table.roles import (
    DECLARED,
    Decision,
    Names,
    assign_roles,
    check_decided,
    check_distinct,
    locate,
    one_or_many,
)
from rslogic.table.source import Source


@dataclass(frozen=True, repr=False)
class DecisionTable:
    """Rows described by condition attributes and, usually, a decision that is never missing.

    Build one with `read_table`, `from_rows` or `from_frame`. Rows are known by position from 0.
    """

    conditions: tuple[Column, ...]
    target: Column | None = None
    source: Source | None = field(default=None, compare=False)
    cuts: Cuts = field(default_factory=dict, hash=False)
    size: int = -1  # the number of rows; needed only by a table with no column at all
    comparisons: Mapping[str, Declaration] = field(default_factory=dict, hash=False)
    """What `declare` has said of some columns. The others are compared for equality."""
    orders: Mapping[str, tuple[Any, ...]] = field(default_factory=dict, compare=False)
    """For some text columns, every value from low to high, as a header or `declare` lists them."""
    cuttings: Mapping[str, Cutting] = field(default_factory=dict, compare=False)
    """How the `cuts` were chosen, which a rule's p-value must allow for."""
    reading: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """What was given or found about the meaning of cells; `reading_of` completes it."""
    doubt: str | None = field(default=None, compare=False)
    """Why a decision that nobody named is probably the wrong column."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "conditions", tuple(self.conditions))
        names = {column.name for column in self.columns}
        for about in ("cuts", "comparisons", "orders", "cuttings"):
            kept = {name: each for name, each in getattr(self, about).items() if name in names}
            object.__setattr__(self, about, MappingProxyType(kept))
        lengths = {len(column) for column in self.columns} or {max(self.size, 0)}
        if len(lengths) > 1:
            raise InputError("the columns of a table must all have the same number of rows")
        object.__setattr__(self, "size", lengths.pop())
        check_distinct(column.name for column in self.columns)
        if self.target is not None:
            check_decided(self.target, "drop_undecided=True")

    @classmethod
    def from_rows(
        cls,
        rows: Iterable[Any],
        columns: Iterable[Any],
        decision: Decision = DECLARED,
        *,
        drop: Names = (),
        na: Iterable[Any] = (),
        drop_undecided: bool = False,
    ) -> "DecisionTable":
        """A table of Python values, which keep their types. None and NaN are missing.

        `na` lists other values that mean missing; "*" among them means do-not-care.
        """
        labels = list(columns)
        names = [str(label) for label in labels]
        cells = objects.transpose(rows, labels)
        return _assemble(
            lambda at: objects.column_from_cells(names[at], cells[at]),
            assign_roles(names, decision, drop),
            decision is DECLARED,
            na,
            drop_undecided,
        )

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        decision: Decision = DECLARED,
        *,
        drop: Names = (),
        na: Iterable[Any] = (),
        drop_undecided: bool = False,
    ) -> "DecisionTable":
        """A table from a pandas, Polars or Arrow frame; otherwise as `from_rows`."""
        series = objects.frame_series(frame)
        table = _assemble(
            lambda at: objects.column_from_series(series[at]),
            assign_roles([str(each.name) for each in series], decision, drop),
            decision is DECLARED,
            na,
            drop_undecided,
        )
        orders = {str(each.name): objects.order_of(each) for each in series}
        return replace(table, orders={name: each for name, each in orders.items() if each})

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of the condition attributes, in column order."""
        return tuple(column.name for column in self.conditions)

    @property
    def decision(self) -> str | None:
        """The name of the decision, if there is one."""
        return None if self.target is None else self.target.name

    @property
    def columns(self) -> tuple[Column, ...]:
        """The conditions, then the decision."""
        return self.conditions if self.target is None else (*self.conditions, self.target)

    def __len__(self) -> int:
        return self.size

    def __reduce__(self) -> tuple[Any, ...]:
        fields = (getattr(self, name) for name in self.__match_args__)
        return type(self), tuple(dict(f) if isinstance(f, Mapping) else f for f in fields)

    def __repr__(self) -> str:
        names = f" ({listed([repr(name) for name in self.attributes], 5)})" * bool(self.conditions)
        decision = "no decision" if self.target is None else f"decision {self.decision!r}"
        return (
            f"<DecisionTable: {counted(len(self), 'row')}, "
            f"{counted(len(self.conditions), 'attribute')}{names}, {decision}>"
        )

    def _repr_html_(self) -> str:
        """The first rows of the first attributes, and the decision."""
        start = self.select(self.attributes[: notebook.COLUMNS_SHOWN])
        start = start.take(range(min(len(self), notebook.ROWS_SHOWN)))
        texts = (["?" if cell is None else str(cell) for cell in row] for row in start.rows())
        rows = ([at, *row] for at, row in enumerate(texts))
        return notebook.listing(self, ["", *(each.name for each in start.columns)], rows, len(self))

    def positions(self, names: str | Iterable[str]) -> list[int]:
        """The positions in `conditions` of the named attributes, in the order given."""
        wanted = one_or_many(names)
        if self.target is not None and self.decision in wanted:
            raise OptionError(f"{self.decision!r} is the decision, not a condition attribute")
        return locate(wanted, self.attributes, by_number=False)

    def take(self, rows: Iterable[int]) -> "DecisionTable":
        """The table of the rows at those positions (or under a boolean mask), in that order."""
        index = np.asarray(rows if isinstance(rows, np.ndarray) else list(rows))
        if index.dtype == bool and index.shape == (len(self),):
            index = np.flatnonzero(index)
        if index.size and (
            index.dtype.kind not in "iu"
            or index.ndim != 1
            or not 0 <= index.min() <= index.max() < len(self)
        ):
            raise OptionError(f"rows are known by their positions, from 0 to {len(self) - 1}")
        index = index.astype(np.intp)
        conditions = tuple(column.take(index) for column in self.conditions)
        target = None if self.target is None else self.target.take(index)
        return replace(self, conditions=conditions, target=target, size=len(index))

    def select(self, names: str | Iterable[str]) -> "DecisionTable":
        """The table of those attributes, in the order given, with the same decision."""
        conditions = tuple(self.conditions[at] for at in dict.fromkeys(self.positions(names)))
        return replace(self, conditions=conditions)

    def rows(self) -> list[tuple[Any, ...]]:
        """Each row as a tuple of values, the decision last, with None for a missing cell."""
        return list(zip(*(each.cells() for each in self.columns), strict=True)) or [()] * len(self)

    def to_frame(self) -> Any:
        """The table as a pandas frame, the decision last. A criterion in words keeps its order."""
        pandas = import_extra("pandas", "pandas")
        series = {column.name: _series(pandas, column) for column in self.columns}
        for name, order in self.orders.items():
            if isinstance(self.comparisons.get(name), Order) and name not in self.cuts:
                series[name] = pandas.Categorical(series[name], order, ordered=True)
        return pandas.DataFrame(series, index=range(len(self)))

    @cached_property
    def basis(self) -> Basis:
        """What the heading of every result says of how the values were compared."""
        return basis_of(self.conditions, self.comparisons, self.cuttings)

    def notes(self) -> list[str]:
        """What a user should know about the columns before trusting an answer."""
        doubt = f"the decision {self.decision!r} looks like a measurement; see --decision"
        return [doubt] * self._in_doubt + notes_on(self.conditions, self.comparisons)

    def check_decision(self) -> None:
        """Refuse to answer a question about a decision that is in doubt."""
        if self._in_doubt:
            raise OptionError(self.doubt)

    @property
    def _in_doubt(self) -> bool:
        return bool(self.doubt and self.target is not None and self.target.numeric)


def _series(pandas: Any, column: Column) -> Any:
    # Left to infer, pandas would round large integers to floats beside a gap or a float.
    types = set(map(type, column.values))
    if types == {int} and column.missing:
        return pandas.array(column.cells())
    return pandas.Series(column.cells(), dtype=object if len(types) > 1 else None)


def _assemble(
    build: Callable[[int], Column],
    roles: tuple[list[int], int | None],
    unnamed: bool,
    na: Iterable[Any],
    drop_undecided: bool,
) -> DecisionTable:
    marks = one_or_many(na)
    conditions = [objects.mark_missing(build(at), marks) for at in roles[0]]
    target = None if roles[1] is None else objects.mark_missing(build(roles[1]), marks)
    reading = {"na": ["", *map(str, marks)]} if marks else {}
    return make_table(conditions, target, drop_undecided, unnamed, reading=reading)


def make_table(
    conditions: Sequence[Column],
    target: Column | None,
    drop_undecided: bool,
    unnamed: bool = False,
    **about: Any,
) -> DecisionTable:
    """A user's table: within the limits, with a row at least.

    `unnamed` says that the decision was taken only for being the last column.
    """
    if drop_undecided and target is not None and target.missing:
        decided = np.flatnonzero(target.codes >= 0)
        if not len(decided):
            raise InputError(f"no rows are left: the decision {target.name!r} is missing in all")
        conditions, target = [column.take(decided) for column in conditions], target.take(decided)
    doubt = doubt_on(target) if unnamed and target is not None else None
    table = DecisionTable(tuple(conditions), target, doubt=doubt, **about)
    if not len(table):
        raise InputError("the table has no rows")
    check_shape(len(table), len(table.columns))
    return table
