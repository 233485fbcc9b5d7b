"""`find_rules`: choosing the method, and what the rules keep of their table."""

from bisect import bisect_left
from decimal import Decimal
from math import inf
from numbers import Real
from typing import Any, Unpack

import numpy as np

from rslogic.errors import OptionError, check_choice
from rslogic.logic.engines.registry import check_engine
from rslogic.relations.classes import is_equivalence
from rslogic.relations.relation import relation_of
from rslogic.rules.exact.harvest import Thresholds
from rslogic.rules.exact.search import Search
from rslogic.rules.exact.seeds import ROW_METHODS, Seeds, credible
from rslogic.rules.packed import Packed, Vocabulary
from rslogic.rules.rule_set import RuleSet, subject_of
from rslogic.runtime.run import Options, Run
from rslogic.table import Column, DecisionTable
from rslogic.table.readers.raw import MISSING_MARKS

METHODS = (*ROW_METHODS, "credible", "mlem2")

_MOST_LABELS = 1000


def find_rules(
    table: DecisionTable,
    *,
    method: str | None = None,
    missing: str = "tolerance",
    min_support: float = 0,
    min_confidence: float = 0,
    approximation: str = "lower",
    **options: Unpack[Options],
) -> RuleSet:
    """The table's rules, strongest first.

    Args:
        method: One of METHODS. All but "mlem2" give every rule that has no condition to spare.
            Left out: "minimal" where the relation is an equivalence, else "generalized".
        min_support: The least share of all rows that match a rule and have its decision.
        min_confidence: The least share of a rule's matching rows that have its decision.
        approximation: What "mlem2" covers: "lower" for certain rules, "upper" for possible ones.

    A search that a `limit` or `timeout` cuts short has drawn on all classes, and on short rules
    first. With a limit it runs on one thread unless `jobs` is given, and so is repeatable.
    """
    if options.get("limit") is not None and options.get("jobs") is None:
        options["jobs"] = 1
    run = Run.searching(**options)
    induction = Induction(table, method, missing, run, min_support, min_confidence)
    check_choice("approximation", approximation, ("lower", "upper"))
    if method == "mlem2":
        return induction.local_covering(approximation == "upper")
    if approximation != "lower":
        raise OptionError("approximation is for the method 'mlem2'; see the method 'possible'")
    search = None
    with run.partial():
        search = Search(induction.seeds(), induction.relation, induction.thresholds, run)
        may_stop_early = run.limit is not None or run.clock.left < inf
        search.run_to_end(subject_of(induction.method, missing), may_stop_early)
    return induction.rules_of(search)


class Induction:
    """One table and method. With none named, `method` is settled by `seeds`."""

    def __init__(
        self,
        table: DecisionTable,
        method: str | None,
        missing: str,
        run: Run,
        min_support: float = 0,
        min_confidence: float = 0,
    ) -> None:
        check_engine(run)
        self.table, self.relation, self.run = table, relation_of(table, missing), run
        if table.target is None:
            raise OptionError("rules need a decision, and this table has none; name one")
        self.named, self.method = method, "generalized" if method is None else method
        check_choice("method", self.method, METHODS)
        rows, least = len(self.relation), _share("min_support", min_support)
        self.thresholds = Thresholds(
            max(1, bisect_left(range(rows + 1), least, key=lambda count: count / rows)),
            _share("min_confidence", min_confidence),
        )
        shares = {"min_support": least, "min_confidence": self.thresholds.confidence}
        self.only: dict[str, object] = {} if run.max_size is None else {"max_size": run.max_size}
        self.only |= {name: share for name, share in shares.items() if share}
        sizes = np.bincount(self.relation.labels, minlength=len(table.target.values))
        self.blank = Vocabulary(
            table.attributes,
            table.target.name,
            tuple(table.target.values),
            tuple(sizes.tolist()),
            missing,
            cuts=dict(table.cuts),
            labels={each.name: each.values for each in table.conditions if _has_labels(each)},
            reading=_reading(table),
        )

    def seeds(self) -> Seeds:
        if self.method == "credible":
            return self._block_seeds()
        if self.named in (None, "minimal"):
            self.run.stage = "finding tolerance classes"
            if is_equivalence(self.relation, None, self.run):
                self.method = "minimal"
            elif self.named:
                raise OptionError(
                    "minimal rules need an equivalence relation, and this table's missing cells "
                    "give none; use the method 'generalized', or the semantics 'value' or 'drop'"
                )
        return ROW_METHODS[self.method](self.relation, self.run)

    def _block_seeds(self) -> Seeds:
        from rslogic.blocks import blocks_of

        if self.blank.missing in ("lost", "characteristic"):
            raise OptionError(
                f"credible rules come from blocks of rows that tolerate each other, and the "
                f"semantics {self.blank.missing!r} is one-way; choose another, or another method"
            )
        blocks = blocks_of(self.table, self.blank.missing, self.run)
        self.descriptions = blocks.descriptions
        return credible(self.relation, self.descriptions, blocks.class_counts)

    def rules_of(self, search: Search | None) -> RuleSet:
        if search is None:
            return self._rule_set(self.blank, Packed.of([]))
        return self._rule_set(*search.result(self.table, self.blank))

    def local_covering(self, upper: bool) -> RuleSet:
        from rslogic.rules.greedy.mlem2 import LocalCovering

        covering = LocalCovering(self.table, self.relation, upper, self.run)
        with self.run.partial():
            covering.run_to_end()
        return self._rule_set(*covering.result(self.blank, self.thresholds))

    def _rule_set(self, words: Vocabulary, rules: Packed) -> RuleSet:
        rules = rules.take(rules.strongest_first())
        return RuleSet(words, rules, self.method, self.run.status, self.table, self.only)


def _has_labels(column: Column) -> bool:
    values = column.values
    return 0 < len(values) <= _MOST_LABELS and all(isinstance(each, str) for each in values)


def _share(name: str, value: object) -> float:
    is_number = isinstance(value, Real | Decimal) and not isinstance(value, bool)
    if not is_number or value != value or not 0 <= value <= 1:  # type: ignore[operator]
        raise OptionError(f"{name} must be a share, from 0 to 1, not {value!r}")
    return float(value)  # type: ignore[arg-type]


def _reading(table: DecisionTable) -> dict[str, Any]:
    """The options under which another file's cells mean what this table's do."""
    texts = [
        {value for value in column.values if isinstance(value, str)}
        for column in table.columns
        if not column.numeric
    ]
    marks = (
        set(MISSING_MARKS).difference(*texts).union(table.source.missing if table.source else ())
    )
    reading: dict[str, Any] = {} if marks == set(MISSING_MARKS) else {"na": sorted(marks)}
    if any(len({text.casefold() for text in each}) < len(each) for each in texts):
        reading["case"] = "keep"
    return reading | (table.source.cell_options if table.source else {})
