"""Comparing methods on one table or many."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Unpack

from rslogic.criteria.criterion import Table
from rslogic.errors import OptionError, RslogicError, check_choice, whole_or_none
from rslogic.experiments.comparison import Comparison
from rslogic.experiments.contest import Contest, Terms
from rslogic.experiments.entrants import Given, entrants_of, usual_entrants
from rslogic.learning.folds import fitted_cuts
from rslogic.learning.recipe import Binning
from rslogic.measures import MEASURES
from rslogic.output.outcome import Subject
from rslogic.runtime.run import Effort, Run
from rslogic.table import DecisionTable
from rslogic.table.roles import one_or_many

FOLDS = 10


def compare_heuristics(
    tables: Table | Mapping[str, Table],
    methods: str | Iterable[Given] | None = None,
    *,
    folds: int | None = None,
    seed: int = 0,
    kind: str | None = None,
    missing: str = "tolerance",
    last_pass: bool = True,
    discretize: Binning = None,
    bins: int = 5,
    measures: Iterable[str] | None = None,
    **effort: Unpack[Effort],
) -> Comparison:
    """For each table and method: its set, time and verdict, and how far it is from the shortest.

    Args:
        tables: One, or a dict by name, which adds means and mean ranks.
        methods: Names of heuristics, or pairs (name, function); `function(table)` returns names.
        folds: For the accuracy, with binning and selection redone in each fold. 0 leaves it out.
            Left out, it is 10 for a dict and 0 for one table.
        kind: Judge all by this kind, and not each by the kind that it aims at.
        measures: Those to write.
        timeout: For the whole comparison. Each table gets an equal share of what is left.
    """
    run, many = Run(**effort), isinstance(tables, Mapping)
    if whole_or_none("folds", folds, 0) == 1:
        raise OptionError("folds must be 2 or more, or 0 to leave the accuracy out")
    folds = FOLDS * many if folds is None else folds
    terms = Terms(kind, missing, last_pass, discretize, bins, folds, seed)
    shown, entrants = _measures(measures), None if methods is None else entrants_of(methods)
    contests = dict[str | None, Contest]()
    for name, table in tables.items() if isinstance(tables, Mapping) else [(None, tables)]:
        with _naming(name):
            contests[name] = Contest(name, table, entrants or usual_entrants(table), terms, run)
    trials = [trial for each in contests.values() for trial in each.trials]
    if not trials:
        raise OptionError("name at least one table")
    if not many and (objections := [each.error for each in trials if each.error]):
        raise OptionError(objections[0])
    try:
        for done, (name, contest) in enumerate(contests.items()):
            with _naming(name):
                contest.hold(1 / (len(contests) - done))
        status = "complete" if all(each.is_settled for each in contests.values()) else "timeout"
    except KeyboardInterrupt:
        status = "interrupted"
    has_cells = any(each.aim.subject.missing for each in contests.values())
    subject = Subject("heuristic", kind, missing if has_cells else None)
    return Comparison(
        trials,
        {name: dict(each.optima) for name, each in contests.items()},
        {name: each.aim.subject.basis for name, each in contests.items()},
        subject if many else subject.about(contests[None].table),
        status,
        shown,
        folds,
        seed,
        any(isinstance(c.given, DecisionTable) and fitted_cuts(c.given) for c in contests.values()),
    )


def _measures(wanted: Iterable[str] | None) -> tuple[str, ...] | None:
    if wanted is None:
        return None
    names = tuple(dict.fromkeys(one_or_many(wanted)))
    for name in names:
        check_choice("measure", name, [*MEASURES, "all"])
    return MEASURES if "all" in names else names


@contextmanager
def _naming(table: str | None) -> Iterator[None]:
    try:
        yield
    except RslogicError as error:
        if table is None:
            raise
        raise type(error)(f"{table}: {error}") from None
