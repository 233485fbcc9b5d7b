"""Discretisation, reducts and rules as scikit-learn estimators."""

from rslogic.errors import import_extra

import_extra("sklearn", "sklearn")

from rslogic.estimators.classifier import RuleClassifier  # noqa: E402
from rslogic.estimators.discretizer import Discretizer  # noqa: E402
from rslogic.estimators.selector import ReductSelector  # noqa: E402

__all__ = ["Discretizer", "ReductSelector", "RuleClassifier"]
