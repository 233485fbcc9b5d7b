"""Tables of raw cells, who is told apart from whom, and what follows directly from that."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import NamedTuple

Cell = Hashable
Row = tuple[Cell, ...]
Comparison = None | Fraction | str | Callable[[Cell, Cell], bool]
"""Equality, a distance, "increasing" or "decreasing", or a test of being alike."""
Classes = dict[int, frozenset[int]]

LOST = None
DO_NOT_CARE = "*"
SEMANTICS = ("tolerance", "value", "lost", "characteristic", "drop")


class Table(NamedTuple):
    """Rows of cells, and a decision for each or None. Attributes and rows are positions."""

    rows: tuple[Row, ...]
    decisions: tuple[Cell, ...] | None = None
    comparisons: tuple[Comparison, ...] = ()
    """For each attribute; none at all means equality throughout."""
    direction: int = 0
    """Of an ordered decision: 1 if more is better, -1 if less is."""

    @property
    def attributes(self) -> range:
        return range(len(self.rows[0]) if self.rows else 0)

    def decision(self, x: int) -> Cell:
        if self.decisions is None:
            raise ValueError("the table has no decision")
        return self.decisions[x]

    def grade(self, x: int) -> Cell:
        """The ordered decision, as a number of which more is better."""
        return self.direction * self.decision(x)


class Approximation(NamedTuple):
    lower: frozenset[int]
    upper: frozenset[int]
    boundary: frozenset[int]
    negative: frozenset[int]
    accuracy: Fraction | None


def known(cell: Cell) -> bool:
    return cell is not LOST and cell != DO_NOT_CARE


def differs(own: Cell, other: Cell, comparison: Comparison) -> bool:
    """The same as `tells_apart`, for two known values."""
    match comparison:
        case None:
            return own != other
        case Fraction():
            return abs(Fraction(str(own)) - Fraction(str(other))) > comparison
        case "increasing":
            return other < own
        case "decreasing":
            return other > own
    return not comparison(own, other)


def tells_apart(own: Cell, other: Cell, missing: str, comparison: Comparison = None) -> bool:
    """Whether a row with the cell `other` is told apart from a row with the cell `own`."""
    if known(own) and known(other):
        return differs(own, other, comparison)
    match missing:
        case "tolerance" | "drop":
            return False
        case "value":
            return known(own) or known(other)
        case "lost":
            return known(own)
        case "characteristic":
            return known(own) and other != DO_NOT_CARE
    raise ValueError(f"unknown semantics {missing!r}")


def tolerates(
    own: Row,
    other: Row,
    attributes: Iterable[int],
    missing: str,
    comparisons: tuple[Comparison, ...] = (),
) -> bool:
    how = dict(enumerate(comparisons))
    return not any(tells_apart(own[a], other[a], missing, how.get(a)) for a in attributes)


def universe(table: Table, missing: str = "tolerance") -> list[int]:
    """The rows that take part. They keep their positions when others are dropped."""
    return [x for x, row in enumerate(table.rows) if missing != "drop" or all(map(known, row))]


def tolerance_class(
    table: Table, x: int, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> frozenset[int]:
    """S_R(x): the rows that no attribute of R (all, if None) tells apart from x."""
    return tolerance_classes(table, attributes, missing)[x]


def tolerance_classes(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> Classes:
    """S_R(x) for every row x."""
    chosen = list(table.attributes if attributes is None else attributes)
    rows = {x: table.rows[x] for x in universe(table, missing)}
    return {
        x: frozenset(
            y for y in rows if tolerates(rows[x], rows[y], chosen, missing, table.comparisons)
        )
        for x in rows
    }


def is_equivalence(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> bool:
    classes = tolerance_classes(table, attributes, missing)
    return all(classes[y] == members for members in classes.values() for y in members)


def shares(table: Table, rows: frozenset[int]) -> dict[Cell, Fraction]:
    """The share of each class that occurs among the rows."""
    counts = Counter(table.decision(y) for y in rows)
    return {decision: Fraction(count, len(rows)) for decision, count in counts.items()}


def distributions(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> dict[int, dict[Cell, Fraction]]:
    """mu_R(x) for every row x."""
    classes = tolerance_classes(table, attributes, missing)
    return {x: shares(table, members) for x, members in classes.items()}


def grade_bounds(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> dict[int, tuple[Cell, Cell]]:
    """l_R(x) and u_R(x) for every row x, as grades."""
    classes = tolerance_classes(table, attributes, missing)
    return {
        x: (
            min(map(table.grade, classes[x])),
            max(table.grade(y) for y in classes if x in classes[y]),
        )
        for x in classes
    }


def generalized_decisions(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> dict[int, frozenset[Cell]]:
    """gd_R(x) for every row x. Under an ordered decision, the classes from l(x) to u(x)."""
    if table.direction:
        present = {table.grade(x): table.decision(x) for x in range(len(table.rows))}
        return {
            x: frozenset(value for grade, value in present.items() if low <= grade <= high)
            for x, (low, high) in grade_bounds(table, attributes, missing).items()
        }
    classes = tolerance_classes(table, attributes, missing)
    return {x: frozenset(map(table.decision, members)) for x, members in classes.items()}


def positive_region(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> frozenset[int]:
    decisions = generalized_decisions(table, attributes, missing)
    return frozenset(x for x in decisions if len(decisions[x]) == 1)


def conflicts(
    table: Table, attributes: Iterable[int] | None = None, missing: str = "tolerance"
) -> set[tuple[int, int]]:
    """The ordered pairs of different classes that R does not tell apart."""
    classes = tolerance_classes(table, attributes, missing)
    if table.direction:
        return {(x, y) for x in classes for y in classes[x] if table.grade(y) < table.grade(x)}
    return {(x, y) for x in classes for y in classes[x] if table.decision(x) != table.decision(y)}


def approximate(
    table: Table,
    rows: Iterable[int],
    attributes: Iterable[int] | None = None,
    missing: str = "tolerance",
) -> Approximation:
    """The approximations of a set of rows. The accuracy is None when the upper one is empty."""
    target = frozenset(rows)
    classes = tolerance_classes(table, attributes, missing)
    lower = frozenset(x for x in classes if classes[x] <= target)
    upper = frozenset(x for x in classes if classes[x] & target)
    accuracy = Fraction(len(lower), len(upper)) if upper else None
    return Approximation(lower, upper, upper - lower, frozenset(classes) - upper, accuracy)


def representatives(table: Table, missing: str = "tolerance") -> list[int]:
    """The first row of each group with one decision and equal classes on every single attribute.

    Under a one-way relation the rows must also lie in the same classes, or reducts would change.
    """
    singles = [tolerance_classes(table, [a], missing) for a in table.attributes]
    singles += [
        {y: frozenset(x for x in classes if y in classes[x]) for y in classes}
        for classes in singles
    ]
    first: dict[Hashable, int] = {}
    for x in universe(table, missing):
        decision = None if table.decisions is None else table.decisions[x]
        first.setdefault((decision, *(classes[x] for classes in singles)), x)
    return list(first.values())
