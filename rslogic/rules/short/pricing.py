"""The price of a condition, by cross-validation within the training rows."""

from collections.abc import Sequence
from functools import partial
from math import sqrt

import numpy as np

from rslogic.arrays import Ints
from rslogic.rules.short.improving import Improver, Terms
from rslogic.rules.short.rows import ROW, Candidate, RowBits, size_of
from rslogic.runtime.run import Run
from rslogic.runtime.tasks import each

FOLDS = 5
STARTS = 2  # of searches in a fold
_PATIENCE = 3  # prices
_LONG = 16  # conditions
TOLL = 0.025  # standard errors that each condition must gain on the held-out rows


def ladder(rows: int) -> list[int]:
    """Falling prices, at which lists go from a rule or two to as many as anyone would read."""
    prices = (0.7 * sqrt(2) ** step for step in range(24, -2, -1))
    return [int(ROW * each) for each in prices if rows / 4000 <= each <= max(4, sqrt(rows) / 2)]


def lower_price(searches: Sequence[Improver], price: int, run: Run) -> None:
    list(each(partial(Improver.improve, price=price), searches, run))


def cheapest_first(searches: Sequence[Improver]) -> list[list[Candidate]]:
    return [search.best for search in sorted(searches, key=lambda search: search.cost)]


def held_out_prices(
    rows: RowBits, ranges: Ints, terms: Terms, random: np.random.Generator, run: Run
) -> tuple[list[int], float]:
    """The ladder, down to the price whose lists err least on unseen rows; and on what share."""
    places = rows.places  # class by class, so that dealing them out in turn stratifies
    prices, dealt = ladder(len(places)), np.arange(len(places)) % FOLDS
    if len(places) < 4 * FOLDS:  # so few say nothing of the price; let a rule pay with two rows
        return [each for each in prices if each >= 0.6 * ROW], 0
    held_out = [rows.only(places[dealt == fold]) for fold in range(FOLDS)]
    training = [rows.only(places[dealt != fold]) for fold in range(FOLDS)]
    folds = [Improver.several(STARTS, some, ranges, terms, random) for some in training]
    errors, sizes = list[float](), list[float]()
    for price in prices:
        lower_price([search for fold in folds for search in fold], price, run)
        lists = [cheapest_first(fold)[0] for fold in folds]
        sizes.append(sum(map(size_of, lists)) / FOLDS)
        errors.append(sum(map(RowBits.errors, held_out, lists)) / ROW)
        toll = TOLL * sqrt(min(errors) + 1) + len(places) / 10_000
        scores = np.array(errors) + toll * np.array(sizes)
        if sizes[-1] > _LONG and scores.argmin() < len(scores) - _PATIENCE:
            break
    # One score is mostly noise, so each leans on its neighbours.
    smooth = np.convolve(np.pad(scores, 1, "edge"), [1, 2, 1], "valid") / 4
    guessing = (rows.sizes.sum() - rows.sizes.max()) / ROW
    if smooth.min() >= guessing:  # no list beats naming the largest class: let no condition pay
        return [ROW * len(places)], guessing / len(places)
    return prices[: int(smooth.argmin()) + 1], min(errors) / len(places)
