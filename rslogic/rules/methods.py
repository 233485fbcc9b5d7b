"""The rule methods. Nothing else lists them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from rslogic.errors import OptionError
from rslogic.output.phrases import listed
from rslogic.rules.exact.search import exact_rules
from rslogic.rules.exact.seeds import Seeds, certain, credible, generalized, minimal, possible
from rslogic.rules.greedy.mlem2 import mlem2_rules
from rslogic.rules.greedy.sampling import sampled_rules
from rslogic.rules.induction import Induction, Joining
from rslogic.rules.probable.search import probable_rules
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.short.find import short_rules


@dataclass(frozen=True)
class Method:
    find: Callable[..., RuleSet]
    """Takes an Induction, and the method's own options as keywords."""
    missing: str = "tolerance"
    """Its default semantics, in every call and command."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that it takes beside those of every method, with their defaults."""
    exact: bool = False
    """Whether it lists every rule of its definition, however many there are."""
    cuts_numbers: bool = False
    joining: Joining = "none"
    declared: bool = False
    """Whether it has a meaning under tolerances, orders and relations of one's own."""
    confidence: float = 0
    """Its default `min_confidence`, if it searches by that and does not merely filter."""
    seeds: Callable[[Induction], Seeds] | None = None
    """The rows whose formulas give its rules, if it works that way."""

    def leaves_uncut(self, discretize: object) -> bool:
        """Whether to hand it the numbers as they are. "auto" lets a method cut them if it can."""
        return discretize is None or (discretize == "auto" and self.cuts_numbers)


def _from_formulas(source: Callable[[Induction], Seeds], declared: bool = True) -> Method:
    return Method(partial(exact_rules, source), exact=True, declared=declared, seeds=source)


METHODS: dict[str, Method] = {
    "minimal": _from_formulas(minimal),
    "generalized": _from_formulas(generalized),
    "certain": _from_formulas(certain),
    "possible": _from_formulas(possible),
    "credible": _from_formulas(credible, declared=False),
    "probable": Method(
        probable_rules, "lost", exact=True, joining="grid", declared=True, confidence=0.9
    ),
    "mlem2": Method(mlem2_rules, "characteristic", {"approximation": "lower"}, cuts_numbers=True),
    "sampled": Method(sampled_rules, "value", {"seed": 0}, cuts_numbers=True),
    "short": Method(
        short_rules,
        "value",
        {"seed": 0, "max_rules": None},
        cuts_numbers=True,
        joining="any",
        declared=True,
    ),
}

OWN_OPTIONS = {name: usual for each in METHODS.values() for name, usual in each.options.items()}


def method_for(method: str | None, min_confidence: object, otherwise: str = "generalized") -> str:
    """The method that is named. If none is, to allow exceptions is to ask for "probable"."""
    if method is None:
        return otherwise if min_confidence in (0, 1) else "probable"
    return method


def own_options(method: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The method's options, from `given` or by default. Another's must be left at its default."""
    own = dict(METHODS[method].options)
    for name, value in given.items():
        if value is None or (type(value) is type(OWN_OPTIONS[name]) and value == OWN_OPTIONS[name]):
            continue
        if name in own:
            own[name] = value
        elif name != "seed":  # a study gives one seed to all, and a method need not draw
            takers = listed([repr(each) for each in METHODS if name in METHODS[each].options])
            raise OptionError(
                f"{name} has no meaning for the method {method!r}; it is for {takers}"
            )
    return own
