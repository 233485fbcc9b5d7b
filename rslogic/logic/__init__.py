"""Positive formulas and their prime implicants. Nothing here knows about rough sets."""
