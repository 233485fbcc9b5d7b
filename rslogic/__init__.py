"""Exact rough-set reasoning: reducts, the core, minimal rules and consistent blocks."""
