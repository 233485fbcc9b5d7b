"""Rules in forms that tests can compare."""

from contextlib import contextmanager, nullcontext
from fractions import Fraction

import pytest

from rslogic.rules import Between, Like
from rslogic.rules.exact import formulas as rule_formulas
from rslogic.rules.exact import search as exact
from rslogic.rules.prediction import voting
from tests import reference
from tests.forcing import tiny_steps
from tests.reference.induction import Bound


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
            frozenset((rules.attributes.index(a), _naive(v)) for a, v in rule.conditions.items()),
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


def _naive(value):
    if not isinstance(value, Between):
        return value.value if isinstance(value, Like) else value
    if value.high is None:
        return Bound(value.low, "increasing")
    if value.low is None:
        return Bound(value.high, "decreasing")
    return float((Fraction(str(value.low)) + Fraction(str(value.high))) / 2)


def written(rules):
    """Rules as "a0b1>0,1"."""
    return {
        "".join(f"{name}{value}" for name, value in rule.conditions.items())
        + ">"
        + ",".join(sorted(rule.decisions))
        for rule in rules
    }
