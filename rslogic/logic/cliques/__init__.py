"""Formulas whose clauses have two variables, as graphs."""
