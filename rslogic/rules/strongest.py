"""The few strongest rules of a table that may have far too many to list.

Any `count` rules show a support that the strongest must reach, and a least support prunes the
search. So search under a limit, raise the least support, and repeat until a search is complete.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from rslogic.arrays import Ints
from rslogic.errors import whole_number
from rslogic.logic.lists import Lists
from rslogic.rules.conditions import Condition
from rslogic.rules.find import RuleOptions, chance_of, parted, pose
from rslogic.rules.induction import Induction
from rslogic.rules.methods import METHODS, own_options
from rslogic.rules.packed import Pile
from rslogic.rules.rule_set import RuleSet
from rslogic.runtime.run import Run, worst
from rslogic.table import DecisionTable

MOST_HELD = 100_000


def strongest_rules(
    table: DecisionTable,
    count: int = 100,
    *,
    per_class: bool = False,
    method: str | None = None,
    missing: str | None = None,
    min_support: float = 0,
    min_confidence: float = 0,
    target: Any = None,
    where: Any = None,
    **options: Unpack[RuleOptions],
) -> RuleSet:
    """The first `count` rules of `find_rules`, in bounded memory.

    With `per_class`, that many for each class in turn, however rare it is. A partial result has
    true rules with exact measures, but stronger ones may exist.
    """
    whole_number("count", count, 1)
    common, given = parted(options)
    run = Run.searching("limit", **common)
    asked = pose(table, method, missing, run, min_support, min_confidence, target, where)
    chosen, own = METHODS[asked.method], own_options(asked.method, given)
    common["limit"] = max(MOST_HELD, 2 * count) if chosen.exact else None

    def search(induction: Induction, share: float = 1) -> RuleSet:
        inner = Run.searching(**{**common, **induction.run.share(share)})
        return chosen.find(replace(induction, run=inner), **own)

    scout = search(asked, 1 / 3 if chosen.exact else 1)
    each_class = per_class and target is None
    targets = range(len(scout.classes)) if each_class else [asked.target]
    if scout.complete or not chosen.exact:
        firsts = [_places(scout, replace(asked, target=each))[:count] for each in targets]
        best = scout[np.concatenate(firsts)]
    else:
        parts = list[RuleSet]()
        for at, each in enumerate(targets):
            turn = Run.searching(**{**common, **run.share(1 / (len(targets) - at))})
            parts += _width_by_width(replace(asked, target=each, run=turn), scout, count, search)
        best = _joined(scout, parts)
    if each_class:  # a list's rules, once out of their order, each stand alone
        best = replace(best, decided=None)
    only = asked.only | {"per_class" if per_class else "strongest": count}
    return replace(best, only=only, chance=chance_of(asked))


def _places(rules: RuleSet, induction: Induction) -> Ints:
    """Those of the rules whose conclusion is wanted."""
    is_wanted = induction.wants_each(rules.vocabulary.conclusions)
    return np.flatnonzero(is_wanted[rules.packed.conclusions])


def _width_by_width(
    asked: Induction, scout: RuleSet, count: int, search: Callable[[Induction], RuleSet]
) -> Iterator[RuleSet]:
    """Support ranks only rules that conclude equally many classes, so each number has its turn."""
    classes, widths = len(scout.classes), set(range(1, len(scout.classes) + 1))
    if asked.target is not None:
        widths = {asked.target + 1, classes - asked.target} if scout.vocabulary.graded else {1}
    for width in sorted(widths):
        induction = replace(asked, width=width)
        best = _climbed(induction, scout[_places(scout, induction)[:count]], count, search)
        yield best
        count -= len(best)
        if not count or best.status in ("timeout", "interrupted"):
            return


def _climbed(
    induction: Induction, best: RuleSet, count: int, search: Callable[[Induction], RuleSet]
) -> RuleSet:
    least = -1.0
    while True:
        reached = float(best.support[-1]) if len(best) == count else induction.min_support
        if reached <= least:
            return replace(best, status="limit")
        least = reached
        found = search(replace(induction, min_support=least))[:count]
        if found.complete:
            return found
        best = max(found, best, key=lambda rules: rules.support.sum())
        if found.status != "limit":
            return replace(best, status=found.status)


def _joined(scout: RuleSet, parts: Sequence[RuleSet]) -> RuleSet:
    """The parts one after another, all being rules of the scout's table."""
    conditions, conclusions, pile = dict[str, tuple[int, Condition]](), dict[Any, int](), Pile()
    for part in parts:
        words, (members, starts) = part.vocabulary, part.packed.conditions
        used, places = np.unique(members, return_inverse=True)
        numbers = np.empty(len(used), np.int32)
        for at, each in enumerate(map(words.conditions.__getitem__, used.tolist())):
            numbers[at] = conditions.setdefault(repr(each), (len(conditions), each))[0]
        ends = [conclusions.setdefault(each, len(conclusions)) for each in words.conclusions]
        concluded = np.array(ends, np.int32)[part.packed.conclusions]
        pile.add(
            part.packed._replace(conditions=Lists(numbers[places], starts), conclusions=concluded)
        )
    listed = tuple(each for _, each in conditions.values())
    words = replace(scout.vocabulary, conditions=listed, conclusions=tuple(conclusions))
    status = worst(part.status for part in parts)
    return replace(scout, vocabulary=words, packed=pile.take_all(), status=status)
