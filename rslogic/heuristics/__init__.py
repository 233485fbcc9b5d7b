"""Quick ways to one sufficient set of attributes."""

from rslogic.heuristics.evidence import MassFunction, mass_functions
from rslogic.heuristics.methods import METHODS, Selection, greedy_reduct

__all__ = ["METHODS", "MassFunction", "Selection", "greedy_reduct", "mass_functions"]
