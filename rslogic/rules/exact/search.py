"""Every minimal rule of some seeds, through the engines."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, dropwhile, islice
from math import inf

import numpy as np

from rslogic.logic.engines.registry import solve_all
from rslogic.output.outcome import check_room
from rslogic.rules.exact.formulas import FIRST_SEEDS, Formulas
from rslogic.rules.exact.harvest import Harvest
from rslogic.rules.exact.seeds import Seeds
from rslogic.rules.induction import Induction
from rslogic.rules.packed import Pile
from rslogic.rules.rule_set import RuleSet, subject_of
from rslogic.rules.sharing import RULES_A_SECOND, fair_part

SAMPLED_SEEDS = 1000  # a limit should leave room for the rules of this many
MOST_PILOT_RULES = 1 << 17
MOST_PILOT_BATCHES = 8
SURPLUS = 30  # times the limit
MOST_SURPLUS = 1 << 20

_WAYS_OUT = "ask for fewer (max_size, min_support, limit), or use the method 'mlem2'"


def exact_rules(source: Callable[[Induction], Seeds], induction: Induction) -> RuleSet:
    """The rules of the seeds that `source` gives; if cut short, those found so far."""
    run, search = induction.run, None
    with run.partial():
        search = Search(source(induction), induction)
        search.run_to_end()
    return search.result() if search else induction.measured([])


class Search:
    """`result` gives the rules so far, also when `run_to_end` is cut short."""

    def __init__(self, seeds: Seeds, induction: Induction, keep_implied: bool = False) -> None:
        self.induction, self.run = induction, induction.run
        self.run.stage = "searching"
        seeds = seeds.take(induction.wants_each(seeds.conclusions)[seeds.goals]).in_sample_order()
        self.seeds = len(seeds)
        self.formulas = Formulas(seeds, induction)
        self.harvest = Harvest(seeds, induction, keep_implied)
        self.found = Pile()
        self.settled = 0  # how many rules the rounds before the last one gave

    def run_to_end(self) -> None:
        run, subject = self.run, subject_of(self.induction.method, self.induction.missing)
        run.found, may_stop_early = 0, run.limit is not None or run.clock.left < inf
        by_size = may_stop_early and run.engine == "search" and self._is_heavy()
        limit = inf if run.limit is None else run.limit
        # Rules to choose from cost little, and let many more seeds have their say.
        enough = limit + by_size * min(SURPLUS * limit, MOST_SURPLUS)
        for smallest, largest in self._size_bands() if by_size else [(0, run.max_size)]:
            self.settled = run.found
            bounds, digest = self.formulas.bounds(largest), partial(self.harvest, smallest)
            for batch in solve_all(self.formulas.makers(), bounds, digest, run):
                self.found.add(batch)
                run.found += batch.number
                check_room(run.found, self.found.nbytes, subject, _WAYS_OUT)
                if run.found > enough:
                    break
            if run.found > limit:
                run.stop("limit")

    def _pilot(self, max_size: int | None) -> Iterator[int]:
        """How many rules the first few seeds give, a batch at a time."""
        makers, bounds = islice(self.formulas.makers(), 1), self.formulas.bounds(max_size)
        batches = solve_all(makers, bounds, partial(self.harvest, 0), self.run)
        return (each.number for each in batches)

    def _is_heavy(self) -> bool:
        """Whether the first few seeds have so many rules that they could use up the whole run."""
        run, room = self.run, MOST_PILOT_RULES
        if run.limit is not None:
            room = min(room, run.limit * FIRST_SEEDS // max(1, min(self.seeds, SAMPLED_SEEDS)))
        so_far = enumerate(accumulate(self._pilot(run.max_size)))
        return any(rules > room or batches >= MOST_PILOT_BATCHES for batches, rules in so_far)

    def _size_bands(self) -> Iterator[tuple[int, int | None]]:
        """A size at a time, so that every seed gives its short rules before any gives long ones.

        Each round repeats the search of those before it, which costs little while the rules grow
        fast. No round is spent on sizes of which the first few seeds have none.
        """
        run, smallest = self.run, 0
        most = self.formulas.variables if run.max_size is None else run.max_size
        sizes = range(1, min(most, self.formulas.variables))
        for size in dropwhile(lambda size: not any(self._pilot(size)), sizes):
            before = run.found
            yield smallest, size
            smallest = size + 1
            if before >= self.seeds and run.found < 1.5 * before:
                break
        yield smallest, run.max_size

    def result(self) -> RuleSet:
        run, rules = self.run, self.found.take_all()
        if (keep := run.keepable(rules.number, RULES_A_SECOND)) < rules.number:
            rules = rules.take(np.sort(np.argpartition(-rules.right, keep)[:keep]))
        if run.limit is not None and rules.number > run.limit:
            seeds = np.bincount(self.harvest.seeds.conclusions)
            rules = fair_part(rules, run.limit, self.settled, seeds)
        return self.induction.rule_set(self.harvest.ranges, self.harvest.conclusions, rules)
