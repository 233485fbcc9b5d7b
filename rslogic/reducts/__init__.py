"""Reducts: all of them, their number, the core, the shortest, and verdicts on a given set."""
