"""Quick ways to one sufficient set of attributes, and how they fare against the exact answer."""

from rslogic.heuristics.compare import compare_heuristics
from rslogic.heuristics.comparison import Comparison
from rslogic.heuristics.evidence import MassFunction, mass_functions
from rslogic.heuristics.methods import METHODS, Selection, greedy_reduct

__all__ = [
    "METHODS",
    "Comparison",
    "MassFunction",
    "Selection",
    "compare_heuristics",
    "greedy_reduct",
    "mass_functions",
]
