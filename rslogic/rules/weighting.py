"""Rows that count for more than others, and what rules come to on weighted rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from rslogic.arrays import Codes, Floats, Words
from rslogic.compiled import NONE, ONE, kernel, lowest
from rslogic.errors import OptionError
from rslogic.logic.lists import Lists
from rslogic.rules.matching import Matcher
from rslogic.rules.packed import gain
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.vocabulary import class_code
from rslogic.runtime.run import Run
from rslogic.table import Column, DecisionTable, match_codes

ClassWeight = Mapping[Any, float] | Literal["balanced"] | None

_ROWS_AT_ONCE = 2048


def row_weights(
    decision: Column, sample_weight: ArrayLike | None, class_weight: ClassWeight
) -> Floats | None:
    """Each row's own weight times that of its class, scaled so that the largest is 1.

    "balanced" gives every class the same weight in all.
    """
    if sample_weight is None and class_weight is None:
        return None
    rows, sizes = len(decision), np.ones(len(decision.values))
    demand = f"sample_weight must be {rows:,} finite numbers, one for each row and none negative"
    weights = np.ones(rows) if sample_weight is None else _scaled(sample_weight, rows, demand)
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(decision.codes, weights, len(sizes))
        np.divide(totals[totals > 0].min(initial=1), totals, out=sizes, where=totals > 0)
    elif isinstance(class_weight, Mapping):
        given = {class_code(decision, name): each for name, each in class_weight.items()}
        demand = "the weight of a class must be a finite number, and not negative"
        sizes = _scaled([given.get(code, 1) for code in range(len(sizes))], len(sizes), demand)
    elif class_weight is not None:
        raise OptionError(
            f"class_weight must be 'balanced' or a weight by class, not {class_weight!r:.60}"
        )
    weights = weights * sizes[decision.codes]
    if not weights.any():
        raise OptionError("every row has the weight zero, which leaves nothing to learn from")
    return np.asarray(weights / weights.max())


def _scaled(given: ArrayLike, count: int, demand: str) -> Floats:
    try:
        numbers = np.array(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise OptionError(demand) from None
    if numbers.shape != (count,) or not np.isfinite(numbers).all() or (numbers < 0).any():
        raise OptionError(demand)
    return np.asarray(numbers / (numbers.max() or 1))


def reweighted(rules: RuleSet, table: DecisionTable, weights: Floats) -> RuleSet:
    """The rules, each with its vote times the mean weight of the rows that it is right on.

    A vote also grows or shrinks with the rule's confidence on the weighted rows.
    """
    words, ones = rules.vocabulary, np.ones(len(table))
    usual = words.concluded[rules.packed.conclusions] / sum(words.class_sizes)

    def votes(weights: Floats) -> Floats:
        right, matched = weigh(rules, table, weights, Run())
        shares = np.divide(right, matched, out=np.zeros_like(right), where=matched > 0)
        return np.asarray(right * gain(shares, usual))

    return replace(rules, own_weights=rules.weights * votes(weights) / votes(ones))


def weigh(rules: RuleSet, table: DecisionTable, weights: Floats, run: Run) -> Floats:
    """Two lines: the weight of the table's rows that each rule is right on, and that it matches.

    In a list, a rule gets only the rows that no earlier one matches.
    """
    matcher, sums = Matcher(rules.vocabulary, rules.packed, table), np.zeros((2, len(rules)))
    labels = match_codes(table.columns[-1], rules.classes)
    concluded = Lists.holding(rules.vocabulary.conclusions).take(rules.packed.conclusions)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        run.check()
        rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(table)))
        lines, is_list = matcher.bitsets(rows), rules.decided is not None
        _add(lines, matcher.conditions, concluded, labels[rows], weights[rows], is_list, sums)
    return sums


@kernel
def _add(
    lines: Words,
    conditions: Lists,
    concluded: Lists,
    labels: Codes,
    weights: Floats,
    is_list: bool,
    sums: Floats,
) -> None:
    for rule in range(sums.shape[1]):
        classes = concluded.members[concluded.starts[rule] : concluded.starts[rule + 1]]
        for w in range((len(labels) + 63) // 64):
            word = lines[-1, w]
            for at in range(conditions.starts[rule], conditions.starts[rule + 1]):
                word &= lines[conditions.members[at], w]
            if is_list:
                lines[-1, w] &= ~word
            while word != NONE:
                row, word = 64 * w + lowest(word), word & (word - ONE)
                sums[1, rule] += weights[row]
                for each in classes:
                    sums[0, rule] += weights[row] * (each == labels[row])
