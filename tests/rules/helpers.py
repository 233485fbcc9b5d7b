"""Rules in forms that tests can compare."""

from contextlib import contextmanager, nullcontext

import pytest

from rslogic.rules.exact import formulas as rule_formulas
from rslogic.rules.exact import search as exact
from rslogic.rules.prediction import voting
from tests import reference
from tests.forcing import tiny_steps


@contextmanager
def tiny_problems():
    """A seed or two to a problem, no sieve, and a search by size whenever it may stop early."""
    with tiny_steps(), pytest.MonkeyPatch.context() as patch:
        for name, value in {"FIRST_SEEDS": 1, "MOST_SEEDS": 2, "PATIENCE": 0}.items():
            patch.setattr(rule_formulas, name, value)
        patch.setattr(exact, "MOST_PILOT_RULES", -1)
        patch.setattr(voting, "ROWS_AT_ONCE", 3)
        yield


both_problem_sizes = pytest.mark.parametrize("steps", [nullcontext, tiny_problems])


def as_reference(rules):
    """The set of the reference's rules that these are; none may be repeated."""
    found = {
        reference.Rule(
            frozenset((rules.attributes.index(name), v) for name, v in rule.conditions.items()),
            rule.decisions,
            rule.support,
            rule.confidence,
            rule.coverage,
            rule.lift,
        )
        for rule in rules
    }
    assert len(found) == len(rules)
    return found


def written(rules):
    """Rules as "a0b1>0,1"."""
    return {
        "".join(f"{name}{value}" for name, value in rule.conditions.items())
        + ">"
        + ",".join(sorted(rule.decisions))
        for rule in rules
    }
