"""One search for a table's reducts, by whichever way suits the table and the question."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from rslogic.arrays import Words
from rslogic.criteria.criterion import Criterion
from rslogic.errors import OptionError
from rslogic.logic import sets
from rslogic.logic.answers import Counts, Implicants, Names, Stream
from rslogic.logic.cnf import Cnf
from rslogic.logic.counting import tally as counting
from rslogic.logic.counting.estimate import estimate
from rslogic.logic.counting.estimated import Estimate
from rslogic.logic.dropping import indispensable
from rslogic.logic.engines.registry import check_engine
from rslogic.logic.problem import Problem
from rslogic.logic.shortest.costs import Costs
from rslogic.logic.shortest.optimum import Family, Optimiser, Shortest
from rslogic.logic.shortest.primes import Primes
from rslogic.logic.where.parsing import as_text, read_constraint
from rslogic.reducts.by_size import ReductsBySize
from rslogic.reducts.lazy import LazyReducts

_CONFIRMED = "sat", "pairs"


class Reduction:
    """`core` is None until a search has shown it."""

    def __init__(self, criterion: Criterion, where: Any = None) -> None:
        self.criterion, self.names, self.run = criterion, criterion.names, (run := criterion.run)
        check_engine(run)
        if criterion.loss and run.engine != "search" and (run.engine, criterion.loss) != _CONFIRMED:
            raise OptionError(
                f"the engine {run.engine!r} cannot count the loss {criterion.loss!r}; the engine "
                "'search' counts every loss, and 'sat' the loss 'pairs'"
            )
        self.where = read_constraint(where, self.names)
        self.subject = self.criterion.subject.narrowed(max_size=run.max_size, where=as_text(where))
        self.core: Names | None = None

    def stream(self) -> Stream:
        return Stream(self._batches(), self.names, self.subject, self.run, self.facts())

    def collect(self) -> Implicants:
        return self.stream().collect()

    def count(self) -> Counts:
        tally, facts = counting.Tally(Counter(), Counter()), self.facts()
        with self.run.partial():
            if self.criterion.is_exact and self.criterion.monotone and self.run.limit is None:
                tally = counting.count(self._problem(), self.run)
            else:
                tally = counting.tally_of(self._batches(), len(self.names), self.run)
        return Counts(tally, self.names, self.subject, self.run.status, facts())

    def estimate(self, seed: int, precision: float) -> Estimate:
        def problem() -> Problem:
            if not self.criterion.monotone:
                raise OptionError(
                    f"{self.subject.noun}s of this table have no formula to descend into, so "
                    "they cannot be estimated; count them, or choose another kind or semantics"
                )
            return self._problem()

        facts = self.facts()
        figures = estimate(problem, seed, precision, self.run)
        return Estimate(figures, self.names, self.subject, self.run.status, facts())

    def shortest(self, costs: Mapping[str, Any] | None) -> Shortest:
        prices, facts = Costs(costs, self.names), self.facts()
        optimiser = Optimiser(self.names, prices, self.subject, self.run)
        with self.run.partial():
            optimiser.start(self.family(few=True))
            optimiser.finish()
        return optimiser.result(**facts())

    def facts(self) -> Callable[[], dict[str, Any]]:
        """What a result says beside its reducts, to be asked for once the search has ended."""
        relation, region = self.criterion.relation, dict[str, Any]()
        if relation.missing is None:  # a covering system
            region["objects"], certain = len(relation), None
            if relation.decisions is not None:
                with self.run.partial():
                    certain = int((self.criterion.full.variety == 1).sum())
                region["in_positive_region"] = certain
                region["consistent"] = None if certain is None else certain == len(relation)
        return lambda: {"core": self.core, **region}

    def find_core(self) -> Names:
        with self.run.whole():
            if not self.criterion.is_exact:
                self.run.stage = "finding the core"
                needed = indispensable(range(len(self.names)), self.criterion.suffices, self.run)
                return tuple(self.names[each] for each in needed)
            units = self.criterion.clauses(widest=1)
            if self.criterion.monotone:
                return Cnf(self.names, units).core
            family = ReductsBySize(self.criterion)
            for _ in family.batches():
                # The core holds the generalized core, so it cannot shrink past that.
                if (family.shared == np.bitwise_or.reduce(units)).all():
                    break
            return next(sets.unpack(family.shared, self.names))

    def family(self, few: bool) -> Family:
        """The reducts, to be searched. If only a `few` are wanted, part of the formula may do."""
        if not self.criterion.is_exact:
            return self._approximate()
        if not self.criterion.monotone:
            return ReductsBySize(self.criterion, self.where)
        if not few or self.where is not None:
            return Primes(self._problem(), self.run)
        lazy = LazyReducts(self.criterion)
        exact = lazy.discerner.exact
        self.core = Cnf(
            self.names, lazy.discerner.clauses() if exact else self.criterion.clauses(1)
        ).core
        return lazy

    def _approximate(self) -> Family:
        # Imported here, since an exact question need not wait for these kernels to be declared.
        from rslogic.reducts.approximate.family import ApproximateReducts
        from rslogic.reducts.approximate.pseudo_boolean import MinimalModels

        make = MinimalModels if self.run.engine == "sat" else ApproximateReducts
        family = make(self.criterion, self.where)
        self.core = tuple(self.names[each] for each in family.core)
        return family

    def _problem(self) -> Problem:
        clauses = self.criterion.clauses()
        self.core = Cnf(self.names, clauses).core
        return Problem.single(len(self.names), clauses, where=self.where)

    def _batches(self) -> Iterator[Words]:
        family = self.family(few=self.run.limit is not None or self.run.max_size is not None)
        yield from family.batches()
        if isinstance(family, ReductsBySize) and self.run.max_size is None:
            self.core = next(sets.unpack(family.shared, self.names))
