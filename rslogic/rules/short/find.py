"""`short`: set a price on conditions, gather a pool of rules, and choose from it exactly."""

from dataclasses import replace

import numpy as np

from rslogic.arrays import Ints
from rslogic.errors import OptionError, TooLargeError, whole_number, whole_or_none
from rslogic.rules.conditions import joined
from rslogic.rules.induction import Induction
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.short.choosing import Choice, pooled
from rslogic.rules.short.imagining import imagined_weight, with_imagined
from rslogic.rules.short.improving import Improver, Terms
from rslogic.rules.short.offering import ranges_to_try
from rslogic.rules.short.pricing import cheapest_first, held_out_prices, lower_price
from rslogic.rules.short.rows import ROW, Candidate, RowBits

MOST_RULES = 100
MOST_SIZE = 8  # conditions of a rule
MOST_CLASSES = 1000
MOST_ROWS = 20_000  # to set the price and gather the pool on; the choice counts them all
MARKUP = 1.3  # on the price, when made-up rows help to pay it
LEAST_PRICE = int(0.45 * ROW)
STARTS = 8  # of searches for the pool


def short_rules(induction: Induction, seed: int, max_rules: int | None) -> RuleSet:
    """A list in which the first match decides, and whose last rule matches every row."""
    _check(induction)
    run, random = induction.run, np.random.default_rng(whole_number("seed", seed, 0))
    terms = Terms(
        0,
        whole_or_none("max_rules", max_rules, 1, MOST_RULES) or MOST_RULES,
        MOST_SIZE if run.max_size is None else min(run.max_size, MOST_SIZE),
        induction.blank.graded,
    )
    weights = np.ones(len(induction.labels)) if induction.weights is None else induction.weights
    if not weights.any():
        raise OptionError("no row of any weight is left; choose another meaning for missing cells")
    order = random.permutation(np.flatnonzero(weights))
    weights, some = weights / weights[order].mean(), order[:MOST_ROWS]
    ranges, searches = np.zeros((0, 3), np.int64), list[Improver]()
    with run.partial():
        run.stage = "pricing conditions"
        ranges = ranges_to_try(induction)
        rows = RowBits.of(induction, ranges, some, weights)
        prices, error = held_out_prices(rows, ranges, terms, random, run)
        run.stage = "gathering rules"
        if imagined := imagined_weight(induction, error):
            rows = with_imagined(induction, ranges, imagined, random)
            prices = [int(MARKUP * each) for each in prices]
        searches = Improver.several(STARTS, rows, ranges, terms, random)
        for price in prices:
            # The choice counts the training rows, all of them and no others.
            own = max(price * len(order) // (len(some) + imagined), LEAST_PRICE)
            terms = terms._replace(price=own)
            lower_price(searches, price, run)
    largest = int(np.bincount(induction.labels, weights).argmax())
    ranges, lists = _compacted(ranges, cheapest_first(searches) or [[(largest, ())]])
    rows = RowBits.of(induction, ranges, order, weights)
    choice = Choice(rows, terms, pooled(lists, terms.graded), lists[0])
    if run.status == "complete":
        with run.partial():
            run.stage = "choosing rules"
            choice.search(run)
    return _rule_set(induction, ranges, choice, max_rules)


def _check(induction: Induction) -> None:
    filters = {*induction.only, *(() if induction.run.limit is None else ["limit"])} - {"max_size"}
    if filters:
        name = min(filters)
        raise OptionError(
            f"{name} (--{name.replace('_', '-')}) has no meaning for the method 'short', whose "
            "rules work together; bound them with max_rules or max_size"
        )
    if (classes := len(induction.blank.classes)) > MOST_CLASSES:
        raise TooLargeError(
            f"the decision {induction.table.decision!r} has {classes:,} values, and short rules "
            f"take up to {MOST_CLASSES:,} classes; name another with --decision, or cut it"
        )


def _compacted(ranges: Ints, lists: list[list[Candidate]]) -> tuple[Ints, list[list[Candidate]]]:
    """Only the ranges that the lists use, and the lists in terms of those."""
    used = sorted({each for rules in lists for _, own in rules for each in own})
    number = {each: at for at, each in enumerate(used)}.__getitem__
    return ranges[used], [[(c, tuple(map(number, own))) for c, own in rules] for rules in lists]


def _rule_set(induction: Induction, ranges: Ints, choice: Choice, most: int | None) -> RuleSet:
    rows, classes, graded = choice.rows, len(induction.blank.classes), choice.terms.graded
    rules = [
        (
            joined(ranges[list(own)].tolist()),
            tuple(range(label, classes)) if graded and own else (label,),
        )
        for label, own in choice.best
    ]
    found = induction.measured(rules, sort=False)
    return replace(
        found,
        only={**found.only, **({} if most is None else {"max_rules": int(most)})},
        decided=rows.by_class(rows.decided(choice.best), classes),
        choice={
            "pool": len(choice.pool),
            "proven": choice.proven,
            "price": choice.terms.price / ROW,
        },
    )
