"""Bazan's dynamic reducts and core: what survives subsampling, and what chance gives as well."""

from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import NamedTuple, Unpack

import numpy as np

from rslogic.arrays import Bools, Ints, Words
from rslogic.criteria.criterion import Criterion, Table, criterion_of
from rslogic.criteria.losses import Epsilon, exact_share
from rslogic.errors import OptionError, whole_number
from rslogic.logic import sets
from rslogic.reducts.approximate.family import ApproximateReducts
from rslogic.reducts.approximate.rationed import Rationed
from rslogic.relations.relation import frozen
from rslogic.runtime.run import Effort, Run
from rslogic.runtime.tasks import each
from rslogic.selection.stable import LEAST_SHUFFLES, Baseline, DynamicReduct, Stability

WORK = 1 << 25  # for one search: about a tenth of a second
MOST_RATED = 500


class _Tally(NamedTuple):
    """Of one table's shortest reducts. If the work ran out, of the best found alone."""

    first: Words
    total: int
    holding: Ints
    whole: bool


class _Subsample(NamedTuple):
    tally: _Tally
    core: list[int]
    confirmed: Bools


class _Shuffle(NamedTuple):
    size: int
    proven: bool
    dependency: Fraction


def stability(
    table: Table,
    *,
    kind: str | None = None,
    missing: str | None = None,
    epsilon: Epsilon = None,
    loss: str | None = None,
    rounds: int = 20,
    sample: float = 0.8,
    seed: int = 0,
    exhaustive: bool = False,
    **effort: Unpack[Effort],
) -> Stability:
    """How well the shortest reducts and the core survive, when only a `sample` of the rows is kept.

    The same question on shuffled decisions shows how short a reduct is by chance. Each search gets
    the same fixed amount of work unless `exhaustive`, and the result says if that was too little.
    """
    run = Run(**effort)
    whole_number("rounds", rounds, 1, 100_000)
    whole_number("seed", seed, 0)
    if not (share := exact_share("sample", sample)):
        raise OptionError("sample must be more than 0")
    criterion, work = (
        criterion_of(table, kind, missing, run, epsilon, loss),
        inf if exhaustive else WORK,
    )
    names, rows = criterion.names, max(1, round(share * len(criterion.relation)))
    with run.whole():
        criterion.check_cnf(", and so no stability")
        found = Rationed(ApproximateReducts(criterion), work)
        own, dependency = _tally(found, 10 * work), _dependency(criterion)

    shuffles = max(rounds, LEAST_SHUFFLES) * criterion.kind.needs_decision
    subsamples, shuffled = list[_Subsample](), list[_Shuffle]()

    def play(turn: int) -> _Subsample | _Shuffle:
        order = np.random.default_rng([seed, turn]).permutation(len(criterion.relation))
        if turn % 2:
            return _shuffle(criterion, order, work)
        return _subsample(criterion, np.sort(order[:rows]), own.first, work)

    turns = sorted([*range(0, 2 * rounds, 2), *range(1, 2 * shuffles, 2)])
    with run.partial():
        for outcome in each(play, turns, run):
            if isinstance(outcome, _Shuffle):
                shuffled.append(outcome)
            else:
                subsamples.append(outcome)
            run.check((len(subsamples) + len(shuffled)) / len(turns))
    if not subsamples:
        with run.whole():  # which raises, for whatever has stopped the run
            run.stage = "searching the first subsample"

    def of_rounds(total: int | Fraction) -> Fraction:
        return Fraction(total, len(subsamples))

    confirmed = np.sum([each.confirmed for each in subsamples], axis=0).tolist()
    rated = map(DynamicReduct, sets.unpack(own.first, names), map(of_rounds, confirmed))
    tallies = [each.tally for each in subsamples]
    in_core = {
        name: of_rounds(sum(at in each.core for each in subsamples))
        for at, name in enumerate(names)
    }
    is_cut = not own.whole or own.total > MOST_RATED
    chance = Baseline(
        found.size,
        tuple(sorted(each.size for each in shuffled)),
        dependency,
        max((each.dependency for each in shuffled), default=dependency),
    )
    return Stability(
        subject=criterion.subject,
        status="limit" if run.status == "complete" and is_cut else run.status,
        records=sorted(rated, key=lambda each: -each.share),
        shortest=own.total,
        by_attribute={
            name: of_rounds(sum(Fraction(int(t.holding[at]), t.total) for t in tallies))
            for at, name in enumerate(names)
        },
        in_core=in_core,
        core=tuple(names[at] for at in found.family.core if in_core[names[at]] == 1),
        chance=chance if shuffled else None,
        rounds=len(subsamples),
        rows=rows,
        seed=seed,
        optimal=found.proven,
        unfinished=sum(not t.whole for t in [own, *tallies]) + sum(not s.proven for s in shuffled),
    )


def _subsample(criterion: Criterion, rows: Ints, candidates: Words, work: float) -> _Subsample:
    family = ApproximateReducts(replace(criterion, relation=criterion.relation.take(rows)))
    tally = _tally(Rationed(family, work), work)
    return _Subsample(tally, family.core, family.holds(candidates))


def _shuffle(criterion: Criterion, order: Ints, work: float) -> _Shuffle:
    relation = criterion.relation
    decisions = frozen(relation.labels[order])
    shuffled = replace(criterion, relation=replace(relation, decisions=decisions))
    found = Rationed(ApproximateReducts(shuffled), work)
    return _Shuffle(found.size, found.proven, _dependency(shuffled))


def _tally(found: Rationed, work: float) -> _Tally:
    variables = found.family.variables
    first, total, holding = sets.no_sets(variables), 0, np.zeros(variables, np.int64)
    for batch in found.ties(work):
        # The walk comes to the weakest attributes first, so a part of the list would mislead.
        if batch is None:
            return _Tally(found.best, 1, sets.occurrences(found.best, variables), whole=False)
        first = sets.sort(np.concatenate([first, batch]), variables)[:MOST_RATED]
        total, holding = total + len(batch), holding + sets.occurrences(batch, variables)
    return _Tally(first, total, holding, whole=True)


def _dependency(criterion: Criterion) -> Fraction:
    return Fraction(int((criterion.full.variety == 1).sum()), len(criterion.relation))
