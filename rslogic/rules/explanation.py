"""How one row, or one block, gives its rules: the steps as one would take them by hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import inf
from typing import Any, Unpack

import numpy as np

from rslogic.errors import OptionError, whole_number
from rslogic.logic import sets
from rslogic.logic.absorption import absorb
from rslogic.logic.answers import Names
from rslogic.output.grids import Grid
from rslogic.output.outcome import Subject
from rslogic.output.phrases import counted
from rslogic.output.result import SHOWN, Result
from rslogic.relations.planes import separations
from rslogic.rules.exact.search import Search
from rslogic.rules.exact.seeds import Seeds
from rslogic.rules.find import pose
from rslogic.rules.induction import Induction
from rslogic.rules.methods import METHODS
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.values import condition_text, premise_text, value_text
from rslogic.runtime.run import Options, Run
from rslogic.table import DecisionTable, value_to_json

WRITTEN_A_SECOND = 100_000  # rules

_quoted = lru_cache(4096)(value_text)


@dataclass(frozen=True)
class Derivation:
    """The rules for one conclusion. `implicants[i]` gives `rules[i]`."""

    decisions: tuple[Any, ...]
    clauses: dict[int, Names]
    """For each row (or block) that the rules may not match, the attributes that tell it apart."""
    absorbed: list[Names]
    rules: RuleSet
    conclusion: str
    implied: tuple[int, ...]
    """The positions of the rules that follow from others, which `find_rules` leaves out."""

    @property
    def implicants(self) -> list[Names]:
        return list(self._implicants())

    def _implicants(self) -> Iterator[Names]:
        words = self.rules.vocabulary
        names = [words.attributes[at] for at, _ in words.conditions]
        for some in self.rules.packed.in_chunks():
            yield from map(tuple, some.conditions.unpacked(names))


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """`origin` is "row" or "block". Printed, it numbers those from 1."""

    origin: str
    position: int
    cells: dict[str, Any]
    derivations: list[Derivation]
    method: str
    subject: Subject
    status: str
    why_none: str = ""

    def lines(self, format: str | int = "text") -> Iterator[str]:
        """A number asks for the text, with at most so many lines of each step."""
        if isinstance(format, int):
            return self._text(format)
        return self._text(None) if format == "text" else super().lines(format)

    def preview(self, width: int | None = None) -> Iterator[str]:
        return self._text(SHOWN)

    def grid_for(self, format: str) -> Grid:
        """A row for each derivation; where cells cannot nest, one for each line of the text."""
        if format in ("csv", "latex", "html"):
            lines = [
                (each.conclusion, step, text)
                for each in self.derivations
                for step, _, _, texts in self._steps(each)
                for text in texts
            ]
            summary = [self._heading + self.subject.choices]
            columns = ["then", "step", "formula"]
            return Grid(columns, lines, summary, status=self.status, count=len(lines))
        facts = {
            **self.subject.facts,
            "method": self.method,
            self.origin: self.position + 1,
            "cells": {name: value_to_json(value) for name, value in self.cells.items()},
        }
        rows = (
            (
                list(map(value_to_json, each.decisions)),
                [{self.origin: y + 1, "clause": clause} for y, clause in each.clauses.items()],
                each.absorbed,
                each.implicants,
                list(each.rules.texts()),
                [at + 1 for at in each.implied],
            )
            for each in self.derivations
        )
        columns = ["decisions", "clauses", "absorbed", "implicants", "rules", "implied"]
        return Grid(columns, rows, (), facts, "derivations", self.status)

    @property
    def _heading(self) -> str:
        cells = premise_text(condition_text(*each) for each in self.cells.items())
        return f"{self.origin} {self.position + 1}: {cells}"

    def _steps(self, each: Derivation) -> list[tuple[str, str, int, Iterator[str]]]:
        """For each step: its name, a title, and how many texts it has and which."""
        rules, implied = each.rules, set(each.implied)
        apart = (f"{self.origin} {y + 1}: {_joined(c, '|')}" for y, c in each.clauses.items())
        absorbed = (_joined(clause, "|") for clause in each.absorbed)
        implicants = (_joined(names, "&") for names in each._implicants())
        marked = (
            text + "  (follows from another)" * (at in implied)
            for at, text in enumerate(rules.texts())
        )
        many, few = len(each.clauses), len(each.absorbed)
        return [
            ("clause", counted(many, "clause"), many, apart),
            ("absorbed", f"absorbed CNF, {counted(few, 'clause')}", few, absorbed),
            ("implicant", counted(len(rules), "prime implicant"), len(rules), implicants),
            ("rule", rules.subject.headline(len(rules), rules.status), len(rules), marked),
        ]

    def _text(self, most: int | None) -> Iterator[str]:
        """With up to `most` lines in each list."""
        yield self._heading + "\n"
        if not self.derivations:
            yield f"\nIt gives no {self.method} rule{self.subject.caveats}: {self.why_none}.\n"
        for each in self.derivations:
            yield f"\nfor {each.conclusion}\n"
            for _, title, count, texts in self._steps(each):
                yield f"  {title}\n"
                yield from (f"    {text}\n" for text in islice(texts, most))
                if most is not None and count > most:
                    yield f"    ... and {count - most:,} more\n"


def _joined(names: Names, sign: str) -> str:
    return f" {sign} ".join(map(_quoted, names)) or "{}"


def explain_rules(
    table: DecisionTable,
    row: int,
    *,
    method: str | None = None,
    missing: str | None = None,
    min_support: float = 0,
    min_confidence: float = 0,
    target: Any = None,
    where: Any = None,
    **options: Unpack[Options],
) -> Explanation:
    """The derivation of a row's rules: clauses, absorbed CNF, prime implicants and rules.

    For "credible", `row` is the position of a block in `find_blocks`.
    """
    run = Run.searching(**options)
    if run.limit is None and (left := run.clock.left) < inf:
        # Finding rules is far quicker than spelling them out, which the time-out must cover too.
        options["limit"] = int(WRITTEN_A_SECOND * max(1, left))
        run = Run.searching(**options)
    induction = pose(table, method, missing, run, min_support, min_confidence, target, where)
    if (source := METHODS[induction.method].seeds) is None:
        raise OptionError(
            f"the method {induction.method!r} has no formula to explain; choose another"
        )
    whole_number("row", row, 0)
    with run.whole():
        seeds = source(induction)
        relation, origin = seeds.relation, seeds.origin
        count = len(relation) if origin == "block" else len(table)
        if row >= count:
            raise OptionError(f"there is no such {origin}: the table has {counted(count, origin)}")
        if row not in relation.rows:
            raise OptionError("that row has a missing cell, so the semantics 'drop' leaves it out")
        x = int(relation.rows.searchsorted(row))
        leader = x if seeds.leaders is None else seeds.leaders[x]
        own = [seeds.take(np.array([at])) for at in np.flatnonzero(seeds.rows == leader)]
        own = [seed for seed in own if induction.wants(seed.conclusions[seed.goals[0]])]
        formulas = [_formula(seed, run) for seed in own]
    derivations = []
    for seed, (clauses, absorbed) in zip(own, formulas, strict=True):
        words, classes = induction.blank, seed.conclusions[seed.goals[0]]
        decisions = tuple(words.classes[c] for c in classes)
        rules, implied = _rules(seed, induction, True), tuple[int, ...]()
        if seed.mirror is not None and (needed := _rules(seed, induction, False)).complete:
            kept = set(needed)
            implied = tuple(at for at, rule in enumerate(rules) if rule not in kept)
        conclusion = words.conclusion_text(classes)
        derivations.append(Derivation(decisions, clauses, absorbed, rules, conclusion, implied))
    cells = {
        column.name: column.values[code] if 0 <= code < len(column.values) else None
        for column, code in zip(table.conditions, seeds.offered[:, x].tolist(), strict=True)
    }
    method, why_none = induction.method, seeds.why_none
    subject = Subject("rule", missing=relation.missing).about(table)
    return Explanation(origin, int(row), cells, derivations, method, subject, run.status, why_none)


def _rules(seed: Seeds, induction: Induction, keep_implied: bool) -> RuleSet:
    search = Search(seed, induction, keep_implied)
    with induction.run.partial():
        search.run_to_end()
    return search.result()


def _formula(seed: Seeds, run: Run) -> tuple[dict[int, Names], list[Names]]:
    relation = seed.mirror if seed.mirror and seed.downward[0] else seed.relation
    names = relation.names
    excluded = np.flatnonzero(~np.isin(seed.labels, seed.exempt[seed.goals[0]]))
    clauses = separations(relation, seed.rows[0])[excluded]
    by_row = zip(relation.rows[excluded].tolist(), sets.unpack(clauses, names), strict=True)
    return dict(by_row), list(sets.unpack(absorb(clauses, len(names), run), names))
