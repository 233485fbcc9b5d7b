"""Running the walks, and making rules of the premises that they find."""

from dataclasses import replace
from math import inf

import numpy as np

from rslogic.errors import OptionError
from rslogic.logic.lists import Lists
from rslogic.output.outcome import check_room
from rslogic.rules.induction import Induction
from rslogic.rules.packed import satisfying
from rslogic.rules.probable.branches import Batch, Branch
from rslogic.rules.probable.goals import Conditions, aims_of
from rslogic.rules.rule_set import RuleSet, subject_of
from rslogic.rules.sharing import RULES_A_SECOND, fair_part
from rslogic.runtime.tasks import spread

SURPLUS = 1 << 14  # rules beyond a limit, from which to choose the strongest
LIGHT_WORK = 1 << 22  # words read

_WAYS_OUT = "ask for fewer (min_support, max_size, limit), or use the method 'short'"


def probable_rules(induction: Induction) -> RuleSet:
    """Every minimal rule that reaches the thresholds; if cut short, those found so far."""
    if induction.run.engine != "search":
        raise OptionError("the method 'probable' has a search of its own; omit engine (--engine)")
    search = Search(induction)
    with induction.run.partial():
        search.run_to_end()
    return search.result()


class Search:
    """`result` gives the rules so far, also when `run_to_end` is cut short."""

    def __init__(self, induction: Induction) -> None:
        self.induction, self.run, self.aims = induction, induction.run, aims_of(induction)
        self.conditions = Conditions(induction, np.argsort(induction.labels, kind="stable"))
        self.members, self.sizes, self.conclusions = (bytearray() for _ in range(3))
        self.settled = 0  # how many rules the rounds before the last one gave

    def run_to_end(self) -> None:
        """If it may stop early, a size at a time, so that every class gives its short rules first.

        A round repeats those before it, which costs little while the work is light or grows fast.
        """
        run, most = self.run, len(self.induction.table.conditions)
        run.stage, run.found = "searching", 0
        most = most if run.max_size is None else min(most, run.max_size)
        by_size = run.limit is not None or run.clock.left < inf
        smallest, before = 0, 0
        while smallest <= most:
            largest = min(most, max(1, smallest)) if by_size else most
            work, has_longer = self._round(smallest, largest)
            if run.limit is not None and run.found > run.limit:
                run.stop("limit")
            if not has_longer:
                return
            by_size = work < LIGHT_WORK or work > 1.5 * before
            smallest, before = largest + 1, work

    def _round(self, smallest: int, largest: int) -> tuple[int, bool]:
        """Keep the rules of these sizes. Return the work, and whether there may be longer ones."""
        run, work, has_longer = self.run, 0, False
        self.settled = run.found
        goals = (self.conditions.goals(aim, self.conditions.labels[None]) for aim in self.aims)
        branches = (
            Branch.whole(each.first, each.numbers, at, smallest, largest)
            for at, each in enumerate(goals)
        )
        # Under a limit each class takes a turn of its own, or the first could use up all of it.
        for turn in [branches] if run.limit is None else ([each] for each in branches):
            enough = inf if run.limit is None else run.found + run.limit - self.settled + SURPLUS
            for batch in spread(turn, run, remote=True):
                work, has_longer = work + batch.work, has_longer or batch.has_longer
                self._keep(batch)
                if run.found > enough:
                    break
        return work, has_longer

    def _keep(self, batch: Batch) -> None:
        premises, induction = batch.premises, self.induction
        if (where := induction.where) is not None:
            owners, count = self.conditions.ranges[:, 0], len(induction.table.conditions)
            premises = premises.take(np.flatnonzero(satisfying(where, premises, owners, count)))
        self.members += premises.members.data
        self.sizes += premises.sizes.astype(np.int32).data
        self.conclusions += np.full(premises.number, batch.conclusion, np.int32).data
        self.run.found += premises.number
        # Measuring and sorting will take about as much again, and a few counts for each rule.
        size = 2 * len(self.members) + 40 * self.run.found
        check_room(self.run.found, size, subject_of(induction.method, induction.missing), _WAYS_OUT)

    def result(self) -> RuleSet:
        run, parts = self.run, (self.members, self.sizes, self.conclusions)
        members, sizes, which = (np.frombuffer(part, np.int32) for part in parts)
        premises = Lists.of(members, sizes)
        if (keep := run.keepable(len(which), RULES_A_SECOND)) < len(which):
            shortest = np.sort(np.argsort(sizes, kind="stable")[:keep])
            premises, which = premises.take(shortest), which[shortest]
        conclusions = [aim.classes for aim in self.aims]
        rules = self.induction.measured_lists(
            *self.conditions.joined(premises), conclusions, which, sort=False
        )
        if run.limit is not None and len(rules) > run.limit:
            kept = fair_part(rules.packed, run.limit, self.settled, rules.vocabulary.concluded)
            rules = replace(rules, packed=kept)
        return rules.strongest_first()
