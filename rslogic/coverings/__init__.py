"""Covering rough sets: approximation by blocks that may overlap."""

from rslogic.coverings.closure_maps import Counterexample
from rslogic.coverings.covering import OPERATORS, Covering

__all__ = ["OPERATORS", "Counterexample", "Covering"]
