"""Decision rules: finding them, keeping them, and predicting with them."""

from rslogic.rules.explanation import Derivation, Explanation, explain_rules
from rslogic.rules.find import find_rules
from rslogic.rules.loading import load_rules
from rslogic.rules.methods import METHODS
from rslogic.rules.prediction.predictions import MATCHES, Predictions, predict
from rslogic.rules.rule import Rule
from rslogic.rules.rule_set import RuleSet
from rslogic.rules.values import Between, Like

__all__ = [
    "MATCHES",
    "METHODS",
    "Between",
    "Derivation",
    "Explanation",
    "Like",
    "Predictions",
    "Rule",
    "RuleSet",
    "explain_rules",
    "find_rules",
    "load_rules",
    "predict",
]
