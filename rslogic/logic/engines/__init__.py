"""The ways to list prime implicants."""
